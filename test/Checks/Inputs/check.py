"""Tests the checks on the cases of test/Checks, and prints each difference as `file:line`.

marks   With all checks on, the driver reports the marked lines and no others, and prints what the pins hold.
        Each check has cases and a pin.
plugin  The plugin, which sees the whole of LibTorch, says what the driver says with its shortcuts.
fixes   After `--fix-notes` a case compiles, matches its `// FIXED:` lines, and has lost each finding that had a fix.
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import batches
from cases import ALL_CHECKS, CHECKS, SOURCES, Case, Driver, Failure, Finding, all_cases, kind_of

sys.path.append(str(CHECKS.parent / "Inputs"))
import libtorch  # noqa: E402

STAND_INS = CHECKS.parent.parent / "lib/Parse/StandIns/include"
DIAGNOSTIC = re.compile(r"^(.*?):(\d+):(\d+): (warning|note): (.*)$", re.M)


def complaints(driver: Driver, test: Callable[[Case], Iterator[str]], cases: list[Case]) -> list[str]:
    def guarded(case: Case) -> list[str]:
        try:
            return list(test(case))
        except Failure as failure:
            return [f"{case.at()}: {failure}"]

    return [line for lines in driver.each(guarded, cases) for line in lines]


def diff(old: list[str], new: list[str], *names: str) -> str:
    return "\n".join(difflib.unified_diff(old, new, *names, lineterm="", n=1))


def check_table(driver: Driver) -> Iterator[str]:
    checks, cases = driver.checks(), all_cases()
    for kind in sorted({*checks, *(case.kind for case in cases)}):
        folder = os.path.relpath(CHECKS / kind)
        marked = [case for case in cases if case.kind == kind and any(mark[2] == kind for mark in case.marks())]
        if kind not in checks:
            yield f"{folder}: there is no such check"
        elif not marked:
            yield f"{folder}: no case has a line marked `// BUG: {kind}`"
        elif not any(case.pin.exists() for case in marked):
            yield f"{folder}: no pin; create CASE.expected beside a marked case, and use --update"
    known = {path for case in cases for path in (case.path, case.pin)}
    for path in sorted(set(CHECKS.glob("*/*")) - known - set(CHECKS.glob("Inputs/*"))):
        yield f"{os.path.relpath(path)}: this is neither a case nor a case's pin"


def check_marks(driver: Driver, cases: list[Case], args: argparse.Namespace) -> list[str]:
    def test(case: Case) -> Iterator[str]:
        marks = case.marks()
        for finding in driver.findings_alone(case):
            file, line, kind = mark = finding["file"], finding["line"], kind_of(finding)
            marks[mark] -= 1
            if marks[mark] < 0:
                yield f"{case.at(file, line)}: unexpected {kind}: {finding['message']}"
        for file, line, kind in marks.elements():
            yield f"{case.at(file, line)}: missed {kind}"
        if not case.pin.exists():
            return
        text = driver.run(driver.copy(case, "marks"))
        text = text.replace("LibTorch {}.{}".format(*args.torch.version), "LibTorch <version>")
        changes = diff(case.pin.read_text().splitlines(), text.splitlines(), "pinned", "printed")
        if changes and args.update:
            case.pin.write_text(text)
            print(f"rewrote {os.path.relpath(case.pin)}")
        elif changes:
            yield f"{os.path.relpath(case.pin)}:1: the output differs; --update rewrites the pin\n{changes}"

    return [*check_table(driver), *complaints(driver, test, cases)]


def clang_flags(source: Path, args: argparse.Namespace) -> list[str]:
    flags = args.torch.flags
    if source.suffix != ".cu":
        return ["-include-pch", args.pch, *flags, "-isystem/usr/include/opencv4", "-isystem/usr/include/eigen3"]
    cuda = ["--cuda-host-only", "-nocudainc", "-nocudalib", "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"]
    cuda += ["-DcudaStreamGetCaptureInfo_v2(...)=cudaSuccess"]  # Only in a body, which the driver skips.
    return [*cuda, "-isystem", str(STAND_INS), "-include", "cuda_runtime.h", *flags]


def in_order(lines: list[str]) -> list[str]:
    """Sorts the warnings, each with its notes, since the two order those at one place differently."""
    return "\n".join(sorted(re.split(r"\n(?=\d+:\d+: warning:)", "\n".join(lines)))).splitlines()


def check_plugin(driver: Driver, cases: list[Case], args: argparse.Namespace) -> list[str]:
    """The plugin sees one file at a time, so a case that is a project is left out."""

    def differs(case: Case, theirs: list[str]) -> str:
        own, safe = [], []
        for f in driver.findings_alone(case):
            own.append(f"{f['line']}:{f['column']}: warning: {f['message']} [{f['check']}]")
            own += [f"{note['line']}:{note['column']}: note: {note['message']}" for note in f["notes"]]
            safe += [f"{f['line']}:{f['column']}: note: "] * ("fix" in f)
        # Only the driver sees that no other file calls a function, so the plugin may have a note for a safe fix.
        theirs = [line for line in theirs if line in own or not line.startswith(tuple(safe))]
        return diff(in_order(own), in_order(theirs), "driver", "plugin")

    def test(batch: batches.Batch) -> dict[Case, str]:
        command = [
            "clang-tidy",
            f"--load={args.plugin}",
            ALL_CHECKS,
            str(batch.path),
            "--",
            *clang_flags(batch.path, args),
        ]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise Failure(f"clang-tidy fails\n{done.stdout}{done.stderr}")
        said: dict[Case, list[str]] = {case: [] for case in batch.cases}
        starts = batch.starts()
        for _, line, column, level, message in DIAGNOSTIC.findall(done.stdout):
            case, own_line = batches.locate(starts, int(line))
            said[case].append(f"{own_line}:{column}: {level}: {message}")
        changes = {case: differs(case, lines) for case, lines in said.items()}
        return {case: f"{case.at()}: the plugin differs\n{text}" for case, text in changes.items() if text}

    return batches.judge(driver, "plugin", [case for case in cases if case.path.is_file()], test)


def has_fix(finding: Finding) -> bool:
    return any("fix" in part for part in (finding, *finding["notes"]))


def check_fixes(driver: Driver, cases: list[Case], args: argparse.Namespace) -> list[str]:
    def compile_errors(source: Path, *flags: str) -> str:
        command = ["clang++", "-fsyntax-only", "-w", *clang_flags(source, args), *flags, str(source)]
        done = subprocess.run(command, capture_output=True, text=True)
        return f"fixed, it does not compile\n{done.stderr}" if done.returncode else ""

    def problems(case: Case, before: list[Finding], after: list[Finding], files: dict[str, str]) -> Iterator[str]:
        if Counter(map(kind_of, before)) != Counter(kind for _, _, kind in case.marks().elements()):
            yield "its findings are not the marked ones"
        unfixable = Counter((kind_of(f), f["message"]) for f in before if not has_fix(f))
        left = Counter((kind_of(f), f["message"]) for f in after)
        for verb, findings in ("has", left - unfixable), ("has lost", unfixable - left):
            yield from (f"fixed, it {verb} {kind}: {message}" for kind, message in findings)
        for file, text in files.items():
            command = ["FileCheck", "--check-prefix=FIXED", "--match-full-lines", str(case.base / file)]
            code = re.sub(r" *//.*", "", text)
            if "// FIXED:" in text and subprocess.run(command, input=code, text=True).returncode:
                yield "fixed, it does not match its `// FIXED:` lines"

    def test_project(case: Case) -> Iterator[str]:
        folder = driver.copy(case, "fixes")
        before, after = driver.findings(folder, "--fix-notes"), driver.findings(folder)
        files = {file: (folder / file).read_text() for file in case.files()}
        errors = [compile_errors(folder / file, f"-I{folder}") for file in files if file.endswith(SOURCES)]
        yield from (f"{case.at()}: {text}" for text in [*errors, *problems(case, before, after, files)] if text)

    def test(batch: batches.Batch) -> dict[Case, str]:
        starts = batch.starts()
        before = batches.by_case(starts, driver.findings(batch.path.parent, "--fix-notes"))
        after = batches.by_case(batch.starts(), driver.findings(batch.path.parent))
        if errors := compile_errors(batch.path):
            raise Failure(errors)
        said = {c: problems(c, before[c], after[c], {c.path.name: text}) for c, text in batch.texts().items()}
        joined = {case: "\n".join(f"{case.at()}: {text}" for text in texts) for case, texts in said.items()}
        return {case: text for case, text in joined.items() if text}

    marked = [case for case in cases if case.marks()]
    failed = complaints(driver, test_project, [case for case in marked if case.path.is_dir()])
    return failed + batches.judge(driver, "fixes", [case for case in marked if case.path.is_file()], test)


def main() -> int:
    stages = {"marks": check_marks, "plugin": check_plugin, "fixes": check_fixes}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("filter", nargs="*", help="regular expressions, one of which a case's KIND/FILE must contain")
    parser.add_argument("--stage", choices=stages, action="append", help="may be repeated (default: marks)")
    parser.add_argument("--update", action="store_true", help="rewrite the pins")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--driver", default="libtorch-tidy", help="the driver's path")
    parser.add_argument("--torch", type=libtorch.LibTorch, required=True, help="LibTorch's prefix")
    parser.add_argument("--scratch", type=Path, required=True, help="the folder to work in")
    parser.add_argument("--plugin", help="the plugin's path")
    parser.add_argument("--pch", help="LibTorch's headers, precompiled")
    args = parser.parse_intermixed_args()

    chosen = [case for case in all_cases() if re.search("|".join(args.filter), case.name)]
    cases = [case for case in chosen if case.requires() <= args.torch.features]
    if not cases:
        parser.error("no case is left to run")
    failed = [
        f"{case.at()}: requires an unknown feature" for case in chosen if not case.requires() <= libtorch.FEATURES
    ]
    command = [os.path.abspath(shutil.which(args.driver) or parser.error("no driver")), f"--torch={args.torch.prefix}"]
    driver = Driver(command, args.scratch.resolve(), args.jobs)
    for stage in args.stage or ["marks"]:
        failed += stages[stage](driver, cases, args)
    unsupported = [f"{case.at()}: unsupported by this LibTorch" for case in chosen if case not in cases]
    print(*unsupported, *failed, f"{len(cases)} cases, {len(failed)} differences", sep="\n")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
