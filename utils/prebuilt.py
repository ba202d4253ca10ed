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
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLATFORM = "manylinux_2_17_x86_64"
TIMEOUT_SECONDS = 60


def version() -> str:
    return str(re.findall(r"project\(libtorch-tidy VERSION ([0-9.]+)", (ROOT / "CMakeLists.txt").read_text())[0])


def git(*args: str) -> str:
    done = subprocess.run(["git", "-C", ROOT, *args], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    return "" if done.returncode else done.stdout.strip()


def releases() -> list[tuple[str, str]]:
    """The repository and tag of each release that these very sources are."""
    if not (ROOT / ".git").exists():
        # A runner unpacks an action with no history.
        repository, tag = os.environ.get("ACTION_REPOSITORY"), os.environ.get("ACTION_REF")
        return [(repository, tag)] if repository and tag else []
    if not shutil.which("git") or git("status", "--porcelain", "--untracked-files=no"):
        return []
    origin = git("remote", "get-url", "origin")
    if not re.match(r"(https|file)://", origin):
        return []
    # pre-commit's clone has no tags of its own.
    tags = re.findall(rf"^{git('rev-parse', 'HEAD')}\trefs/tags/([^^\n]+)", git("ls-remote", "--tags", "origin"), re.M)
    return [(origin.removesuffix("/").removesuffix(".git"), tag) for tag in tags]


def download(url: str, to: Path) -> None:
    with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response, to.open("wb") as file:
        shutil.copyfileobj(response, file)


def fetch(folder: Path) -> Path | None:
    """Puts the wheel that LIBTORCH_TIDY_WHEEL names, or else that of this release, into `folder`."""
    given = os.environ.get("LIBTORCH_TIDY_WHEEL")
    if given == "none":
        return None
    folder.mkdir(parents=True, exist_ok=True)
    if given:
        wheel = folder / given.rsplit("/", 1)[-1]
        try:
            download(given if "://" in given else Path(given).resolve().as_uri(), wheel)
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
