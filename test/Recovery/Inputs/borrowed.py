"""borrowed.py DRIVER...: each of a file's entries must give the IR that it would if it were the only one."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ENTRIES = ["-DFIRST", "-DMORE", "-DROWS=2", "-DOWN", "-DINSTALLED"]


def units(entries):
    """In a new folder, of which the cache knows nothing."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree("app", folder, dirs_exist_ok=True)
        listed = [{"directory": folder, "file": "a.cpp", "command": f"c++ -isystem lib {e} a.cpp"} for e in entries]
        Path(folder, "compile_commands.json").write_text(json.dumps(listed))
        done = subprocess.run([*sys.argv[1:], "--dump-ir", "a.cpp"], cwd=folder, capture_output=True, text=True)
        return {unit.strip() for unit in f"\n{done.stdout}".replace(folder, "").split("\nunit ")[1:]}


together = units(ENTRIES)
assert len(together) == len(ENTRIES), together
for entry in ENTRIES[1:]:
    assert units([entry]) <= together, entry
