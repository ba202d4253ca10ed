"""Measures the time from an edit to our findings, beside stock clangd's time to its own diagnostics.

The two servers get the same edits in turn, to one file of a project whose files all belong to one program.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from lsp import Message, Server

ROOT = Path(__file__).resolve().parent.parent
PART = """#include "parts.h"

Part@::Part@() { register_module("layer", layer); }

torch::Tensor Part@::forward(torch::Tensor x) {
  auto y = torch::relu(layer(x));
  seen += y.detach().mean().item<double>();
  return torch::layer_norm(x + y, {16});
}
"""
CLASS = """
struct Part@ : torch::nn::Module {
  Part@();
  torch::Tensor forward(torch::Tensor x);
  torch::nn::Linear layer{16, 16};
  double seen = 0;
};
"""


def make_project(folder: Path, count: int) -> Path:
    """Returns the file to edit: the benchmark's training program, which also calls each other file."""
    numbers = [str(n) for n in range(count - 1)]
    classes = "".join(CLASS.replace("@", n) for n in numbers)
    (folder / "parts.h").write_text(f"#pragma once\n#include <torch/torch.h>\n{classes}")
    for n in numbers:
        (folder / f"part{n}.cpp").write_text(PART.replace("@", n))
    calls = "".join(f"  x = Part{n}().forward(x);\n" for n in numbers)
    program = (ROOT / "utils/bench_inputs/training.cpp").read_text()
    (folder / "main.cpp").write_text(
        f'#include "parts.h"\n{program}\ntorch::Tensor through(torch::Tensor x) {{\n{calls}  return x;\n}}\n'
    )
    return folder / "main.cpp"


def with_fault(text: str, number: int) -> tuple[str, int]:
    """The text with a discarded result, and its line, which is another each time."""
    text += "\n" * number
    return f"{text}void edit{number}(torch::Tensor x) {{ x.relu(); }}\n", text.count("\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--build", "--llvm", "--torch"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--edits", type=int, default=20)
    parser.add_argument("--files", type=int, default=50)
    args = parser.parse_args()
    scratch = tempfile.TemporaryDirectory()
    folder = Path(scratch.name)
    includes = [args.torch / "include", args.torch / "include/torch/csrc/api/include"]
    (folder / "compile_flags.txt").write_text("\n".join(["-std=c++20", *(f"-isystem{path}" for path in includes)]))
    file = make_project(folder, args.files)
    commands = [args.llvm / "bin/clangd", args.build / "bin/libtorch-tidy-clangd"]
    stock, ours = (Server([str(command), "--background-index=0"], folder) for command in commands)

    seconds: dict[Server, list[float]] = {stock: [], ours: []}
    for number in range(args.edits + 1):
        text, line = with_fault(file.read_text(), number)
        for server in (stock, ours) if number % 2 else (ours, stock):

            def is_done(found: list[Message], line: int = line, needs_finding: bool = server is ours) -> bool:
                if errors := [d["message"] for d in found if d["severity"] == 1]:
                    sys.exit(f"the project does not compile: {errors[0]}")
                return not needs_finding or any(d["range"]["start"]["line"] == line for d in found)

            start = time.perf_counter()
            (server.edit if number else server.open)(file, text, is_done)
            seconds[server].append(time.perf_counter() - start)
            # What a server goes on to do must not slow the other.
            time.sleep(0.5)
    for server in (stock, ours):
        server.stop()

    print("| | Stock clangd's diagnostics | Our findings | Ratio |\n|---|---|---|---|")
    for name, part in (("Opening the file", slice(0, 1)), (f"Median of {args.edits} edits", slice(1, None))):
        base, own = (statistics.median(seconds[server][part]) for server in (stock, ours))
        print(f"| {name} | {base:.2f} s | {own:.2f} s | {own / base:.2f}x |")


if __name__ == "__main__":
    main()
