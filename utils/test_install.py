"""Installs the last commit in each way, deletes its source and build trees, and uses what is left.

Each way must find a fault and confirm it at run time. The first build is a full one; ccache makes the
others short. `deb` installs the package on this system, with sudo if need be, and removes it again.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = ROOT / "test/Integration/Inputs/project"
SUDO = ["sudo"] if os.geteuid() else []
# A precompiled header holds absolute paths, which would defeat ccache.
NO_PCH = "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON"


def run(*command: str | Path, status: int = 0, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode != status:
        words = " ".join(map(str, command))
        sys.exit(f"FAIL: '{words}' gave status {done.returncode}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def require(condition: bool, what: str) -> None:
    if not condition:
        sys.exit(f"FAIL: {what}")


class Trial:
    def __init__(self, work: Path, torch: Path) -> None:
        self.work, self.torch = work, torch
        self.source = work / "source"
        self.program = work / "program"
        os.environ.update(
            CMAKE_GENERATOR="Ninja",
            CMAKE_BUILD_PARALLEL_LEVEL=str(len(os.sched_getaffinity(0))),
            CMAKE_CXX_COMPILER_LAUNCHER="ccache",
            # Every build then has the same relative paths, which is what ccache compares.
            CCACHE_BASEDIR=str(work),
            CCACHE_SLOPPINESS="pch_defines,time_macros,include_file_mtime,include_file_ctime",
            SKBUILD_BUILD_DIR="build",
            TMPDIR=str(work),
            LIBTORCH_TIDY_CACHE=str(work / "cache"),
            PRE_COMMIT_HOME=str(work / "pre-commit"),
        )
        # pip and CMake would name the same compiler differently.
        os.environ.setdefault("CXX", "c++")
        os.environ["CMAKE_ARGS"] = f"{NO_PCH} {os.environ.get('CMAKE_ARGS', '')}"
        self.commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()

    def clone(self) -> None:
        run("git", "clone", "-q", ROOT, self.source)
        run("git", "checkout", "-q", self.commit, cwd=self.source)

    def build(self) -> Path:
        self.clone()
        run("cmake", "-S", self.source, "-B", self.source / "build", *os.environ["CMAKE_ARGS"].split())
        printed = run("cmake", "--build", self.source / "build")
        require("warning:" not in printed, f"the build printed warnings:\n{printed[printed.find('warning:') - 500 :]}")
        return self.source / "build"

    def environment(self, name: str) -> Path:
        run(sys.executable, "-m", "venv", self.work / name)
        return self.work / name

    def compile(self, folder: Path, prefix: Path, *options: str) -> None:
        paths = f"-DCMAKE_PREFIX_PATH={prefix};{self.torch}"
        run("cmake", "-S", self.program, "-B", folder, "-DCMAKE_BUILD_TYPE=Debug", paths, *options)
        run("cmake", "--build", folder)

    def use(self, prefix: Path) -> None:
        shutil.rmtree(self.source, ignore_errors=True)
        shutil.rmtree(self.program, ignore_errors=True)
        shutil.copytree(PROJECT, self.program)
        tool, out = prefix / "bin/libtorch-tidy", self.program / "build"
        self.compile(out, prefix)
        findings = self.program / "findings.json"
        findings.write_text(run(tool, "--format=json", status=1, cwd=self.program))
        self.expect_confirmed(run(tool, "run", f"--findings={findings}", "--", out / "train", status=1))
        run(prefix / "bin/libtorch-tidy-clangd", "--check=train.cpp", "--check-locations=0", cwd=self.program)

    def expect_confirmed(self, report: str) -> None:
        require("train.cpp:12:11: warning: confirmed:" in report, f"the fault was not confirmed:\n{report}")

    def tree(self) -> None:
        run("cmake", "--install", self.build(), "--prefix", self.work / "first")
        prefix = (self.work / "first").rename(self.work / "moved")
        self.use(prefix)
        # The CMake package's other half: a linked program writes its own traces.
        self.compile(self.program / "linked", prefix, "-DLINK_RUNTIME=ON")
        run(self.program / "linked/train", cwd=self.program)
        files = ["findings.json", "libtorch-tidy-traces"]
        self.expect_confirmed(run(prefix / "bin/libtorch-tidy", "report", *files, status=1, cwd=self.program))

    def deb(self) -> None:
        installed = subprocess.run(["dpkg", "--status", "libtorch-tidy"], capture_output=True)
        require(installed.returncode != 0, "libtorch-tidy is installed, and this test would remove it")
        run("cpack", "-B", self.work / "deb", cwd=self.build())
        [package] = (self.work / "deb").glob("*.deb")
        print(package.name, "depends on", run("dpkg-deb", "--field", package, "Depends").strip())
        run(*SUDO, "apt-get", "install", "-y", "--no-install-recommends", package)
        try:
            self.use(Path("/usr"))
        finally:
            run(*SUDO, "apt-get", "purge", "-y", "libtorch-tidy")

    def wheel(self) -> None:
        prefix = self.environment("wheel")
        self.clone()
        run(prefix / "bin/pip", "wheel", "--wheel-dir", self.work, self.source)
        [wheel] = self.work.glob("*.whl")
        print(wheel.name, f"is {wheel.stat().st_size / 1e6:.1f} MB")
        run(prefix / "bin/pip", "install", wheel)
        self.use(prefix)

    def git(self) -> None:
        prefix = self.environment("git")
        run(prefix / "bin/pip", "install", f"git+{ROOT.as_uri()}@{self.commit}")
        self.use(prefix)

    def hook(self) -> None:
        """pre-commit builds the hook itself, with pip."""
        project = self.work / "project"
        run("git", "init", "-q", project)
        hook = {"id": "libtorch-tidy", "args": [f"--torch={self.torch}"]}
        settings = {"repos": [{"repo": str(ROOT), "rev": self.commit, "hooks": [hook]}]}
        (project / ".pre-commit-config.yaml").write_text(json.dumps(settings))
        shutil.copy(ROOT / "test/Inputs/faults.cpp", project)
        run("git", "add", ".", cwd=project)
        printed = run(sys.executable, "-m", "pre_commit", "run", status=1, cwd=project)
        require("[torch-retained-graph]" in printed, f"the hook found nothing:\n{printed}")


def main() -> None:
    ways = {way.__name__: way for way in (Trial.tree, Trial.deb, Trial.wheel, Trial.git, Trial.hook)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch", type=Path, required=True)
    parser.add_argument("ways", nargs="*", default=list(ways), help=f"of {', '.join(ways)}")
    args = parser.parse_args()
    if unknown := set(args.ways) - set(ways):
        parser.error(f"unknown way of installing: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as work:
        trial = Trial(Path(work).resolve(), args.torch)
        for name in args.ways:
            ways[name](trial)
            print("PASS:", name, flush=True)


if __name__ == "__main__":
    main()
