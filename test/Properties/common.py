"""What the property tests share: their options, and a notation for choices."""

import argparse
import random
import re
import subprocess
import sys
from pathlib import Path

INNERMOST_CHOICE = re.compile(r"<\[((?:(?!<\[).)*?)\]>")


def choose(rng: random.Random, text: str) -> str:
    """Replaces each `<[one|other]>` with one of its alternatives."""
    while "<[" in text:
        text = INNERMOST_CHOICE.sub(lambda match: rng.choice(match[1].split("|")), text)
    return text


def parser(description: str, count: int) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    result.add_argument("--seed", type=int, default=1)
    result.add_argument("--count", type=int, default=count, help="programs to generate")
    result.add_argument("--scratch", type=Path, required=True, help="the folder to work in")
    result.add_argument("--flags", required=True, help="LibTorch's compile flags")
    return result


def run(*command: object, statuses: tuple[int, ...] = (0,)) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(words)}\nexited with {done.returncode}\n{done.stderr[:4000]}")
    return done.stdout
