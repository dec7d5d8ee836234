"""The npm package and the core under Emscripten, judged by the native build, PyTorch, ONNX and ONNX Runtime."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch_claims
from claims import BUILD, ROOT, run_judged_cases

HERE = Path(__file__).parent
OP_TABLE = ROOT / "build-wasm/core/tests/op_table_tests.cjs"


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    tarball = run("npm", "pack", ROOT / "build-wasm/package", cwd=folder).split()[-1]
    run("npm", "install", "--offline", "--no-audit", "--prefix", folder, folder / tarball, cwd=folder)
    return folder


def test_the_packages_readme_learns_xor(installed):
    program = re.search(r"```js\n(.*?)```", (installed / "node_modules/gradcast/README.md").read_text(), re.S)[1]
    saving = 'import { writeFileSync as save } from "node:fs"; save("xor.onnx", bytes); save("xor.json", json);'
    (installed / "xor.mjs").write_text(program + saving)
    run("node", "xor.mjs", cwd=installed)
    for name in ["xor.onnx", "xor.json"]:
        model = onnx.load(installed / name)
        onnx.checker.check_model(model, full_check=True)
        session = onnxruntime.InferenceSession(model.SerializeToString())
        (found,) = session.run(None, {"input": np.float32([[0, 0], [0, 1], [1, 0], [1, 1], [1, 0]])})
        np.testing.assert_allclose(found.ravel(), [0, 1, 1, 0, 1], atol=0.01)


def test_the_types_hold_in_a_strict_program(installed):
    shutil.copy(HERE / "typed_use.mts", installed)
    options = ["--strict", "--target", "es2022", "--module", "nodenext"]
    run(ROOT / "node_modules/.bin/tsc", *options, "typed_use.mts", cwd=installed)
    assert run("node", "typed_use.mjs", cwd=installed).split() == ["3", "true", "0"]


def test_one_seed_gives_the_native_weights_and_files(tmp_path):
    native, web = tmp_path / "native", tmp_path / "web"
    web.mkdir()
    run(BUILD / "tests/same_models", native)
    run("node", HERE / "same_models.js", web)
    names = sorted(path.name for path in native.iterdir())
    assert len(names) == 12
    for name in names:
        read = json.loads if name.endswith(".json") else bytes
        assert read((web / name).read_bytes()) == read((native / name).read_bytes()), name


def test_the_op_table_passes():
    assert "Status: SUCCESS" in run("node", OP_TABLE, "--no-colors", "--test-suite-exclude=judged,large")


def test_every_op_has_pytorchs_numbers_and_the_native_files(tmp_path):
    web = run_judged_cases(OP_TABLE, tmp_path / "web", launcher=["node"])
    native = run_judged_cases(BUILD / "tests/op_table_tests", tmp_path / "native")
    assert len(web) == len(native) > 1000
    differing = []
    for ours, theirs in zip(web, native, strict=True):
        if ours["judge"] == "torch":
            torch_claims.check(ours)
        elif ours.bytes(ours["model"]) != theirs.bytes(theirs["model"]):
            differing.append(ours["name"])
    assert not differing
