"""Scores the output of `--format=json` against a file of labels.

The labels are tab-separated, with the columns `path`, `line`, `kind` and `verdict` (`bug` or `trap`), and perhaps
`repo`. A bug is found if a finding of its kind, or one of that finding's notes, is on its line. A trap is flagged if
the finding itself is. The exit status is 1 if a trap is flagged.
"""

import argparse
import csv
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any


def is_at(place: dict[str, Any], label: dict[str, str]) -> bool:
    return bool(place["line"] == int(label["line"]) and place["file"].endswith("/" + label["path"]))


def matches(finding: dict[str, Any], label: dict[str, str]) -> bool:
    places = [finding, *finding.get("notes", [])] if label["verdict"] == "bug" else [finding]
    return finding["check"] == f"torch-{label['kind']}" and any(is_at(place, label) for place in places)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("findings", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--repo", help="use only the labels of this repository")
    args = parser.parse_args()
    try:
        findings = json.loads(args.findings.read_text(encoding="utf-8-sig"))["findings"]
        rows = csv.DictReader(args.labels.read_text(encoding="utf-8-sig").splitlines(), delimiter="\t")
        labels = [row for row in rows if not args.repo or row["repo"] == args.repo]
        hits = [any(matches(finding, label) for finding in findings) for label in labels]
    except KeyError as error:
        parser.error(f"a key or a column is missing: {error}")
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not labels:
        parser.error(f"{args.labels} has no labels to score")

    counts = Counter((label["verdict"], hit) for label, hit in zip(labels, hits, strict=True))
    for label, hit in zip(labels, hits, strict=True):
        if hit != (label["verdict"] == "bug"):
            print(f"{label['path']}:{label['line']}: {'flagged trap' if hit else 'missed'} [{label['kind']}]")
    for verdict, outcome in ("bug", "found"), ("trap", "flagged"):
        print(f"{counts[verdict, True]} of {counts[verdict, True] + counts[verdict, False]} {verdict}s {outcome}")
    return 1 if counts["trap", True] else 0


if __name__ == "__main__":
    sys.exit(main())
