"""Measures what the checks add to clangd's time from an edit to its diagnostics.

Two servers get the same edits in turn: libtorch-tidy-clangd, and stock clangd of the same LLVM.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from lsp import Server

ROOT = Path(__file__).resolve().parent.parent


def cpu_seconds(server: Server) -> float:
    threads = Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def measure(commands: list[str], source: Path, flags: list[str], edits: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / source.name
        text = source.read_text()
        file.write_text(text)
        file.with_name("compile_flags.txt").write_text("\n".join([*flags, f"-I{source.resolve().parent}"]))
        servers = [Server([command, "--background-index=0"], file.parent) for command in commands]
        for server in servers:
            found = server.open(file)
            if errors := [d["message"] for d in found if d["severity"] == 1]:
                sys.exit(f"{source} does not compile: {errors[0]}")
        ours = sum(str(d.get("code")).startswith("torch-") for d in found)

        wall: list[list[float]] = [[], []]
        cpu: list[list[float]] = [[], []]
        for edit in range(edits):
            for side in (edit % 2, 1 - edit % 2):
                start, used = time.perf_counter(), cpu_seconds(servers[side])
                servers[side].edit(file, f"{text}\nint edit{edit};\n")
                wall[side].append(time.perf_counter() - start)
                cpu[side].append(cpu_seconds(servers[side]) - used)
        for server in servers:
            server.stop()

    cells = [source.name, str(len(text.splitlines())), str(ours)]
    for samples in (wall, cpu):
        stock, checked = map(statistics.median, samples)
        cells.append(f"{stock * 1000:.0f} ms, {checked * 1000:.0f} ms ({checked / stock - 1:+.1%})")
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for folder in ("--build", "--llvm", "--torch"):
        parser.add_argument(folder, type=Path, required=True)
    parser.add_argument("--edits", type=int, default=20)
    parser.add_argument("files", nargs="*", type=Path, default=[ROOT / "examples/demo/train.cpp"])
    args = parser.parse_args()
    includes = [args.torch / "include", args.torch / "include/torch/csrc/api/include"]
    flags = ["-std=c++20", *(f"-isystem{folder}" for folder in includes)]
    commands = [str(args.llvm / "bin/clangd"), str(args.build / "bin/libtorch-tidy-clangd")]
    print("| File | Lines | Findings | Median wall time: stock, ours | Median CPU time: stock, ours |")
    print("|---|---|---|---|---|")
    for source in args.files:
        measure(commands, source, flags, args.edits)


if __name__ == "__main__":
    main()
