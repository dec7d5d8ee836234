"""Runs the judged cases of the C++ tests and reads the claims that they write."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GRADCAST_BUILD", ROOT / "build"))


class Claim:
    def __init__(self, path):
        self.path = path
        self.fields = json.loads(path.read_text())
        self.name = f"{self['name']} [{self['isa']}]"

    def __getitem__(self, key):
        return self.fields[key]

    def bytes(self, span):
        with self.path.with_suffix(".bin").open("rb") as file:
            file.seek(span[0])
            return file.read(span[1] - span[0])

    def array(self, entry):
        return np.frombuffer(self.bytes(entry["bytes"]), entry["dtype"]).reshape(entry["shape"]).copy()

    def assert_equals(self, found, entries, where=""):
        """What the judge `found` must equal what gradcast computed."""
        assert len(found) == len(entries)
        for index, (theirs, entry) in enumerate(zip(found, entries, strict=True)):
            ours = self.array(entry)
            assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), f"result {index}{where}"
            tolerance = self["tolerance"] if ours.dtype.kind == "f" else 0
            np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance, err_msg=f"result {index}{where}")


def run_judged_cases(program, folder, isa=None, cases="*", launcher=()):
    folder.mkdir()
    environment = {**os.environ, "GRADCAST_CLAIMS": str(folder), "GRADCAST_ISA": isa or ""}
    command = [*launcher, program, "--test-suite=judged", f"--test-case={cases}"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return [Claim(path) for path in sorted(folder.glob("*.json"), key=lambda path: int(path.stem))]


def collect(folder):
    """The claims of every test program, or of those that GRADCAST_PROGRAMS names."""
    names = os.environ.get("GRADCAST_PROGRAMS", "").split() or (BUILD / "tests/programs.txt").read_text().split()
    claims = []
    for name in names:
        claims += run_judged_cases(BUILD / "tests" / name, folder / name)
    if "op_table_tests" in names:
        best = claims[0]["isa"]
        instruction_sets = ["baseline", "avx2", "avx512"]
        for isa in instruction_sets[: instruction_sets.index(best)] if best in instruction_sets else []:
            claims += run_judged_cases(BUILD / "tests/op_table_tests", folder / isa, isa, "PyTorch*")
    assert claims, "the test programs made no claims"
    return claims
