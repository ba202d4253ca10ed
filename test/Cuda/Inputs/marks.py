"""Compares the findings on standard input with the `// BUG: kind...` marks in a folder's sources."""

import json
import sys
from pathlib import Path

marked = {
    (path.name, number, kind)
    for path in Path(sys.argv[1]).rglob("*.c*")
    for number, line in enumerate(path.read_text().splitlines(), 1)
    for kind in line.partition("// BUG: ")[2].split()
}
found = [(Path(f["file"]).name, f["line"], f["check"][len("torch-") :]) for f in json.load(sys.stdin)["findings"]]
assert marked, "no marks"
assert sorted(found) == sorted(marked), f"missed: {marked - set(found)}\nunexpected: {set(found) - marked}\n{found}"
