"""Holds the table of ONNX's messages against ONNX's own definitions."""

import runpy

import claims


def test_the_table_is_up_to_date():
    generator = runpy.run_path(str(claims.ROOT / "scripts/generate_messages.py"))
    is_fresh = generator["TABLE"].read_text() == generator["table"]()
    assert is_fresh, "run scripts/generate_messages.py"
