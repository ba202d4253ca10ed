#!/usr/bin/env python3
"""Runs the runtime's test programs on a GPU and checks their traces.

It needs a compiler, CMake and a pip-installed torch: no LLVM and no network. With
nvcc it also tests a CUDA extension under Python. It leaves one archive with each
scenario's result, output and traces, and the programs, for `libtorch-tidy report`
on any machine.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import platform
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from gpu_scenarios import CUDA_PATHS, EXTENSION, PAINS, Record, Run, Scenario, Scenarios

ROOT = Path(__file__).resolve().parent.parent
# The programs' statuses for an error from LibTorch that they caught, and for a scenario that cannot run here.
CAUGHT, SKIPPED = 3, 77


def has_gpu() -> bool:
    if not importlib.util.find_spec("torch"):
        return False
    probe = "import sys, torch; sys.exit(not torch.cuda.is_available())"
    return subprocess.run([sys.executable, "-c", probe]).returncode == 0


def installed_torch() -> Path | None:
    spec = importlib.util.find_spec("torch")
    return Path(spec.origin).parent if spec and spec.origin else None


def output_of(*command: str | Path) -> str:
    if not shutil.which(command[0]):
        return ""
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def read_traces(folder: Path) -> list[Record]:
    """A process that was killed may have left half a line."""
    return [
        {**json.loads(line), "trace": path.name}
        for path in sorted(folder.glob("*.trace"))
        for line in path.read_text().split("\n")[:-1]
    ]


def add_options(parser: argparse.ArgumentParser, out: str) -> None:
    parser.add_argument("--out", type=Path, default=ROOT / out, help="for the programs and the results")
    parser.add_argument("--time-limit", type=float, default=120, metavar="SECONDS", help="for each scenario")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 4), help="for the build")


@dataclass
class Lane:
    """Builds the programs against one LibTorch, runs them, and collects the results."""

    torch: Path
    options: argparse.Namespace
    outcomes: list[dict[str, str | float]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.out: Path = self.options.out.resolve()
        self.programs, self.results = self.out / "build", self.out / "results"
        shutil.rmtree(self.results, ignore_errors=True)
        self.results.mkdir(parents=True)

    def record(self, result: str, name: str, detail: str = "", seconds: float = 0) -> None:
        self.outcomes.append({"name": name, "result": result, "detail": detail, "seconds": round(seconds, 1)})
        print(f"{result}: {name}" + (f" ({detail})" if detail else ""), flush=True)

    def expect(self, name: str, holds: bool) -> None:
        self.record("PASS" if holds else "FAIL", name)

    def build(self, *targets: str) -> bool:
        if not shutil.which("cmake"):
            sys.exit("error: cmake was not found")
        print(f"building in {self.programs}", flush=True)
        log = self.results / "build.txt"
        configure = ["-S", ROOT / "test/gpu", "-B", self.programs, "-DCMAKE_BUILD_TYPE=Debug"]
        with log.open("w") as stream:
            built = all(
                subprocess.run(["cmake", *map(str, arguments)], stdout=stream, stderr=stream).returncode == 0
                for arguments in (
                    [*configure, f"-DLIBTORCH_TIDY_TORCH={self.torch.resolve()}"],
                    ["--build", self.programs, "--parallel", self.options.jobs, "--target", "all", *targets],
                )
            )
        if not built:
            print(log.read_text())
        self.expect("the programs build", built)
        return built

    def execute(self, command: list[str], environment: dict[str, str], log: Path) -> int | None:
        """Returns the exit status, or None after ending a program that ran out of time, with its children."""
        with log.open("w") as stream:
            program = subprocess.Popen(
                command, env={**os.environ, **environment}, stdout=stream, stderr=stream, start_new_session=True
            )
        try:
            return program.wait(self.options.time_limit)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if program.returncode is None:
                os.killpg(program.pid, signal.SIGKILL)

    def run_one(self, command: list[Path], name: str, scenario: Scenario, device: str, stand_in: Path | None) -> None:
        place = "stand-in" if stand_in else device.replace(":", "")
        title, folder = f"{name} on {place}", self.results / place / name
        if stand_in and scenario.needs_kernels:
            return self.record("SKIPPED", title, "it needs kernels that run")
        folder.mkdir(parents=True)
        environment = {**scenario.environment, "LIBTORCH_TIDY_TRACE_DIR": str(folder)}
        if stand_in:
            environment["LD_PRELOAD"] = str(stand_in)
        start = time.monotonic()
        status = self.execute([*map(str, command), name, device], environment, folder / "output.txt")
        seconds = time.monotonic() - start

        run = Run(device, (folder / "output.txt").read_text(errors="replace"), read_traces(folder))
        if status == SKIPPED:
            return self.record("SKIPPED", title, run.output.strip())
        computed = bool(stand_in) or scenario.prints in run.output
        why = "out of time" if status is None else f"exit status {status}"
        try:
            if status in (0, CAUGHT) and run.all("peak") and computed and scenario.holds(run):
                return self.record("PASS", title, seconds=seconds)
        except (LookupError, ValueError) as error:
            # The other scenarios and the archive are still wanted.
            why = f"its trace is not as expected: {error!r}"
        self.record("FAIL", title, why, seconds)
        print(run.output)

    def run(self, command: list[Path], scenarios: Scenarios, device: str, stand_in: Path | None = None) -> None:
        """`command` ends in our binary."""
        shutil.copy(command[-1], self.results)
        for name, scenario in scenarios.items():
            self.run_one(command, name, scenario, device, stand_in)

    def run_extension(self, python: Path, device: str, stand_in: Path | None = None) -> None:
        library = self.programs / "libcuda_extension.so"
        if library.exists():
            self.run([python, ROOT / "test/gpu/extension.py", library], EXTENSION, device, stand_in)
        else:
            self.record("SKIPPED", "the CUDA extension", "it needs nvcc and a CUDA build of torch")

    def finish(self) -> int:
        """Writes the archive, and returns the lane's exit status."""
        versions = (record["torch"] for trace in self.results.glob("*/*") for record in read_traces(trace)[:1])
        summary = {
            "commit": output_of("git", "-C", ROOT, "describe", "--always", "--dirty"),
            "system": platform.platform(),
            "torch": next(versions, ""),
            "gpus": output_of("nvidia-smi", "--query-gpu=name,driver_version,memory.total", "--format=csv,noheader"),
            "outcomes": self.outcomes,
        }
        (self.results / "summary.json").write_text(json.dumps(summary, indent=1) + "\n")
        archive = shutil.make_archive(str(self.results), "gztar", self.out, self.results.name)
        counts = Counter(outcome["result"] for outcome in self.outcomes)
        print(f"{counts['PASS']} passed, {counts['FAIL']} failed, {counts['SKIPPED']} skipped; it is all in {archive}")
        print("For verdicts: libtorch-tidy report --binaries=results results/DEVICE/SCENARIO")
        return 1 if counts["FAIL"] else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch", type=Path, help="a LibTorch, in place of the installed wheel")
    parser.add_argument("--device", default="cuda:0", help="cuda:N, or cpu to try the lane itself")
    add_options(parser, "build/gpu")
    args = parser.parse_args()

    on_gpu = args.device != "cpu"
    torch = args.torch or installed_torch()
    if on_gpu and not (has_gpu() or (args.torch and Path("/dev/nvidiactl").exists())):
        why = "torch sees no CUDA device" if torch else f"{sys.executable} has no torch"
        print(f"SKIPPED: no GPU to test on ({why})")
        return 0
    if not torch:
        parser.error(f"{sys.executable} has no torch; install it, or pass --torch")

    lane = Lane(torch, args)
    if lane.build():
        lane.run([lane.programs / "pains"], PAINS, args.device)
        if on_gpu:
            lane.run([lane.programs / "cuda_paths"], CUDA_PATHS, "cuda:0")
        if args.torch:
            lane.record("SKIPPED", "the CUDA extension", "it needs the installed wheel, not --torch")
        else:
            lane.run_extension(Path(sys.executable), args.device)
    return lane.finish()


if __name__ == "__main__":
    sys.exit(main())
