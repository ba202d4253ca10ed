"""Breaks one statement in each of some programs. That may lose findings, but must add none, and nothing may crash.

Usage: damage.py SCRATCH SEED COUNT DRIVER...
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

scratch, seed, count, *driver = sys.argv[1:]
rng = random.Random(int(seed))
PROGRAMS = sorted(Path(__file__).parent.parent.glob("Checks/*/*.cpp"))
STATEMENT = re.compile(r"^ +(?!//|return|break|continue|using|case|else|[}.])([^;{}\"/]*\w\([^;{}/]*\));( *//.*)?$")
ARGUMENT = re.compile(r"(?<=[(,] )\d+(?=[,)])|(?<=\()\d+(?=[,)])")


def findings(text):
    path = Path(scratch, "program.cpp")
    path.write_text(text)
    done = subprocess.run([*driver, "--format=json", path, "--"], capture_output=True, text=True)
    assert done.returncode in (0, 1, 2) and "crashed" not in done.stderr, f"{done.stderr}\n{text}"
    return {(f["line"], f["check"]) for f in json.loads(done.stdout)["findings"]}


def broken(line):
    """The statement with a part that no header declares, or with a syntax error."""
    code = STATEMENT.match(line)[1]
    ways = [code[:-1] + ("" if code.endswith("()") else ", ") + "absent::Option<3>::value)", code + " )"]
    if ARGUMENT.search(code):
        ways += [ARGUMENT.sub("absent::settings().size", code, count=1), ARGUMENT.sub("ABSENT_SIZE", code, count=1)]
    return f"  {rng.choice(ways)};"


Path(scratch).mkdir(parents=True, exist_ok=True)
failures = tried = 0
for program in rng.sample(PROGRAMS, int(count)):
    lines = program.read_text().splitlines()
    candidates = [n for n, line in enumerate(lines) if STATEMENT.match(line) and line.count("(") == line.count(")")]
    if not candidates:
        continue
    before = findings("\n".join(["", *lines]))
    for header in ("", "#include <absent/absent.h>"):
        at = rng.choice(candidates)
        changed = [header, *lines[:at], broken(lines[at]), *lines[at + 1 :]]
        tried += 1
        if added := findings("\n".join(changed)) - before:
            failures += 1
            print(f"{program}:{at + 1}: {header} {changed[at + 1].strip()} adds {sorted(added)}", flush=True)
print(f"{tried} damaged programs, {failures} with a new finding")
sys.exit(bool(failures or not tried))
