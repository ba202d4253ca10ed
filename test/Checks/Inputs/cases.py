"""The cases of test/Checks, and how the driver is run on one. docs/testing.md describes their marks."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

CHECKS = Path(__file__).resolve().parent.parent
ALL_CHECKS = "--config={Checks: '-*,torch-*'}"
SOURCES = (".cpp", ".cu")

Finding = dict[str, Any]
In = TypeVar("In")
Out = TypeVar("Out")


@dataclass(frozen=True)
class Case:
    """A source in a check's folder, or a folder there that holds a small project."""

    path: Path

    @property
    def kind(self) -> str:
        return self.path.parent.name

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.path.name}"

    @property
    def base(self) -> Path:
        """What the names of its files are relative to."""
        return self.path if self.path.is_dir() else self.path.parent

    @property
    def pin(self) -> Path:
        return self.path.with_suffix(".expected")

    def files(self) -> dict[str, str]:
        paths = sorted(self.path.rglob("*")) if self.path.is_dir() else [self.path]
        return {str(path.relative_to(self.base)): path.read_text() for path in paths if path.is_file()}

    def marks(self) -> Counter[tuple[str, int, str]]:
        return Counter(
            (file, number, kind)
            for file, text in self.files().items()
            for number, line in enumerate(text.splitlines(), 1)
            for kind in line.partition("// BUG: ")[2].split()
        )

    def requires(self) -> set[str]:
        lists = re.findall(r"// REQUIRES: (.*)", "\n".join(self.files().values()))
        return {feature.strip() for features in lists for feature in features.split(",")}

    def at(self, file: str = "", line: int = 1) -> str:
        return f"{os.path.relpath(self.base / file if file else self.path)}:{line}"


def all_cases() -> list[Case]:
    paths = [path for path in sorted(CHECKS.glob("*/*")) if path.parent.name != "Inputs"]
    return [Case(path) for path in paths if path.suffix in SOURCES or path.is_dir()]


def new_project(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / ".git").mkdir(parents=True)  # Marks the top of a project.
    return folder


class Failure(Exception):
    """A program could not do its job."""


@dataclass
class Driver:
    """Gives each case a process and a project of its own.

    Files that are given together are one program, in which even those that share no name affect each other: one may
    change the default dtype, and a fix is safe only if no other file of the project names its variable.
    """

    command: list[str]
    scratch: Path
    jobs: int
    found: dict[Case, list[Finding]] = field(default_factory=dict)

    def checks(self) -> list[str]:
        listed = subprocess.check_output([*self.command, ALL_CHECKS, "--list-checks"], text=True)
        return re.findall(r"^ +torch-(\S+)$", listed, re.M)

    def copy(self, case: Case, stage: str) -> Path:
        folder = new_project(self.scratch / stage / case.kind / case.path.stem)
        for file, text in case.files().items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
        return folder

    def run(self, folder: Path, *options: str) -> str:
        """CUDA cases are read with the driver's own headers, so that they need no toolkit."""
        command = [*self.command, ALL_CHECKS, "--quiet", "-j1", *options, "."]
        environment = {**os.environ, "CUDA_HOME": "/nonexistent"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            raise Failure(f"the driver exits with {done.returncode} in {folder}\n{done.stderr}{done.stdout[:2000]}")
        return done.stdout.replace(f"{folder}/", "")

    def findings(self, folder: Path, *options: str) -> list[Finding]:
        result = json.loads(self.run(folder, "--format=json", *options))
        statuses = {file["status"] for file in result["files"]}
        if statuses != {"analysed"} or result["coverage"]["unread"]:
            raise Failure(f"not all of {folder} is read: {result['files']} {result['coverage']['unread']}")
        return list(result["findings"])

    def findings_alone(self, case: Case) -> list[Finding]:
        if case not in self.found:
            self.found[case] = self.findings(self.copy(case, "marks"))
        return self.found[case]

    def each(self, work: Callable[[In], Out], items: Iterable[In]) -> list[Out]:
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(pool.map(work, items))


def kind_of(finding: Finding) -> str:
    return str(finding["check"].removeprefix("torch-"))
