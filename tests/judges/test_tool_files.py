"""The tool loses no file, whatever its command line names."""

import csv
import os
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest
from claims import ROOT
from tool_nets import FLOATS, ONE_STEP, TRAIN, X, output_of
from tool_support import assert_close, in_runtime, refused, tool, write_graph

pytestmark = [pytest.mark.usefixtures("net"), pytest.mark.filterwarnings("ignore::DeprecationWarning")]

FIT = f"{TRAIN} --loss mse"
FIT_TABLE = "train net.onnx --data rows.csv --target kind --loss cross-entropy -o tuned.onnx"
FIT_ANY = "train --data d.safetensors --target y --loss mse"
RUN_TABLE = "run net.onnx -i rows.csv --csv-ignore kind"
WRITERS = [
    ("run net.onnx -i in.npy -o", "out.csv"),
    ("run net.onnx -i in.npy -o", "out.npy"),
    ("run net.onnx -i in.npy -o", "out.safetensors"),
    ("convert net.onnx", "out.onnx"),
    ("optimize net.onnx", "out.json"),
    (f"{FIT_ANY} net.onnx -o", "out.onnx"),
    (f"{FIT} --checkpoint", "out"),
    (f"{FIT} --log", "out"),
    (f"{FIT} --plot", "out"),
]


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def split(path, location):
    onnx.save(onnx.load("net.onnx"), path, save_as_external_data=True, location=location, size_threshold=0)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"{FIT} --checkpoint net.onnx", "--checkpoint model"),
        (f"{FIT} --plot ./net.onnx", "--plot model"),
        (f"{FIT} --log absent/../net.onnx", "--log model"),
        (f"{FIT} --checkpoint d.safetensors --resume", "--checkpoint --data"),
        (f"{FIT_ANY} net.onnx -o d.safetensors", "--output --data"),
        (f"{FIT_TABLE} --log rows.csv", "--log --data rows.csv"),
        (f"{FIT_TABLE} --log soft.csv", "--log --data soft.csv rows.csv"),
        (f"{FIT_TABLE} --log hard.csv", "--log --data hard.csv rows.csv"),
        (f"{FIT_TABLE} --log here/rows.csv", "--log --data"),
        (f"{FIT} --validation x=in.npy --validation y=targets.npy --log targets.npy", "--log --validation"),
        (f"{FIT} --log figures --plot figures", "--log --plot"),
        (f"{FIT} --log ahead.csv --checkpoint later.csv", "--log --checkpoint"),
        (f"{FIT} --checkpoint tuned.onnx", "--checkpoint --output"),
        (f"{FIT} --checkpoint tuned.onnx.data --external-data", "--checkpoint --output"),
        (f"{FIT_ANY} net.onnx -o run/tuned.onnx --checkpoint run", "--checkpoint --output"),
        (f"{FIT_ANY} net.onnx -o net.onnx --checkpoint net.onnx", "--checkpoint"),
        (f"{FIT_ANY} net.onnx -o split.onnx --log weights.npy", "--log --output"),
        (f"{FIT_ANY} split.onnx -o tuned.onnx --checkpoint weights.npy", "--checkpoint model weights.npy"),
        (f"{FIT_ANY} split.json -o tuned.onnx --checkpoint json.bin", "--checkpoint model json.bin"),
        (f"{RUN_TABLE} -o rows.csv", "--output --input"),
        (f"{RUN_TABLE} -o out=soft.csv", "--output --input"),
        ("run net.onnx -i x=in.npy -o in.npy", "--output --input"),
        ("run net.onnx --fix x=in.npy -o in.npy", "--output --fix"),
        ("run split.onnx -i in.npy -o weights.npy", "--output model"),
        ("run net.onnx -i in.npy -o out.csv -o ./out.csv", "--output ./out.csv"),
        ("run net.onnx -i in.npy -o ahead.csv -o later.csv", "--output later.csv"),
        ("run bundle --signature encode -i code.npy -o bundle/assets/labels.txt", "--output model"),
        ("convert net.onnx in.safetensors --fix in.safetensors", "OUT --fix"),
        ("convert net.onnx alias.safetensors", "OUT model"),
        ("convert bundle bundle/manifest.json --signature encode", "OUT model"),
        ("convert bundle/manifest.json bundle/manifest.json --signature encode", "OUT model"),
        ("optimize bundle bundle/decode.onnx --signature encode", "OUT model"),
    ],
)
def test_a_path_in_two_roles_is_refused_before_anything_is_written(line, words):
    split("split.onnx", "weights.npy")
    split("split.json", "json.bin")
    shutil.copytree(ROOT / "tests/files/version_1", "bundle")
    np.save("code.npy", np.tile(X, 8))
    os.link("rows.csv", "hard.csv")
    for link, target in {"soft.csv": "rows.csv", "ahead.csv": "later.csv", "alias.safetensors": "net.onnx"}.items():
        os.symlink(target, link)
    os.symlink(".", "here")
    before = snapshot()
    refused(line, *words.split(), status=2)
    assert snapshot() == before


def test_a_model_may_replace_itself():
    expected = in_runtime("net.onnx", x=X)[0]
    os.symlink("net.onnx", "latest.onnx")
    for line in ["convert net.onnx net.onnx --external-data", "optimize net.onnx latest.onnx --external-data"]:
        tool(line)
        assert_close(in_runtime("net.onnx", x=X)[0], expected)
    tool(f"train net.onnx --data d.safetensors --target y {ONE_STEP} -o net.onnx")
    assert not np.allclose(in_runtime("net.onnx", x=X)[0], expected)
    assert not list(Path().glob("*.data"))


@pytest.mark.parametrize("option", ["", "--external-data"])
def test_a_renamed_model_can_be_converted_to_its_old_name(net, option):
    split("a.onnx", "a.onnx.data")
    os.rename("a.onnx", "b.onnx")
    tool(f"convert b.onnx a.onnx {option}")
    for path in ["a.onnx", "b.onnx"]:
        assert_close(in_runtime(path, x=X)[0], output_of(net, X))


@pytest.mark.parametrize(("line", "name"), WRITERS)
def test_a_named_pipe_is_refused_before_any_work(line, name):
    os.mkfifo(name)
    before = snapshot()
    refused(f"{line} {name}", name, "a pipe or a device")
    assert Path(name).is_fifo()
    assert snapshot() == before


@pytest.mark.parametrize(("line", "name"), WRITERS)
def test_a_dangling_link_is_followed_and_a_private_file_stays_private(line, name):
    target = Path("elsewhere", name)
    os.symlink(target, name)
    tool(f"{line} {name}")
    assert Path(name).is_symlink()
    target.write_text("old")
    target.chmod(0o600)
    tool(f"{line} {name}")
    assert target.read_bytes() != b"old"
    assert target.stat().st_mode & 0o777 == 0o600


def test_an_output_that_is_named_like_a_formula_stays_text_and_reads_back():
    names = ["=1+1", "+a", "-b,c", "@SUM(A1)"]
    nodes = [("Neg", "x", name) for name in names]
    column = (np.float32, ["batch", 1])
    write_graph("formulas.onnx", nodes, {"x": column}, dict.fromkeys(names, column))
    tool("run formulas.onnx -i x=1.5 -o out.csv")
    with open("out.csv") as file:
        assert list(csv.reader(file)) == [[f"'{name}" for name in names], 4 * ["-1.5"]]
    write_graph("same.onnx", [("Identity", "x", "y")], {"x": FLOATS}, {"y": FLOATS})
    tool("run same.onnx -i out.csv -o all.npy")
    assert np.load("all.npy").tolist() == [4 * [-1.5]]
    tool("run formulas.onnx -i out.csv --csv-inputs @SUM(A1) -o =1+1=one.npy")
    assert np.load("one.npy").tolist() == [[1.5]]
