"""Measures a first run of the driver on a project, beside stock clang-tidy with the plugin on each of its files."""

import argparse
import json
import resource
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from pathlib import Path

STAND_INS = Path(__file__).resolve().parent.parent / "lib/Parse/StandIns/include"
TOOLKIT = Path("/usr/local/cuda")


def timed(command: Sequence[str | Path]) -> tuple[float, str]:
    """The CPU time of a command and its children, and its output. Errors in a project's code are to be expected."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode not in (0, 1, 2):
        sys.exit(f"bench: failed: {' '.join(map(str, command))}\n{result.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, result.stdout


def stock_flags(file: str, torch: Path) -> list[str]:
    flags = ["-std=c++20", "-ferror-limit=0", "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE", f"-isystem{torch}/include"]
    flags += [f"-isystem{torch}/include/torch/csrc/api/include", f"-isystem{sysconfig.get_path('include')}"]
    flags += [f"-isystem{TOOLKIT}/include", f"-isystem{TOOLKIT}/include/cccl", f"-idirafter{STAND_INS}"]
    if file.endswith(".cu"):
        flags += ["--cuda-host-only", "-nogpulib", f"--cuda-path={TOOLKIT}"]
    return flags


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("build", "llvm", "torch"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-I", action="append", default=[], dest="includes", help="a folder that the driver infers")
    parser.add_argument("--every", type=int, default=1, help="time stock clang-tidy on every so many files, and scale")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="libtorch-tidy-bench-") as cache:
        driver = [args.build / "bin/libtorch-tidy", "-j1", "--format=json", "--checks=torch-*", args.folder]
        driver += [f"--torch={args.torch}", f"--cache-dir={cache}"]
        first, report = timed(driver)
        again, _ = timed(driver)
        megabytes = sum(entry.stat().st_size for entry in Path(cache).iterdir()) / 2**20
    files = sorted(one["file"] for one in json.loads(report or "{}").get("files", []))
    if not files:
        sys.exit(f"bench: the driver analysed no file in {args.folder}")

    tidy = [args.llvm / "bin/clang-tidy", "--quiet", f"--load={args.build}/lib/libtorch-tidy.so"]
    tidy += ["--config={Checks: '-*,torch-*'}"]
    includes = [f"-I{folder}" for folder in args.includes]
    sample = files[:: args.every]
    seconds = [timed([*tidy, file, "--", *includes, *stock_flags(file, args.torch)])[0] for file in sample]
    stock = sum(seconds) * len(files) / len(sample)

    print("| Project | Files | clang-tidy with the plugin | First run | Ratio | Nothing changed | Cache |")
    print("|---|---|---|---|---|---|---|")
    print(
        f"| {args.folder} | {len(files)} | {stock:.0f} s | {first:.1f} s | {stock / first:.1f}x "
        f"| {again:.2f} s | {megabytes:.0f} MB |"
    )


if __name__ == "__main__":
    main()
