#!/usr/bin/env python3
"""Runs the GPU lane's programs with the official CUDA wheel, on the CPU and over a stand-in for the CUDA runtime.

It needs no GPU, and proves nothing about one: see test/gpu/cuda_stand_in.cpp. The wheel
takes several GB, and is installed into the cache unless --python names an interpreter
that has it.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

from gpu_scenarios import CUDA_PATHS, PAINS, Record
from test_gpu import ROOT, Lane, add_options
from wheel_env import has_cuda_hooks, python_with_wheel, torch_of

SOURCE = ROOT / "test/gpu/cuda_paths.cpp"


def marked_line(name: str) -> int:
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    return next(number for number, text in lines if text.endswith(f"// MARK: {name}"))


def report(tool: Path, traces: Path, *findings: Record) -> Record:
    given = traces / "findings.json"
    given.write_text(json.dumps({"version": 1, "findings": findings}))
    done = subprocess.run([tool, "report", "--format=json", f"--findings={given}", traces], stdout=subprocess.PIPE)
    (traces / "report.json").write_bytes(done.stdout)
    parsed: Record = json.loads(done.stdout)
    return parsed


def check_reports(lane: Lane, tool: Path) -> None:
    """What the user is told, which takes the driver."""
    results = lane.results / "stand-in"
    (gpu,) = (d for d in report(tool, results / "forked-workers")["devices"] if d["device"] == "cuda:0")
    lane.expect("forked workers add nothing to the allocator's total", gpu["allocated_bytes"] == 256 << 20)

    lookup = {"check": "torch-index-out-of-range", "file": str(SOURCE), "line": marked_line("lookup"), "message": ""}
    (off,), (on,) = (report(tool, results / name, lookup)["findings"] for name in ("guard-off", "guard-on"))
    lane.expect("an index that was not checked gets no verdict", bool(off.get("static_only")))
    lane.expect("one that was checked is confirmed", on["verdict"] == "confirmed")

    errors = report(tool, results / "out-of-memory-in-backward")["findings"]
    lane.expect(
        "running out of memory in backward is put at the forward line",
        [(f["check"], f["line"]) for f in errors] == [("torch-uncaught-error", marked_line("forward"))],
    )

    guarded, plain = (
        re.findall(r"launches: \d+", (results / name / "output.txt").read_text())
        for name in ("waits", "waits-unguarded")
    )
    lane.expect("the guard launches no kernel for a small index", bool(plain) and guarded == plain)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, help="an interpreter with a CUDA build of torch")
    parser.add_argument("--tool", type=Path, default=ROOT / "build/bin/libtorch-tidy")
    add_options(parser, "build/cuda-build")
    args = parser.parse_args()
    if not args.tool.exists():
        parser.error(f"{args.tool} does not exist; run ./dev build")
    python = args.python or python_with_wheel()
    torch = torch_of(python) if python.exists() else None
    if not torch or not (torch / "lib/libc10_cuda.so").exists():
        parser.error(f"{python} has no CUDA build of torch")

    lane = Lane(torch, args)
    if lane.build("cuda_stand_in"):
        lane.expect("CMake links the CUDA hooks", has_cuda_hooks(lane.programs / "runtime/libtorch-tidy-runtime.so"))
        for device, stand_in in (("cpu", None), ("cuda:0", lane.programs / "libcuda.so.1")):
            lane.run([lane.programs / "pains"], PAINS, device, stand_in)
            lane.run_extension(python, device, stand_in)
        lane.run([lane.programs / "cuda_paths"], CUDA_PATHS, "cuda:0", lane.programs / "libcuda.so.1")
        check_reports(lane, args.tool)
    return lane.finish()


if __name__ == "__main__":
    sys.exit(main())
