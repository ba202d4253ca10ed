#!/usr/bin/env python3
"""Checks a PyTorch extension and confirms its findings under Python, with the official wheel.

It needs no GPU. The wheel takes several GB, and is installed into the cache unless
--python names the interpreter of a virtual environment that has it.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from wheel_env import expect, has_cuda_hooks, python_with_wheel, torch_of

ROOT = Path(__file__).resolve().parent.parent
PROJECT = ROOT / "test/Runtime/Inputs/extension"
# These would lead the driver to another LibTorch before the environment's.
OTHER_TORCHES = ("Torch_DIR", "Torch_ROOT", "LIBTORCH", "CMAKE_PREFIX_PATH")


@dataclass
class Shell:
    """A shell in a copy of the project, with the virtual environment activated."""

    venv: Path
    tool: Path
    out: Path

    def run(self, *command: str | Path, status: int) -> str:
        """Returns all that the command printed."""
        env = {name: value for name, value in os.environ.items() if name not in OTHER_TORCHES}
        env["VIRTUAL_ENV"] = str(self.venv)
        env["PATH"] = f"{self.venv / 'bin'}{os.pathsep}{env['PATH']}"
        env["LIBTORCH_TIDY_CACHE"] = str(self.out / "cache")
        done = subprocess.run(command, cwd=self.out / "project", env=env, capture_output=True, text=True)
        if done.returncode != status:
            sys.exit(f"{done.stdout}{done.stderr}FAIL: {command} exited with {done.returncode}, not {status}")
        return done.stdout


def marks() -> dict[str, tuple[int, str]]:
    """The line and verdict of each check that the extension marks."""
    lines = enumerate((PROJECT / "tracker.cc").read_text().splitlines(), 1)
    matches = ((number, re.search(r"// ([a-z-]+): ([a-z-]+)$", text)) for number, text in lines)
    return {f"torch-{match[2]}": (number, match[1]) for number, match in matches if match}


def check_statically(shell: Shell, torch: Path) -> list[bool]:
    text = shell.run(shell.tool, "--format=json", ".", status=1)
    (shell.out / "findings.json").write_text(text)
    found = {(f["check"], f["line"]) for f in json.loads(text)["findings"]}
    # Only a run can know the index that Python passes.
    wanted = {(check, line) for check, (line, _) in marks().items() if "index" not in check}
    return [
        expect("the driver finds the wheel", str(torch) in shell.run(shell.tool, "doctor", status=0)),
        expect("it reports the extension's faults", found == wanted),
    ]


def check_run(shell: Shell, torch: Path) -> list[bool]:
    shell.run("python", "setup.py", "build_ext", "--inplace", status=0)
    plain = shell.run("python", "train.py", status=0)
    options = ("--findings=../findings.json", "--report=../report.json")
    output = shell.run(shell.tool, "run", *options, "--", "python", "train.py", status=1)
    (shell.out / "output.txt").write_text(output)
    report = json.loads((shell.out / "report.json").read_text())
    verdicts = {f["check"]: (f["line"], f["verdict"]) for f in report["findings"] if f["line"]}
    before, after = (re.findall(r"^loss .*", text, re.MULTILINE) for text in (plain, output))
    lookup, _ = marks()["torch-index-out-of-range"]
    results = [
        expect("the extension's lines get their verdicts", verdicts == marks()),
        expect("training is bit-identical", len(before) == 17 and before == after),
        expect("the data loader's workers are traced", len(report["processes"]) == 3),
        expect("a bad index in the extension", f"tracker.cc:{lookup}: index 4 at position [1]" in output),
        expect("a bad target in Python", "target 7 at position [1]" in output),
        expect("tensors can be swapped", "swapped to torch.float64" in output),
        expect("tensors without values are not read", "traced 3" in output),
    ]
    if (torch / "lib/libc10_cuda.so").exists():
        shims = list(shell.out.glob("cache/shim/*/*.so"))
        results.append(expect("run compiles the CUDA hooks", any(map(has_cuda_hooks, shims))))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, help="the interpreter of a virtual environment with torch")
    parser.add_argument("--tool", type=Path, default=ROOT / "build/bin/libtorch-tidy")
    parser.add_argument("--out", type=Path, default=ROOT / "build/wheel")
    args = parser.parse_args()
    if not args.tool.exists():
        parser.error(f"{args.tool} does not exist; run ./dev build")
    python = (args.python or python_with_wheel()).absolute()
    torch = torch_of(python) if python.exists() else None
    if not torch:
        parser.error(f"{python} has no torch")

    shell = Shell(python.parent.parent, args.tool.resolve(), args.out.resolve())
    shutil.copytree(PROJECT, shell.out / "project", dirs_exist_ok=True)
    return 0 if all(check_statically(shell, torch) + check_run(shell, torch)) else 1


if __name__ == "__main__":
    sys.exit(main())
