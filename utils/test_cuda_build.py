#!/usr/bin/env python3
"""Builds the runtime's CUDA hooks against the official CUDA wheel, and runs its CPU path.

It needs no GPU, and proves nothing about one. The wheel takes about 5 GB, and is
installed into the cache unless --python names an interpreter that has it.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import test_gpu

ROOT = test_gpu.ROOT
HOOKS = (b"getCurrentCUDAStream", b"CUDACachingAllocator")


def python_with_wheel() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    venv = Path(os.environ.get("LIBTORCH_TIDY_CACHE") or home / "libtorch-tidy") / "cuda-wheel"
    if not venv.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/python", "-m", "pip", "install", "--quiet", "torch"], check=True)
    return venv / "bin/python"


def expect(what: str, holds: bool) -> bool:
    print(f"{'PASS' if holds else 'FAIL'}: {what}", flush=True)
    return holds


def has_hooks(library: Path) -> bool:
    contents = library.read_bytes()
    return all(name in contents for name in HOOKS)


def check_python(python: Path, torch: Path, tool: Path, out: Path) -> bool:
    """Python loads LibTorch late, and then an extension that keeps its losses."""
    source, extension = ROOT / "test/Runtime/late-load.cpp", out / "extension.so"
    new_abi = int(bool(re.search(rb"\0_ZN3c10\w*__cxx11", (torch / "lib/libc10.so").read_bytes())))
    flags = ["-std=c++20", f"-D_GLIBCXX_USE_CXX11_ABI={new_abi}", "-g", "-shared", "-fPIC"]
    flags += [f"-I{torch}/include", f"-L{torch}/lib"]
    compiler = os.environ.get("CXX", "c++")
    subprocess.run([compiler, *flags, source, "-o", extension, "-ltorch_cpu", "-lc10"], check=True)
    script = f"""
import torch
torch.ops.load_library({str(extension)!r})
weight = torch.ones(8, requires_grad=True)
for _ in range(20):
    torch.ops.late.step(weight).backward()
try:
    weight.gather(0, torch.tensor([8]))
except IndexError as error:
    print(error)
with torch._subclasses.FakeTensorMode():
    print("traced", torch.nn.functional.one_hot(torch.zeros(2, dtype=torch.long), 3).shape[1])
"""
    report = out / "python.json"
    report.unlink(missing_ok=True)
    done = subprocess.run(
        [str(tool), "run", f"--report={report}", "--", str(python), "-c", script],
        env={**os.environ, "LIBTORCH_TIDY_CACHE": str(out / "cache")},
        stdout=subprocess.PIPE,
        text=True,
    )
    findings = json.loads(report.read_text())["findings"] if report.exists() else []
    seen = {(f["check"], f["verdict"], f["file"]) for f in findings}
    shims = list(out.glob("cache/shim/*/*.so"))
    return all(
        [
            expect("run compiles the CUDA hooks", bool(shims) and all(map(has_hooks, shims))),
            expect("a leak in an extension", ("torch-retained-graph", "confirmed", str(source)) in seen),
            expect("a bad index in Python", "index 8 at position [0]" in done.stdout),
            expect("tensors without values are not read", "traced 3" in done.stdout),
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, help="an interpreter with a CUDA build of torch")
    parser.add_argument("--tool", type=Path, default=ROOT / "build/bin/libtorch-tidy")
    parser.add_argument("--out", type=Path, default=ROOT / "build/cuda-build")
    args = parser.parse_args()
    if not args.tool.exists():
        parser.error(f"{args.tool} does not exist; run ./dev build")

    python = args.python or python_with_wheel()
    locate = "import importlib.util as u; print(u.find_spec('torch').origin)"
    found = subprocess.run([python, "-c", locate], capture_output=True, text=True)
    torch = Path(found.stdout.strip()).parent
    if not (torch / "lib/libc10_cuda.so").exists():
        parser.error(f"{python} has no CUDA build of torch")

    out = args.out.resolve()
    test_gpu.build(torch, out / "build")
    results = [
        expect("CMake links the CUDA hooks", has_hooks(out / "build/runtime/libtorch-tidy-runtime.so")),
        test_gpu.check(out / "build/pains", test_gpu.PAINS, "cpu", out / "traces"),
        check_python(python, torch, args.tool, out),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
