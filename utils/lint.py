"""Runs the linters on every tracked file. Deliberately faulty inputs are data, and are left out.

Usage: lint.py LLVM_PREFIX BUILD_DIR TORCH_PREFIX
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FAULTY = (
    "test/Harm/Inputs/",
    "test/Cuda/Inputs/",
    "test/Fixes/",
    "test/Checks/",
    "test/Inputs/agent/",
    "test/Inputs/faults.cpp",
    "test/Integration/Inputs/",
    "test/Project/Inputs/tree/",
    "test/Recovery/",
    "test/Report/Inputs/",
    "utils/bench_inputs/",
)


def tracked(*patterns: str) -> list[str]:
    listed = subprocess.check_output(["git", "ls-files", *patterns], cwd=ROOT, text=True).splitlines()
    return [name for name in listed if not (name.startswith(FAULTY) and name.endswith((".cpp", ".h")))]


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        print(" ".join(command)[:200], done.stdout, sep="\n", flush=True)
    return done.returncode == 0


def torch_flags(llvm: Path, build: Path, torch: Path) -> list[str]:
    """Flags for the files that only the tests, the demo, the wheel or `run` compile, with LibTorch precompiled."""
    includes = [torch / "include", torch / "include/torch/csrc/api/include", llvm / "include"]
    flags = ["-std=c++20", "-DNDEBUG", *(f"-isystem{folder}" for folder in includes)]
    header = build / "lint-torch.h"
    header.write_text("#include <torch/torch.h>\n")
    skip = ["-Xclang", "-skip-function-bodies"]
    subprocess.run([llvm / "bin/clang++", *flags, *skip, "-xc++-header", header, "-o", f"{header}.pch"], check=True)
    ours = [f"-I{ROOT}/include", f"-I{ROOT}/test/Runtime/Inputs", '-DTORCHTIDY_VERSION="0"']
    return [*flags, "-include-pch", f"{header}.pch", *ours]


def clang_tidy_commands(llvm: Path, build: Path, torch: Path) -> list[list[str]]:
    tidy = [str(llvm / "bin/clang-tidy"), "--quiet", "--warnings-as-errors=*", f"--header-filter=^{ROOT}/"]
    built = {entry["file"] for entry in json.loads((build / "compile_commands.json").read_text())}
    loose = torch_flags(llvm, build, torch)
    # This one needs a CUDA build's headers; `./dev test-cuda-build` compiles it.
    sources = [name for name in tracked("*.cpp") if "cuda" not in Path(name).name.lower()]
    # The wheel's entry points use LLVM and not LibTorch, whose macros would clash with ours.
    tool = ["-std=c++17", f"-isystem{llvm}/include", f"-I{ROOT}/include", '-DTORCHTIDY_VERSION="0"']

    def flags(name: str) -> list[str]:
        if str(ROOT / name) in built:
            return ["-p", str(build)]
        return ["--", *(tool if name.startswith("tools/") else loose)]

    return [[*tidy, name, *flags(name)] for name in sources]


def main() -> int:
    llvm, build, torch = map(Path, sys.argv[1:])
    tools = Path(sys.executable).parent
    commands = [
        [str(llvm / "bin/clang-format"), "--dry-run", "--Werror", *tracked("*.cpp", "*.h")],
        [str(tools / "ruff"), "check", *tracked("*.py")],
        [str(tools / "ruff"), "format", "--check", *tracked("*.py")],
        [str(tools / "mypy"), "--strict", *tracked("utils/*.py")],
        ["shellcheck", "--external-sources", "dev", ".ci/run", *tracked("*.sh")],
        *clang_tidy_commands(llvm, build, torch),
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, commands)).count(False)
    print(f"lint: {len(commands) - failures} passed, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
