"""Runs each scenario of a test program and prints its report for FileCheck.

Usage: scenarios.py SOURCE WORK_DIR PROGRAM [ARG...]

A `CHECK-LABEL: == NAME` comment in SOURCE names a scenario, which is run as
`PROGRAM NAME ARG...`. A label that ends in `-find-nan` runs the scenario before
that ending with `--find-nan`. The code from there to the next label that does not end
in `-fixed` may hold markers, which stand in for the static checker:

    // FINDING: KIND    a torch-KIND finding on this line
    // ORIGIN           a statement that produced the next finding's value

The output has the verdicts on those findings (`given:`), the faults reported
when there are no findings (`alone:`), the table at the peak (`memory:`), the
tables at other moments, what the program printed (`output:`) and the report's
last line (`summary:`). A finding that only a run can make is followed by its
message (`says:`) and notes.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]
RUN_RULES = {"torch-uncaught-error", "torch-non-finite", "torch-memory-growth"}


def read_scenarios(source: Path) -> dict[str, list[Json]]:
    """Returns the findings of each scenario. A corrected twin shares its original's."""
    scenarios: dict[str, list[Json]] = {}
    findings: list[Json] = []
    origins: list[int] = []
    for number, text in enumerate(source.read_text().splitlines(), 1):
        if label := re.search(r"CHECK-LABEL: == ([a-z0-9-]+)$", text):
            if not label[1].endswith("-fixed"):
                findings, origins = [], []
            scenarios[label[1]] = findings
        elif text.endswith("// ORIGIN"):
            origins.insert(0, number)
        elif marker := re.search(r"// FINDING: ([a-z-]+)$", text):
            finding = {"check": f"torch-{marker[1]}", "file": str(source), "line": number}
            finding["message"] = "marked in the test"
            if origins:
                finding["origins"] = [
                    {"file": str(source), "first_line": line, "last_line": line} for line in [number, *origins]
                ]
            findings.append(finding)
    return scenarios


def print_findings(label: str, report: Json) -> None:
    for finding in report["findings"]:
        evidence = dict(finding["evidence"])
        text = evidence.pop("text")
        evidence.pop("message", None)
        print(
            f"{label}: {finding['verdict']} {finding['check'].removeprefix('torch-')}",
            f"line {finding['line']} {finding.get('variable') or '-'}",
            *(f"{key}={value}" for key, value in sorted(evidence.items())),
            f"({text})",
        )
        if finding["check"] in RUN_RULES:
            print("says:", finding["message"])
            for note in finding["notes"]:
                print("note: line", note["line"], note["message"])


def print_table(label: str, rows: list[Json]) -> None:
    for row in rows:
        growth = f" growing={row['bytes_per_step']}/{row['step']}" if row["growing"] else ""
        holder = f" in {row['holder']}" if row.get("holder") else ""
        print(
            f"{label}: line {row['line']} {row['variable'] or '-'}{holder} {row['device']}",
            f"tensors={row['tensors']} bytes={row['bytes']}{growth}",
        )


def run_scenario(name: str, findings: list[Json], work: Path, command: list[str]) -> None:
    findings_file, report_file = work / f"{name}.findings.json", work / f"{name}.json"
    findings_file.write_text(json.dumps({"version": 1, "findings": findings}))
    report_file.unlink(missing_ok=True)
    tool = ["libtorch-tidy", "run", f"--findings={findings_file}", f"--report={report_file}"]
    tool += ["--find-nan"] * name.endswith("-find-nan")
    ran = subprocess.run(
        [*tool, "--", command[0], name.removesuffix("-find-nan"), *command[1:]],
        capture_output=True,
        text=True,
        check=False,
    )
    if not report_file.exists():
        sys.exit(f"{name}: no report\n{ran.stdout}{ran.stderr}")
    given = json.loads(report_file.read_text())
    traces = [process["trace"] for process in given["processes"]]
    alone = subprocess.run(["libtorch-tidy", "report", "--format=json", *traces], stdout=subprocess.PIPE, check=False)

    print("==", name)
    if findings:
        print_findings("given", given)
    print_findings("alone", json.loads(alone.stdout))
    print_table("memory", given["memory"])
    for snapshot in given["snapshots"]:
        print_table(snapshot["reason"], snapshot["memory"])
        if "place" in snapshot:
            print("moment:", snapshot["reason"], snapshot["place"], f"backward={snapshot['backward']}")
        print("finished:", snapshot["reason"], "after", snapshot["steps"], "steps")
    print_table("exit", given["memory_at_exit"])
    for device in given["devices"]:
        print("device:", *(f"{key}={value}" for key, value in sorted(device.items()) if "history" not in key))
    stored = subprocess.run(["libtorch-tidy", "report", report_file], capture_output=True, text=True, check=False)
    if not ran.stdout.endswith(stored.stdout):
        sys.exit(f"{name}: the stored report reads otherwise\n{ran.stdout}\n{stored.stdout}")
    if stored.returncode != min(ran.returncode, 1):
        sys.exit(f"{name}: the run gave status {ran.returncode}, and its stored report {stored.returncode}")
    for line in ran.stdout.removesuffix(stored.stdout).splitlines():
        print("output:", line)
    print("summary:", stored.stdout.splitlines()[-1])
    print("status:", ran.returncode)


def main() -> None:
    source, work = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    work.mkdir(parents=True, exist_ok=True)
    for name, findings in read_scenarios(source).items():
        run_scenario(name, findings, work, sys.argv[3:])


if __name__ == "__main__":
    main()
