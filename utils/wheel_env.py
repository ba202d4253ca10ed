"""The official torch wheel, for the lanes that test against it."""

import os
import subprocess
import sys
from pathlib import Path


def torch_of(python: Path) -> Path | None:
    locate = "import importlib.util as u; print(u.find_spec('torch').origin)"
    found = subprocess.run([python, "-c", locate], capture_output=True, text=True)
    return None if found.returncode else Path(found.stdout.strip()).parent


def python_with_wheel() -> Path:
    """Returns the interpreter of the cache's environment, which `./dev` also uses."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    venv = Path(os.environ.get("LIBTORCH_TIDY_CACHE") or home / "libtorch-tidy") / "wheel"
    python = venv / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    if not torch_of(python):
        print(f"installing the torch wheel into {venv} (several GB)", flush=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "torch", "setuptools"], check=True)
    return python


def has_cuda_hooks(library: Path) -> bool:
    contents = library.read_bytes()
    return all(name in contents for name in (b"getCurrentCUDAStream", b"CUDACachingAllocator"))


def expect(what: str, holds: bool) -> bool:
    print(f"{'PASS' if holds else 'FAIL'}: {what}", flush=True)
    return holds
