"""What each program of test/gpu must print and record."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]


@dataclass
class Run:
    """What one scenario printed and recorded."""

    device: str
    output: str
    records: list[Record]

    def all(self, kind: str) -> list[Record]:
        return [record for record in self.records if record["type"] == kind]

    def most(self, rows: str, key: str) -> int:
        """The highest value of a census figure in any snapshot."""
        return max((row[key] for s in self.all("snapshot") for row in s.get(rows, [])), default=0)

    def peak_holds(self, storages: int, size: int) -> bool:
        peaks = [peak for peak in self.all("peak") if peak["device"] == self.device]
        return any(row[3:5] == [storages, storages * size] for peak in peaks[-1:] for row in peak["memory"])

    def loss_dtypes(self) -> list[set[str]]:
        return [{dtype for _, dtype, *_ in r["arguments"]} for r in self.all("dtypes") if r["loss"]]

    def rejected(self) -> list[tuple[str, str]]:
        return [(r["value"], r["position"]) for r in self.all("bad-index") if r["device"] == self.device]

    def ran_out_of_memory(self) -> bool:
        return any(
            s["reason"] == "out-of-memory"
            and s["device"] == self.device
            and s["requested"] >= 1 << 30
            and any(0 < allocated <= reserved for _, allocated, reserved in s["allocators"])
            for s in self.all("snapshot")
        )

    def blamed(self, device: str) -> list[str]:
        """The last operators on a corrupt device, newest first."""
        operators = {site["id"]: site["op"].removeprefix("aten::") for site in self.all("site")}
        return [operators[site] for r in self.all("corrupt-device") if r["device"] == device for site in r["recent"]]

    def processes_with_allocators(self) -> int:
        return len({s["trace"] for s in self.all("snapshot") if s.get("allocators")})


@dataclass
class Scenario:
    holds: Callable[[Run], bool]
    # The STAND_IN_ variables mean nothing to a GPU.
    environment: dict[str, str] = field(default_factory=dict)
    # What must also hold where kernels really run.
    prints: str = ""
    needs_kernels: bool = False


Scenarios = dict[str, Scenario]
UNGUARDED = {"LIBTORCH_TIDY_CHECK_INDICES": "0"}
FAULT = {"STAND_IN_FAULT": "assert_async"}

# The figures follow from the shapes in test/gpu/pains.cpp.
PAINS: Scenarios = {
    "stored-loss": Scenario(lambda run: run.most("graphs", "passes") >= 38),
    "stored-loss-fixed": Scenario(lambda run: run.most("graphs", "passes") == 1),
    "kept-view": Scenario(lambda run: run.most("views", "storage_bytes") == 40 << 20),
    "kept-view-fixed": Scenario(lambda run: run.most("views", "storages") == 0 and run.peak_holds(1, 1 << 20)),
    "mixed-loss": Scenario(lambda run: run.loss_dtypes() == [{"Float", "Double"}]),
    "mixed-loss-fixed": Scenario(lambda run: run.loss_dtypes() == [{"Float"}]),
    "bad-index": Scenario(lambda run: run.rejected() == [("500", "[1, 1]")], prints="usable: 1"),
    "bad-index-fixed": Scenario(lambda run: not run.all("bad-index") and "usable" in run.output, prints="usable: 1"),
    "growing-buffer": Scenario(lambda run: run.peak_holds(400, 16384)),
    "growing-buffer-fixed": Scenario(lambda run: run.peak_holds(10, 16384)),
}

BAD_VALUES = [
    ("255", "[1]"),
    ("50", "[1]"),
    ("1", "[2]"),
    ("9", "[1]"),
    ("-1", "[1]"),
    ("0", "[0]"),
    ("3", "[1]"),
    ("-5", "[1]"),
]
CUDA_PATHS: Scenarios = {
    "out-of-memory": Scenario(Run.ran_out_of_memory),
    "out-of-memory-in-backward": Scenario(lambda run: run.output.count("CUDA out of memory") == 2),
    "side-stream": Scenario(lambda run: run.rejected() == [("4", "[0]")], needs_kernels=True),
    "capture": Scenario(lambda run: "captured" in run.output, prints="sum 3"),
    "corrupt": Scenario(lambda run: "_assert_async" in run.blamed("cuda:0"), FAULT),
    "corrupt-at-launch": Scenario(
        lambda run: run.blamed("cuda:0")[:1] == ["multinomial"], {**FAULT, **UNGUARDED, "CUDA_LAUNCH_BLOCKING": "1"}
    ),
    "corrupt-second-gpu": Scenario(lambda run: run.blamed("cuda:1")[-2:] == ["_assert_async", "zeros"], FAULT),
    "unchecked-error": Scenario(
        lambda run: run.output.count("invalid device ordinal") == 2 and not run.all("corrupt-device")
    ),
    "bad-values": Scenario(lambda run: run.rejected() == BAD_VALUES and "usable: 1" in run.output),
    "guard-on": Scenario(lambda run: run.rejected() == [("9", "[0]")]),
    "guard-off": Scenario(lambda run: not run.all("bad-index") and not run.all("guarded"), UNGUARDED),
    "nan-loss": Scenario(lambda run: [r["nan"] for r in run.all("bad-loss")] == [True]),
    "waits-forbidden": Scenario(lambda run: "no error" in run.output),
    "waits": Scenario(lambda run: "waits: 3 forward, 0 backward" in run.output),
    "waits-unguarded": Scenario(lambda run: "waits: 0 forward, 0 backward" in run.output, UNGUARDED),
    "forked-workers": Scenario(lambda run: len(run.all("process")) == 5 and run.processes_with_allocators() == 1),
    "fork-while-allocating": Scenario(lambda run: "the workers finished" in run.output, {"STAND_IN_MALLOC_MS": "20"}),
}

# The kernel writes 0 to 999.
EXTENSION: Scenarios = {
    "extension-stored-loss": Scenario(lambda run: run.most("graphs", "passes") >= 38, prints="sum 499500"),
    "extension-bad-index": Scenario(lambda run: run.rejected() == [("1000", "[1]")], prints="sum 499500"),
}
