"""Usage: sources.py SOURCE FIXED COMMAND...; runs the command on a folder that has SOURCE in every form."""

import json
import subprocess
import sys
from pathlib import Path

from resave import FORMS, resave

source, fixed = (Path(name).read_bytes() for name in sys.argv[1:3])
folder = Path("mes données 100%").resolve()
folder.mkdir()
forms = [*(form for form in FORMS if form != "utf16"), "gbk,tabs,crlf,unterminated,bom"]
files = {form: folder / f"é {form}.cpp" for form in forms}
for form, path in files.items():
    path.write_bytes(resave(form, source))
(folder / "ö link.cpp").symlink_to(files["plain"])
(folder / ".#lock.cpp").symlink_to("someone@host.1")
Path("link").symlink_to(folder)


def run(status, *options):
    done = subprocess.run([*sys.argv[3:], *options], capture_output=True)
    assert done.returncode == status, done
    return done.stdout


def seen_in(path, findings):
    """Each message, with its line and the code that its column points at."""
    lines = path.read_bytes().splitlines()
    places = [place for f in findings if f["file"] == str(path) for place in (f, *f["notes"])]
    return [(p["message"], p["line"], lines[p["line"] - 1][p["column"] - 1 :].split(b";")[0]) for p in places]


findings = json.loads(run(1, "--format=json", folder))["findings"]
assert len(findings) == 4 * len(forms), findings
for form, path in files.items():
    assert seen_in(path, findings) == seen_in(files["plain"], findings), form

for status in (1, 0):
    run(status, "--fix-notes", "link")
    for form, path in files.items():
        assert path.read_bytes() == resave(form, fixed), (form, path.read_bytes())
assert (folder / "ö link.cpp").is_symlink()
assert len(list(folder.iterdir())) == len(forms) + 2
