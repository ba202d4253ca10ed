"""Joins cases into one source, because Clang takes far longer to load LibTorch's headers than to read a case."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cases import Case, Driver

SIZE = 60
INCLUDE = re.compile(r"^#include <.*>$", re.M)
# These act beyond the namespace that a case is put in.
GLOBAL = re.compile(r"set_default_dtype|^namespace (std|torch|at|c10)\b", re.M)


@dataclass
class Batch:
    path: Path
    starts: dict[Case, int]
    """The number of lines before each case's first."""

    def locate(self, line: int) -> tuple[Case, int]:
        case = max((case for case, start in self.starts.items() if start < line), key=self.starts.__getitem__)
        return case, line - self.starts[case]


def join(texts: dict[Case, str], path: Path) -> Batch:
    """One case stays as it is. Several get a namespace each, below all their includes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if len(texts) == 1:
        path.write_text(*texts.values())
        return Batch(path, dict.fromkeys(texts, 0))
    lines = sorted({line for text in texts.values() for line in INCLUDE.findall(text)})
    starts = {}
    for number, (case, text) in enumerate(texts.items()):
        lines.append(f"namespace case{number} {{")
        starts[case] = len(lines)
        lines += [*INCLUDE.sub("", text).splitlines(), "}"]
        lines += [f"#undef {macro}" for macro in re.findall(r"^#define (\w+)", text, re.M)]
    path.write_text("\n".join(lines) + "\n")
    return Batch(path, starts)


def judge(driver: Driver, stage: str, texts: dict[Case, str], test: Callable[[Batch], dict[Case, str]]) -> list[str]:
    """`test` gives a complaint for each case that fails. Such a case is tried again alone, and that result counts."""
    folder = driver.scratch / stage

    def attempt(cases: list[Case]) -> dict[Case, str]:
        name = f"{cases[0].kind}-{cases[0].path.stem}-{len(cases)}{cases[0].path.suffix}"
        return test(join({case: texts[case] for case in cases}, folder / name))

    alone = [case for case, text in texts.items() if GLOBAL.search(text)]
    groups = []
    for suffix in sorted({case.path.suffix for case in texts}):
        cases = [case for case in texts if case.path.suffix == suffix and case not in alone]
        groups += [cases[first : first + SIZE] for first in range(0, len(cases), SIZE)]
    alone += [case for failed in driver.each(attempt, groups) for case in failed]
    print(f"{stage}: {len(texts)} cases, in {len(groups)} batches and {len(alone)} alone")
    return [complaint for failed in driver.each(attempt, [[case] for case in alone]) for complaint in failed.values()]
