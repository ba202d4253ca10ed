"""Runs a command, whose findings in a file must be exactly its `// BUG: <kind>` marks. Prints all its output.

Usage: marks.py FILE COMMAND...
"""

import re
import subprocess
import sys
from pathlib import Path

source, *command = sys.argv[1:]
done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
lines = Path(source).read_text().splitlines()
marked = {(n, m[1]) for n, line in enumerate(lines, 1) if (m := re.search(r"// BUG: ([a-z-]+)$", line))}
pattern = rf"{re.escape(Path(source).name)}:(\d+):\d+: warning: .*\[torch-([a-z-]+)\]$"
found = {(int(line), kind) for line, kind in re.findall(pattern, done.stdout, re.M)}
assert done.returncode >= 0, f"killed by a signal:\n{done.stdout}"
assert found == marked, f"missed {sorted(marked - found)}, unmarked {sorted(found - marked)}:\n{done.stdout}"
print(done.stdout, f"status {done.returncode}", sep="")
