"""Breaks the programs of test/Checks at random, and requires that the driver survives each."""

import argparse
import json
import random
import re
import shutil
import subprocess
from pathlib import Path

TOKEN = re.compile(r"[A-Za-z_]\w*|[^\s\w]")


def damage(rng, text):
    """As a missing header or an unfinished edit does: a name is unknown, or a token or a line is gone."""
    start = text.index("\n", text.rindex("#include"))
    token = rng.choice(list(TOKEN.finditer(text, start)))
    before, after = text[: token.start()], text[token.end() :]
    if rng.random() < 0.2:
        return before.rpartition("\n")[0] + "\n" + after.partition("\n")[2]
    return before + rng.choice(["", "Missing", "Missing", "missing::Type", "Missing<int>"]) + after


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", default="1")
parser.add_argument("--count", type=int, default=20)
parser.add_argument("--scratch", type=Path, required=True)
parser.add_argument("driver", nargs="+", help="the driver and its options")
options = parser.parse_args()

shutil.rmtree(options.scratch, ignore_errors=True)
options.scratch.mkdir(parents=True)
sources = sorted(Path(__file__).resolve().parents[1].glob("Checks/*/*.cpp"))
for number in range(options.count):
    rng = random.Random(f"{options.seed}/{number}")
    text = re.sub(r"//.*", "", rng.choice(sources).read_text())
    for _ in range(rng.randint(1, 6)):
        text = damage(rng, text)
    (options.scratch / f"broken{number}.cpp").write_text(text)

done = subprocess.run([*options.driver, "--format=json", options.scratch, "--"], capture_output=True, text=True)
assert done.returncode == 2 and done.stdout, done.stderr
files = json.loads(done.stdout)["files"]
crashes = [file for file in files if file["status"] == "failed"]
assert not crashes, crashes
assert sum(file["status"] == "partial" for file in files) > options.count / 2, done.stderr
