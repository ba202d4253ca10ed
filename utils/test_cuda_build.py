#!/usr/bin/env python3
"""Builds the GPU lane's programs against the official CUDA wheel, and runs their CPU paths.

It needs no GPU, and proves nothing about one. The wheel takes several GB, and is
installed into the cache unless --python names an interpreter that has it.
"""

import argparse
import sys
from pathlib import Path

import test_gpu
from wheel_env import expect, has_cuda_hooks, python_with_wheel, torch_of


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, help="an interpreter with a CUDA build of torch")
    parser.add_argument("--out", type=Path, default=test_gpu.ROOT / "build/cuda-build")
    args = parser.parse_args()

    python = args.python or python_with_wheel()
    torch = torch_of(python) if python.exists() else None
    if not torch or not (torch / "lib/libc10_cuda.so").exists():
        parser.error(f"{python} has no CUDA build of torch")

    programs, traces = args.out.resolve() / "build", args.out.resolve() / "traces"
    test_gpu.build(torch, programs)
    results = [
        expect("CMake links the CUDA hooks", has_cuda_hooks(programs / "runtime/libtorch-tidy-runtime.so")),
        test_gpu.check([programs / "pains"], test_gpu.PAINS, "cpu", traces),
        test_gpu.check_extension(python, programs, "cpu", traces),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
