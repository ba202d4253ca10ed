#!/usr/bin/env python3
"""Measures how much `libtorch-tidy run` slows training down.

Each workload runs alternately with and without the runtime. The time is that of
the whole training loop, from its first step, so it includes every snapshot.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = {"conv": 1.05, "mlp": 1.05, "tiny": 1.5}
# By default glibc keeps returning large blocks to the kernel, unless small
# long-lived ones are in the way. That makes the observed program the faster.
STEADY_MALLOC = {"MALLOC_TRIM_THRESHOLD_": str(1 << 32), "MALLOC_MMAP_THRESHOLD_": str(1 << 25)}


def build(torch: Path, program: Path) -> None:
    standard = re.search(r"#error C\+\+(\d+)", (torch / "include/ATen/ATen.h").read_text())
    subprocess.run(
        [
            os.environ.get("CXX", "c++"),
            *f"-O2 -g -std=c++{standard[1] if standard else 17}".split(),
            *(f"-isystem{torch}/include", f"-isystem{torch}/include/torch/csrc/api/include"),
            *(ROOT / "utils/bench_runtime.cpp", "-o", program),
            *(f"-L{torch}/lib", f"-Wl,-rpath,{torch}/lib", "-ltorch", "-ltorch_cpu", "-lc10"),
        ],
        check=True,
    )


def seconds(command: list[str]) -> float:
    done = subprocess.run(command, env=os.environ | STEADY_MALLOC, capture_output=True, text=True)
    match = re.search(r"^seconds (\S+)$", done.stdout, re.MULTILINE)
    if done.returncode or not match:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return float(match[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch", type=Path, required=True, help="the LibTorch to build against")
    parser.add_argument("--tool", default=str(ROOT / "build/bin/libtorch-tidy"))
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    if not (args.torch / "include/ATen/ATen.h").exists():
        parser.error(f"no LibTorch in {args.torch}")

    with tempfile.TemporaryDirectory() as work:
        program = Path(work) / "bench_runtime"
        build(args.torch.resolve(), program)
        print("workload  best plain  best observed  ratio of bests  median of ratios  target")
        for name, target in TARGETS.items():
            plain = [str(program), name]
            observed = [args.tool, "run", f"--trace-dir={work}", "--", *plain]
            pairs = [(seconds(plain), seconds(observed)) for _ in range(args.rounds)]
            best_plain, best_observed = (min(times) for times in zip(*pairs, strict=True))
            median = statistics.median(after / before for before, after in pairs)
            print(
                f"{name:8} {best_plain:9.2f} s {best_observed:12.2f} s"
                f" {best_observed / best_plain:15.2f} {median:17.2f} {target:7.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
