"""Fixes generated programs, runs each before and after, and compares their output bit for bit.

With --also-notes it then applies the other fixes too, to show that the programs would notice a wrong one.
"""

import random
import re
import sys
from collections import Counter

from common import parser, run
from hazards import PRELUDE, Case, generate

FUNCTIONS_A_PROGRAM = 250

MAIN = "int main() {{ torch::set_num_threads(1); std::cout << std::hexfloat;\n{}}}\n"
CALL = """torch::manual_seed(0);
try {{ case{}(); }} catch (const c10::Error &) {{ std::cout << " throws"; }}
std::cout << " END" << std::endl;
"""
BORDER = "\n// ----\n"


def main() -> None:
    arguments = parser(__doc__, count=150)
    arguments.add_argument("--pch", required=True, help="LibTorch's precompiled header")
    arguments.add_argument("--libs", required=True, help="LibTorch's link flags")
    arguments.add_argument("--also-notes", action="store_true")
    options = arguments.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    source, binary = options.scratch / "program.cpp", options.scratch / "program"
    flags = options.flags.split()

    def outputs() -> list[str]:
        compiler = ["clang++", "-w", "-DOTHER", "-include-pch", options.pch, *flags]
        run(*compiler, source, "-o", binary, *options.libs.split())
        return run(binary).split(" END\n")[:-1]

    def fix(option: str) -> list[str]:
        checks = "retained-graph,retained-view,dangling-blob,index-type,loss-dtype-mismatch"
        enabled = "--checks=-*," + re.sub(r"[\w-]+", r"torch-\g<0>", checks)
        run("libtorch-tidy", enabled, option, source, "--", *flags, statuses=(0, 1))
        return source.read_text().split(BORDER)[1:-1]

    tally: Counter[str] = Counter()
    for first in range(0, options.count, FUNCTIONS_A_PROGRAM):
        numbers = range(first, min(first + FUNCTIONS_A_PROGRAM, options.count))
        cases: list[Case] = [generate(random.Random(f"{options.seed}/{number}"), number) for number in numbers]
        calls = "".join(map(CALL.format, numbers))
        source.write_text(BORDER.join([PRELUDE, *(case.text for case in cases), MAIN.format(calls)]))
        before = outputs()
        fixed = fix("--fix")
        for case, text, old, new in zip(cases, fixed, before, outputs(), strict=True):
            tally["fixed"] += text != case.text
            tally[f"plain {case.kind}"] += case.plain
            tally[f"plain {case.kind} fixed"] += case.plain and text != case.text
            if old != new:
                tally["changed"] += 1
                print(f"{text}\nprinted{old}\nand now prints{new}\n")
        if options.also_notes:
            tally["fixed by --fix-notes"] += sum(a != b for a, b in zip(fixed, fix("--fix-notes"), strict=True))
            tally["changed by --fix-notes"] += sum(a != b for a, b in zip(before, outputs(), strict=True))

    print(
        f"seed {options.seed}: {tally['changed']} of {options.count} functions changed; {dict(sorted(tally.items()))}"
    )
    for kind in ("history", "total", "kept_row", "returned_row", "blob"):
        if tally[f"plain {kind} fixed"] * 2 < tally[f"plain {kind}"]:
            sys.exit(f"too few of the plain cases of {kind} were fixed")
    if options.also_notes and tally["changed by --fix-notes"] * 20 < options.count:
        sys.exit("the programs are too insensitive to wrong fixes")
    sys.exit(bool(tally["changed"]))


if __name__ == "__main__":
    main()
