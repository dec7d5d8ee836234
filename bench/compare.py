"""Times a training step in gradcast and in PyTorch, in turns, and prints the ratios."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
GRADCAST = [str(BENCH.parent / "build/bench/train_step"), "--eager"]
PYTORCH = [sys.executable, str(BENCH / "workloads.py")]
PEERS = {"PyTorch": PYTORCH, "PyTorch, channels-last": [*PYTORCH, "--channels-last"]}


def step_times(command: list[str]) -> dict[str, float]:
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {result["workload"]: result["step_us"] for result in map(json.loads, lines)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare", description=__doc__)
    parser.add_argument("names", nargs="*", help="the workloads; by default all that gradcast has")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=1.0, help="how long to time each workload")
    parser.add_argument("--rounds", type=int, default=3, help="each side's best round counts")
    args = parser.parse_args()

    names: list[str] = args.names
    best: dict[tuple[str, str], float] = {}
    for _ in range(args.rounds):
        for side, command in {"gradcast": GRADCAST, **PEERS}.items():
            times = step_times([*command, "--threads", str(args.threads), "--seconds", str(args.seconds), *names])
            names = list(times)
            for name, time in times.items():
                best[side, name] = min(time, best.get((side, name), time))

    sides = ["gradcast", *PEERS]
    ratios = {name: min(best[peer, name] for peer in PEERS) / best["gradcast", name] for name in names}
    print(f"| µs per step, {args.threads} threads | {' | '.join(sides)} | Times faster than the best |")
    print("|---" * (len(sides) + 2) + "|")
    for name, ratio in ratios.items():
        print(f"| {name} | {' | '.join(f'{best[side, name]:,.0f}' for side in sides)} | {ratio:.2f} |")
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios.values()):.2f}. Lowest: {min(ratios.values()):.2f}.")


if __name__ == "__main__":
    main()
