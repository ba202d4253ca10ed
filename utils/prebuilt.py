"""Finds a wheel that is already built, so that the Action, the hook and pip need not compile.

As a program, `prebuilt.py FOLDER` puts the wheel there and prints its path, or prints nothing if there is none.
"""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import sys
import urllib.parse
import urllib.request
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLATFORM = "manylinux_2_17_x86_64"
TIMEOUT_SECONDS = 60


def version() -> str:
    return str(re.findall(r"project\(libtorch-tidy VERSION ([0-9.]+)", (ROOT / "CMakeLists.txt").read_text())[0])


def git(*args: str) -> str:
    if not shutil.which("git"):
        return ""
    command: list[str | Path] = ["git", "-C", ROOT, *args]
    never_ask = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, env=never_ask)
    return "" if done.returncode else done.stdout.strip()


def tags_of(repository: str, revision: str) -> list[str]:
    """The tags that the repository has on a commit, or on what one of its branches or tags names."""
    listed = git("ls-remote", "--heads", "--tags", repository)
    # An annotated tag is listed twice, and the second line has its commit.
    refs = re.findall(r"^(\w+)\trefs/(heads|tags)/([^^\n]+)", listed, re.M)
    commits = {(kind, name): commit for commit, kind, name in refs}
    wanted = commits.get(("tags", revision)) or commits.get(("heads", revision), revision)
    return [name for (kind, name), commit in commits.items() if kind == "tags" and commit == wanted]


def releases() -> list[tuple[str, str]]:
    """The repository and tag of each release that these very sources are."""
    if not (ROOT / ".git").exists():
        # A runner unpacks an action with no history.
        repository, ref = os.environ.get("ACTION_REPOSITORY"), os.environ.get("ACTION_REF")
        return [(repository, tag) for tag in tags_of(repository, ref) or [ref]] if repository and ref else []
    if git("status", "--porcelain", "--untracked-files=no"):
        return []
    origin = git("remote", "get-url", "origin")
    if not re.match(r"(https|file)://", origin):
        return []
    # pre-commit's clone has no tags of its own.
    tags = tags_of(origin, git("rev-parse", "HEAD"))
    return [(origin.removesuffix("/").removesuffix(".git"), tag) for tag in tags]


def download(url: str, to: Path) -> None:
    with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response, to.open("wb") as file:
        shutil.copyfileobj(response, file)
    # A download that is cut short ends without an error, and a login page comes with none.
    if not zipfile.is_zipfile(to):
        raise OSError("it is not a whole wheel")


def url_of(given: str) -> str:
    if "://" in given:
        return given
    # pip and pre-commit run this in the sources, not where the user wrote the path.
    as_typed = Path(os.environ.get("PWD", "."), given)
    return (as_typed if as_typed.exists() else Path(given)).absolute().as_uri()


def fetch(folder: Path) -> Path | None:
    """Puts the wheel that LIBTORCH_TIDY_WHEEL names, or else that of this release, into `folder`."""
    given = os.environ.get("LIBTORCH_TIDY_WHEEL")
    if given == "none":
        return None
    folder.mkdir(parents=True, exist_ok=True)
    if given:
        url = url_of(given)
        wheel = folder / Path(urllib.parse.unquote(urllib.parse.urlsplit(url).path)).name
        try:
            download(url, wheel)
        except OSError as error:
            sys.exit(f"libtorch-tidy: cannot read the wheel '{given}': {error}")
        return wheel
    if (platform.system(), platform.machine(), platform.libc_ver()[0]) != ("Linux", "x86_64", "glibc"):
        return None
    wheel = folder / f"libtorch_tidy-{version()}-py3-none-{PLATFORM}.whl"
    for repository, tag in releases():
        try:
            download(f"{repository}/releases/download/{tag}/{wheel.name}", wheel)
            return wheel
        except OSError as error:
            wheel.unlink(missing_ok=True)
            print(f"libtorch-tidy: no wheel from the release {tag} ({error})", file=sys.stderr)
    return None


if __name__ == "__main__":
    print(fetch(Path(sys.argv[1])) or "", end="")
