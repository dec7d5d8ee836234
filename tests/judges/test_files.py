"""Saved files, whole and interrupted, as ONNX and ONNX Runtime read them from their paths."""

import json
import os
import subprocess

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from claims import BUILD, ROOT
from onnx import numpy_helper
from onnx_claims import signature


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """The folders that the C++ tests pass to `show_to_judges`."""
    folder = tmp_path_factory.mktemp("files")
    command = [BUILD / "tests/files_tests", "--test-suite-exclude=judged"]
    subprocess.run(command, env={**os.environ, "GRADCAST_FOLDERS": str(folder)}, check=True)
    return folder


def run(path, sample):
    onnx.checker.check_model(path, full_check=True)
    onnx.load(path)
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return session.run(None, {session.get_inputs()[0].name: sample})[0]


def weights_of(path):
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(path).graph.initializer}


def signatures_in(folder):
    return json.loads((folder / "manifest.json").read_text())["signatures"]


@pytest.mark.parametrize(("name", "tolerance"), [("inline", 1e-5), ("external", 1e-5), ("half", 2e-3)])
def test_each_form_is_what_protobuf_writes_and_runs(shown, name, tolerance):
    path = shown / f"formats/{name}.onnx"
    assert onnx.load(path, load_external_data=False).SerializeToString() == path.read_bytes()
    found = run(path, np.load(shown / "formats/input.npy"))
    np.testing.assert_allclose(found, np.load(shown / "formats/output.npy"), atol=tolerance)


def test_float16_rounds_as_numpy_does(shown):
    weights = weights_of(shown / "formats/ties.onnx")
    with np.errstate(over="ignore", invalid="ignore"):
        expected = weights["exact"].astype(np.float16)
    np.testing.assert_array_equal(weights["rounded"], expected)
    np.testing.assert_array_equal(np.signbit(weights["rounded"]), np.signbit(expected))


def test_every_killed_save_leaves_a_model_that_runs(shown):
    sample = np.linspace(-1, 1, 48, dtype=np.float32).reshape(3, 16)
    expected = {folder.name: run(folder / "model.onnx", sample) for folder in (shown / "versions").iterdir()}
    paths = list(shown.glob("killed/*/model.onnx"))
    assert any(b"interim" in path.read_bytes() for path in paths)
    for path in paths:
        np.testing.assert_array_equal(run(path, sample), expected[onnx.load(path).doc_string], err_msg=str(path))


def test_every_killed_export_leaves_a_bundle_that_runs(shown):
    sample = np.linspace(-1, 1, 96, dtype=np.float32).reshape(3, 32)
    results = {}
    for folder in (shown / "killed_bundles").iterdir():
        edition = json.loads((folder / "manifest.json").read_text())["metadata"]["edition"]
        for entry in signatures_in(folder):
            found = run(folder / entry["file"], sample)
            np.testing.assert_array_equal(found, results.setdefault((edition, entry["keys"][0]), found))
    assert len(results) == 6


def test_each_signature_runs_and_is_as_the_manifest_says(shown):
    folder = shown / "bundle"
    entries = signatures_in(folder)
    assert [entry["keys"] for entry in entries] == [["encode"], ["decode"], ["predict", "default"], ["classify"]]
    for entry in entries:
        sample, expected = (np.load(folder / f"{entry['keys'][0]}.{side}.npy") for side in ("input", "output"))
        np.testing.assert_allclose(run(folder / entry["file"], sample), expected, atol=1e-5)
        model = onnx.load(folder / entry["file"])
        assert entry["opset"] == model.opset_import[0].version
        assert entry["inputs"][0]["dtype"] == sample.dtype.name
        for listed, values in (entry["inputs"], model.graph.input), (entry["outputs"], model.graph.output):
            assert {value["name"]: value["shape"] for value in listed} == signature(values)


@pytest.mark.parametrize(("name", "tolerance"), [("full", 1e-5), ("half", 2e-3)])
def test_weights_that_share_their_bytes_run(shown, name, tolerance):
    found = run(shown / f"twins/{name}.onnx", np.load(shown / "twins/input.npy"))
    np.testing.assert_allclose(found, np.load(shown / "twins/output.npy"), atol=tolerance)


def test_the_kept_bundle_of_version_1_runs():
    folder = ROOT / "tests/files/version_1"
    ramp = np.arange(256, dtype=np.float32) / 1024 - 0.125
    sample = np.linspace(-1, 1, 96, dtype=np.float32).reshape(3, 32)
    code = np.tanh(sample @ ramp.reshape(8, 32).T)
    output = code @ ramp.reshape(32, 8).T + 1
    cases = {"encode": (sample, code), "decode": (code, output), "default": (sample, output)}
    files = {key: entry["file"] for entry in signatures_in(folder) for key in entry["keys"]}
    for key, (given, expected) in cases.items():
        np.testing.assert_allclose(run(folder / files[key], given), expected, atol=1e-5)
