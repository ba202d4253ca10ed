"""Checks one file of test/Checks, whose folder is named for a check.

A line that ends in `// BUG: <kind>` must get that check's finding, and no other line may. The plugin, which sees
the whole of LibTorch, must say exactly what the driver says with its shortcuts. After `--fix-notes` the file must
compile, and each finding that had a fix must be gone. `// FIXED:` lines are matched against the fixed file.
`// MISSED: <kind>` marks a fault that is known not to be found.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

source, scratch, plugin, pch, *flags = sys.argv[1:]
kind = Path(source).parent.name
check = f"torch-{kind}"
shutil.rmtree(scratch, ignore_errors=True)
Path(scratch).mkdir(parents=True)
copy = Path(shutil.copy(source, scratch))


def run(*command, statuses=(0,)):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in statuses, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def driver(*options):
    return run("libtorch-tidy", f"--checks=-*,{check}", *options, copy, "--", *flags, statuses=(0, 1))


def diagnostics(text):
    return re.findall(r"^/.*?:\d+:\d+: (?:warning|note): .*$", text, re.M)


def has_fix(finding):
    return "fix" in finding or any("fix" in note for note in finding["notes"])


lines = copy.read_text().splitlines()
marked = [number for number, line in enumerate(lines, 1) if re.search(rf"// BUG: {kind}$", line)]
findings = json.loads(driver("--format=json"))["findings"]
assert [f["line"] for f in findings] == marked, f"expected lines {marked}:\n{driver()}"

tidy = run("clang-tidy", f"--load={plugin}", f"--checks=-*,{check}", copy, "--", "-include-pch", pch, *flags)
# Only the driver sees that no other file calls a function, so a fix that is safe for it may have a note in the plugin.
safe = tuple(f"{copy}:{f['line']}:{f['column']}: note: " for f in findings if "fix" in f)
own = diagnostics(driver())
theirs = [line for line in diagnostics(tidy) if line in own or not line.startswith(safe)]
assert theirs == own, f"the plugin says:\n{tidy}\nthe driver says:\n{driver()}"

if any(map(has_fix, findings)):
    driver("--fix-notes")
    run("clang++", "-fsyntax-only", "-include-pch", pch, *flags, copy)
    left = json.loads(driver("--format=json"))["findings"]
    unfixable = [f["message"] for f in findings if not has_fix(f)]
    assert [f["message"] for f in left] == unfixable, f"after fixing:\n{copy.read_text()}\n{driver()}"
if any("// FIXED:" in line for line in lines):
    code = Path(scratch, "code.txt")
    code.write_text(re.sub(r" *//.*", "", copy.read_text()))
    run("FileCheck", "--check-prefix=FIXED", "--match-full-lines", f"--input-file={code}", source)
