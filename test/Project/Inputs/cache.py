"""The cache may make a run faster, and must never change what it says."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

os.chdir(sys.argv[1])
cache = Path(".cache")


def start(*options):
    command = ["libtorch-tidy", f"--torch={sys.argv[2]}", f"--cache-dir={cache}", "--format=json", *options, "."]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def finish(process):
    report = json.loads(process.communicate()[0])
    return process.returncode, {(Path(f["file"]).name, f["line"]) for f in report["findings"]}


def entries():
    """The units and the preambles. An edit also gives its file a small precompiled header."""
    preambles = [path for path in cache.glob("*.pch") if path.stat().st_size > 10_000_000]
    return {path.name: path.stat().st_mtime_ns for path in [*cache.glob("*.unit"), *preambles]}


def rewritten_by(expected):
    before = entries()
    assert finish(start()) == expected
    return sum(before.get(name) != stamp for name, stamp in entries().items())


def edit(name, old, new):
    """Keeps the file's size and time, which a cache must not rely on."""
    path, status = Path(name), Path(name).stat()
    assert old in path.read_text() and len(old) == len(new)
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


# A run is killed while it builds the preamble, and two more then race for it.
killed = start()
while not list(cache.glob("*-lock")):
    assert killed.poll() is None
    time.sleep(0.05)
killed.kill()
killed.wait()
first, second = [finish(process) for process in [start(), start()]]
assert first == second and first[0] == 1 and len(first[1]) == 6, (first, second)
found = first[1]
assert rewritten_by((1, found)) == 0

# Saved and restored, as CI does: another place and other times.
cache = Path(shutil.copytree(cache, ".restored", copy_function=shutil.copy))
assert rewritten_by((1, found)) == 0

edit("apps/wide/reference.cpp", "kDouble", "kFloat ")
found -= {("main.cpp", 13)}
assert rewritten_by((1, found)) == 1

edit("include/lab/Agent.h", "{512, 512}", "{  2, 512}")
found -= {("Agent.h", 30)}
assert rewritten_by((1, found)) == 7

Path(".clang-tidy").write_text("Checks: -torch-retained-view\n")
assert rewritten_by((1, found - {("update.cpp", 14)})) == 0
Path(".clang-tidy").unlink()

# A header that was missing appears.
Path("src/update.cpp").write_text('#include "extra.h"\n' + Path("src/update.cpp").read_text())
found = found - {("update.cpp", 14)} | {("update.cpp", 15)}
assert finish(start()) == (1, found)
Path("src/extra.h").touch()
assert rewritten_by((1, found)) == 1

for path in [*cache.glob("*.unit"), *cache.glob("*.pch")]:
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"damage")
assert rewritten_by((1, found)) == 8

(cache / "notes.txt").write_text("not ours")
assert finish(start("--cache-size=1")) == (1, found)
assert sum(path.stat().st_size for path in cache.iterdir()) <= 1 << 20
assert (cache / "notes.txt").exists()
