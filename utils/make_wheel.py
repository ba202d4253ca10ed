"""Packs a self-contained build as a manylinux wheel and as a plain archive of the same tree."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from prebuilt import PLATFORM, ROOT, version

MAX_BYTES = 100_000_000
SUMMARY = "Finds risky tensor code in LibTorch C++ programs, and confirms it at run time"

# Each conda package that the tree holds a part of: what of it, and where its source is.
PARTS = {
    "clangdev": ("linked into the program, and its headers", "https://github.com/llvm/llvm-project"),
    "llvmdev": ("linked into the program", "https://github.com/llvm/llvm-project"),
    "zlib": ("linked into the program", "https://zlib.net"),
    "zstd-static": ("linked into the program", "https://github.com/facebook/zstd"),
    "libstdcxx-devel_linux-64": ("linked into the program, and its headers", "https://gcc.gnu.org"),
    "libgcc-devel_linux-64": ("linked into the program", "https://gcc.gnu.org"),
    "sysroot_linux-64": ("the headers of glibc", "https://sourceware.org/glibc"),
    "kernel-headers_linux-64": ("the headers of Linux", "https://kernel.org"),
    "libtorch": ("its headers", "https://github.com/pytorch/pytorch"),
    "fmt": ("its headers, which LibTorch's include", "https://github.com/fmtlib/fmt"),
}


def package(name: str, prefixes: list[Path]) -> dict[str, str]:
    for prefix in prefixes:
        for path in prefix.glob(f"conda-meta/{name}-[0-9]*.json"):
            record: dict[str, str] = json.loads(path.read_text())
            return record
    sys.exit(f"error: the package {name} is not in {' or '.join(map(str, prefixes))}")


def licences_of(record: dict[str, str]) -> Path:
    folder = Path(record["extracted_package_dir"])
    if not folder.is_dir():
        sys.exit(f"error: the licence of {record['name']} was in {folder}; remove its environment and run this again")
    return folder / "info/licenses"


def write_notices(into: Path, llvm: Path, torch: Path) -> None:
    lines = [
        "This copy of libtorch-tidy holds parts of these packages, unchanged. Their licences are beside this file."
    ]
    for name, (what, source) in PARTS.items():
        record = package(name, [llvm, torch])
        lines.append(f"\n{name} {record['version']}: {what}\n  {record['license']}\n  {source}")
        if licences_of(record).is_dir():
            shutil.copytree(licences_of(record), into / name)
    # The GNU packages keep their texts elsewhere, and GCC's has no copy of the GPL.
    shutil.copy(llvm / "share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION", into / "GCC-exception-3.1")
    shutil.copy(licences_of(package("binutils", [llvm])) / "COPYING3", into / "GPL-3.0")
    [glibc] = llvm.glob("*/sysroot/usr/share/doc/glibc-2*[0-9]")
    shutil.copy(glibc / "COPYING", into / "GPL-2.0")
    shutil.copy(glibc / "COPYING.LIB", into / "LGPL-2.1")
    (into / "NOTICE").write_text("\n".join(lines) + "\n")


def write_metadata(into: Path) -> None:
    into.mkdir()
    (into / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: libtorch-tidy\nVersion: {version()}\nSummary: {SUMMARY}\n"
        "License: Apache-2.0 WITH LLVM-exception; see share/doc/libtorch-tidy/third-party for the rest\n"
    )
    (into / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: libtorch-tidy\nRoot-Is-Purelib: false\nTag: py3-none-{PLATFORM}\n"
    )
    shutil.copy(ROOT / "LICENSE", into)


def check(wheel: Path) -> None:
    shown = subprocess.run([sys.executable, "-m", "auditwheel", "show", wheel], capture_output=True, text=True)
    if not re.search(rf'platform\s+tag:\s+"{PLATFORM}"', shown.stdout):
        sys.exit(f"error: auditwheel does not confirm {PLATFORM}\n{shown.stdout}{shown.stderr}")
    if wheel.stat().st_size >= MAX_BYTES:
        sys.exit(f"error: the wheel is over {MAX_BYTES / 1e6:.0f} MB")


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Unpacked by root, the files would otherwise belong to whoever has the builder's user id."""
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = "root"
    entry.mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("build", "llvm", "torch", "out"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    args = parser.parse_args()
    name = f"libtorch_tidy-{version()}"
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        # The wheel holds no Python. Its tree is unpacked into the environment.
        tree = work / name / f"{name}.data/data"
        install = ["cmake", "--install", args.build, "--prefix", tree, "--strip"]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        if links := [str(path.relative_to(tree)) for path in tree.rglob("*") if path.is_symlink()]:
            sys.exit(f"error: a wheel cannot hold links: {', '.join(links)}")
        write_notices(tree / "share/doc/libtorch-tidy/third-party", args.llvm, args.torch)
        write_metadata(work / name / f"{name}.dist-info")
        pack: list[str | Path] = [sys.executable, "-m", "wheel", "pack", work / name, "--dest-dir", work]
        subprocess.run(pack, check=True, stdout=subprocess.DEVNULL)
        [wheel] = work.glob("*.whl")
        check(wheel)
        archive = work / f"libtorch-tidy-{version()}-linux-x86_64.tar.gz"
        with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
            tar.add(tree, f"libtorch-tidy-{version()}", filter=without_owner)
        args.out.mkdir(exist_ok=True)
        for earlier in [*args.out.glob("libtorch_tidy-*.whl"), *args.out.glob("libtorch-tidy-*.tar.gz")]:
            earlier.unlink()
        for made in (wheel, archive):
            print(f"{args.out / made.name}: {made.stat().st_size / 1e6:.1f} MB")
            shutil.move(made, args.out / made.name)


if __name__ == "__main__":
    main()
