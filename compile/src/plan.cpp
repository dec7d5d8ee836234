#include "plan.h"

#include <algorithm>
#include <map>

namespace gradcast::detail {
namespace {

size_t bytes_of(const View& view) { return view.count() * element_size(view.dtype); }

// The order that a layout gives at every size, also on axes whose sample is 1.
AxisOrder order_of(Layout layout, const View& output, const Attributes& attributes) {
  const int rank = output.rank();
  if (layout == Layout::LikeInputs) return memory_order(output);
  return order_with_last(rank, layout == Layout::ChannelsLast ? 1
                               : layout == Layout::AxisLast   ? std::get<AlongAxis>(attributes).axis
                                                              : -1);
}

/// Hands out stretches of an arena, lowest first, and takes them back.
class FreeSpace {
 public:
  size_t take(size_t bytes) {
    auto gap = std::find_if(gaps_.begin(), gaps_.end(),
                            [&](const auto& range) { return range.second - range.first >= bytes; });
    const auto [begin, end] = *gap;
    gaps_.erase(gap);
    if (begin + bytes < end) gaps_[begin + bytes] = end;
    size_ = std::max(size_, begin + bytes);
    return begin;
  }

  void give_back(size_t begin, size_t bytes) {
    size_t end = begin + bytes;
    if (const auto after = gaps_.extract(end)) end = after.mapped();
    const auto next = gaps_.lower_bound(begin);
    (next != gaps_.begin() && std::prev(next)->second == begin ? std::prev(next)->second : gaps_[begin]) = end;
  }

  size_t size() const { return size_; }

 private:
  std::map<size_t, size_t> gaps_{{0, SIZE_MAX}};
  size_t size_ = 0;
};

}  // namespace

Plan::Plan(Graph graph, const Options& options) : graph_(std::move(graph)), places_(graph_.values.size()) {
  for (const ValueType& type : graph_.values) {
    views_.push_back({nullptr, type.dtype, samples(type.shape), row_major_strides(samples(type.shape))});
    resizable_ = resizable_ || is_symbolic(type.shape);
  }
  if (resizable_) dynamic_sizes_ = DynamicSizes(graph_);
  for (ValueId value = 0; value < std::ssize(views_); ++value) {
    const View& view = views_[value];
    most_bytes_.push_back(resizable_ ? dynamic_sizes_.most_elements(value) * element_size(view.dtype) : bytes_of(view));
  }
  for (size_t i = 0; i < options.devices.size(); ++i) {
    views_[i].device = options.devices[i];
    if (!views_[i].device.is_cpu()) device_ = views_[i].device;
  }
  for (size_t i = 0; i < graph_.inputs.size(); ++i) {
    const ValueId value = graph_.inputs[i].value;
    if (!options.input_strides.empty()) views_[value].strides = options.input_strides[i];
    places_[value].block = new_block(value, true);
  }
  for (const Graph::Weight& weight : graph_.weights) {
    places_[weight.value].block = new_block(weight.value, true);
    if (node_of(weight.tensor).is_slot()) continue;
    if (value_of(weight.tensor).storage == nullptr)
      fail("compile: the function uses a tensor from another trace, which has no values");
    views_[weight.value].strides = value_of(weight.tensor).view.strides;
    bind(weight.value, value_of(weight.tensor).view.data);
  }
  add_steps_by_device();
  add_results(options.first_result);
  note_lifetimes();
  if (!resizable_) {
    fuse_epilogues();
    update_in_place(options);
    build_chains();
  }
  fill_arena({});
  if (!device_.is_cpu()) fill_arena(device_);
  note_recorded_addresses();
}

int Plan::new_block(ValueId value, bool external) {
  blocks_.push_back({.bytes = most_bytes_[value],
                     .first = external ? -1 : static_cast<int>(steps_.size()) - 1,
                     .external = external,
                     .device = views_[value].device});
  return static_cast<int>(blocks_.size()) - 1;
}

bool Plan::place_as_view(Step& step) {
  const Graph::Op& op = *step.op;
  if (!is_view_op(op.kind) || step.moves) return false;
  const View& input = views_[op.inputs[0]];
  const std::optional<View> view =
      alias(static_cast<ViewOp>(op.kind), op.attributes, input, step.arguments, views_[op.outputs[0]].sizes);
  if (!view) return false;
  Place& place = places_[op.outputs[0]] = places_[op.inputs[0]];
  if (op.kind == OpKind::Slice && view->count() > 0) {
    place.offset += step.arguments[0] * input.strides[std::get<AlongAxis>(op.attributes).axis] *
                    static_cast<int64_t>(element_size(input.dtype));
  }
  views_[op.outputs[0]] = *view;
  views_[op.outputs[0]].device = input.device;
  return true;
}

void Plan::add_step(const Graph::Op& op) {
  Step& step =
      steps_.emplace_back(Step{.op = &op, .arguments = samples(shape_of(op.sizes)), .label = to_string(op.kind)});
  for (ValueId input : op.inputs) step.in.push_back(views_[input]);
  step.backend = &backend_of(views_[op.outputs[0]].device);
  step.moves = std::holds_alternative<Device>(op.attributes);
  if (step.moves) step.label = "to device";
  step.attributes = op.attributes;
  take_kernel_sizes(op.kind, step.attributes, step.in);
  // Whether a reshape needs a copy can change with the sizes, so a resizable plan keeps room for one.
  step.skipped = !(resizable_ && op.kind == OpKind::Reshape) && place_as_view(step);
  if (step.skipped) return;
  const DType result = views_[op.outputs[0]].dtype;
  step.kernel =
      step.backend->find_kernel(op.kind, kernel_dtype(op.kind, step.in.empty() ? result : step.in[0].dtype, result));
  for (ValueId output : op.outputs) {
    View& view = views_[output];
    view.strides = output_strides(step.kernel.layout, view.sizes, op.attributes, step.in);
    step.orders.push_back(order_of(step.kernel.layout, view, op.attributes));
    step.blocks.push_back(places_[output].block = new_block(output, false));
    step.out.push_back(view);
  }
}

ValueId Plan::add_copy(ValueId value) {
  const auto copy = static_cast<ValueId>(views_.size());
  graph_.values.push_back(graph_.values[value]);
  views_.push_back(views_[value]);
  most_bytes_.push_back(most_bytes_[value]);
  places_.emplace_back();
  add_step(copies_.emplace_back(Graph::Op{OpKind::Contiguous, {}, {value}, {}, {copy}}));
  return copy;
}

// Each output gets a block of its own outside the arena: the one it is computed into, if that will do, or else a copy.
void Plan::add_results(size_t first_result) {
  std::vector<ValueId*> after_recording;
  for (size_t i = 0; i < graph_.outputs.size(); ++i) {
    ValueId& output = graph_.outputs[i];
    const View& view = views_[output];
    const bool fills_its_block =
        places_[output].offset == 0 && is_row_major(view) && bytes_of(view) == block_of(output).bytes;
    const bool needs_copy = resizable_ || block_of(output).external || !fills_its_block ||
                            (!view.device.is_cpu() && block_of(output).first < first_recorded_);
    if (view.device.is_cpu() ? needs_copy && !device_.is_cpu() : i >= first_result) {
      after_recording.push_back(&output);
      continue;
    }
    if (needs_copy) output = add_copy(output);
    block_of(output).external = true;
  }
  end_of_recorded_ = static_cast<int>(steps_.size());
  for (ValueId* output : after_recording) block_of(*output = add_copy(*output)).external = true;
  in_place_.resize(graph_.outputs.size());
}

void Plan::note_lifetimes() {
  for (Block& block : blocks_) block.last = block.first;
  for (int time = 0; time < std::ssize(steps_); ++time) {
    if (steps_[time].skipped) continue;
    for (ValueId input : steps_[time].op->inputs) {
      block_of(input).last = time;
      ++block_of(input).readers;
    }
  }
  // What has been sent to the device stays there for the next run.
  for (const Step& step : steps_) {
    if (!step.moves) continue;
    blocks_[step.blocks[0]].first = 0;
    blocks_[step.blocks[0]].last = static_cast<int>(steps_.size()) - 1;
  }
  // A reshape that turns out to be a view leaves its readers on its input's block.
  for (auto step = steps_.rbegin(); resizable_ && step != steps_.rend(); ++step) {
    if (step->op->kind != OpKind::Reshape) continue;
    Block& source = block_of(step->op->inputs[0]);
    source.last = std::max(source.last, blocks_[step->blocks[0]].last);
  }
}

void Plan::fill_arena(Device device) {
  std::vector<std::vector<int>> starting(steps_.size()), ending(steps_.size());
  for (int i = 0; i < std::ssize(blocks_); ++i) {
    if (blocks_[i].external || blocks_[i].bytes == 0 || blocks_[i].device != device) continue;
    starting[blocks_[i].first].push_back(i);
    ending[blocks_[i].last].push_back(i);
  }
  FreeSpace space;
  std::vector<size_t> offsets(blocks_.size());
  const auto padded = [&](int block) { return (blocks_[block].bytes + 63) / 64 * 64; };
  for (size_t time = 0; time < steps_.size(); ++time) {
    for (int block : starting[time]) offsets[block] = space.take(padded(block));
    for (int block : ending[time]) space.give_back(offsets[block], padded(block));
  }
  char* arena = static_cast<char*>(arenas_.emplace_back(backend_of(device), space.size() + 1).data());
  // Touching the pages now spares the first run their faults.
  if (device.is_cpu()) std::fill_n(arena, space.size(), 0);
  for (size_t i = 0; i < blocks_.size(); ++i) {
    if (!blocks_[i].external && blocks_[i].device == device) blocks_[i].data = arena + offsets[i];
  }
}

void Plan::apply_sizes() {
  if (!resizable_ || applied_changes_ == dynamic_sizes_.changes()) return;
  applied_changes_.reset();
  dynamic_sizes_.check();
  for (const Graph::Input& input : graph_.inputs) {
    View& view = views_[input.value];
    view.sizes = dynamic_sizes_.shape(input.value);
    view.strides = row_major_strides(view.sizes);
  }
  // The graph's ops come first, and then the copies of results.
  for (size_t index = 0; index < steps_.size(); ++index) {
    Step& step = steps_[index];
    const Graph::Op& op = *step.op;
    const bool is_copy = index >= graph_.ops.size();
    if (!is_copy) step.arguments = dynamic_sizes_.arguments(index);
    for (size_t i = 0; i < op.inputs.size(); ++i) step.in[i] = views_[op.inputs[i]];
    for (ValueId output : op.outputs) views_[output].sizes = is_copy ? step.in[0].sizes : dynamic_sizes_.shape(output);
    take_kernel_sizes(op.kind, step.attributes, step.in);
    step.skipped = place_as_view(step);
    for (size_t i = 0; !step.skipped && i < op.outputs.size(); ++i) {
      View& view = views_[op.outputs[i]];
      if (bytes_of(view) > blocks_[step.blocks[i]].bytes)
        fail(op.kind, ": a result of shape ", view.sizes, " is larger than at any size that the Runner has tried");
      view.strides = dense_strides(view.sizes, step.orders[i]);
      places_[op.outputs[i]] = {step.blocks[i]};
      step.out[i] = view;
    }
  }
  applied_changes_ = dynamic_sizes_.changes();
}

void Plan::aim(Step& step) {
  const auto address = [&](ValueId value) { return block_of(value).data + places_[value].offset; };
  for (size_t i = 0; i < step.in.size(); ++i) step.in[i].data = address(step.op->inputs[i]);
  for (size_t i = 0; i < step.out.size(); ++i) step.out[i].data = blocks_[step.blocks[i]].data;
}

void Plan::run(Step& step) {
  if (step.skipped) return;
  if (step.moves) return move(step);
  if (step.chain != nullptr) return step.backend->run_chain(*step.chain);
  if (std::any_of(step.out.begin(), step.out.end(), [](const View& view) { return view.count() > 0; })) {
    step.backend->run(step.kernel, {step.attributes, step.in, step.out, step.arguments, step.epilogue});
  }
}

void Plan::run() {
  for (Step& step : steps_) {
    if (!step.out.empty()) aim(step);
  }
  if (!device_.is_cpu()) return run_on_device();
  for (Step& step : steps_) run(step);
}

}  // namespace gradcast::detail
