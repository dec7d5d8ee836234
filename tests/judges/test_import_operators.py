"""Small models for what the conformance suite leaves out: old opsets, edge values and dynamic sizes.

ONNX Runtime runs each file and the file that gradcast makes of it, and both must agree with `gradcast run`.
"""

import numpy as np
import onnx
import onnx.parser
import onnxruntime as ort
import pytest
from conformance import assert_same_outputs, run_model, tool
from onnx_claims import session_for

MOST, LEAST = 2**63 - 1, -(2**63)


def ints(**lists):
    """Constant nodes."""
    return "".join(
        f"{name} = Constant <value = int64[{len(value)}] {{{str(value)[1:-1]}}}> () "
        if isinstance(value, list)
        else f"{name} = Constant <value = int64 {{{value}}}> () "
        for name, value in lists.items()
    )


def sliced(start, end, step):
    return ints(s=[start], e=[end], a=[1], t=[step]) + "y = Slice(x, s, e, a, t)"


def padded(mode, pads):
    return ints(p=pads) + f'y = Pad <mode = "{mode}"> (x, p)'


SIZES = ints(i0=0, i1=1, i2=2, a0=[0]) + "s = Shape(x) b = Gather(s, i0) t = Gather(s, i1) "
# Indices of x's shape into its last axis, from -4 to 3, with repeats.
INDICES = ints(four=4, eight=8) + "f = Cast <to = 7> (x) m = Mod(f, eight) i = Sub(m, four) "
INTEGERS = ints(big=7046029254386353131) + "f = Cast <to = 7> (x) u = Mul(f, big) v = Mul(u, u) "


def bitwise(operator, element):
    casts = f"p = Cast <to = {element}> (u) q = Cast <to = {element}> (v) "
    return INTEGERS + casts + f"y = {operator}(p, q)"


# Name: opset, and nodes that make y from the float x of shape [batch, time, 4].
MODELS = {
    "softmax flattens before 13": (11, "z = Tanh(x) y = Softmax(z)"),
    "log softmax flattens before 13": (9, "z = Tanh(x) y = LogSoftmax <axis = 0> (z)"),
    "hardmax flattens before 13": (11, "y = Hardmax(x)"),
    "clip attributes": (9, "y = Clip <min = -3.0> (x)"),
    "slice attributes": (9, "y = Slice <starts = [1, -3], ends = [1000, -1], axes = [1, 2]> (x)"),
    "pad attributes": (10, "y = Pad <pads = [1, 0, 2, 0, 1, -1], value = 1.5> (x)"),
    "split attribute": (11, "z, y = Split <axis = -1, split = [1, 3]> (x)"),
    "squeeze attributes": (11, "z = Unsqueeze <axes = [-1, 0]> (x) y = Squeeze <axes = [0]> (z)"),
    "reduce attributes": (11, "y = ReduceSum <axes = [-2], keepdims = 0> (x)"),
    "topk attribute": (9, "y, i = TopK <k = 2> (x)"),
    "scatter": (9, "v, i = TopK <k = 2> (x) n = Neg(v) y = Scatter <axis = 2> (x, i, n)"),
    "slice to the end": (13, sliced(1, MOST, 2)),
    "slice from the end": (13, sliced(-4, -1, 1)),
    "slice past the end": (13, sliced(4, 6, 1)),
    "slice backwards": (13, sliced(MOST, LEAST, -1)),
    "slice backwards in steps": (13, sliced(-2, 0, -2)),
    "slice backwards from before the start": (13, sliced(-5, LEAST + 1, -3)),
    "slice by a size": (13, SIZES + ints(a=[1]) + "e = Unsqueeze(b, a0) y = Slice(x, a0, e, a)"),
    "reshape with 0 and -1": (13, ints(s=[0, -1, 2]) + "y = Reshape(x, s)"),
    "reshape by sizes": (
        13,
        SIZES + ints(r=[-1]) + "n = Mul(b, t) u = Unsqueeze(n, a0) c = Concat <axis = 0> (u, r) y = Reshape(x, c)",
    ),
    "flatten": (13, "y = Flatten <axis = 2> (x)"),
    "expand": (13, "s = Shape(x) m = ReduceMean <axes = [1]> (x) y = Expand(m, s)"),
    "tile": (13, "s = Shape(x) y = Tile(x, s)"),
    "fill": (13, "s = Shape(x) y = ConstantOfShape <value = int32[1] {7}> (s)"),
    "size": (13, "y = Size(x)"),
    "range": (13, SIZES + "y = Range(i1, t, i2)"),
    "range of floats": (
        13,
        SIZES + "p = Cast <to = 1> (i0) q = Cast <to = 1> (t) r = Cast <to = 1> (i1) y = Range(p, q, r)",
    ),
    "eye": (13, "f = Flatten(x) y = EyeLike <k = 1> (f)"),
    "triangle": (14, ints(k=-1) + "y = Trilu <upper = 0> (x, k)"),
    "uneven split": (18, "z, y = Split <axis = 1, num_outputs = 2> (x)"),
    "reflect": (13, padded("reflect", [0, 2, 1, 0, 1, -1])),
    "edge": (13, padded("edge", [2, -1, 0, 0, 5, 1])),
    "wrap": (19, padded("wrap", [0, 2, 1, 0, 1, 3])),
    "pad of five axes": (
        13,
        ints(a=[3, 4]) + "z = Unsqueeze(x, a)" + padded("edge", [1, 0, 2, 0, 1] * 2)[:-6] + "(z, p)",
    ),
    "pad with a computed value": (13, ints(p=[0, 1, 0, 1, 0, 2]) + "v = ReduceMax <keepdims = 0> (x) y = Pad(x, p, v)"),
    "centre crop and pad": (18, ints(s=[4, 7]) + "y = CenterCropPad <axes = [1, 2]> (x, s)"),
    "depth to space": (
        13,
        ints(a=[3])
        + "z = Unsqueeze(x, a) p = Transpose <perm = [0, 2, 1, 3]> (z) y = DepthToSpace <blocksize = 2> (p)",
    ),
    "gather the last": (13, ints(i=-1) + "y = Gather <axis = 1> (x, i)"),
    "gather from the end": (13, ints(i=[-1, 0, -2]) + "y = Gather <axis = 1> (x, i)"),
    "gather elements": (13, INDICES + "y = GatherElements <axis = 2> (x, i)"),
    "gather nd": (
        13,
        ints(f=[0, 1, -1, -3], s=[2, 2]) + "i = Reshape(f, s) y = GatherND(x, i)",
    ),
    "gather nd in batches": (13, "i = ArgMin <axis = 2> (x) y = GatherND <batch_dims = 2> (x, i)"),
    "scatter nd": (
        13,
        ints(f=[0, 1, -1, -3], s=[2, 2]) + "i = Reshape(f, s) n = Neg(x) u = GatherND(n, i) y = ScatterND(x, i, u)",
    ),
    **{
        f"scatter {name}": (18, INDICES + f'n = Neg(x) y = ScatterElements <axis = 2, reduction = "{name}"> (x, i, n)')
        for name in ["add", "max", "min"]
    },
    "one hot": (11, INDICES + ints(v=[2, 5]) + "y = OneHot <axis = 1> (i, four, v)"),
    "last largest": (13, "s = Sign(x) y = ArgMax <axis = 1, select_last_index = 1> (s)"),
    "exclusive sum backwards": (14, ints(a=1) + "y = CumSum <exclusive = 1, reverse = 1> (x, a)"),
    "integer mean": (13, "i = Cast <to = 6> (x) y = ReduceMean <axes = [1]> (i)"),
    "integer division": (13, ints(d=-3) + "i = Cast <to = 7> (x) y = Div(i, d)"),
    "and of int64": (18, bitwise("BitwiseAnd", 7)),
    "or of uint64": (18, bitwise("BitwiseOr", 13)),
    "xor of int8": (18, bitwise("BitwiseXor", 3)),
    "quantize and back": (
        13,
        "s = Constant <value = float {0.1}> () z = Constant <value = int8 {-3}> ()"
        "q = QuantizeLinear(x, s, z) y = DequantizeLinear(q, s, z)",
    ),
}


def outputs_in_runtime(model, x):
    return {"y": session_for(model, ort.GraphOptimizationLevel.ORT_DISABLE_ALL).run(["y"], {"x": x})[0]}


@pytest.mark.parametrize("name", MODELS)
def test_runs_and_converts_with_its_dynamic_sizes(name, tmp_path):
    opset, nodes = MODELS[name]
    header = f'<ir_version: 9, opset_import: ["": {opset}]> g (float[batch, time, 4] x) => (y)'
    model = onnx.shape_inference.infer_shapes(onnx.parser.parse_model(f"{header} {{ {nodes} }}"), strict_mode=True)
    onnx.save(model, tmp_path / "model.onnx")
    result = tool("convert", "model.onnx", "again.onnx", "--opset", 13, folder=tmp_path)
    assert result.returncode == 0, result.stderr
    again = onnx.load(tmp_path / "again.onnx")
    onnx.checker.check_model(again, full_check=True)
    generator = np.random.default_rng(0)
    for shape in [(1, 4, 4), (5, 3, 4), (3, 7, 4)]:
        x = generator.normal(scale=9, size=shape).astype(np.float32)
        expected = outputs_in_runtime(model, x)
        assert_same_outputs(outputs_in_runtime(again, x), expected, 1e-5, 1e-5)
    result, found = run_model(model.SerializeToString(), {"x": x})
    assert result.returncode == 0, result.stderr
    assert_same_outputs(found, expected, 1e-5, 1e-5)
