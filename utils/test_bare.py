"""Installs the wheel in a root that holds only glibc and Python, and uses it there.

Python, and later a compiler, come from conda-forge. The root is entered through a user namespace.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lsp import Server

ROOT = Path(__file__).resolve().parent.parent
GLIBC = [
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libm.so.6",
    "libdl.so.2",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
]
FIRST_FINDING_SECONDS = 30
BUNDLED_TORCH = "/python/share/libtorch-tidy/bundled/torch/include"


def require(condition: bool, what: str, detail: str = "") -> None:
    if not condition:
        sys.exit(f"FAIL: {what}\n{detail[-4000:]}")
    print("PASS:", what, flush=True)


class Root:
    def __init__(self, folder: Path, python: Path, glibc: Path) -> None:
        self.folder = folder
        self.mounts = {"proc": Path("/proc"), "dev": Path("/dev")}
        unwanted = shutil.ignore_patterns("include", "conda-meta", "man", "terminfo", "test", "__pycache__")
        shutil.copytree(python, folder / "python", symlinks=True, ignore=unwanted)
        for name in ("lib64", "tmp", "work"):
            (folder / name).mkdir()
        self.use_glibc(glibc)

    def use_glibc(self, glibc: Path) -> None:
        for library in GLIBC:
            shutil.copy(glibc / library, self.folder / "lib64")

    def command(self, *words: str | Path) -> list[str]:
        binds = []
        for name, source in self.mounts.items():
            (self.folder / name).mkdir(exist_ok=True)
            binds += [str(source), str(self.folder / name)]
        script = 'while [ "$1" != -- ]; do mount --rbind "$1" "$2" || exit; shift 2; done; shift; exec "$@"'
        inside = ["env", "-i", "PATH=/python/bin:/compiler/bin", "HOME=/tmp", "LD_LIBRARY_PATH=/lib64"]
        enter = [shutil.which("unshare") or "unshare", f"--root={self.folder}", "--wd=/work"]
        outer = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *binds, "--"]
        return [*outer, *inside, *enter, *map(str, words)]

    def run(self, *words: str | Path, status: int = 0) -> str:
        done = subprocess.run(self.command(*words), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if done.returncode != status:
            sys.exit(f"FAIL: '{' '.join(map(str, words))}' gave status {done.returncode}\n{done.stdout[-4000:]}")
        return done.stdout

    def add(self, source: Path, folder: str) -> None:
        (self.folder / "work" / folder).mkdir(exist_ok=True)
        shutil.copy(source, self.folder / "work" / folder)


def install_and_check(root: Root, wheel: Path) -> None:
    root.add(wheel, "dist")
    root.add(ROOT / "examples/demo/train.cpp", "demo")
    start = os.times()
    root.run("python", "-m", "pip", "install", "--no-index", "--disable-pip-version-check", f"dist/{wheel.name}")
    printed = root.run("libtorch-tidy", "demo", status=1)
    end = os.times()
    require("1 file analysed" in printed and "3 findings" in printed, "the faults of a program", printed)
    require("was assumed" in printed, "the summary names the LibTorch that was assumed", printed)
    elapsed = end.elapsed - start.elapsed
    cpu = end.children_user + end.children_system - start.children_user - start.children_system
    # Waiting for a core on a busy machine is no fault of the wheel.
    what = f"a first finding within {FIRST_FINDING_SECONDS} s of the install's start: {elapsed:.1f} s, CPU {cpu:.1f} s"
    require(min(elapsed, cpu) <= FIRST_FINDING_SECONDS, what)

    root.add(ROOT / "test/Inputs/extension.cu", "extension")
    printed = root.run("libtorch-tidy", "extension", status=1)
    found = all(f"[torch-{kind}]" in printed for kind in ("default-stream-launch", "unchecked-launch"))
    require(found and "1 file analysed" in printed, "the faults of a CUDA extension", printed)


def use_other_programs(root: Root) -> None:
    flags = ["-std=c++20", f"-isystem{BUNDLED_TORCH}", f"-isystem{BUNDLED_TORCH}/torch/csrc/api/include"]
    tidy = "libtorch-tidy-clang-tidy"
    printed = root.run(tidy, "demo/train.cpp", "--", *flags)
    require("[torch-retained-graph]" in printed and "error" not in printed, "the bundled clang-tidy", printed)
    printed = root.run(tidy, "--list-checks", "--checks=-*,modernize-use-auto")
    require("modernize-use-auto" in printed and "torch-" not in printed, "the user's choice of its checks", printed)
    printed, ours = root.run(tidy, "--version"), root.run("libtorch-tidy", "--version").split(" (")[0]
    require("LLVM version" in printed and ours in printed, "its version and ours", printed)
    programs = ("libtorch-tidy", "libtorch-tidy-clangd", tidy)
    with_its_help = [name for name in programs if "clang-tidy attempts to read" in root.run(name, "--help")]
    require(with_its_help == [tidy], "only it prints its help", str(with_its_help))

    (root.folder / "work/demo/compile_flags.txt").write_text("\n".join(flags))
    server = Server(root.command("libtorch-tidy-clangd"), Path("/work/demo"))
    text = (ROOT / "examples/demo/train.cpp").read_text()
    diagnostics = server.open(Path("/work/demo/train.cpp"), text, until=bool)
    codes = {diagnostic.get("code") for diagnostic in diagnostics}
    has_errors = any(diagnostic["severity"] == 1 for diagnostic in diagnostics)
    works = "torch-retained-graph" in codes and not has_errors and server.stop() == 0
    require(works, "the language server", json.dumps(diagnostics, indent=1))


def confirm(root: Root, compiler: Path, torch: Path) -> None:
    root.mounts |= {"compiler": compiler, "libtorch": torch}
    root.add(ROOT / "test/Integration/Inputs/project/train.cpp", "rows")
    flags = ["-std=c++20", "-DROWS=4096", "-I/libtorch/include"]
    libraries = ["-L/libtorch/lib", "-Wl,-rpath,/libtorch/lib,--disable-new-dtags,--allow-shlib-undefined"]
    root.run("g++", "-g", *flags, "rows/train.cpp", "-o", "train", *libraries, "-ltorch_cpu", "-lc10")
    findings = root.run("libtorch-tidy", "--quiet", "--format=json", "rows", "--", *flags, status=1)
    (root.folder / "work/findings.json").write_text(findings)
    printed = root.run("libtorch-tidy", "run", "--findings=findings.json", "--", "./train", status=1)
    require("train.cpp:12:" in printed and "1 confirmed" in printed, "with a compiler, a confirmed finding", printed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("wheel", "glibc", "newer-glibc", "python", "compiler", "torch"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Root(Path(folder), args.python, args.glibc)
        install_and_check(root, args.wheel)
        use_other_programs(root)
        # LibTorch itself needs it.
        root.use_glibc(args.newer_glibc)
        confirm(root, args.compiler, args.torch)


if __name__ == "__main__":
    main()
