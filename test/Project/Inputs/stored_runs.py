"""Edits the project of stored-runs.test, and looks at the findings and at which runs are stored anew."""

import json
import subprocess
import sys
from pathlib import Path

cache = Path(".cache")


def stamps():
    return {path: path.stat().st_ino for path in cache.glob("*.run")}


def check(*options):
    """The findings, and how many entries were written."""
    before = stamps()
    command = ["libtorch-tidy", f"--torch={sys.argv[1]}", f"--cache-dir={cache}", "--format=json", *options, "."]
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    written = sum(before.get(path) != stamp for path, stamp in stamps().items())
    return [f"{Path(f['file']).name}:{f['line']}" for f in report["findings"]], written


def expect(findings, written, *options):
    assert (actual := check(*options)) == (findings, written), actual


def edit(name, old, new):
    assert old in Path(name).read_text()
    Path(name).write_text(Path(name).read_text().replace(old, new))


expect(["first.cpp:6"], 2)
expect(["first.cpp:6"], 0)

# A callee in another file changes, and changes back.
edit("score.cpp", "x.sum()", "x.sum().detach()")
expect([], 1)
edit("score.cpp", ".detach()", "")
expect(["first.cpp:6"], 0)

# A body appears that a run has asked for in vain.
Path("late.cpp").write_text('#include "api.h"\nat::Tensor unwritten(const at::Tensor &x) { return x.mean(); }\n')
expect(["first.cpp:6", "second.cpp:6"], 1)

# So does an overrider.
Path("stage.cpp").write_text(
    '#include "api.h"\nstruct Keep : Stage { at::Tensor apply(const at::Tensor &x) const override { return x; } };\n'
)
everything = ["first.cpp:6", "first.cpp:7", "second.cpp:6"]
expect(everything, 1)

# What is reported is decided afterwards.
expect([], 0, "--checks=-torch-retained-graph")

for path in stamps():
    path.write_bytes(path.read_bytes()[:-9] + b"damaged!!")
expect(everything, 2, "-j1")
