"""The README's path, from the data set to a model in ONNX Runtime."""

import gzip
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest
from claims import BUILD
from onnx_claims import session_for

DATA = Path("/usr/share/datasets/fashion-mnist")


def read_idx(name, header_bytes):
    return np.frombuffer(gzip.decompress((DATA / name).read_bytes()), np.uint8, offset=header_bytes)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run([BUILD / "examples/fashion_mnist", DATA, folder], check=True)
    return folder


def test_both_files_hold_one_valid_model(trained):
    models = [onnx.load(trained / name) for name in ("fashion.onnx", "fashion.json")]
    for model in models:
        onnx.checker.check_model(model, full_check=True)
    assert models[0] == models[1]


@pytest.mark.parametrize("batch", [1, 7, 10000])
def test_accuracy_in_onnx_runtime(trained, batch):
    images = read_idx("t10k-images-idx3-ubyte.gz", 16).reshape(-1, 1, 28, 28).astype(np.float32) / 255
    session = session_for(onnx.load(trained / "fashion.onnx"))
    logits = [session.run(None, {"input": images[at : at + batch]})[0] for at in range(0, len(images), batch)]
    assert np.mean(np.concatenate(logits).argmax(1) == read_idx("t10k-labels-idx1-ubyte.gz", 8)) >= 0.90
