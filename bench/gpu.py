"""Times a training step on a GPU in gradcast and in PyTorch, eager and as a CUDA graph, and prints the ratios."""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable

import harness
import torch
from workloads import WORKLOADS, Workload, loss_of

Step = Callable[[int], None]


def pytorch_step(workload: Workload, as_graph: bool) -> Step:
    torch.manual_seed(0)
    model = workload.model().cuda()
    batches = [[part.cuda() for part in workload.batch()] for _ in range(8)]
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-3, fused=True, capturable=as_graph)

    def train(x: torch.Tensor, y: torch.Tensor) -> None:
        optimizer.zero_grad()
        loss_of(model(x), y).backward()
        optimizer.step()

    if not as_graph:
        return lambda index: train(*batches[index % len(batches)])

    # PyTorch wants a few steps on a side stream before it captures one.
    fixed = [part.clone() for part in batches[0]]
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            train(*fixed)
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        train(*fixed)

    def replay(index: int) -> None:
        for target, part in zip(fixed, batches[index % len(batches)], strict=True):
            target.copy_(part)
        graph.replay()

    return replay


def median_us(step: Step, seconds: float) -> float:
    """As in train_step, each step is waited for."""
    times: list[float] = []
    while len(times) < 20 or sum(times[10:]) < seconds:
        start = time.perf_counter()
        step(len(times))
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times[10:])


def gradcast_us(name: str, args: argparse.Namespace, *options: str) -> float:
    command = [args.program, name, "--device=cuda", f"--seconds={args.seconds}", *options]
    return float(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["step_us"])


def main() -> None:
    parser = harness.parser_for("gpu.py", __doc__, seconds=0.5, rounds=2)
    parser.add_argument("--program", default=str(harness.PROGRAMS / "train_step"))
    args = parser.parse_args()
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True

    sides = ["gradcast", "gradcast, eager", "PyTorch", "PyTorch, CUDA graph"]
    title = f"µs per step, {torch.cuda.get_device_name()}, PyTorch {torch.__version__}"
    harness.print_header(title, *sides, "Times faster than PyTorch", "Times faster than its graph")
    ratios = []
    for name in args.names or harness.NETS:
        peers = [pytorch_step(WORKLOADS[name], as_graph) for as_graph in (False, True)]
        rounds = [
            [gradcast_us(name, args), gradcast_us(name, args, "--eager"), *(median_us(p, args.seconds) for p in peers)]
            for _ in range(args.rounds)
        ]
        best = [min(times) for times in zip(*rounds, strict=True)]
        ratios.append((best[2] / best[0], best[3] / best[0]))
        harness.print_row(name, *(f"{time:,.0f}" for time in best), *(f"{ratio:.2f}" for ratio in ratios[-1]))
    for peer, column in zip(sides[2:], zip(*ratios, strict=True), strict=True):
        print(f"\nAgainst {peer}:", end="")
        harness.print_summary(column)


if __name__ == "__main__":
    main()
