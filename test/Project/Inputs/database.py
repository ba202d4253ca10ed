"""database.py FOLDER FILE WORD...: writes a compile database with one command into the folder."""

import json
import sys
from pathlib import Path

folder, file, *words = sys.argv[1:]
entry = {"directory": folder, "file": file, "arguments": [*words, "-c", file]}
Path(folder, "compile_commands.json").write_text(json.dumps([entry]))
