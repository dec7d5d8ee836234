"""Puts a claim's model through ONNX's checker and ONNX Runtime."""

import math
import re

import onnx
import onnxruntime as ort
from onnxruntime.capi import onnxruntime_pybind11_state as ort_errors

# The optimizer has faults of its own, and can hide a file's.
OPTIMIZER_LEVELS = [ort.GraphOptimizationLevel.ORT_DISABLE_ALL, ort.GraphOptimizationLevel.ORT_ENABLE_ALL]

RUN_ERRORS = (ort_errors.Fail, ort_errors.InvalidArgument, ort_errors.RuntimeException)

# On empty tensors, ONNX Runtime 1.24 refuses these, crashes in them, or gives zeros or stale memory. Only gradcast's
# own loader, in the C++ test, checks a result of such a file for an empty input.
BROKEN_WHEN_EMPTY = {"GRU", "GlobalAveragePool", "LSTM", "LayerNormalization", "MatMul", "RNN", "ReduceMean", "TopK"}


def session_for(model, level=ort.GraphOptimizationLevel.ORT_ENABLE_ALL):
    options = ort.SessionOptions()
    options.graph_optimization_level = level
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return ort.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def signature(values):
    return {
        value.name: [size.dim_param or size.dim_value for size in value.type.tensor_type.shape.dim] for value in values
    }


def assert_declared_shapes(declared, arrays):
    """Fixed sizes are as declared, and each named size has one value."""
    named = {}
    for name, array in arrays.items():
        sizes = declared[name]
        for size, found in zip(sizes, array.shape, strict=True):
            assert found == (named.setdefault(size, found) if isinstance(size, str) else size)


def listed_guards(model):
    text = {entry.key: entry.value for entry in model.metadata_props}.get("gradcast.guards", "")
    return [line.split(", for ")[0] for line in text.splitlines()]


def assert_stopped_by_guard(model, feeds, error):
    """The node that failed is named after a guard that the file lists, and that is false for these inputs."""
    named = [guard for guard in listed_guards(model) if f"Name:'guard: {guard}" in str(error)]
    assert named, f"fails at {[array.shape for array in feeds.values()]}: {error}"
    names = {"floor": math.floor, "pick": lambda condition, a, b: a if condition else b}
    for name, sizes in signature(model.graph.input).items():
        names |= {size: found for size, found in zip(sizes, feeds[name].shape, strict=True) if isinstance(size, str)}
    # A long formula has names for its parts, which cannot be computed here.
    if not re.search(r"size_\w+", named[0]):
        assert not eval(named[0].replace("if(", "pick("), names)


def check(claim):
    content = claim.bytes(claim["model"])
    model = onnx.load_model_from_string(content, format="json" if content.startswith(b"{") else "protobuf")
    onnx.checker.check_model(model, full_check=True)
    facts = {
        "model": model,
        "ops": [node.op_type for node in model.graph.node],
        "initializers": {tensor.name: list(tensor.dims) for tensor in model.graph.initializer},
        "inputs": signature(model.graph.input),
        "outputs": signature(model.graph.output),
    }
    assert eval(claim["holds"], dict(facts)), {name: fact for name, fact in facts.items() if name != "model"}
    # Each node takes the next seed, and the streams of small neighbouring seeds are correlated.
    ort.set_seed(1234567891)
    for level in OPTIMIZER_LEVELS if claim["runs"] else []:
        session = session_for(model, level)
        state = {}
        for run in claim["runs"]:
            inputs = [claim.array(entry) for entry in run["inputs"]]
            has_empty_axis = any(
                size == 0 and isinstance(declared, str)
                for array, sizes in zip(inputs, facts["inputs"].values(), strict=False)
                for size, declared in zip(array.shape, sizes, strict=True)
            )
            if has_empty_axis and not run["fails"] and BROKEN_WHEN_EMPTY.intersection(facts["ops"]):
                continue
            # Inputs that a run leaves out are optional, and an output "NAME.next" is the next run's NAME.
            feeds = state | dict(zip(facts["inputs"], inputs, strict=False))
            try:
                results = dict(zip(facts["outputs"], session.run(None, feeds), strict=True))
            except RUN_ERRORS as error:
                if not run["fails"] and not run["allows_guards"]:
                    raise
                if not run["fails"]:
                    assert_stopped_by_guard(model, feeds, error)
                continue
            shapes = [array.shape for array in inputs]
            assert not run["fails"], f"the program refuses {shapes}, but the file gives a result"
            state = {name.removesuffix(".next"): value for name, value in results.items() if name.endswith(".next")}
            outputs = [value for name, value in results.items() if not name.endswith(".next")]
            claim.assert_equals(outputs, run["outputs"], f" for {shapes}")
            assert_declared_shapes(facts["inputs"] | facts["outputs"], feeds | results)
