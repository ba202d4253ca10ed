"""Compares the findings of two builds of the driver on some folders.

Prints what the new build adds (+), loses (-) and changes (~), by check, then each build's CPU time. Options that are
not listed here go to both drivers; write one that takes a value as `--name=value`. The exit status is 0 if the findings
are the same, 1 if they differ, and 2 if a driver gave no result.
"""

import argparse
import hashlib
import json
import os
import resource
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True, order=True)
class Finding:
    check: str
    file: str
    line: int
    column: int
    message: str
    details: tuple[str, ...]
    """Its notes and fixes, one a line."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}"


@dataclass
class Run:
    findings: Counter[Finding]
    statuses: dict[str, str]
    seconds: float


@dataclass
class Difference:
    kind: str
    finding: Finding
    lines: list[str]


def shown(file: str) -> str:
    return file.removeprefix(os.getcwd() + os.sep)


def details(finding: Json) -> Iterator[str]:
    for part in finding, *finding["notes"]:
        if part is not finding:
            yield f"note: {shown(part['file'])}:{part['line']}:{part['column']}: {part['message']}"
        for edit in part.get("fix", []):
            kind = "safe fix" if part is finding else "fix"
            yield f"{kind}: {shown(edit['file'])}, {edit['length']} bytes at {edit['offset']}: {edit['text']!r}"


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(driver: str, folder: str, options: list[str], caches: Path) -> Run | None:
    """Each driver's path has a cache of its own, so that one build never evicts the other's entries."""
    cache = caches / hashlib.sha256(os.fsencode(os.path.realpath(driver))).hexdigest()[:16]
    before = children_cpu()
    command = [driver, "--quiet", "--format=json", f"--cache-dir={cache}", folder, *options]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    try:
        result = json.loads(done.stdout)
    except ValueError:
        print(f"{folder}: {driver} gave no result (status {done.returncode})\n{done.stderr}", file=sys.stderr)
        return None
    findings = Counter(
        Finding(f["check"], shown(f["file"]), f["line"], f["column"], f["message"], tuple(details(f)))
        for f in result["findings"]
    )
    return Run(findings, {shown(f["file"]): f["status"] for f in result["files"]}, children_cpu() - before)


def differences(old: Counter[Finding], new: Counter[Finding]) -> Iterator[Difference]:
    """A finding has changed if both builds report its check on its line, but not in the same way."""
    lost = defaultdict(list)
    for finding in sorted((old - new).elements()):
        lost[finding.check, finding.file, finding.line].append(finding)
    for finding in sorted((new - old).elements()):
        if not (earlier := lost[finding.check, finding.file, finding.line]):
            yield Difference("added", finding, [f"+ {finding}"])
            continue
        was = earlier.pop(0)
        lines = [f"~ {finding}", *[f"    was {was}"] * (str(was) != str(finding))]
        lines += [f"    - {line}" for line in was.details if line not in finding.details]
        lines += [f"    + {line}" for line in finding.details if line not in was.details]
        yield Difference("changed", finding, lines)
    for findings in lost.values():
        yield from (Difference("lost", finding, [f"- {finding}"]) for finding in findings)


def tally(found: list[Difference]) -> str:
    return ", ".join(f"{sum(d.kind == kind for d in found)} {kind}" for kind in ("added", "lost", "changed"))


def report(runs: dict[str, tuple[Run, Run]], ignore_changed: bool) -> bool:
    """Returns whether anything differs."""
    found = [d for old, new in runs.values() for d in differences(old.findings, new.findings)]
    found = [d for d in found if not (ignore_changed and d.kind == "changed")]
    for check in sorted({d.finding.check for d in found}):
        own = sorted((d for d in found if d.finding.check == check), key=lambda d: d.finding)
        print(f"{check}: {tally(own)}", *(line for d in own for line in d.lines), "", sep="\n")
    files = [
        f"{file}: was {old.statuses.get(file, 'not read')}, is {new.statuses.get(file, 'not read')}"
        for old, new in runs.values()
        for file in sorted(old.statuses | new.statuses)
        if old.statuses.get(file) != new.statuses.get(file)
    ]
    if files:
        print(*files, "", sep="\n")

    def row(name: str, pairs: list[tuple[Run, Run]]) -> None:
        counts = [sum(pair[side].findings.total() for pair in pairs) for side in (0, 1)]
        seconds = [sum(pair[side].seconds for pair in pairs) for side in (0, 1)]
        print(f"{counts[0]:12} {counts[1]:5} {seconds[0]:12.1f} {seconds[1]:7.1f}  {name}")

    print("findings: old  new   CPU s: old     new")
    for folder, pair in runs.items():
        row(folder, [pair])
    row("in all", list(runs.values()))
    print(tally(found))
    return bool(found or files)


def main() -> int:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    caches = Path(os.environ.get("LIBTORCH_TIDY_CACHE") or home / "libtorch-tidy") / "compare"
    parser = argparse.ArgumentParser(prog="./dev compare", description=__doc__, allow_abbrev=False)
    parser.add_argument("old", help="a driver's path")
    parser.add_argument("new", help="another driver's path")
    parser.add_argument("folders", nargs="+", metavar="folder", help="each is checked as a project of its own")
    parser.add_argument("--cache-dir", type=Path, default=caches, help="holds a cache for each driver's path")
    parser.add_argument("--ignore-changed", action="store_true", help="show only added and lost findings")
    words = sys.argv[1:]
    flags = words.index("--") if "--" in words else len(words)
    args, options = parser.parse_known_intermixed_args(words[:flags])
    for driver in args.old, args.new:
        if not shutil.which(driver):
            parser.error(f"'{driver}' is not a program")
    for folder in args.folders:
        if not os.path.exists(folder):
            parser.error(f"'{folder}' does not exist")

    runs = {}
    for folder in args.folders:
        old, new = (run(driver, folder, options + words[flags:], args.cache_dir) for driver in (args.old, args.new))
        if old and new:
            runs[folder] = old, new
    differs = report(runs, args.ignore_changed)
    return int(differs) if runs.keys() == set(args.folders) else 2


if __name__ == "__main__":
    sys.exit(main())
