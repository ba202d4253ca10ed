"""Generates programs over sizes that only a run decides, and compares real LibTorch with the analysis's claims.

One assignment of the symbols must fit all that is claimed of one run. So must each range, dtype and claim of being
contiguous. A claim of not being contiguous is not judged: it says only that the tensor is not always so.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Optional

from common import choose, parser
from soundness import Facts, execute

sys.path.append(str(Path(__file__).parent.parent / "Inputs"))
from symbols import Polynomial, equations, solvable

STATEMENTS = 10
MAX_RANK = 4
# In the tables, `$a` is a tensor, `$b` one of the same rank, `$c` any, `$d` a dimension of `$a` and `$r` its rank.
# `$n` is a size, and `$i` any integer. Each occurrence of these two is drawn anew.
SIZES = ["n", "n", "m", "m", "<[0|1|1|2|3]>", "n + 1", "2 * m", "n * m", "n + m", "n / 2", "rows($a)", "$a.size($d)"]
INTEGERS = ["$n", "$n", "<[-1|-2|-3|4|9]>", "n - <[1|2|m]>", "-m", "anyInteger()"]
FACTORIES = [
    ("torch::<[zeros|ones|rand]>({$n})", 1),
    ("torch::<[zeros|ones|empty]>({$n, $n})", 2),
    ("torch::full({$n, $n, $n}, 2.)", 3),
    ("torch::<[arange($n)|arange(1, $n + 1)|linspace(0, 1, $n)]>", 1),
    ("torch::eye($n<[|, $n]>)", 2),
    *((f"unseen({rank})", rank) for rank in (1, 2, 2, 3)),
    ("unseen(-1)", None),
]
# Each with the least rank of `$a`, and the result's: a number, a change to that of `$a`, or None if a run decides.
OPERATORS = [
    ("<[$a|same($a)|$a.clone()|$a.contiguous()|$a.detach()|$a.relu()|$a.to(torch::kDouble)|$a * 2]>", 1, "+0"),
    ("<[torch::zeros_like($a)|torch::ones($a.sizes())|$a.new_zeros($a.sizes())]>", 1, "+0"),
    ("$a.slice($d, $i<[|, $i|, $i|, $i, 2]>)", 1, "+0"),
    ("$a.slice($d, <[0|1]>, <[1|2|3|n|-1]>)", 1, "+0"),
    ("$a.index({<[|Ellipsis, ]>Slice(<[None|$i]>, <[None|$i]>)})", 1, "+0"),
    ("$a.narrow($d, 0, $a.size($d) / 2)", 1, "+0"),
    ("$a.<[split(2, $d)|chunk(2, $d)]>.<[front|back]>()", 1, "+0"),
    ("torch::cat({$a, <[$a|$a.slice($d, 1)|$a.slice($d, 0, $n)|$a * 2, $a]>}, $d)", 1, "+0"),
    ("torch::cat({$a.flatten(), $c.flatten()})", 1, 1),
    ("torch::stack({$a, $a}, $d)", 1, "+1"),
    ("$a.<[flatten()|reshape({-1})|contiguous().view({-1})|reshape({$a.numel()})]>", 1, 1),
    ("$a.flatten(<[0, 1|-2|-2, -1]>)", 2, "-1"),
    ("$a.reshape({<[-1, 1|1, -1|-1, $a.size($d)|$a.size($d), -1]>})", 1, 2),
    ("torch::cat({$a, $a}).<[reshape|contiguous().view]>({<[2, -1|-1, 2]>})", 1, 2),
    ("$a.unsqueeze($d)", 1, "+1"),
    ("$a.index({<[None|Ellipsis, None|Slice(), None]>})", 1, "+1"),
    ("$a.squeeze(<[|$d]>).unsqueeze(<[0|-1]>)", 1, None),
    ("$a.<[transpose(0, -1)|transpose($d, 0)|flip({$d})]>", 1, "+0"),
    ("$a.<[sum($d)|select($d, 0)]>", 2, "-1"),
    ("$a.sum($d, true)", 1, "+0"),
    ("<[$a + $a.sum($d, true)|$a.sum($d, true) * $a|$a.slice($d, 0, 1) + $a|$a + $b]>", 1, "+0"),
    ("$a.unsqueeze(-1) <[+|*]> <[torch::ones({$n})|$c.flatten()]>", 1, "+1"),
    ("$a.unsqueeze(-1) + torch::ones({<[1|$a.size(-1)]>, $n})", 1, "+1"),
    ("$a.flatten().unsqueeze(<[0).expand({$n, -1}|1).expand({-1, $n}]>)", 1, 2),
    ("$a.index_select($d, torch::zeros({$n}, torch::kLong))", 1, "+0"),
    ("torch::matmul($a.to(torch::kFloat), torch::ones({$a.size(-1), $n}))", 1, "+0"),
    ("nn::Linear($a.size(-1) + 1, <[1|4|m + 1]>)(F::pad($a, F::PadFuncOptions({0, 1})).to(torch::kFloat))", 1, "+0"),
    ("nn::Linear(2, <[1|4]>)(torch::stack({$a, $a}, -1).to(torch::kFloat)).detach()", 1, "+1"),
    (
        "nn::Linear(2, 4)(torch::stack({$a, $a}, -1).to(torch::kFloat)).detach()"
        ".<[slice(-1, 1, $i)|chunk(2, -1)[1]|narrow(-1, 1, 2)|index({Ellipsis, Slice(1)})"
        "|unsqueeze(-1).select(-2, 3)]>",
        1,
        "+1",
    ),
    ("$a.index({torch::zeros({$n}, torch::kLong)})", 1, "+0"),
    ("$a.index({Slice(), torch::zeros({$n, 2}, torch::kLong)})", 2, "+1"),
    ("$a.index({torch::arange($a.size(0)) <[> 0|* 1]>})", 1, "+0"),
    ("$a.index({$a > 0})", 1, 1),
    ("coin() ? $a : $b", 1, "+0"),
    ("coin() ? $a : $c", 1, None),
]
NUMBERS = [
    "$i",
    "$i <[+|-|*]> ($i)",
    "($i) <[/|%]> <[2|3]>",
    "std::<[min|max]><int64_t>($i, $i)",
    "$a.<[size($d)|size(-1)|dim()|numel()|sizes().back()|sizes()[0]]>",
]
# Most runs pass the first kind, so a check of one leaves something to observe.
LIKELY = [
    "<[$a.dim() == $r|hasRank($a, $r)|$a.sizes().size() == $r]>",
    "$a.size($d) <[> 0|!= 1|<= 3]>",
    "<[n|m]> <[>= 1|< 5|!= 2]>",
    "<[$a.is_contiguous()|isDense($a)]>",
]
CONDITIONS = [
    *LIKELY,
    "$a.size($d) <[==|==|<|>=]> $n",
    "$a.<[size(-1)|numel()|dim()]> == <[1|2|3]>",
    "$a.sizes() == $b.sizes()",
    "$n <[==|<|<=|!=]> $n",
    "<[$a.scalar_type() ==|$a.dtype() ==|$a.scalar_type() !=]> torch::<[kFloat|kDouble]>",
    "<[$a.is_floating_point()|$a.options().dtype() == torch::kDouble]>",
    "hasType($a, torch::<[kFloat|kDouble]>)",
]
# These change every handle of `$a`. They keep its rank, or else say that it is no longer known.
IN_PLACE = [
    ("$a.<[transpose_(0, -1)|transpose_($d, 0)|unsqueeze_(0).squeeze_(0)]>;", True),
    ("same($a).transpose_(0, -1);", True),
    ("<[$a.unsqueeze_($d)|addAxis($a)|$a.squeeze_().unsqueeze_(0)]>;", False),
    ("$a.<[resize_({$n, $n})|set_data(unseen(-1))]>;", False),
]


class Program:
    """Has no observation in a loop or a helper, so a run reaches each at most once."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines = ["observe(n, __LINE__);", "observe(m, __LINE__);"]
        self.ranks: dict[str, Optional[int]] = {}
        self.depth = 0
        for _ in range(2):
            self.create()
        for _ in range(STATEMENTS):
            self.statement()
        self.observe(*self.ranks)

    def operand(self) -> str:
        return self.rng.choices(list(self.ranks), range(1, len(self.ranks) + 1))[0]

    def expand(self, text: str, a: str) -> str:
        rank = self.ranks.get(a)
        sizes = [size for size in SIZES if a or "$a" not in size]
        while re.search(r"\$[ni]", text):
            text = re.sub(r"\$[ni]", lambda match: self.rng.choice(sizes if match[0] == "$n" else INTEGERS), text)
        fixed = {"a": a, "d": self.rng.randrange(-(rank or 1), rank or 1), "r": rank or 2}
        if a:
            fixed["b"] = self.rng.choice([v for v, other in self.ranks.items() if other == rank])
            fixed["c"] = self.operand()
        return choose(self.rng, re.sub(r"\$(\w)", lambda match: str(fixed[match[1]]), text))

    def emit(self, text: str, a: str = "") -> None:
        self.lines.append("  " * self.depth + self.expand(text, a))

    def observe(self, *names: str) -> None:
        for name in names:
            self.emit(f"observe({name}, __LINE__);")

    def declare(self, text: str, rank: Optional[int], a: str = "") -> None:
        name = f"v{len(self.lines)}"
        self.emit(f"torch::Tensor {name} = {text};", a)
        self.ranks[name] = rank
        self.observe(name)

    def statement(self) -> None:
        weights = {self.define: 12, self.create: 1, self.measure: 3, self.check: 2, self.reshape: 1.5, self.assign: 1.5}
        weights[self.branch] = 3 * (self.depth < 2)
        self.rng.choices(list(weights), list(weights.values()))[0]()

    def create(self) -> None:
        self.declare(*self.rng.choice(FACTORIES))

    def define(self) -> None:
        a = self.operand()
        old = self.ranks[a]
        text, _, rank = self.rng.choice(
            [row for row in OPERATORS if row[1] <= (old or 1) and (row[2] != "+1" or (old or 1) < MAX_RANK)]
        )
        self.declare(text, old and old + int(rank) if isinstance(rank, str) else rank, a)

    def measure(self) -> None:
        self.emit(f"observe({self.rng.choice(NUMBERS)}, __LINE__);", self.operand())

    def assign(self) -> None:
        a = self.operand()
        loop = self.rng.choice(["", "for (int64_t i = 0; i <[< 2|<= m]>; ++i) "])  # A loop is taken to run.
        self.emit(loop + "$a = <[$b|$a.slice($d, 1)|torch::cat({$a, $a.slice($d, 0, 1)}, $d)|$a.transpose(0, -1)]>;", a)
        self.observe(a)

    def reshape(self) -> None:
        text, keeps_rank = self.rng.choice(IN_PLACE)
        self.emit(text, self.operand())
        if not keeps_rank:
            self.ranks = dict.fromkeys(self.ranks)
        self.observe(*self.ranks)

    def check(self) -> None:
        a = self.operand()
        holds = self.rng.choice(LIKELY * 3 + CONDITIONS)
        self.emit(self.rng.choice(["TORCH_CHECK({});", "require({});", "if (!({})) return;"]).format(holds), a)
        self.observe(*self.ranks, "n", "m")

    @contextmanager
    def block(self) -> Iterator[None]:
        outer = list(self.ranks)
        self.depth += 1
        yield
        self.depth -= 1
        self.ranks = {name: self.ranks[name] for name in outer}

    def branch(self) -> None:
        a = self.operand()
        condition = self.rng.choice([" && ", " || "]).join(self.rng.sample(CONDITIONS, self.rng.choice([1, 1, 2])))
        for opening in f"if ({condition}) {{", "} else {":
            self.emit(opening, a)
            with self.block():
                self.observe(*dict.fromkeys([a, self.operand()]), "n", f"{a}.size(0)")
                self.statement()
        self.emit("}")


def contradiction(claims: dict[int, Facts], observed: dict[int, Facts], checked: Counter[str]) -> Optional[int]:
    """The first line of a run at which the claims cannot all be true."""
    systems: dict[int, list[Polynomial]] = {}
    wrong = None
    for line, actual in observed.items():
        claim = claims.get(line)
        if (
            claim is None
            or claim.get("dtype", actual.get("dtype")) != actual.get("dtype")
            or (claim.get("contiguous"), actual.get("contiguous")) == ("1", "0")
            or ("min" in claim and int(actual["value"]) < int(claim["min"]))
            or ("max" in claim and int(actual["value"]) > int(claim["max"]))
        ):
            wrong = line
            break
        checked.update(claim.keys() & {"dtype", "min", "max"})
        checked["contiguous"] += claim.get("contiguous") == "1"
        for key in claim.keys() & {"sizes", "value"}:
            systems[line] = equations(claim[key], actual[key])
            checked[f"symbolic {key}"] += "s" in claim[key]
            checked["sums and products"] += bool(re.search(r"s\d+[-+*]|\*s", claim[key]))

    def fits(last: int) -> bool:
        distinct = {frozenset(one.items()): one for line in systems if line <= last for one in systems[line]}
        return solvable(list(distinct.values()))

    return wrong if fits(sys.maxsize) else next(line for line in systems if not fits(line))


def main() -> None:
    arguments = parser(__doc__, count=120)
    arguments.add_argument("--pch", required=True, help="LibTorch's precompiled header")
    arguments.add_argument("--libs", required=True, help="LibTorch's link flags")
    options = arguments.parse_args()

    lines = ['#include "Shapes.h"']
    starts = []
    for number in range(options.count):
        lines.append(f"void program{number}(int64_t n, int64_t m) {{")
        starts.append(len(lines))
        lines += [*(f"  {line}" for line in Program(random.Random(f"{options.seed}/{number}")).lines), "}"]
    lines += ["#ifdef RUN", "int main() {", "  torch::set_num_threads(1);", "  torch::NoGradGuard guard;"]
    lines += [*(f"  explore({number}, program{number});" for number in range(options.count)), "}", "#endif"]
    source, claims, observations = execute(options, lines)

    checked: Counter[str] = Counter()
    failures = 0
    for number, runs in observations.items():
        for observed in runs:
            if (wrong := contradiction(claims, observed, checked)) is None:
                continue
            failures += 1
            print(f"{source}:{wrong}: {'a run contradicts this' if wrong in claims else 'taken to be unreachable'}")
            for at in range(starts[number], wrong + 1):
                if at in observed:
                    claim = claims.get(at, {})
                    keys = ["sizes", "value", *(["min", "max", "dtype", "contiguous"] if at == wrong else [])]
                    said, real = (" ".join(f"{k}={f[k]}" for k in keys if k in f) for f in (claim, observed[at]))
                    print(f"{at:6} | {lines[at - 1]} // claimed {said or 'nothing'}, really {real}")
                elif "observe(" not in lines[at - 1]:
                    print(f"{at:6} | {lines[at - 1]}")
            break
    print(f"seed {options.seed}: {failures} of {options.count} programs contradict a claim; checked {dict(checked)}")

    kinds = ["symbolic sizes", "symbolic value", "sums and products", "min", "max", "dtype", "contiguous"]
    if few := [kind for kind in kinds if checked[kind] < 4 * options.count]:
        sys.exit(f"too few claims to judge: {', '.join(few)}")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
