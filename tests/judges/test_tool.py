"""The command-line tool as its users meet it, judged by PyTorch, ONNX's checker and ONNX Runtime."""

import copy
import csv
import json
import os
import re
import shutil
import signal
import subprocess
from collections import OrderedDict
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from claims import BUILD, ROOT
from onnx_claims import signature
from safetensors.numpy import load_file, save_file
from tool_support import (
    TOOL,
    assert_close,
    assert_has_weights,
    attempt,
    checked,
    in_runtime,
    refused,
    tool,
    weights_of,
    write_graph,
    write_module,
)
from torch import nn, optim
from torch.nn import functional

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(size=(6, 4)).astype(np.float32), RANDOM.normal(size=(6, 3)).astype(np.float32)
LABELS = np.array([0, 2, 1, 1, 0, 2])
SHARES = np.abs(Y) / np.abs(Y).sum(1, keepdims=True)
KINDS = ["ash", "birch", "cedar"]
FLOATS = (np.float32, ["batch", 4])
COMMANDS = ["info", "check", "ops", "run", "convert", "optimize", "train", "bench"]
TRAIN = "train net.onnx --data d.safetensors --target y --output tuned.onnx"
ONE_STEP = "--loss mse --optimizer sgd --lr 0.05 --epochs 1 --batch 6"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    torch.manual_seed(0)
    net = nn.Sequential(OrderedDict(body=nn.Linear(4, 8), squash=nn.Tanh(), head=nn.Linear(8, 3)))
    folder = tmp_path_factory.mktemp("original")
    write_module(folder / "batch_of_one.onnx", net, {"x": X[:1]}, dynamic=False)
    write_module(folder / "net.onnx", net, {"x": X})
    model = onnx.load(folder / "net.onnx")
    model.graph.node[1].output[0] = model.graph.node[2].input[0] = "features"
    onnx.helper.set_model_props(model, {"author": "me"})
    onnx.save(model, folder / "net.onnx")
    save_file({"x": X}, folder / "in.safetensors")
    save_file({"x": X, "y": Y}, folder / "d.safetensors")
    np.save(folder / "in.npy", X.astype(np.float64))
    np.save(folder / "targets.npy", Y)
    rows = [",".join([*map(str, row), KINDS[label]]) for row, label in zip(X, LABELS, strict=True)]
    (folder / "rows.csv").write_text("\n".join(["a,b,c,d,kind", *rows]))
    return net, folder


@pytest.fixture(autouse=True)
def net(original, tmp_path, monkeypatch):
    """Each test works in a folder of its own that has the net's files."""
    for path in original[1].iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    monkeypatch.chdir(tmp_path)
    return copy.deepcopy(original[0])


def output_of(net, *inputs):
    return net(*map(torch.tensor, inputs)).detach().numpy()


def fit(net, optimizer, loss, target=Y, inputs=(X,), epochs=1, batch=6, before_step=None, schedule=None):
    def closure():
        optimizer.zero_grad()
        value = loss(net(*given[1:]), given[0])
        value.backward()
        if before_step:
            before_step()
        return value

    for start in epochs * [*range(0, len(target), batch)]:
        given = [torch.tensor(array[start : start + batch] if array.ndim else array) for array in (target, *inputs)]
        optimizer.step(closure)
        if schedule:
            schedule.step()


def figures(path):
    with open(path) as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


def test_the_manual_and_the_help_have_commands_that_work():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tool.md").read_text(), re.DOTALL)
    helps = [tool(f"{command} --help") for command in ["", *COMMANDS]]
    examples = [text.split("Examples:\n")[1] for text in helps]
    assert all(f"gradcast {command}" in "".join(blocks) for command in COMMANDS)
    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", "\n".join(blocks + examples)], env=environment, check=True)
    for path in Path().glob("*.onnx"):
        checked(path)
    options = [
        set(re.findall(r"--[a-z][-a-z0-9]*", text)) for text in ("".join(helps), (ROOT / "docs/tool.md").read_text())
    ]
    assert options[0] == options[1]
    assert re.fullmatch(r"gradcast \d+\.\d+\.\d+\n", tool("--version"))


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("", "command"),
        ("dance", "dance"),
        ("info", "MODEL"),
        ("info net.onnx --json --dot", "--dot"),
        ("info net.onnx --size batch", "AXIS=N"),
        ("run net.onnx --input in.bin", ".npy"),
        ("run net.onnx --input x=1,two", "two"),
        ("run net.onnx --input in.npy --output out.bin", ".csv"),
        ("convert net.onnx net.pb", ".json"),
        ("convert net.onnx new.onnx --opset 12", "13 to 23"),
        ("convert net.onnx net.json --external-data", ".onnx"),
        ("bench net.onnx --batch 0", "--batch"),
        ("bench net.onnx --threads many", "--threads"),
        (TRAIN, "--loss"),
        (f"{TRAIN} --loss hinge", "cross-entropy"),
        (f"{TRAIN} --loss mse --lr nan", "--lr"),
        (f"{TRAIN} --loss mse --momentum 0.9", "adam has no --momentum"),
        (f"{TRAIN} --loss mse --label-smoothing 0.1", "mse has no"),
        (f"{TRAIN} --loss mse --betas 0.9", "--betas"),
        (f"{TRAIN} --loss mse --resume", "--checkpoint"),
        (f"{TRAIN} --loss mse --validation-split 1", "between 0 and 1"),
    ],
)
def test_bad_usage_has_status_2(line, word):
    refused(line, word, status=2)


@pytest.mark.parametrize("name", ["absent.onnx", "cut.onnx", "empty.onnx", "words.json", "net.pt"])
def test_every_command_refuses_a_bad_model_and_writes_nothing(name):
    whole = Path("net.onnx").read_bytes()
    for path, content in {"cut.onnx": whole[:300], "empty.onnx": b"", "words.json": b"{no", "net.pt": whole}.items():
        Path(path).write_bytes(content)
    before = set(os.listdir())
    for rest in ["info", "check", "run -i in.npy -o o.npy", "convert o.onnx", "optimize o.onnx", "bench"]:
        command, _, options = rest.partition(" ")
        refused(f"{command} {name} {options}", name)
    refused(f"{TRAIN.replace('net.onnx', name)} --loss mse", name)
    assert set(os.listdir()) == before


def test_info_describes_the_model():
    facts = json.loads(tool("info net.onnx --json --values"))
    assert (facts["opset"], facts["parameters"], facts["metadata"]) == (17, 67, {"author": "me"})
    assert "pytorch" in facts["producer"]
    assert facts["inputs"] == [{"name": "x", "dtype": "float32", "shape": ["batch", 4], "optional": False}]
    assert facts["operators"] == {"Gemm": 2, "Tanh": 1}
    assert facts["values"][1] == {"name": "features", "dtype": "float32", "shape": ["batch", 8], "operator": "Tanh"}
    assert re.search(r"head.weight +float32\[3, 8\] +parameter", tool("info net.onnx"))
    assert tool("info net.onnx --dot").count("Gemm") == 2


def test_unsupported_operators_are_shown_refused_and_can_be_cut_off():
    nodes = [("Relu", "x", "r"), ("NonZero", "r", "n"), ("Unheard", "n", "y")]
    write_graph("odd.onnx", nodes, {"x": FLOATS}, {"y": (np.int64, [2, "found"])})
    facts = json.loads(tool("info odd.onnx --json --values"))
    assert facts["unsupported"] == ["NonZero", "Unheard"]
    assert [value["name"] for value in facts["values"]] == ["r", "n", "y"]
    assert re.search("Unheard +1 +not supported", tool("info odd.onnx"))
    refused("check odd.onnx", "NonZero", "Unheard")
    refused("run odd.onnx --input in.npy", "NonZero", "Unheard")
    tool("check odd.onnx --outputs r")
    tool("convert odd.onnx part.onnx --outputs r")
    assert_close(in_runtime("part.onnx", x=X)[0], np.maximum(X, 0))


def test_names_cannot_steer_the_terminal():
    name = 'größe"\x1b[2J\n\x9b'
    write_graph("names.onnx", [("Relu", [name], "y\x07")], {name: FLOATS}, {"y\x07": FLOATS})
    assert json.loads(tool("info names.onnx --json"))["inputs"][0]["name"] == name
    for line in ["info --values", "info --json", "info --dot", "run", "run -i in.npy", "bench --seconds 0.01"]:
        done = attempt(f"{line} names.onnx")
        assert re.search(r"\\(x1b|x07|u001b)", done.stdout + done.stderr)
        assert not set(done.stdout + done.stderr) & set("\x1b\x07\x9b")


def test_check_finds_what_cannot_run():
    assert "ok" in tool("check net.onnx")
    weights = {"w": np.ones((5, 4), np.float32)}
    write_graph("misfit.onnx", [("MatMul", "xw", "y")], {"x": FLOATS}, {"y": FLOATS}, weights)
    refused("check misfit.onnx", "MatMul", "5")
    write_graph("old.onnx", [("Relu", "x", "y")], {"x": FLOATS}, {"y": FLOATS}, opset=9)
    tool("check old.onnx")
    write_graph("nan.onnx", [("Mul", "xw", "y")], {"x": FLOATS}, {"y": FLOATS}, {"w": X[0] * np.nan})
    refused("check nan.onnx", "'w' has NaNs")
    assert {"Conv", "Gemm", "LSTM"} <= set(tool("ops").split())


@pytest.mark.parametrize("given", ["in.safetensors", "in.npy", "x=in.npy", "rows.csv --csv-ignore kind"])
def test_run_reads_and_writes_each_format(net, given):
    tool(f"run --input {given} net.onnx -o out.safetensors -o new/out.npy -o out=out.csv")
    found = load_file("out.safetensors")["out"]
    assert_close(found, output_of(net, X))
    np.testing.assert_array_equal(np.load("new/out.npy"), found, strict=True)
    np.testing.assert_array_equal(np.loadtxt("out.csv", np.float32, delimiter=",", skiprows=1), found)


def test_run_reads_a_table_from_a_spreadsheet(net):
    rows = [";".join(str(value).replace(".", ",") for value in row[::-1]) for row in X]
    Path("sheet.csv").write_text("\r\n".join(["Trees", "D;C;B;A", *rows]), "utf-8-sig")
    tool("run net.onnx -i sheet.csv --csv-inputs a,b,c,d -o out.npy")
    assert_close(np.load("out.npy"), output_of(net, X))
    np.savetxt("bare.csv", X, delimiter=",")
    refused("run net.onnx -i bare.csv", "line 1", "--csv-header")
    tool("run net.onnx -i bare.csv --csv-header false -o out.npy")
    assert_close(np.load("out.npy"), output_of(net, X))
    refused("run net.onnx -i sheet.csv --csv-ignore a", "6 rows of 3", "[batch, 4]")


def test_run_keeps_every_type_and_takes_empty_and_0d_tensors():
    dtypes = [
        "bool",
        "float16",
        "float32",
        "float64",
        *(f"{u}int{bits}" for u in ["", "u"] for bits in [8, 16, 32, 64]),
    ]
    given = {"empty": np.zeros((0, 3), np.float32), "lone": np.array(2.5, np.float32)}
    for name in dtypes:
        given[name] = np.array([0, np.iinfo(name).max if "int" in name else 1 / 3], name)
    inputs = {name: (value.dtype, value.shape) for name, value in given.items()}
    nodes = [("Identity", [name], f"{name}_out") for name in given]
    write_graph("same.onnx", nodes, inputs, {f"{name}_out": form for name, form in inputs.items()})
    save_file(given, "all.safetensors")
    tool("run same.onnx -i all.safetensors -o out.safetensors -o int8_out=out.npy -o uint64_out=out.csv")
    found = load_file("out.safetensors")
    for name, value in given.items():
        np.testing.assert_array_equal(found[f"{name}_out"], value, strict=True)
    np.testing.assert_array_equal(np.load("out.npy"), given["int8"], strict=True)
    assert Path("out.csv").read_text() == f"uint64_out\n0\n{2**64 - 1}\n"


def test_run_uses_defaults_and_needs_no_input():
    pair = (np.int64, [2])
    write_graph("sum.onnx", [("Add", "ab", "y")], {"a": pair, "b": pair}, {"y": pair}, {"b": np.array([10, 20])})
    np.save("a.npy", np.array([1, 2], np.int32))
    for inputs, expected in [("-i a.npy", [11, 22]), ("-i a.npy -i b=5,-6", [6, -4])]:
        tool(f"run sum.onnx {inputs} -o out.npy")
        assert np.load("out.npy").tolist() == expected
    write_graph("alone.onnx", [("Neg", "b", "y")], {}, {"y": pair}, {"b": np.array([10, 20])})
    assert "-20" in tool("run alone.onnx")


def test_run_names_what_is_wrong_with_its_inputs_and_keeps_the_old_output():
    Path("out.npy").write_text("old")
    np.save("pixels.npy", np.ones((2, 4), np.uint8))
    np.save("wide.npy", np.ones((2, 5)))
    np.save("large.npy", np.array([300]))
    Path("cut.safetensors").write_bytes(Path("in.safetensors").read_bytes()[:-4])
    write_graph("bytes.onnx", [("Identity", "x", "y")], {"x": (np.uint8, [1])}, {"y": (np.uint8, [1])})
    before = set(os.listdir())
    for line, words in {
        "net.onnx": ["'x'", "float32[batch, 4]"],
        "net.onnx -i d.safetensors": ["unknown keys y", "expected x"],
        "net.onnx -i z=in.npy": ["no input 'z'"],
        "net.onnx -i in.npy -i in.safetensors": ["twice"],
        "net.onnx -i pixels.npy": ["uint8", "float32"],
        "net.onnx -i wide.npy": ["[2, 5]"],
        "net.onnx -i cut.safetensors": ["cut.safetensors"],
        "net.onnx -i in.npy --outputs out,features": ["NAME=out.npy"],
        "net.onnx -i in.npy -o z=z.npy": ["no output 'z'"],
        "bytes.onnx -i large.npy": ["uint8 cannot hold"],
        "batch_of_one.onnx -i in.npy": ["--dynamic-batch"],
    }.items():
        refused(f"run {line} -o out.npy", *words)
    refused("run net.onnx -i in.npy -o out.npy -o net.onnx/out.csv", "net.onnx")
    assert (set(os.listdir()), Path("out.npy").read_text()) == (before, "old")


def test_a_signature_picks_a_function_of_a_bundle():
    shutil.copytree(ROOT / "tests/files/version_1", "bundle")
    code = np.tile(X, 2)
    np.save("code.npy", code)
    tool("run bundle --signature decode -i code.npy -o out.npy")
    assert_close(np.load("out.npy"), in_runtime("bundle/decode.onnx", code=code)[0])
    refused("info bundle --signature guess", "guess", "encode")


def test_an_input_that_decides_a_shape_can_be_fixed():
    inputs = {"x": (np.float32, [6, 4]), "shape": (np.int64, [2])}
    write_graph("reshape.onnx", [("Reshape", ["x", "shape"], "y")], inputs, {"y": (np.float32, ["a", "b"])})
    tool("run reshape.onnx -i x=in.npy -i shape=3,-1 -o out.npy")
    assert_close(np.load("out.npy"), X.reshape(3, 8))
    refused("convert reshape.onnx fixed.onnx --opset 18", "shape")
    tool("convert reshape.onnx fixed.onnx --fix shape=2,-1")
    assert_close(in_runtime("fixed.onnx", x=X)[0], X.reshape(2, 12))


def test_convert_changes_only_the_container(net):
    tool("convert net.onnx net.json")
    tool("convert net.json again.onnx --external-data")
    assert Path("again.onnx.data").exists()
    for path in ["net.json", "again.onnx"]:
        assert checked(path).graph.node == checked("net.onnx").graph.node
        assert_has_weights(path, net)
    tool("convert again.onnx weights.safetensors")
    found = load_file("weights.safetensors")
    assert found.keys() == net.state_dict().keys()
    assert_close(found["head.bias"], net.head.bias.detach().numpy())


@pytest.mark.parametrize(
    ("before", "option", "after"), [(9, "", 13), (19, "", 19), (24, "", 23), (17, "--opset 21", 21)]
)
def test_a_new_export_keeps_the_opset_where_it_can(before, option, after):
    row = (np.float32, [1, 4])
    write_graph("one.onnx", [("Softmax", "x", "y")], {"x": row}, {"y": row}, opset=before)
    tool(f"convert one.onnx any.onnx --dynamic-batch {option}")
    assert checked("any.onnx").opset_import[0].version == after
    assert_close(in_runtime("any.onnx", x=X)[0], output_of(nn.Softmax(1), X))


def normalised_net():
    torch.manual_seed(0)
    net = nn.Sequential(nn.Linear(4, 5), nn.BatchNorm1d(5), nn.Tanh(), nn.Linear(5, 3))
    for tensor in [net[1].weight, net[1].bias, net[1].running_mean, net[1].running_var]:
        nn.init.uniform_(tensor, 0.5, 1.5)
    write_module("net.onnx", net.eval(), {"x": X})
    return net


def test_optimize_folds_batch_norm():
    net = normalised_net()
    tool("optimize net.onnx lean.onnx")
    assert "BatchNormalization" not in [node.op_type for node in checked("lean.onnx").graph.node]
    assert_close(in_runtime("lean.onnx", x=X)[0], output_of(net, X))


def test_train_takes_pytorchs_step_and_keeps_the_files_signature(net):
    tool(f"{TRAIN} {ONE_STEP}")
    fit(net, optim.SGD(net.parameters(), 0.05), functional.mse_loss)
    assert_has_weights("tuned.onnx", net)
    assert_close(in_runtime("tuned.onnx", x=X[:5])[0], output_of(net, X[:5]))
    model = checked("tuned.onnx")
    assert signature([*model.graph.input, *model.graph.output]) == {"x": ["batch", 4], "out": ["batch", 3]}
    assert {entry.key: entry.value for entry in model.metadata_props} == {"author": "me"}


@pytest.mark.parametrize(
    ("options", "loss", "target"),
    [
        ("l1", nn.L1Loss(), Y),
        ("huber --delta 0.3", nn.HuberLoss(delta=0.3), Y),
        ("smooth_l1 --delta 0.3", nn.SmoothL1Loss(beta=0.3), Y),
        ("cross-entropy --label-smoothing 0.1", nn.CrossEntropyLoss(label_smoothing=0.1), LABELS),
        ("cross-entropy", nn.CrossEntropyLoss(), SHARES),
        ("nll", nn.NLLLoss(), LABELS),
        ("bce-with-logits", nn.BCEWithLogitsLoss(), SHARES),
        ("kl-div", nn.KLDivLoss(reduction="batchmean"), SHARES),
    ],
)
def test_losses(net, options, loss, target):
    save_file({"x": X, "y": target.astype(np.int32 if target is LABELS else np.float64)}, "d.safetensors")
    tool(f"{TRAIN} --loss {options} --optimizer sgd --lr 0.3")
    fit(net, optim.SGD(net.parameters(), 0.3), loss, target)
    assert_has_weights("tuned.onnx", net)


@pytest.mark.parametrize(
    ("options", "optimizer", "settings"),
    [
        ("sgd --lr 0.1 --momentum 0.9 --nesterov", optim.SGD, {"lr": 0.1, "momentum": 0.9, "nesterov": True}),
        ("adam --betas 0.5,0.9 --eps 0.01", optim.Adam, {"betas": (0.5, 0.9), "eps": 0.01}),
        ("adamw --weight-decay 2", optim.AdamW, {"weight_decay": 2}),
        ("nadam", optim.NAdam, {}),
        ("radam", optim.RAdam, {}),
        ("rmsprop", optim.RMSprop, {}),
        ("adagrad", optim.Adagrad, {}),
        ("adadelta", optim.Adadelta, {}),
        ("rprop", optim.Rprop, {}),
        ("lbfgs --lr 0.001", optim.LBFGS, {"lr": 0.001}),
    ],
)
def test_optimizers(net, options, optimizer, settings):
    epochs, batch = (1, 6) if optimizer is optim.LBFGS else (2, 4)
    tool(f"{TRAIN} --loss mse --epochs {epochs} --batch {batch} --no-shuffle --optimizer {options}")
    fit(net, optimizer(net.parameters(), **settings), functional.mse_loss, epochs=epochs, batch=batch)
    assert_has_weights("tuned.onnx", net)


@pytest.mark.parametrize("name", ["cosine", "one-cycle"])
def test_freezing_clipping_and_schedules(net, name):
    options = f"--freeze * --unfreeze head.* --clip-norm 0.1 --schedule {name}"
    tool(f"{TRAIN} --loss mse --optimizer sgd --lr 0.5 --epochs 5 --batch 4 --no-shuffle {options}")
    sgd, schedules = optim.SGD(net.head.parameters(), 0.5), optim.lr_scheduler
    cosine = name == "cosine"
    schedule = (
        schedules.CosineAnnealingLR(sgd, 10) if cosine else schedules.OneCycleLR(sgd, 0.5, 10, cycle_momentum=False)
    )

    def clip():
        nn.utils.clip_grad_norm_(net.head.parameters(), 0.1)

    fit(net, sgd, functional.mse_loss, epochs=5, batch=4, before_step=clip, schedule=schedule)
    assert_has_weights("tuned.onnx", net)


def test_a_plateau_lowers_the_rate():
    tool(f"{TRAIN} --loss mse --optimizer sgd --lr 1e-6 --epochs 13 --schedule plateau --log log.csv --plot log.svg")
    assert [epoch["lr"] for epoch in figures("log.csv")] == pytest.approx([1e-6] * 12 + [1e-7])
    assert "<svg" in Path("log.svg").read_text()


@pytest.mark.parametrize("optimizer", ["lamb", "adabound"])
def test_optimizers_that_pytorch_lacks_lower_the_loss(net, optimizer):
    tool(f"{TRAIN} --loss mse --optimizer {optimizer} --lr 0.03 --epochs 50")
    assert np.mean((in_runtime("tuned.onnx", x=X)[0] - Y) ** 2) < np.mean((output_of(net, X) - Y) ** 2) / 2


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.words, self.context = nn.Embedding(7, 3), nn.Linear(4, 3)

    def forward(self, tokens, x, scale):
        logits = self.words(tokens) * scale + self.context(x)[:, None]
        return logits, logits.softmax(-1)


def write_tagger():
    torch.manual_seed(0)
    net, tokens = Tagger(), np.arange(30).reshape(6, 5) % 7
    inputs = {"tokens": tokens, "x": X, "scale": np.array(0.5, np.float32)}
    axes = {"x": {0: "batch"}} | {name: {0: "batch", 1: "time"} for name in ["tokens", "logits", "shares"]}
    write_module("net.onnx", net, inputs, ["logits", "shares"], dynamic_axes=axes)
    save_file(inputs | {"y": tokens % 3}, "d.safetensors")
    return net, inputs


def test_train_with_several_inputs_and_outputs():
    net, inputs = write_tagger()
    line = f"{TRAIN} --loss cross-entropy --class-axis -1 --optimizer sgd --lr 0.3 --batch 4 --no-shuffle"
    refused(line, "logits, shares", "--predict")
    assert "expects logits" in attempt(f"{line} --predict shares").stderr
    tool(f"{line} --predict logits")

    def loss(outputs, target):
        return functional.cross_entropy(outputs[0].transpose(1, 2), target)

    fit(net, optim.SGD(net.parameters(), 0.3), loss, inputs["tokens"] % 3, inputs.values(), batch=4)
    inputs["tokens"] = inputs["tokens"][:, :2]
    for found, expected in zip(
        in_runtime("tuned.onnx", **inputs), net(*map(torch.tensor, inputs.values())), strict=True
    ):
        assert_close(found, expected.detach().numpy())


@pytest.mark.parametrize("switched", [False, True])
def test_batch_norm_does_as_the_file_says_unless_switched(switched):
    net = normalised_net()
    tool(f"{TRAIN} {ONE_STEP} {'--train-batch-norm' * switched}")
    fit(net.train(switched), optim.SGD(net.parameters(), 0.05), functional.mse_loss)
    assert_has_weights("tuned.onnx", net)
    assert_close(in_runtime("tuned.onnx", x=X)[0], output_of(net.eval(), X))


def write_dropout_net():
    nodes = [("MatMul", "xw", "h"), ("Dropout", "h", "d"), ("Mul", "ds", "out")]
    weights = {"w": np.ones((4, 3), np.float32), "s": np.array(2, np.float32)}
    write_graph("net.onnx", nodes, {"x": FLOATS}, {"out": (np.float32, ["batch", 3])}, weights)


def test_dropout_seeds_and_trainable_constants():
    write_dropout_net()

    def tuned(options):
        tool(f"{TRAIN} {ONE_STEP} {options}")
        return {name: value.tolist() for name, value in weights_of("tuned.onnx").items()}

    assert tuned("--seed 1") == tuned("--seed 2")
    assert tuned("--seed 1 --train-dropout") == tuned("--seed 1 --train-dropout") != tuned("--seed 2 --train-dropout")
    assert re.search(r"s +float32\[\] +constant", tool("info net.onnx --values"))
    assert 2 in tuned("").values()
    assert tuned("--trainable s")["s"] != 2


def test_train_on_a_table_with_labels_and_validation():
    lines = Path("rows.csv").read_text().splitlines()
    Path("held.csv").write_text("\n".join(",".join(lines[row].split(",")[::-1]) for row in [0, 2, 3]))
    line = "train net.onnx --data rows.csv --target kind --loss cross-entropy --lr 0.05 -o tuned.onnx --log log.csv"
    assert "val_accuracy" in tool(f"{line} --epochs 40 --batch 4 --validation held.csv")
    logits = in_runtime("tuned.onnx", x=X)[0]
    assert logits.argmax(1).tolist() == LABELS.tolist()
    loss = functional.cross_entropy(torch.tensor(logits[1:3]), torch.tensor(LABELS[1:3]))
    assert figures("log.csv")[-1]["val_loss"] == pytest.approx(loss.item(), rel=1e-3)
    assert (
        json.loads({entry.key: entry.value for entry in checked("tuned.onnx").metadata_props}["csv_classes"]) == KINDS
    )

    # The model now knows its columns and labels, so a table may have them in another order, or lack a label.
    tool("run tuned.onnx -i held.csv -o out.npy")
    assert_close(np.load("out.npy"), logits[1:3])
    tool("train tuned.onnx --data held.csv --target kind --loss cross-entropy -o again.onnx --log log.csv")
    assert figures("log.csv")[0]["loss"] == pytest.approx(loss.item(), rel=1e-3)
    Path("rows.csv").write_text("\n".join([*lines, "1,2,3,4,oak"]))
    refused(line, "cedar, oak", "at most 3")


def test_a_split_holds_rows_back_and_the_best_epoch_is_kept():
    tool(f"{TRAIN} --loss mse --lr 0.1 --epochs 200 --validation-split 0.2 --patience 3 --restore-best --log log.csv")
    losses = [epoch["val_loss"] for epoch in figures("log.csv")]
    assert len(losses) == np.argmin(losses) + 4
    by_row = ((in_runtime("tuned.onnx", x=X)[0] - Y) ** 2).mean(1)
    assert np.isclose(by_row, min(losses), rtol=1e-4).sum() == 1


def test_train_frees_a_fixed_batch(net):
    line = f"{TRAIN.replace('net.onnx', 'batch_of_one.onnx')} {ONE_STEP}"
    refused(line, "--dynamic-batch")
    tool(f"{line} --dynamic-batch")
    fit(net, optim.SGD(net.parameters(), 0.05), functional.mse_loss)
    assert_close(in_runtime("tuned.onnx", x=X)[0], output_of(net, X))


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ({"x": X}, "mse", ["no targets named 'y'"]),
        ({"y": Y}, "mse", ["input 'x'"]),
        ({"x": X, "y": Y, "z": Y}, "mse", ["unknown keys z"]),
        ({"x": X, "y": Y[:5]}, "mse", ["6 rows", "5"]),
        ({"x": X, "y": Y[:, :1].copy()}, "mse", ["[6, 3]", "[6, 1]"]),
        ({"x": X[:0], "y": Y[:0]}, "mse", ["at least one row"]),
        ({"x": X, "y": Y * np.nan}, "mse", ["NaN"]),
        ({"x": X, "y": LABELS + 1}, "cross-entropy", ["class 3"]),
        ({"x": X, "y": Y}, "mse --freeze tail.*", ["tail.*"]),
        ({"x": X, "y": Y}, "mse --freeze *", ["frozen"]),
        ({"x": X, "y": Y}, "mse --validation-split 0.01", ["0 of 6 rows"]),
        ({"x": X, "y": Y}, "mse --checkpoint in.safetensors --resume", ["in.safetensors"]),
    ],
)
def test_train_refuses_bad_data(data, options, words):
    save_file(data, "d.safetensors")
    refused(f"{TRAIN} --loss {options}", *words)
    assert not Path("tuned.onnx").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_same_weights(stop):
    write_dropout_net()
    save_file({"x": np.tile(X, (500, 1)), "y": np.tile(Y, (500, 1))}, "d.safetensors")
    line = f"{TRAIN} --loss mse --batch 2 --train-dropout --validation-split 0.1 --threads 1 --quiet"
    checkpoint = "--checkpoint run.checkpoint --checkpoint-steps 100 --resume"
    arguments = f"{line} {checkpoint} --epochs 1000000".split()
    with subprocess.Popen([TOOL, *arguments], stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not Path("run.checkpoint").exists():
            os.sched_yield()
        process.send_signal(stop)
        complaint = process.communicate()[1]
    state = load_file("run.checkpoint")
    assert process.returncode == (1 if stop == signal.SIGINT else -stop)
    assert stop == signal.SIGKILL or f"stopped after step {state['trainer/steps']};" in complaint
    assert not Path("tuned.onnx").exists()

    epochs = f"--epochs {state['trainer/epochs'] + 2}"
    assert tool(f"{line} {checkpoint} {epochs}") == ""
    resumed = Path("tuned.onnx").read_bytes()
    tool(f"{line} {epochs}")
    assert resumed == Path("tuned.onnx").read_bytes()


@pytest.mark.parametrize("mode", ["", "--train"])
def test_bench_prints_one_json_object(mode):
    line = f"{mode} --batch 7 --threads 2 --seconds 0.02 --json"
    refused(f"bench batch_of_one.onnx {line}", "--dynamic-batch")
    write_tagger()
    refused(f"bench net.onnx {line} --size length=9", "length")
    facts = json.loads(tool(f"bench net.onnx {line} --size time=9"))
    assert facts["inputs"] == {"tokens": [7, 9], "x": [7, 4], "scale": []}
    assert (facts["train"], facts["batch"], facts["threads"]) == (bool(mode), 7, 2)
    assert facts["step_us"] >= facts["min_us"] > 0
