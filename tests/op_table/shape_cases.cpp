#include "autograd/run_op.h"
#include "op_table.h"

using namespace testing;
using X = const Tensor&;

static const OpCases sources([] {
  op_case(
      "arange", {{B, 4}}, [](X x) { return x * arange(x.size(0)).unsqueeze(1); }, "x * torch.arange(len(x))[:, None]");
  op_case(
      "full, of a dynamic shape", {{B, 4}},
      [](X x) {
        return x + full({x.size(0), 1}, 2.5);
      },
      "x + torch.full((len(x), 1), 2.5)");
  op_case(
      "rand", {{B}},
      [](X x) {
        const Tensor r = rand({x.size(0), 50000});
        return r.mean(1) * x + (r * r).mean(1);
      },
      "(r := torch.rand(len(x), 50000)).mean(1) * x + (r * r).mean(1)")
      .in_distribution();
  op_case(
      "randn", {between(-1, 1, {B})},
      [](X x) {
        const Tensor r = randn({x.size(0), 50000});
        return r.mean(1) * x + (r * r).mean(1);
      },
      "(r := torch.randn(len(x), 50000)).mean(1) * x + (r * r).mean(1)")
      .in_distribution();
  op_case(
      "dropout", {{B, 1}},
      [](X x) {
        const Tensor r = dropout(x.expand({-1, 30000}), 0.3);
        return std::tuple{r.mean(1), (r == 0).to(x.dtype()).mean()};
      },
      "(r := F.dropout(x.expand(-1, 30000), 0.3)).mean(1), (r == 0).to(x.dtype).mean()")
      .in_distribution();
});

static const OpCases views([] {
  op_case(
      "detach", {{B, 3}}, [](X x) { return x * x.detach(); }, "x * x.detach()")
      .at_a_kink();
  op_case(
      "identity and contiguous", {{B, 3}},
      [](X x) {
        return detail::run_op(detail::OpKind::Contiguous, {detail::run_op(detail::OpKind::Identity, {x.t()})});
      },
      "x.t().contiguous()")
      .also_in_every_type();
  op_case(
      "a slot assigned and read", {{3}},
      [](X x) {
        static const Buffer slot(tensor({0.0, 0.0, 0.0}));
        slot.assign(x * 2);
        return slot * x;
      },
      "(x * 2).detach().float() * x")
      .at_a_kink();
  op_case(
      "cast", {between(0, 5, {B, 7})},
      [](X x) {
        return std::tuple{x.to(float64), x.to(int64), x.to(int32), x.to(uint8), x.to(boolean)};
      },
      "x.double(), x.long(), x.int(), x.byte(), x.bool()")
      .also_in_every_type();
  op_case(
      "reshape", {{B, 4, 3}},
      [](X x) {
        return std::tuple{x.reshape({x.size(0), -1}), x.reshape({-1, 6}), x.reshape({2, x.size(0) * 2, 3})};
      },
      "x.reshape(len(x), -1), x.reshape(-1, 6), x.reshape(2, len(x) * 2, 3)")
      .also_in_every_type();
  op_case(
      "reshape, several dynamic axes", {{B, H, 4}},
      [](X x) {
        return x.reshape({x.size(1), -1, x.size(0)});
      },
      "x.reshape(x.shape[1], -1, len(x))");
  op_case(
      "reshape, empty", {{B, 0, 4}},
      [](X x) {
        return x.reshape({0, 7});
      },
      "x.reshape(0, 7)");
  op_case(
      "flatten", {{B, 2, H, 3}},
      [](X x) {
        return std::tuple{x.flatten(), x.flatten(1), x.flatten(0, -2)};
      },
      "x.flatten(), x.flatten(1), x.flatten(0, -2)");
  op_case(
      "squeeze and unsqueeze", {{B, 1, 3, 1}},
      [](X x) {
        return std::tuple{x.squeeze(), x.squeeze(-1), x.squeeze(2), x.unsqueeze(-1)};
      },
      "x.squeeze(), x.squeeze(-1), x.squeeze(2), x.unsqueeze(-1)");
  op_case(
      "transpose", {{B, 19, 37}}, [](X x) { return x.transpose(-1, 1).flatten(1); }, "x.transpose(-1, 1).flatten(1)")
      .also_in_every_type();
  op_case(
      "permute", {{B, 2, 5, 4}},
      [](X x) {
        return x.permute({2, 0, -1, 1});
      },
      "x.permute(2, 0, -1, 1)");
  op_case(
      "expand", {{B, 1, 3}},
      [](X x) {
        return x.expand({2, -1, x.size(0), 3});
      },
      "x.expand(2, -1, len(x), 3)")
      .also_in_every_type();
  op_case(
      "narrow", {{B, H}},
      [](X x) {
        return std::tuple{x.narrow(1, 2, 3), x.narrow(1, -4, 4), x.narrow(1, 1, x.size(1) / 2)};
      },
      "x.narrow(1, 2, 3), x.narrow(1, -4, 4), x.narrow(1, 1, x.shape[1] // 2)")
      .also_in_every_type();
  op_case(
      "select", {{B, H, 2}},
      [](X x) {
        return std::tuple{x.select(1, -1), x[1]};
      },
      "x[:, -1], x[1]");
});

static const OpCases indexing([] {
  op_case(
      "gather", {{B, 4, 3}, indices(4, {B, 6, 2})}, [](X x, X y) { return gather(x, 1, y); }, "x.gather(1, y)")
      .also_in_every_type();
  op_case(
      "scatter_add, repeated indices", {{B, 4}, indices(4, {B, 6}), {B, 7}},
      [](X x, X y, X z) { return scatter_add(x, -1, y, z); }, "x.scatter_add(-1, y, z[:, :6])")
      .also_in_integers();
  op_case(
      "index_select", {{2, 5, 3}, indices(5, {B})}, [](X x, X y) { return index_select(x, 1, y); },
      "x.index_select(1, y)")
      .also_in_every_type();
  op_case(
      "index_select, few of many", {{50, 19}, indices(50, {B, 2})}, [](X x, X y) { return index_select(x, 0, y); },
      "x[y]");
  op_case(
      "index_add", {{2, 4, 3}, indices(4, {B}), {2, B, 3}}, [](X x, X y, X z) { return index_add(x, 1, y, z); },
      "x.index_add(1, y, z)")
      .also_in_integers();
});
