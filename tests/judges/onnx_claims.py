"""Puts a claim's model through ONNX's checker and ONNX Runtime."""

import onnx
import onnxruntime as ort

# The optimizer has faults of its own, and can hide a file's.
OPTIMIZER_LEVELS = [ort.GraphOptimizationLevel.ORT_DISABLE_ALL, ort.GraphOptimizationLevel.ORT_ENABLE_ALL]


def session_for(model, level=ort.GraphOptimizationLevel.ORT_ENABLE_ALL):
    options = ort.SessionOptions()
    options.graph_optimization_level = level
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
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
            # Inputs that a run leaves out are optional, and an output "NAME.next" is the next run's NAME.
            feeds = state | dict(zip(facts["inputs"], inputs, strict=False))
            results = dict(zip(facts["outputs"], session.run(None, feeds), strict=True))
            state = {name.removesuffix(".next"): value for name, value in results.items() if name.endswith(".next")}
            outputs = [value for name, value in results.items() if not name.endswith(".next")]
            claim.assert_equals(outputs, run["outputs"])
            assert_declared_shapes(facts["inputs"] | facts["outputs"], feeds | results)
