"""Files that compute with sizes must be the same function after `gradcast optimize`, far from the traced size too."""

import os
import subprocess

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from claims import BUILD
from onnx_claims import RUN_ERRORS, assert_stopped_by_guard, listed_guards, session_for
from size_programs import random_model, signal

FIRST = int(os.environ.get("GRADCAST_FIRST_SIZE_PROGRAM", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("GRADCAST_SIZE_PROGRAMS", "150")))
LENGTHS = [1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 23, 31, 40, 101]
PLAIN = ort.GraphOptimizationLevel.ORT_DISABLE_ALL


def result_of(session, length):
    """The output, or None where the model does not run."""
    try:
        return session.run(None, {"x": signal(length)})[0]
    except RUN_ERRORS:
        return None


def runs(model, length):
    try:
        result = result_of(session_for(model, PLAIN), length)
    except RUN_ERRORS:
        return False
    return result is not None and 0 < result.size < 600


def tool(*arguments):
    return subprocess.run([BUILD / "gradcast", *map(str, arguments)], capture_output=True, text=True, check=False)


def eager_result(folder, length):
    """The output, or the error."""
    np.save(folder / "x.npy", signal(length))
    ran = tool("run", folder / "in.onnx", "--input", folder / "x.npy", "--output", folder / "y.npy")
    assert ran.returncode in (0, 1), ran.stderr
    return np.load(folder / "y.npy") if ran.returncode == 0 else ran.stderr


def is_same(found, expected):
    if not isinstance(expected, np.ndarray) or found.shape != expected.shape:
        return False
    # ONNX Runtime rounds a resize's coordinates to float32, which shows beside a large step in the signal.
    return np.allclose(found, expected, atol=1e-4 + 1e-5 * np.abs(expected).max(initial=0))


@pytest.fixture(scope="module")
def pinned():
    """The seeds that are refused for needing one particular length, which must be few."""
    seeds = []
    yield seeds
    print(f"{len(seeds)} of {len(SEEDS)} programs are pinned")
    assert len(seeds) <= len(SEEDS) // 10 + 1


@pytest.mark.parametrize("seed", SEEDS)
def test_optimize_keeps_the_function(seed, pinned, tmp_path):
    model, traced = random_model(seed, runs)
    onnx.save(model, tmp_path / "in.onnx")
    original = session_for(model, PLAIN)
    optimized = tool("optimize", tmp_path / "in.onnx", tmp_path / "out.onnx", "--size", f"n={traced}")
    if optimized.returncode != 0:
        assert "is dynamic, but was fixed at" in optimized.stderr
        pinned.append(seed)
        assert is_same(eager_result(tmp_path, traced), result_of(original, traced))
        return
    written = onnx.load(tmp_path / "out.onnx")
    onnx.checker.check_model(written, full_check=True)
    assert all(f"warning: the file runs only where {guard}" in optimized.stderr for guard in listed_guards(written))
    session = session_for(written)
    for length in [traced, *LENGTHS]:
        expected, feeds = result_of(original, length), {"x": signal(length)}
        try:
            found = session.run(None, feeds)[0]
        except RUN_ERRORS as error:
            if expected is not None:
                assert_stopped_by_guard(written, feeds, error)
            continue
        if expected is not None:
            assert is_same(found, expected), f"ONNX Runtime differs at {length}"
        # gradcast runs some sizes that ONNX Runtime refuses.
        if expected is None or length == LENGTHS[seed % len(LENGTHS)]:
            eager = eager_result(tmp_path, length)
            # A file need not refuse a -1 beside an empty axis.
            if found.size > 0 or "in place of -1 gives 0 elements" not in str(eager):
                assert is_same(found, eager), f"eager differs at {length}"
