"""Joins cases into one source, because Clang takes far longer to load LibTorch's headers than to read a case."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cases import Case, Driver, Failure, Finding, new_project

SIZE = 60
OPENING = re.compile(r"^namespace case\d+ \{\n", re.M)
INCLUDE = re.compile(r"^#include <.*>$", re.M)
# These act beyond the namespace that a case is put in.
GLOBAL = re.compile(r"set_default_dtype|torch/csrc/stable/|^namespace (std|torch|at|c10)\b", re.M)


@dataclass
class Batch:
    """One case stays as it is. Several get a namespace each, below all their includes."""

    path: Path
    cases: list[Case]

    def write(self) -> None:
        texts = [case.path.read_text() for case in self.cases]
        if len(texts) > 1:
            includes = sorted({line + "\n" for text in texts for line in INCLUDE.findall(text)})
            texts = includes + [enclosed(number, text) for number, text in enumerate(texts)]
        self.path.write_text("".join(texts))

    def texts(self) -> dict[Case, str]:
        """Each case's part of the file as it is now."""
        return dict(zip(self.cases, OPENING.split(self.path.read_text())[-len(self.cases) :]))

    def starts(self) -> dict[Case, int]:
        """The number of lines before each case."""
        text = self.path.read_text()
        return dict(zip(self.cases, [text.count("\n", 0, m.end()) for m in OPENING.finditer(text)] or [0]))


def locate(starts: dict[Case, int], line: int) -> tuple[Case, int]:
    case = max((case for case, start in starts.items() if start < line), key=starts.__getitem__)
    return case, line - starts[case]


def by_case(starts: dict[Case, int], findings: list[Finding]) -> dict[Case, list[Finding]]:
    found: dict[Case, list[Finding]] = {case: [] for case in starts}
    for finding in findings:
        found[locate(starts, finding["line"])[0]].append(finding)
    return found


def enclosed(number: int, text: str) -> str:
    undefine = "".join(f"#undef {macro}\n" for macro in re.findall(r"^#define (\w+)", text, re.M))
    return f"namespace case{number} {{\n{INCLUDE.sub('', text)}\n}}\n{undefine}"


def judge(driver: Driver, stage: str, cases: list[Case], test: Callable[[Batch], dict[Case, str]]) -> list[str]:
    """`test` gives a complaint for each case that fails. Such a case is tried again alone, and that result counts."""

    def attempt(group: list[Case]) -> dict[Case, str]:
        first = group[0]
        folder = new_project(driver.scratch / stage / first.kind / f"{first.path.stem}-{len(group)}")
        batch = Batch(folder / first.path.name, group)
        batch.write()
        try:
            return test(batch)
        except Failure as failure:
            if len(group) == 1:
                return {first: f"{first.at()}: {failure}"}
            return attempt(group[: len(group) // 2]) | attempt(group[len(group) // 2 :])

    alone = [case for case in cases if GLOBAL.search(case.path.read_text())]
    groups = []
    for suffix in sorted({case.path.suffix for case in cases}):
        alike = [case for case in cases if case.path.suffix == suffix and case not in alone]
        groups += [alike[first : first + SIZE] for first in range(0, len(alike), SIZE)]
    alone += [case for failed in driver.each(attempt, groups) for case in failed]
    print(f"{stage}: {len(cases)} cases, in {len(groups)} batches and {len(alone)} alone")
    return [complaint for failed in driver.each(attempt, [[case] for case in alone]) for complaint in failed.values()]
