"""Files from both of PyTorch's exporters run, take an SGD step as in PyTorch, and export again.

GRADCAST_EXHAUSTIVE=1 tries every net in every way at every opset.
"""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import onnx
import pytest
import torch
import torch.nn.functional as F
from claims import BUILD, ROOT
from import_nets import NETS
from onnx_claims import session_for, signature
from safetensors.torch import load_file, save_file
from torch_exports import WAYS, export, prepared

sys.path.append(str(ROOT / "bench"))
from as_exported import folded  # noqa: E402

EXHAUSTIVE = os.environ.get("GRADCAST_EXHAUSTIVE") == "1"
OPSETS = range(13, 24)


def usual_ways(name):
    """Dynamo takes seconds for a net, and far longer for a recurrent one with a dynamic batch."""
    ways = ["torchscript", "torchscript-unfolded-batch1", "dynamo-batch1" if name in ("lstm", "bigru") else "dynamo"]
    return ways + (["torchscript-batch2", "dynamo-batch1"] if name in ("gpt", "vit", "unet") else [])


CASES = [(name, way) for name in NETS for way in (WAYS if EXHAUSTIVE else usual_ways(name))]


def gradcast(*arguments):
    command = [BUILD / "gradcast", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def assert_close(found, expected):
    assert found.shape == expected.shape
    assert (found - expected).abs().max() <= 2e-4 * expected.abs().max()


def in_onnx_runtime(model, *batches):
    session = session_for(model)
    return [torch.from_numpy(session.run(["output"], {"input": x.numpy()})[0]) for x in batches]


@pytest.fixture(scope="module", params=CASES, ids="-".join)
def case(request, tmp_path_factory):
    name, way_name = request.param
    net, way, folder = NETS[name], WAYS[way_name], tmp_path_factory.mktemp(name)
    # Dynamo drops a bias of zeros from a convolution or a Gemm, and no importer could train that.
    model = prepared(net, fresh_norms=not way.dynamo or name in ("gpt", "unet", "decoder"))
    export(model, net.sample(way.fixed_batch or 2), way, folder / "model.onnx")
    batches = [net.sample(size) for size in (1, 3, 7)]
    return SimpleNamespace(
        net=net,
        way=way,
        folder=folder,
        file=[folder / "model.onnx", *(["--dynamic-batch"] if way.fixed_batch else [])],
        model=folded(model) if way.folds else model,
        batches=batches,
        outputs=[model(x).detach() for x in batches],
    )


def test_runs_at_several_batch_sizes(case):
    for x, expected in zip(case.batches, case.outputs, strict=True):
        save_file({"input": x}, case.folder / "in.safetensors")
        gradcast(
            "run", *case.file, "--input", case.folder / "in.safetensors", "--output", case.folder / "out.safetensors"
        )
        assert_close(load_file(case.folder / "out.safetensors")["output"], expected)


def test_has_the_same_parameters(case):
    count = sum(parameter.numel() for parameter in case.model.parameters())
    assert json.loads(gradcast("info", *case.file, "--json"))["parameters"] == count


def test_sgd_step(case):
    model, x, unseen = case.model, case.net.sample(6), case.batches[1]
    output = model(x)
    target = torch.randn(output.shape)
    loss = F.mse_loss(output, target)
    loss.backward()
    # A rate that lowers the loss by a few percent, however steep the net is.
    slope = torch.cat([parameter.grad.flatten() for parameter in model.parameters()]).norm().item()
    rate = 0.02 * loss.item() / slope**2
    torch.optim.SGD(model.parameters(), lr=rate).step()

    save_file({"input": x, "target": target}, case.folder / "data.safetensors")
    gradcast(
        "train", *case.file, "--data", case.folder / "data.safetensors", "--target", "target", "--loss", "mse",
        "--optimizer", "sgd", "--lr", rate, "--epochs", 1, "--batch", 6, "--output", case.folder / "tuned.onnx",
    )  # fmt: skip
    tuned = onnx.load(case.folder / "tuned.onnx")
    expected = model(unseen).detach()
    assert (in_onnx_runtime(tuned, unseen)[0] - expected).norm() <= 1e-2 * (expected - case.outputs[1]).norm()

    # Only without folding does the file have every weight under its name.
    if not case.way.folds:
        stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in tuned.graph.initializer}
        errors = [(stored[name] - parameter).flatten() for name, parameter in model.named_parameters()]
        assert torch.cat(errors).norm() <= 1e-2 * rate * slope
        for name, buffer in model.named_buffers():
            assert not buffer.is_floating_point() or torch.equal(stored[name], buffer), name


def test_exports_again(case):
    every_opset = EXHAUSTIVE or not (case.net.large or case.way.fixed_batch)
    for opset in OPSETS if every_opset else (OPSETS[0], OPSETS[-1]):
        gradcast("convert", *case.file, case.folder / "again.onnx", "--opset", opset)
        again = onnx.load(case.folder / "again.onnx")
        onnx.checker.check_model(again, full_check=True)
        assert again.opset_import[0].version == opset
        assert signature(again.graph.input) == {"input": ["batch", *case.batches[0].shape[1:]]}
        assert signature(again.graph.output) == {"output": ["batch", *case.outputs[0].shape[1:]]}
        for found, expected in zip(in_onnx_runtime(again, *case.batches), case.outputs, strict=True):
            assert_close(found, expected)
