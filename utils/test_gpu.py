#!/usr/bin/env python3
"""Runs the runtime's test programs on a GPU and checks their traces.

It needs a compiler, CMake and a pip-installed torch: no LLVM and no network. With
nvcc it also tests a CUDA extension under Python. The traces are kept with their
programs, for `libtorch-tidy report` on any machine.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
Record = dict[str, Any]


@dataclass
class Run:
    """What one scenario printed and recorded."""

    device: str
    output: str
    records: list[Record]

    def all(self, kind: str) -> list[Record]:
        return [record for record in self.records if record["type"] == kind]

    def most(self, rows: str, key: str) -> int:
        """The highest value of a census figure in any snapshot."""
        return max((row[key] for s in self.all("snapshot") for row in s.get(rows, [])), default=0)

    def peak_holds(self, storages: int, size: int) -> bool:
        peak = [peak for peak in self.all("peak") if peak["device"] == self.device][-1]
        return any(row[3:] == [storages, storages * size] for row in peak["memory"])

    def loss_dtypes(self) -> list[set[str]]:
        return [{dtype for _, dtype, _ in r["arguments"]} for r in self.all("dtypes") if r["loss"]]

    def rejected(self) -> list[tuple[str, str, str]]:
        return [(r["value"], r["position"], r["device"]) for r in self.all("bad-index")]

    def ran_out_of_memory(self) -> bool:
        return any(
            s["reason"] == "out-of-memory"
            and s["device"] == self.device
            and s["requested"] >= 1 << 30
            and any(0 < allocated <= reserved for _, allocated, reserved in s["allocators"])
            for s in self.all("snapshot")
        )


Checks = dict[str, Callable[[Run], bool]]

# The figures follow from the shapes in test/gpu/pains.cpp.
PAINS: Checks = {
    "stored-loss": lambda run: run.most("graphs", "passes") >= 38,
    "stored-loss-fixed": lambda run: run.most("graphs", "passes") == 1,
    "kept-view": lambda run: run.most("views", "storage_bytes") == 40 << 20,
    "kept-view-fixed": lambda run: run.most("views", "storages") == 0 and run.peak_holds(1, 1 << 20),
    "mixed-loss": lambda run: run.loss_dtypes() == [{"Float", "Double"}],
    "mixed-loss-fixed": lambda run: run.loss_dtypes() == [{"Float"}],
    "bad-index": lambda run: run.rejected() == [("500", "[1, 1]", run.device)] and "usable: 1" in run.output,
    "bad-index-fixed": lambda run: not run.rejected() and "usable: 1" in run.output,
    "growing-buffer": lambda run: run.peak_holds(400, 16384),
    "growing-buffer-fixed": lambda run: run.peak_holds(10, 16384),
}
CUDA_PATHS: Checks = {
    "out-of-memory": Run.ran_out_of_memory,
    "side-stream": lambda run: run.rejected() == [("4", "[0]", run.device)],
    "capture": lambda run: "sum 3" in run.output,
    "corrupt": lambda run: bool(run.all("corrupt-device")) and "aten::sum at" in run.output,
}
# The kernel writes 0 to 999.
EXTENSION: Checks = {
    "extension-stored-loss": lambda run: run.most("graphs", "passes") >= 38 and "sum 499500" in run.output,
    "extension-bad-index": lambda run: run.rejected() == [("1000", "[1]", run.device)] and "sum 499500" in run.output,
}


def has_gpu() -> bool:
    if not importlib.util.find_spec("torch"):
        return False
    probe = "import sys, torch; sys.exit(not torch.cuda.is_available())"
    return subprocess.run([sys.executable, "-c", probe]).returncode == 0


def installed_torch() -> Path | None:
    spec = importlib.util.find_spec("torch")
    return Path(spec.origin).parent if spec and spec.origin else None


def build(torch: Path, folder: Path) -> None:
    if not shutil.which("cmake"):
        sys.exit("error: cmake was not found")
    configure = ["-S", ROOT / "test/gpu", "-B", folder, "-DCMAKE_BUILD_TYPE=Debug"]
    for arguments in (
        [*configure, f"-DLIBTORCH_TIDY_TORCH={torch.resolve()}"],
        ["--build", folder, "--parallel", min(os.cpu_count() or 1, 4)],
    ):
        if subprocess.run(["cmake", *map(str, arguments)]).returncode:
            sys.exit("error: the test programs did not build")


def check(command: list[Path], checks: Checks, device: str, traces: Path) -> bool:
    """Runs each scenario, and returns whether all of them passed. `command` ends in our binary."""
    traces.mkdir(parents=True, exist_ok=True)
    shutil.copy(command[-1], traces)
    passed = True
    for name, holds in checks.items():
        folder = traces / name
        shutil.rmtree(folder, ignore_errors=True)
        done = subprocess.run(
            [*map(str, command), name, device],
            env={**os.environ, "LIBTORCH_TIDY_TRACE_DIR": str(folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        lines = [line for path in folder.glob("*.trace") for line in path.read_text().splitlines()]
        run = Run(device, done.stdout, [json.loads(line) for line in lines])
        # 3 is an error from LibTorch that the program caught.
        ok = done.returncode in (0, 3) and bool(run.all("peak")) and holds(run)
        print(f"{'PASS' if ok else 'FAIL'}: {name} on {device}", flush=True)
        if not ok:
            print(f"exit status {done.returncode}\n{done.stdout}")
        passed &= ok
    return passed


def check_extension(python: Path, programs: Path, device: str, traces: Path) -> bool:
    library = programs / "libcuda_extension.so"
    if not library.exists():
        print("SKIPPED: the CUDA extension (it needs nvcc and a CUDA build of torch)")
        return True
    return check([python, ROOT / "test/gpu/extension.py", library], EXTENSION, device, traces)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch", type=Path, help="a LibTorch, in place of the installed wheel")
    parser.add_argument("--device", default="cuda:0", help="cuda:N, or cpu to try the lane itself")
    parser.add_argument("--out", type=Path, default=ROOT / "build/gpu", help="for programs and traces")
    args = parser.parse_args()

    on_gpu = args.device != "cpu"
    torch = args.torch or installed_torch()
    if on_gpu and not (has_gpu() or (args.torch and Path("/dev/nvidiactl").exists())):
        why = "torch sees no CUDA device" if torch else f"{sys.executable} has no torch"
        print(f"SKIPPED: no GPU to test on ({why})")
        return 0
    if not torch:
        parser.error(f"{sys.executable} has no torch; install it, or pass --torch")

    out = args.out.resolve()
    traces = out / "traces"
    build(torch, out / "build")
    passed = check([out / "build/pains"], PAINS, args.device, traces)
    if on_gpu:
        passed &= check([out / "build/cuda_paths"], CUDA_PATHS, "cuda:0", traces)
    if args.torch:
        print("SKIPPED: the CUDA extension (it needs the installed wheel, not --torch)")
    else:
        passed &= check_extension(Path(sys.executable), out / "build", args.device, traces)
    print(f"For verdicts: libtorch-tidy report --binaries={traces} {traces}/SCENARIO")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
