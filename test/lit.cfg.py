# ruff: noqa: F821
"""Runs the tests against real LibTorch. `--param torch=PREFIX` picks another one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

inputs = Path(__file__).parent / "Inputs"
sys.path.append(str(inputs))
from libtorch import LibTorch  # noqa: E402

try:
    installed = LibTorch(config.torch_prefix)
except ValueError:
    lit_config.fatal("no LibTorch: run ./dev test, or configure with -DTORCH_PREFIX=PREFIX")
torch, version, flags = installed.prefix, installed.version, installed.flags

config.name = "libtorch-tidy"
# What an earlier run left must not make a test pass.
config.test_format = lit.formats.ShTest(execute_external=False, preamble_commands=["rm -rf %t %t.* %t-*"])
config.suffixes = [".cpp", ".test"]
config.excludes = ["Inputs", "unit", "gpu"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test", "torch-{}.{}".format(*version))

llvm = Path(config.llvm_prefix)
# `--param bin=FOLDER` tests the programs of an installation, such as the wheel's.
programs = Path(lit_config.params.get("bin", Path(config.build_dir) / "bin"))
paths = [programs, llvm / "bin", llvm / "libexec/llvm"]
config.environment["PATH"] = os.pathsep.join([*map(str, paths), os.environ["PATH"]])
config.environment["HOME"] = os.environ.get("HOME", "")
is_installation = "bin" in lit_config.params
# An installation must not pass on what the build has parsed and analysed.
cache = "installation-cache" if is_installation else "cache"
config.environment["LIBTORCH_TIDY_CACHE"] = os.path.join(config.test_exec_root, cache)
if (programs / "libtorch-tidy-clang-tidy").exists():
    config.available_features.add("self-contained")

if config.asan_runtime:
    config.available_features.add("asan")
    # The default status, 1, would pass for findings. LLVM's allocators are inline, so our copies would poison memory
    # that its libraries' copies then hand out. LLVM also sets a signal stack of its own.
    config.environment["ASAN_OPTIONS"] = "exitcode=99:allow_user_poisoning=0:use_sigaltstack=0"
    # Stock clang-tidy can load the plugin only after the sanitiser's runtime, and it leaks on purpose.
    wrapper = Path(config.build_dir) / "test/asan/clang-tidy"
    wrapper.parent.mkdir(exist_ok=True)
    preload = f"LD_PRELOAD='{config.asan_runtime}' ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0"
    wrapper.write_text(f'#!/bin/sh\n{preload} exec "{llvm}/bin/clang-tidy" "$@"\n')
    wrapper.chmod(0o755)
    config.environment["PATH"] = f"{wrapper.parent}{os.pathsep}{config.environment['PATH']}"

config.available_features |= installed.features

if all(Path("/usr/include", folder).is_dir() for folder in ("opencv4/opencv2", "eigen3/Eigen")):
    config.available_features.add("opencv-and-eigen")

if config.has_clangd:
    config.available_features.add("clangd")

# What utils/setup.sh installs for the tests of other programs' interfaces.
tools = Path(lit_config.params.get("tools", config.build_dir))
if (tools / "bin/pre-commit").exists():
    config.available_features.add("test-tools")

# With LibTorch's headers precompiled in full, stock clang-tidy takes a second or two a test.
pch = Path(config.test_exec_root) / "torch.pch"
source = pch.with_suffix(".h")
clang = [llvm / "bin/clang++", *flags]
probe = [*clang, "-fsyntax-only", "-include-pch", pch, "-xc++", os.devnull]
if subprocess.run(probe, capture_output=True).returncode != 0:
    lit_config.note(f"precompiling LibTorch's headers into {pch}")
    pch.parent.mkdir(parents=True, exist_ok=True)
    source.write_text("#include <torch/torch.h>\n")
    subprocess.run([*clang, "-fpch-instantiate-templates", "-xc++-header", source, "-o", pch], check=True)

# A program that has not changed is not compiled again. The user's settings could rewrite its debug information's paths.
ccache = f"env CCACHE_DIR={config.test_exec_root}/ccache CCACHE_SLOPPINESS=pch_defines,time_macros ccache"

config.substitutions += [
    ("%cached", ccache if shutil.which("ccache") else "env"),
    # It finds no CUDA toolkit, and searches our stand-ins ahead of whatever is installed.
    ("%bare", "env CUDA_HOME=/nonexistent %tidy --extra-arg=-isystem/.libtorch-tidy/include"),
    # The headers are precompiled without optimisation, which changes nothing of theirs that the tests see.
    ("%any_pch", f"-include-pch {pch} -Xclang -fno-validate-pch"),
    ("%tidy", f"libtorch-tidy --torch={torch}"),
    ("%plugin", str(programs.parent / "lib/libtorch-tidy.so")),
    ("%install_into", f"cp -r {programs.parent}" if is_installation else "cmake --install %build --prefix"),
    ("%tools", str(tools / "bin")),
    ("%pch", str(pch)),
    ("%status", f"{sys.executable} {inputs}/status.py"),
    ("%findings", f"FileCheck {inputs.parent}/Project/Inputs/findings.txt --implicit-check-not=warning:"),
    ("%python", sys.executable),
    ("%root", config.source_dir),
    ("%build", config.build_dir),
    ("%torch_prefix", str(torch)),
    ("%torch_flags", " ".join(flags)),
    ("%torch_libs", f"-L{torch}/lib -Wl,-rpath,{torch}/lib -ltorch -ltorch_cpu -lc10"),
]
