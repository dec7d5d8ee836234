"""Layers with random settings, at old and new opsets, against ONNX Runtime, or PyTorch where that is known to err."""

import numpy as np
import onnxruntime
import pytest
import torch
from conformance import assert_same_outputs, run_model
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator


class Draw:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def int(self, low, high):
        return int(self.random.integers(low, high + 1))

    def ints(self, low, high, count):
        return [self.int(low, high) for _ in range(count)]

    def one_of(self, *choices):
        return choices[self.int(0, len(choices) - 1)]

    def floats(self, *shape):
        return self.random.standard_normal(shape).astype(np.float32)


def model_of(op, inputs, opset, outputs=1, **attributes):
    """One node. Its first input is the model's, the others are initializers, and None skips one."""
    names = ["" if value is None else f"in{index}" for index, value in enumerate(inputs)]
    results = [f"out{index}" for index in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op, names, results, **attributes)],
        op,
        [helper.make_tensor_value_info("in0", helper.np_dtype_to_tensor_dtype(inputs[0].dtype), inputs[0].shape)],
        [helper.make_empty_tensor_value_info(name) for name in results],
        [numpy_helper.from_array(value, name) for name, value in zip(names[1:], inputs[1:], strict=True) if name],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10)


def runtime(model, x):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, {"in0": x})


def reference(model, x):
    return ReferenceEvaluator(model).run(None, {"in0": x})


def check(op, inputs, opset, outputs=1, judge=runtime, **attributes):
    model = model_of(op, inputs, opset, outputs, **attributes)
    expected = {f"out{index}": np.asarray(value) for index, value in enumerate(judge(model, inputs[0]))}
    for output in model.graph.output:
        output.type.tensor_type.elem_type = helper.np_dtype_to_tensor_dtype(expected[output.name].dtype)
    result, found = run_model(model.SerializeToString(), {"in0": inputs[0]})
    print(op, opset, [None if value is None else value.shape for value in inputs], attributes)
    assert result.returncode == 0, result.stderr
    assert_same_outputs(found, expected, rtol=1e-4, atol=1e-4)


@pytest.fixture
def draw(request):
    return Draw(request.param)


def seeds(count):
    return pytest.mark.parametrize("draw", range(count), indirect=True)


def sliding(draw, dilated=True):
    """The attributes of a window, and an image that it fits."""
    rank = draw.int(1, 3)
    kernel = draw.ints(1, 4, rank)
    attributes = {"kernel_shape": kernel, "strides": draw.ints(1, 3, rank)}
    auto_pad = draw.one_of(None, None, None, "VALID", "SAME_UPPER", "SAME_LOWER")
    if auto_pad:
        # ONNX Runtime takes no dilation here, and pads by a negative amount where a stride exceeds the kernel.
        attributes |= {"auto_pad": auto_pad, "strides": [draw.int(1, size) for size in kernel]}
    else:
        attributes["pads"] = [draw.int(0, size - 1) for size in kernel * 2]
        attributes |= {"dilations": draw.ints(1, 2, rank)} if dilated else {}
    return attributes, draw.ints(7, 10, rank)


@seeds(30)
def test_conv(draw):
    (attributes, image), group, ins, outs = sliding(draw), *draw.ints(1, 3, 3)
    weight = draw.floats(group * outs, ins, *attributes["kernel_shape"])
    inputs = [draw.floats(2, group * ins, *image), weight, draw.one_of(None, draw.floats(group * outs))]
    check("Conv", inputs, draw.one_of(7, 11, 22), group=group, **attributes)


@seeds(40)
def test_conv_transpose(draw):
    (attributes, image), group, ins, outs = sliding(draw), *draw.ints(1, 3, 3)
    kernel, strides = attributes["kernel_shape"], attributes["strides"]
    if "auto_pad" not in attributes and draw.int(0, 2) == 0:
        del attributes["pads"]
        spans = zip(image, strides, kernel, attributes["dilations"], strict=True)
        attributes["output_shape"] = [(n - 1) * s + (k - 1) * d + 1 + draw.int(-3, s - 1) for n, s, k, d in spans]
    else:
        attributes["output_padding"] = [draw.int(0, stride - 1) for stride in strides]
    inputs = [draw.floats(2, group * ins, *image), draw.floats(group * ins, outs, *kernel), draw.floats(group * outs)]
    check("ConvTranspose", inputs, draw.one_of(11, 22), group=group, **attributes)


@seeds(30)
def test_max_pool(draw):
    opset = draw.one_of(8, 12, 22)
    attributes, image = sliding(draw, dilated=opset >= 10)
    attributes |= {"ceil_mode": draw.int(0, 1)} if opset >= 10 else {}
    check("MaxPool", [draw.floats(2, 3, *image)], opset, 2, storage_order=draw.int(0, 1), **attributes)


@seeds(30)
def test_average_pool(draw):
    opset = draw.one_of(7, 11, 19)
    attributes, image = sliding(draw, dilated=opset >= 19)
    counts = draw.int(0, 1)
    # Counted pads are ONNX Runtime's weak spot: with ceil_mode below opset 19, and uneven ones from there on.
    if opset >= 19 and "pads" in attributes:
        attributes["pads"] = [min(attributes["pads"])] * 2 * len(image)
    elif opset >= 19:
        counts = 0
    if opset >= 19 or (opset >= 10 and not counts):
        attributes["ceil_mode"] = draw.int(0, 1)
    check("AveragePool", [draw.floats(2, 3, *image)], opset, count_include_pad=counts, **attributes)


@seeds(10)
def test_average_pool_that_rounds_up_and_counts_its_pads(draw):
    kernel, strides, x = draw.ints(2, 4, 2), draw.ints(1, 3, 2), draw.floats(2, 3, *draw.ints(5, 9, 2))
    pads = [draw.int(0, size // 2) for size in kernel]

    def judge(_, x):
        return [torch.nn.functional.avg_pool2d(torch.tensor(x), kernel, strides, pads, ceil_mode=True)]

    settings = {"kernel_shape": kernel, "strides": strides, "pads": pads * 2}
    check("AveragePool", [x], 11, judge=judge, ceil_mode=1, count_include_pad=1, **settings)


@seeds(10)
def test_lp_pool(draw):
    attributes, image = sliding(draw, dilated=False)
    check("LpPool", [draw.floats(2, 3, *image)], draw.one_of(7, 11, 18), p=draw.int(1, 3), **attributes)


@seeds(60)
def test_resize(draw):
    x, mode = draw.floats(2, draw.one_of(2, 8), *draw.ints(3, 9, 2)), draw.one_of("nearest", "linear", "cubic")
    opset, transforms = draw.one_of(11, 13, 19), ["half_pixel", "pytorch_half_pixel", "asymmetric"]
    attributes = {"mode": mode}
    if mode == "nearest":
        attributes["nearest_mode"] = draw.one_of("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")
    elif opset >= 18:
        attributes["antialias"] = draw.int(0, 1)
    if mode == "cubic":
        attributes |= {"cubic_coeff_a": draw.one_of(-0.5, -0.75), "exclude_outside": draw.int(0, 1)}
    nothing = np.zeros(0, np.float32)
    # At a tie between two neighbours, ONNX Runtime's choice by sizes depends on its rounding.
    if mode == "nearest" or draw.int(0, 1):
        inputs = [x, nothing, np.float32([1, 1, draw.one_of(0.7, 0.75, 1.5, 2, 3), draw.one_of(0.7, 0.75, 1.7, 2)])]
    else:
        inputs = [x, nothing, nothing, np.int64([*x.shape[:2], *draw.ints(2, 14, 2)])]
        transforms += [] if attributes.get("antialias") else ["align_corners"]
    check("Resize", inputs, opset, coordinate_transformation_mode=draw.one_of(*transforms), **attributes)


@seeds(10)
def test_nearest_resize_to_sizes(draw):
    x = draw.floats(1, 1, *draw.ints(2, 14, 2))
    inputs = [x, None, None, np.int64([1, 1, *(size * draw.one_of(1, 2, 4) for size in x.shape[2:])])]
    transform = draw.one_of("half_pixel", "asymmetric", "align_corners")
    rounding = draw.one_of("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")
    check("Resize", inputs, 19, judge=reference, coordinate_transformation_mode=transform, nearest_mode=rounding)


@seeds(15)
def test_upsample_and_the_first_resize(draw):
    x, mode, opset = draw.floats(1, 2, *draw.ints(3, 8, 2)), draw.one_of("nearest", "linear"), draw.one_of(7, 9, 10)
    scales = [1.0, 1.0, draw.one_of(1.0, 1.5, 2.0), draw.one_of(2.0, 3.0, 0.6 if opset == 10 else 1.7)]
    if opset == 7:
        check("Upsample", [x], opset, mode=mode, scales=scales)
    else:
        check("Upsample" if opset == 9 else "Resize", [x, np.float32(scales)], opset, mode=mode)


@seeds(60)
def test_recurrent(draw):
    op, gates, functions = draw.one_of(("RNN", 1, 1), ("GRU", 3, 2), ("LSTM", 4, 3))
    direction = draw.one_of("forward", "reverse", "bidirectional")
    count, (time, batch, features, hidden) = 2 if direction == "bidirectional" else 1, draw.ints(1, 5, 4)
    attributes, unusual = {"direction": direction, "hidden_size": hidden}, draw.int(0, 1)

    def maybe(value, wanted=True):
        return value if wanted and draw.int(0, 1) else None

    inputs = [draw.floats(time, batch, features), draw.floats(count, gates * hidden, features) / 2]
    inputs += [draw.floats(count, gates * hidden, hidden) / 2, maybe(draw.floats(count, 2 * gates * hidden))]
    inputs += [maybe(np.int32(draw.ints(1, time, batch)), unusual), maybe(draw.floats(count, batch, hidden))]
    if op == "LSTM":
        inputs += [maybe(draw.floats(count, batch, hidden)), maybe(draw.floats(count, 3 * hidden), unusual)]
        attributes["input_forget"] = maybe(1, unusual)
    if op == "GRU":
        attributes["linear_before_reset"] = draw.int(1 - unusual, 1)
    attributes["clip"] = maybe(0.8, unusual)
    if maybe(True, unusual):
        names = [draw.one_of("Relu", "Tanh", "Sigmoid", "Softsign", "HardSigmoid") for _ in range(count * functions)]
        attributes["activations"] = names
        # ONNX Runtime's RNN wants one number for each function, where the others want one for each that has a use.
        if "HardSigmoid" in names:
            attributes |= {"activation_alpha": [0.3] * len(names), "activation_beta": [0.4] * len(names)}
    check(op, inputs, draw.one_of(7, 14, 22), 3 if op == "LSTM" else 2, **attributes)


@seeds(20)
def test_grid_sample(draw):
    mode, padding = draw.one_of("nearest", "bilinear", "bicubic"), draw.one_of("zeros", "border", "reflection")
    x, grid, aligned = draw.floats(2, 3, *draw.ints(1, 6, 2)), draw.floats(2, 4, 5, 2) * 2, draw.int(0, 1)

    def judge(_, x):
        return [torch.nn.functional.grid_sample(torch.tensor(x), torch.tensor(grid), mode, padding, bool(aligned))]

    check("GridSample", [x, grid], 16, judge=judge, mode=mode, padding_mode=padding, align_corners=aligned)


@seeds(10)
def test_roi_align(draw):
    corners = np.abs(draw.floats(3, 2)) * 4
    regions = np.concatenate([corners, corners + np.abs(draw.floats(3, 2)) * 8], axis=1)
    inputs = [draw.floats(2, 3, 7, 9), regions, np.int64([1, 0, 1])]
    settings = {"output_height": 2, "output_width": 3, "sampling_ratio": draw.int(0, 2), "spatial_scale": 0.75}
    check("RoiAlign", inputs, draw.one_of(10, 16), mode=draw.one_of("avg", "max"), **settings)


@seeds(5)
def test_local_response_normalization(draw):
    check("LRN", [draw.floats(2, draw.int(1, 7), 3, 4)], 13, size=draw.one_of(1, 3, 5), alpha=0.5, beta=0.6, bias=2.0)


@seeds(5)
def test_quantized_conv_with_a_scale_for_each_filter(draw):
    def integers(*shape):
        return draw.random.integers(0, 256, shape).astype(np.uint8)

    def scale(value):
        return np.array(value, np.float32)

    inputs = [integers(2, 4, 6, 6), scale(2**-5), integers(1).reshape(())]
    inputs += [integers(4, 2, 3, 3), scale([2**-7, 2**-6, 2**-8, 2**-7]), integers(1).repeat(4)]
    inputs += [scale(0.25), integers(1).reshape(()), np.int32(draw.ints(-999, 999, 4))]
    check("QLinearConv", inputs, 10, group=2, pads=[1, 0, 1, 1])
