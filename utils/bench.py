"""Measures the CPU time of the driver and the plugin beside stock clang-tidy, on the same files in one run."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FILES = 20
EDITS = 9


@dataclass
class Cost:
    seconds: float
    megabytes: float


def measure(command: Sequence[str | Path]) -> Cost:
    """The CPU time of a command and its children, and the peak memory of the largest."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"bench: failed: {' '.join(map(str, command))}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def make_project(folder: Path, count: int) -> list[Path]:
    """Each file joins six of the test programs, which comes to about 250 lines of training code."""
    programs = sorted((ROOT / "test/Checks").glob("*/*.cpp"), key=lambda path: path.name)
    folder.mkdir()
    files = []
    for number in range(count):
        texts = [programs[(number % FILES * 5 + part) % len(programs)].read_text() for part in range(6)]
        includes = dict.fromkeys(re.findall(r"^#include .*", "\n".join(["#include <torch/torch.h>", *texts]), re.M))
        bodies = [
            f"namespace file{number}_{part} {{\n{re.sub(r'(?m)^#include .*', '', text)}\n}}"
            for part, text in enumerate(texts)
        ]
        files.append(folder / f"file{number}.cpp")
        files[-1].write_text("\n".join([*includes, *bodies]))
    return files


def long_function(path: Path, lines: int) -> Path:
    body = [
        f"auto t{n} = net(x).relu();\nif (k > {n}) x = x + t{n};\nx = x * 0.5;\nkept.push_back(t{n}[0].clone());"
        for n in range(lines // 4)
    ]
    head = "void f(torch::nn::Linear net, torch::Tensor x, int k) { std::vector<torch::Tensor> kept;"
    path.write_text("\n".join(["#include <torch/torch.h>", head, *body, "x.sum().backward(); }"]))
    return path


def many_methods(path: Path, count: int) -> Path:
    """A class with no visible caller, in which each method has a member of its own."""
    members = [
        f"torch::Tensor last{n};\nvoid step{n}(torch::Tensor x) {{ last{n} = net(x).relu().detach() * {n}; }}"
        for n in range(count)
    ]
    path.write_text(
        "\n".join(["#include <torch/torch.h>", "class C { torch::nn::Linear net{4, 4}; public:", *members, "};"])
    )
    return path


def wide_calls(path: Path, count: int) -> Path:
    """A training loop that calls many functions, which share a helper."""
    helper = "torch::Tensor scale(torch::Tensor x, int k) { return k > 2 ? x * k : x.relu(); }"
    parts = [f"torch::Tensor part{n}(torch::Tensor x) {{ return scale(x, {n}).sum(); }}" for n in range(count)]
    calls = [f"loss = loss + part{n}(y);" for n in range(count)]
    head = "void f(torch::nn::Linear net, torch::Tensor x) { while (true) { auto y = net(x), loss = y.sum();"
    path.write_text("\n".join(["#include <torch/torch.h>", helper, *parts, head, *calls, "loss.backward(); } }"]))
    return path


def edit(files: Sequence[Path]) -> None:
    """Adds a tensor statement, in a function of its own."""
    for file in files:
        text = file.read_text()
        added = f"at::Tensor added{len(text)}(at::Tensor x) {{ return (x.relu() * {len(text)}).sum(0); }}"
        file.write_text(f"{text}\n{added}\n")


def edited_kinds(folder: Path) -> dict[str, tuple[Path, list[str], list[str]]]:
    """For each kind of file: a copy, its flags, and those that only stock clang-tidy needs."""
    inputs = Path(shutil.copytree(ROOT / "utils/bench_inputs", folder))
    libraries = ["-isystem/usr/include/opencv4", "-isystem/usr/include/eigen3"]
    # With no toolkit, it gets the headers that the driver has built in.
    toolkit = ["--cuda-host-only", "-nogpulib", "-nogpuinc", f"-idirafter{ROOT}/lib/Parse/StandIns/include"]
    return {
        "includes `torch/torch.h`": (inputs / "training.cpp", [], []),
        "also includes OpenCV and Eigen": (inputs / "vision.cpp", libraries, []),
        "includes single headers": (inputs / "single_headers.cpp", [], []),
        "is a `.cu` file": (inputs / "kernels.cu", [], [*toolkit, "-includecuda_runtime.h"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("build", "llvm", "torch"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--stock-files", type=int, default=FILES, help="time stock clang-tidy on so many, and scale")
    parser.add_argument("--edits-only", action="store_true", help="print only the first table")
    args = parser.parse_args()
    work = Path(tempfile.mkdtemp(prefix="libtorch-tidy-bench-"))
    flags = [
        "--",
        "-std=c++20",
        f"-isystem{args.torch}/include",
        f"-isystem{args.torch}/include/torch/csrc/api/include",
    ]
    tidy = [args.llvm / "bin/clang-tidy", "--quiet"]
    plugin = [*tidy, f"--load={args.build}/lib/libtorch-tidy.so", "--checks=-*,torch-*"]

    def driver(path: Path, cache: str = "cache", more: Sequence[str] = ()) -> Cost:
        return measure([args.build / "bin/libtorch-tidy", f"--cache-dir={work / cache}", path, *flags, *more])

    def row(situation: str, base: float, cost: Cost) -> None:
        print(f"| {situation} | {base:.1f} s | {cost.seconds:.2f} s | {base / cost.seconds:.1f}x |", flush=True)

    print(f"| A file that | clang-tidy with the plugin | First edit | Median of the next {EDITS} | Ratio | Memory |")
    print("|---|---|---|---|---|---|")
    for kind, (file, own, for_stock) in edited_kinds(work / "edited").items():
        driver(file, "edit-cache", own)
        costs = []
        for _ in range(1 + EDITS):
            edit([file])
            costs.append(driver(file, "edit-cache", own))
        base = measure([*plugin, file, *flags, *own, *for_stock]).seconds
        warm, memory = statistics.median(c.seconds for c in costs[1:]), max(c.megabytes for c in costs[1:])
        cells = f"{base:.1f} s | {costs[0].seconds:.2f} s | {warm:.3f} s | {base / warm:.0f}x | {memory:.0f} MB"
        print(f"| {kind} | {cells} |", flush=True)
    if args.edits_only:
        return shutil.rmtree(work)

    files = make_project(work / "project", FILES)
    stock, trivial = [], []
    for number, file in enumerate(files[: args.stock_files]):
        stock.append(measure([*plugin, file, *flags]).seconds)
        if number < 3:
            trivial.append(measure([*tidy, "--checks=-*,bugprone-sizeof-container", file, *flags]).seconds)
    each = sum(stock) / len(stock)
    print("\n| Situation | clang-tidy with the plugin | libtorch-tidy | Ratio |\n|---|---|---|---|")
    row("Empty cache, one file", stock[0], driver(files[0], "other-cache"))
    row(f"Empty cache, {FILES} files", each * FILES, driver(work / "project"))
    row(f"Nothing changed, {FILES} files", each * FILES, driver(work / "project"))
    edited = []
    for _ in range(1 + EDITS):
        edit(files[:1])
        edited.append(driver(work / "project"))
    row(f"One of the {FILES} edited again", stock[0], Cost(statistics.median(c.seconds for c in edited[1:]), 0))
    print(f"\nThe plugin against one trivial check, {len(trivial)} files: {sum(stock[:3]) / sum(trivial):.3f}x")

    edit(files)
    few = driver(work / "project").seconds
    make_project(work / "large", 10 * FILES)
    print(f"{10 * FILES} files against {FILES}, preamble warm: {driver(work / 'large').seconds / few:.1f}x")
    for what, make, size in (
        ("lines", long_function, 1000),
        ("methods", many_methods, 200),
        ("callees", wide_calls, 200),
    ):
        small, large = (driver(make(work / f"{what}{n}.cpp", n)).seconds for n in (size, 10 * size))
        print(f"{10 * size} {what} against {size}: {large:.2f} s / {small:.2f} s = {large / small:.1f}x")
    shutil.rmtree(work)


if __name__ == "__main__":
    main()
