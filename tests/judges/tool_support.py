"""Runs the command-line tool, and makes models for it."""

import subprocess

import numpy as np
import onnx
import torch
from claims import BUILD
from onnx import helper, numpy_helper
from onnx_claims import session_for

TOOL = BUILD / "gradcast"


def attempt(line):
    return subprocess.run([TOOL, *line.split()], capture_output=True, text=True, timeout=120)


def tool(line):
    done = attempt(line)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def refused(line, *words, status=1):
    done = attempt(line)
    assert done.returncode == status, done.stderr
    assert all(word in done.stderr for word in ("gradcast: ", *words)), done.stderr
    return done.stderr


def write_graph(path, nodes, inputs, outputs, weights=None, opset=17):
    """A node is (operator, inputs, output); `inputs` and `outputs` give (dtype, shape) by name."""

    def declared(values):
        return [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
            for name, (dtype, shape) in values.items()
        ]

    nodes = [helper.make_node(kind, list(sources), [result]) for kind, sources, result in nodes]
    stored = [numpy_helper.from_array(value, name) for name, value in (weights or {}).items()]
    graph = helper.make_graph(nodes, "graph", declared(inputs), declared(outputs), stored)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=8), path)


def write_module(path, net, samples, outputs=("out",), dynamic=True, **options):
    axes = {name: {0: "batch"} for name in [*samples, *outputs]} if dynamic else None
    options = {"dynamic_axes": axes, "do_constant_folding": False, "opset_version": 17} | options
    arguments = tuple(torch.tensor(sample) for sample in samples.values())
    torch.onnx.export(net, arguments, path, dynamo=False, input_names=[*samples], output_names=[*outputs], **options)


def checked(path):
    model = onnx.load(path)
    onnx.checker.check_model(model, full_check=True)
    return model


def in_runtime(path, **inputs):
    return session_for(checked(path)).run(None, inputs)


def weights_of(path):
    return {weight.name: numpy_helper.to_array(weight) for weight in checked(path).graph.initializer}


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5, strict=True)


def assert_has_weights(path, net):
    found = weights_of(path)
    for name, value in net.state_dict().items():
        if value.is_floating_point():
            assert_close(found[name], value.numpy())
