#include "formulas.cuh"

// A chain is one launch, in which each thread takes an element through all the links.
namespace gradcast::detail::gpu {
namespace {

constexpr int most_chain_links = 24;

struct ChainInput {
  Elements memory;
  int step = 0;   ///< 0 for a repeated number.
  int link = -1;  ///< The link whose result it is, if it needs no memory.
};

struct ChainLink {
  ElementOp formula;
  ChainInput in[3];
  Elements out;  ///< None for a temporary.
};

struct ChainProgram {
  __device__ void operator()(int64_t i) const {
    // An array with changing indices cannot stay in registers, but the latest result can.
    Bits results[most_chain_links], latest = 0;
    for (int index = 0; index < length; ++index) {
      const ChainLink& link = links[index];
      const auto read = [&](const ChainInput& input) -> Bits {
        if (input.link >= 0) return input.link == index - 1 ? latest : results[input.link];
        return input.memory.exists() ? input.memory[i * input.step] : 0;
      };
      results[index] = latest = link.formula(read(link.in[0]), read(link.in[1]), read(link.in[2]), faults);
      if (link.out.exists()) link.out.set(i, latest);
    }
  }

  Fault* faults;
  int length;
  ChainLink links[most_chain_links];
};

ChainInput chain_input(const Chain& chain, int reader, const Chain::Operand& operand) {
  using Kind = Chain::Operand::Kind;
  for (int link = reader - 1; link >= 0; --link) {
    const Chain::Operand& result = chain.links[link].out;
    if (result.kind != operand.kind) continue;
    if (result.kind == Kind::Temporary ? result.buffer == operand.buffer : result.view->data == operand.view->data)
      return {{}, 0, link};
  }
  return {Elements(*operand.view), operand.kind == Kind::Dense ? 1 : 0};
}

}  // namespace

void run_chain(const Chain& chain) {
  if (std::ssize(chain.links) > most_chain_links)
    fail("cuda: found a chain of ", chain.links.size(), " ops, expected at most ", most_chain_links);
  ChainProgram program{fault(), static_cast<int>(chain.links.size()), {}};
  for (int index = 0; index < program.length; ++index) {
    const Chain::Link& from = chain.links[index];
    ChainLink& link = program.links[index];
    link.formula = {from.kind, from.in[0].view->dtype, from.out.view->dtype};
    for (int i = 0; i < from.in.size(); ++i) link.in[i] = chain_input(chain, index, from.in[i]);
    if (from.out.kind == Chain::Operand::Kind::Dense) link.out = Elements(*from.out.view);
  }
  for_each_index(chain.count, program);
}

}  // namespace gradcast::detail::gpu
