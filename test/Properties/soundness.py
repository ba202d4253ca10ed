"""Generates tensor programs, runs them on real LibTorch, and compares what happens with the analysis's claims.

Each program runs on all its paths. A dtype, or the absence of a graph, must hold on every path. A join unites graphs
and storages, so a claim of a graph or of a storage must hold on some path. After a join, a write in place reaches every
tensor that its target may be, in combinations that no path has, so from there on a claim of a graph is not judged.
"""

import argparse
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Optional

from common import choose, parser, run
from expressions import ALIASES, COPIES, FACTORIES, LAYERS, MACROS, READ_ONLY, WRITES, Form

KINDS = "bif"  # In order of promotion.
SHAPES = ["{}", "{4}", "{4, 4}"]
STATEMENTS = 9
# Each toss of a coin doubles the runs.
MAX_TOSSES = 4
# The analysis follows a loop for three iterations, and promises nothing of flows that need more.
MAX_TRIPS = 3

Facts = dict[str, str]


@dataclass
class Tensor:
    text: str
    kind: str
    rank: int
    writable: bool


class Program:
    """Straight-line code at the top, where each tensor is observed, with branches, loops and guards in between."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.repeated: set[int] = set()  # Indices of the lines that run more than once.
        self.blurred: set[int] = set()  # Indices of the lines that follow a write after a join.
        self.has_joined = self.is_blurred = False
        self.variables: list[Tensor] = []
        self.names = self.tosses = self.writes = self.depth = 0
        self.trips = 1
        self.has_net = rng.random() < 0.25
        if self.has_net:
            self.emit("nn::Linear net(4, 4);")
        for number in range(3):
            self.observe([self.declare(self.factory("f" if number == 0 else KINDS))])
        for _ in range(STATEMENTS):
            before = len(self.variables)
            statement = self.statement()
            self.observe(self.variables[before:] if statement == self.define else self.variables)
        # A function that leaves it changed makes it unknown in all the others.
        if any("set_default_dtype" in line for line in self.lines):
            self.change_default("torch::kFloat")

    def expand(self, text: str) -> str:
        while "@" in text:
            text = re.sub(r"@\w+", lambda match: MACROS[match[0]], text)
        return choose(self.rng, text)

    def emit(self, text: str) -> None:
        if self.trips > 1:
            self.repeated.add(len(self.lines))
        if self.is_blurred:
            self.blurred.add(len(self.lines))
        self.lines.append("  " * (self.depth + 1) + self.expand(text))

    def observe(self, tensors: list[Tensor]) -> None:
        for tensor in tensors:
            self.emit(f"observe({tensor.text}, __LINE__);")

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def declare(self, value: Tensor) -> Tensor:
        self.variables.append(Tensor(self.name("v"), value.kind, value.rank, value.writable))
        self.emit(f"torch::Tensor {self.variables[-1].text} = {value.text};")
        return self.variables[-1]

    def factory(self, kinds: str) -> Tensor:
        form = self.rng.choice([form for form in FACTORIES if form.kind in kinds])
        rank = self.rng.choice([0, 1, 2, 2]) if form.rank == "=" else int(form.rank)
        text = self.expand(form.text).replace("$shape", SHAPES[rank])
        return Tensor(text, form.kind, rank, writable=not form.text.endswith(("@grad)", "@grad]>)")))

    def pick(self, tensors: list[Tensor]) -> Tensor:
        """Prefers the newer ones, which makes long chains."""
        return self.rng.choices(tensors, range(1, len(tensors) + 1))[0]

    def apply(self, form: Form, writes: bool = False) -> Optional[Tensor]:
        fitting = [v for v in self.variables if v.kind in form.kinds]
        firsts = [v for v in fitting if str(v.rank) in form.ranks and (v.writable or not writes)]
        if not firsts:
            return None
        a = self.pick(firsts)
        b = self.rng.choice([v for v in fitting if v.rank <= a.rank or not writes])
        c = self.rng.choice([v for v in fitting if v.rank == a.rank])
        text = self.expand(form.text)
        used = [a, *[b] * ("$b" in text), *[c] * ("$c" in text)]
        kinds = {"=": a.kind, "^": max((v.kind for v in used), key=KINDS.index)}
        ranks = {"=": a.rank, "^": max(v.rank for v in used), "-": a.rank - 1, "+": a.rank + 1}
        return Tensor(
            Template(text).substitute(a=a.text, b=b.text, c=c.text),
            kinds.get(form.kind, form.kind),
            ranks[form.rank] if form.rank in ranks else int(form.rank),
            writable=a.writable if form in ALIASES else form not in READ_ONLY,
        )

    def expression(self, like: Optional[Tensor] = None) -> Tensor:
        for _ in range(100):
            table = self.rng.choices([ALIASES, READ_ONLY, COPIES, LAYERS], [6, 1, 10, 4 * self.has_net])[0]
            value = self.apply(self.rng.choice(table))
            if value and (not like or (value.kind, value.rank) == (like.kind, like.rank)):
                return value
        return like or self.variables[0]

    @contextmanager
    def block(self, opening: str, closing: str = "}", trips: int = 1) -> Iterator[None]:
        self.emit(opening)
        outer = len(self.variables)
        self.depth += 1
        self.trips *= trips
        yield
        self.trips //= trips
        self.depth -= 1
        del self.variables[outer:]
        self.emit(closing)

    def body(self) -> None:
        for _ in range(self.rng.randint(0, 2)):
            self.statement()
        self.rng.choice([self.assign, self.assign, self.write])()

    def statement(self) -> object:
        nests = self.depth < 2
        may_toss = self.tosses + self.trips <= MAX_TOSSES
        weights = {
            self.define: 24,
            self.assign: 2,
            self.write: 7,
            self.carry: 2,
            self.guard: 3 * nests,
            self.call: 1 * nests,
            self.loop: 2 * (nests and self.trips == 1),
            self.branch: 3 * (nests and may_toss),
            self.select: 1 * may_toss,
            self.change_net: 4 * self.has_net,
            self.change_default: 0.3,
        }
        chosen = self.rng.choices(list(weights), list(weights.values()))[0]
        chosen()
        return chosen

    def define(self) -> None:
        self.declare(self.expression())

    def assign(self) -> None:
        target = self.rng.choice(self.variables)
        value = self.expression(like=target)
        target.writable &= value.writable
        self.emit(f"{target.text} = {value.text};")

    def write(self) -> None:
        self.writes += 1
        self.is_blurred |= self.has_joined
        for form in self.rng.sample(WRITES, len(WRITES)):
            if statement := self.apply(form, writes=True):
                return self.emit(statement.text + ";")

    def carry(self) -> None:
        """Passes a handle through a container."""
        value, other, holder = self.pick(self.variables), self.rng.choice(self.variables), self.name("holder")
        store, load = self.rng.choice(
            [
                ("std::vector<torch::Tensor> $h{$b, $a};", "$h<[[1]|.back()|.at(1)]>"),
                ("std::vector<torch::Tensor> $h; $h.push_back($a); $h.push_back($b);", "$h<[[0]|.front()]>"),
                ('std::map<std::string, torch::Tensor> $h; $h["a"] = $a; $h["b"] = $b;', '$h.at("a")'),
                ("auto $h = std::make_tuple($b, $a);", "std::get<1>($h)"),
                ("auto $h = std::make_pair($b, $a); std::swap($h.first, $h.second);", "$h.first"),
            ]
        )
        self.emit(Template(store).substitute(h=holder, a=value.text, b=other.text))
        self.declare(Tensor(load.replace("$h", holder), value.kind, value.rank, value.writable))

    def guard(self) -> None:
        with self.block("{"):
            self.emit("torch::<[NoGradGuard guard|AutoGradMode guard(<[false|true]>)|InferenceMode guard]>;")
            self.body()

    def call(self) -> None:
        """Passes a tensor to a lambda, under a name that hides the caller's."""
        name = self.pick(self.variables).text
        with self.block(f"[&](torch::Tensor <[|&]>{name}) {{", f"}}({name});"):
            self.body()

    def loop(self) -> None:
        trips, writes = self.rng.randint(2, MAX_TRIPS), self.writes
        with self.block(f"for (int i = 0; i < {trips}; ++i) {{", trips=trips):
            self.body()
            if self.tosses + trips <= MAX_TOSSES and self.rng.random() < 0.3:
                self.tosses += trips
                self.emit("if (coin()) <[break|continue]>;")
                self.has_joined = True
                self.assign()
        self.is_blurred |= self.has_joined and self.writes > writes

    def branch(self) -> None:
        self.tosses += self.trips
        with self.block("if (coin()) {"):
            self.body()
        if self.rng.random() < 0.5:
            with self.block("else {"):
                self.body()
        self.has_joined = True

    def select(self) -> None:
        self.tosses += self.trips
        self.has_joined = True
        one = self.expression()
        other = self.expression(like=one)
        text = f"coin() ? torch::Tensor({one.text}) : torch::Tensor({other.text})"
        self.declare(Tensor(text, one.kind, one.rank, one.writable and other.writable))

    def change_net(self) -> None:
        self.emit(
            "<[net->to(@float)|net->eval()|net->weight.requires_grad_(false)"
            "|for (auto &p : net->parameters()) p.set_requires_grad(<[false|false|true]>)]>;"
        )

    def change_default(self, dtype: str = "@float") -> None:
        self.emit(f"torch::set_default_dtype(torch::scalarTypeToTypeMeta({dtype}));")


def facts(line: str) -> tuple[int, Facts]:
    number, words = line.split(":", 1)
    return int(number), dict(word.split("=") for word in words.split())


def read_runs(output: str) -> dict[int, list[dict[int, Facts]]]:
    """What each run of each program observed, by line."""
    runs: dict[int, list[dict[int, Facts]]] = defaultdict(list)
    for line in output.splitlines():
        if line.startswith("run "):
            observed: dict[int, Facts] = {}
            runs[int(line.split()[1])].append(observed)
        elif not line.startswith("threw "):
            observed.update([facts(line)])
    return runs


def contradictions(
    program: Program, first: int, claims: dict[int, Facts], runs: list[dict[int, Facts]], checked: Counter[str]
) -> Iterator[tuple[int, str]]:
    """Judges the lines that every run reached. The program begins on line `first`."""
    stored: list[int] = []
    for line in sorted(set(runs[0]).intersection(*runs)):
        claim = claims.get(line, {})
        checked["observations"] += 1
        for key in sorted(claim.keys() & {"dtype", "grad"}):
            on_some_path = (key, claim[key]) == ("grad", "1")
            if on_some_path and line - first in program.blurred:
                continue
            checked[f"{key}={claim[key]}" if key == "grad" else key] += 1
            actual = {observed[line][key] for observed in runs}
            if claim[key] not in actual or (len(actual) > 1 and not on_some_path):
                yield line, f"{key}: claimed {claim[key]}, really {' or '.join(sorted(actual))}"
        if "storage" not in claim:
            continue
        for other in stored:
            # A storage is named for the line that allocated it, and a line in a loop allocates several.
            shares = claims[other]["storage"] == claim["storage"]
            if shares and int(claim["storage"]) - first in program.repeated:
                continue
            checked["shared" if shares else "separate"] += 1
            if all((observed[line]["storage"] == observed[other]["storage"]) != shares for observed in runs):
                yield line, f"storage: wrongly claimed {'shared with' if shares else 'separate from'} line {other}"
        stored.append(line)


def execute(
    options: argparse.Namespace, lines: list[str]
) -> tuple[Path, dict[int, Facts], dict[int, list[dict[int, Facts]]]]:
    """Runs the programs on LibTorch and through the analysis. Gives their file, the claims and the runs."""
    options.scratch.mkdir(parents=True, exist_ok=True)
    source, binary = options.scratch / "programs.cpp", options.scratch / "programs"
    source.write_text("\n".join(lines) + "\n")

    flags = [*options.flags.split(), f"-I{Path(__file__).resolve().parent}/Inputs"]
    run("clang++", "-w", "-DRUN", "-include-pch", options.pch, *flags, source, "-o", binary, *options.libs.split())
    actual, claimed = run(binary), run("libtorch-tidy", "--probe=observe", source, "--", *flags)
    (options.scratch / "actual.txt").write_text(actual)
    (options.scratch / "claimed.txt").write_text(claimed)
    return source, dict(map(facts, claimed.splitlines())), read_runs(actual)


def main() -> None:
    arguments = parser(__doc__, count=300)
    arguments.add_argument("--pch", required=True, help="LibTorch's precompiled header")
    arguments.add_argument("--libs", required=True, help="LibTorch's link flags")
    options = arguments.parse_args()

    lines = ['#include "Observe.h"']
    programs = [Program(random.Random(f"{options.seed}/{number}")) for number in range(options.count)]
    starts = []
    for number, program in enumerate(programs):
        lines.append(f"void program{number}() {{")
        starts.append(len(lines))
        lines += [*program.lines, "}"]
    lines += ["#ifdef RUN", "int main() {", "  torch::set_num_threads(1);"]
    lines += [*(f"  explore({number}, program{number});" for number in range(options.count)), "}", "#endif"]
    source, claims, observations = execute(options, lines)

    checked: Counter[str] = Counter()
    failures = 0
    for number, runs in observations.items():
        wrong = list(contradictions(programs[number], starts[number] + 1, claims, runs, checked))
        # Later contradictions tend to follow from the first.
        for line, message in wrong[:1]:
            failures += 1
            print(f"{source}:{line}: {message}")
            for at in range(starts[number], line + 1):
                if "observe(" not in lines[at - 1] or at == line or message.endswith(f"line {at}"):
                    print(f"{at:6} | {lines[at - 1]}")
    print(f"seed {options.seed}: {failures} of {options.count} programs contradict a claim; checked {dict(checked)}")

    written = sum("observe(" in line for line in lines)
    if checked["observations"] * 2 < written:
        sys.exit(f"the programs throw too early: they reached {checked['observations']} of {written} observations")
    if few := [key for key in ("dtype", "grad=0", "grad=1", "shared", "separate") if checked[key] < options.count]:
        sys.exit(f"too few claims to judge: {', '.join(few)}")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
