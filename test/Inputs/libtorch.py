"""What the tests need to know of an installed LibTorch."""

import re
from pathlib import Path

# The release from which each feature of `REQUIRES:` holds.
SINCE = {"torch-2": (2, 0), "torch-runtime": (2, 1), "c++20": (2, 10), "stable-abi": (2, 13)}
FEATURES = set(SINCE)


class LibTorch:
    def __init__(self, prefix: str) -> None:
        self.prefix = Path(prefix).absolute()
        api = self.prefix / "include/torch/csrc/api/include"
        if not prefix or not api.is_dir():
            raise ValueError(f"no LibTorch in '{prefix}'")
        headers = [api / "torch/version.h", self.prefix / "include/torch/headeronly/version.h"]
        text = "".join(header.read_text() for header in headers if header.exists())
        self.version = tuple(int(re.findall(rf"TORCH_VERSION_{part} (\d+)", text)[0]) for part in ("MAJOR", "MINOR"))
        self.features = {feature for feature, since in SINCE.items() if self.version >= since}
        self.flags = ["-std=c++20" if "c++20" in self.features else "-std=c++17"]
        self.flags += ["-isystem", f"{self.prefix}/include"] * (self.prefix != Path("/usr"))
        self.flags += ["-isystem", str(api)]
