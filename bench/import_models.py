"""Times a compiled training step on the file that PyTorch exports against PyTorch's own step on the same net.

Both sides take the mean squared error against a random target, go backward and update with Adam. Both are in eval mode,
as the file is, and have each batch norm folded into its convolution, as the exporters leave it.
"""

import argparse
import contextlib
import json
import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import harness
import torch
from peer import Peer
from workloads import WORKLOADS

EXPORTERS = {"torchscript": False, "dynamo": True}


def export(name: str, path: Path, dynamo: bool) -> int:
    """Returns the workload's batch size."""
    torch.manual_seed(0)
    model, sample = WORKLOADS[name].model(), WORKLOADS[name].batch()[0]
    with torch.no_grad():
        model(sample)  # Moves the running statistics. Dynamo would drop a folded bias of zeros.
    options: dict[str, Any] = {"dynamic_axes": {"input": {0: "batch"}}}
    if dynamo:
        options = {"dynamic_shapes": ({0: "batch"},), "verbose": False}
    torch.onnx.export(model.eval(), (sample,), path, input_names=["input"], dynamo=dynamo, **options)
    return len(sample)


def gradcast_us(path: Path, batch: int, args: argparse.Namespace) -> float:
    options = ["--train", "--json", "--batch", batch, "--threads", args.threads, "--seconds", args.seconds]
    return float(json.loads(harness.output_of("../gradcast", "bench", path, *options))["step_us"])


def main() -> None:
    parser = harness.parser_for("import", __doc__, seconds=1, rounds=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--exporter", choices=list(EXPORTERS), default="torchscript")
    args = parser.parse_args()
    harness.keep_to_cores(args.threads)
    torch.set_num_threads(1)  # Leaves no thread of this process spinning.
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)

    harness.print_header(
        f"µs per step, {args.threads} threads", f"gradcast, from {args.exporter}", "PyTorch", "Times faster"
    )
    ratios = []
    with (
        tempfile.TemporaryDirectory(prefix="gradcast-import-") as folder,
        contextlib.closing(Peer("pytorch", args.threads)) as peer,
    ):
        for name in args.names or harness.NETS:
            path = Path(folder) / f"{name}.onnx"
            try:
                batch = export(name, path, EXPORTERS[args.exporter])
            except torch.onnx.OnnxExporterError:
                harness.print_row(name, "the exporter fails", "–", "–")
                continue
            ours, theirs = [], []
            for _ in range(args.rounds):
                result = peer.measure(name, "as-exported", args.seconds)
                assert result
                theirs.append(result["step_us"])
                ours.append(gradcast_us(path, batch, args))
            ratios.append(min(theirs) / min(ours))
            harness.print_row(name, f"{min(ours):,.0f}", f"{min(theirs):,.0f}", f"{ratios[-1]:.2f}")
    if ratios:
        harness.print_summary(ratios)


if __name__ == "__main__":
    main()
