"""Measures how much of the installed LibTorch has a row in the model, and fails if a part is under 95%."""

import re
import sys
from pathlib import Path

import yaml

FLOOR = 0.95
FAMILIES = ("linalg", "fft", "special")
SCHEMA = re.compile(r'"schema": "aten::(\w+)[.\w]*\((.*?)\) -> (.*?)", "dispatch"')
# The kernels of one backend, and the steps that autograd and the compilers call.
INTERNAL = re.compile(
    r"^_|backward|_forward$|_jvp$|_functional$|^(cudnn|miopen|mkldnn|mps|fbgemm|native|slow|thnn)_|^batch_norm_"
)


def operators(include):
    """Those that return tensors. A row also covers the in-place and `out` forms."""
    schemas = SCHEMA.findall((include / "ATen/RegistrationDeclarations.h").read_text())
    return {name.rstrip("_") for name, _, result in schemas if "Tensor" in result and not INTERNAL.search(name)}


def modules(include):
    headers = (include / "torch/csrc/api/include/torch/nn/modules").rglob("*.h")
    return {name for path in headers for name in re.findall(r"^TORCH_MODULE\((\w+)\);", path.read_text(), re.M)}


def main(folder, prefix):
    def rows(file, key=None):
        return yaml.safe_load(Path(folder, f"{file}.yaml").read_text())[key or file]

    known = {name for file in ("operators", "losses", "modules") for row in rows(file) for name in row["names"]}
    known |= {name for row in rows("losses") for name in row["modules"]}
    known |= {
        name.rstrip("_")
        for row in rows("library", "functions")
        if "tensor" in row.get("of", [])
        for name in row["names"]
    }

    include = Path(prefix, "include")
    public = operators(include)
    parts = {family: {name for name in public if name.startswith(f"{family}_")} for family in FAMILIES}
    parts = {"operators": public.difference(*parts.values()), **parts, "modules": modules(include)}
    failed = False
    for part, names in parts.items():
        missing = sorted(names - known)
        print(f"{part}: {len(names) - len(missing)} of {len(names)} have a row; without one:", *missing or ["none"])
        failed |= not names or len(missing) > (1 - FLOOR) * len(names)
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
