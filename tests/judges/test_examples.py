"""Each example learns, and ONNX Runtime gets what it learned from the file."""

import subprocess

import numpy as np
import onnx
from claims import BUILD
from onnx_claims import session_for


def exported(name, folder):
    subprocess.run([BUILD / "examples" / name, folder], check=True)
    model = onnx.load(folder / f"{name}.onnx")
    onnx.checker.check_model(model, full_check=True)
    session = session_for(model)
    return lambda x, dtype=np.float32: session.run(None, {model.graph.input[0].name: np.asarray(x, dtype)})[0]


def test_table_from_csv(tmp_path):
    hot, normal, resonant = [95, 2000, 2], [40, 1100, 2], [40, 2000, 2]
    assert exported("table_from_csv", tmp_path)([hot, normal, resonant]).argmax(1).tolist() == [0, 1, 2]


def test_signal_classifier(tmp_path):
    phase = 5 * np.arange(128) / 128 % 1
    signals = np.stack([np.sin(2 * np.pi * phase), np.where(phase < 0.5, 1, -1), 2 * phase - 1])
    assert exported("signal_classifier", tmp_path)(signals[:, None]).argmax(1).tolist() == [0, 1, 2]


def test_char_transformer(tmp_path):
    net, codes = exported("char_transformer", tmp_path), list(b"the keeper climbs")
    for _ in range(30):
        codes.append(net([codes[-32:]], np.int64)[0, -1].argmax())
    assert bytes(codes).startswith(b"the keeper climbs the stairs at dusk and lights")


def test_cart_pole_pushes_towards_the_fall(tmp_path):
    assert exported("cart_pole", tmp_path)([[0, 0, 0.1, 1], [0, 0, -0.1, -1]]).argmax(1).tolist() == [1, 0]


def test_physics_informed_solves_the_oscillator(tmp_path):
    t, rate = np.linspace(0, 1, 50)[:, None], np.sqrt(63)
    exact = np.exp(-t) * (np.cos(rate * t) + np.sin(rate * t) / rate)
    np.testing.assert_allclose(exported("physics_informed", tmp_path)(t), exact, atol=0.02)
