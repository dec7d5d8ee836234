"""The manual's code compiles, through pkg-config as a user's would."""

import os
import re
import subprocess

import numpy as np
import onnx
from claims import BUILD, ROOT
from onnx_claims import session_for

PREAMBLE = "#include <gradcast/gradcast.h>\n#include <iostream>\nnamespace gc = gradcast;\n"


def blocks(page):
    return re.findall(r"```cpp\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def build(source, folder, run=True):
    (folder / "main.cpp").write_text(source)
    environment = {**os.environ, "PKG_CONFIG_PATH": str(BUILD / "meson-uninstalled")}
    steps = (
        "$(pkg-config --cflags --libs gradcast) && ./a.out" if run else "$(pkg-config --cflags gradcast) -fsyntax-only"
    )
    subprocess.run(f"c++ -std=c++20 main.cpp {steps}", shell=True, cwd=folder, env=environment, check=True)


def test_the_readme_example_learns_xor(tmp_path):
    build(blocks("README.md")[0], tmp_path)
    points = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32)
    found = session_for(onnx.load(tmp_path / "xor.onnx")).run(None, {"input": points})[0]
    np.testing.assert_allclose(found.ravel(), [0, 1, 1, 0], atol=0.05)


def test_the_tutorial_runs_and_exports(tmp_path):
    build(PREAMBLE + "int main() {\n" + "".join(blocks("docs/tutorial.md")) + "}\n", tmp_path)
    models = list(tmp_path.rglob("*.onnx"))
    assert models
    for model in models:
        onnx.checker.check_model(model, full_check=True)


def test_the_page_on_sizes_prints_what_it_says(tmp_path, capfd):
    build(PREAMBLE + "int main() {\n" + "".join(blocks("docs/sizes.md")) + "}\n", tmp_path)
    printed = capfd.readouterr().out
    assert printed.startswith(
        "[1, 1, 8][1, 1, 3]axis 2 ('time') of input 'input' is dynamic, but was fixed at 16 by Dim"
    )
    assert printed.endswith("for split, whose steps depend on that size")


def test_the_distributed_example_runs_as_a_world_of_one(tmp_path):
    build(PREAMBLE + blocks("docs/distributed.md")[0], tmp_path)
    onnx.checker.check_model(tmp_path / "net.onnx", full_check=True)


def test_the_table_from_pytorch_compiles(tmp_path):
    page = "docs/from-pytorch.md"
    rows = [line.split("|") for line in (ROOT / page).read_text().splitlines() if line.startswith("|")]
    statements = [f"{{ {code}; }}\n" for row in rows for code in re.findall("`(.*?)`", row[2])]
    assert len(statements) > 40
    build(PREAMBLE + "int main() {\n" + blocks(page)[0] + "".join(statements) + "}\n", tmp_path, run=False)
