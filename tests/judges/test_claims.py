import tempfile
from pathlib import Path

import claims
import onnx_claims
import pytest
import torch_claims

FOLDER = tempfile.TemporaryDirectory(prefix="gradcast-claims-")
CLAIMS = claims.collect(Path(FOLDER.name))


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: f"{claim['judge']}: {claim.name}")
def test_claim(claim):
    {"torch": torch_claims, "onnx": onnx_claims}[claim["judge"]].check(claim)
