"""Rewrites generated programs in ways that keep their meaning, and requires the same findings as before.

A finding is compared by its check and its site, which is the statement of the original that a line came from.
"""

import json
import random
import re
import sys
from collections import Counter
from typing import Optional

from common import choose, parser, run
from program import Line, Program
from refactorings import REFACTORINGS
from scenarios import SCENARIOS, Scenario
from spellings import SPELLINGS

PROLOGUE = [
    "#include <chrono>",
    "#include <cstdio>",
    "#include <torch/script.h>",
    "#include <torch/torch.h>",
    "namespace nn = torch::nn;",
    "namespace F = torch::nn::functional;",
    "using Floats = const float *;",
    "bool more();",
    "int chosen();",
    "extern int log_level;",
    "extern std::chrono::steady_clock::time_point last_seen;",
]


def generate(rng: random.Random, scenario: Scenario, faulty: bool) -> tuple[Program, int]:
    """Also returns the site of the fault."""
    mended = None if faulty or not scenario.switches else rng.choice(list(scenario.switches))
    code = re.sub(r"@(\w+)", lambda match: scenario.switches[match[1]][match[1] == mended], scenario.code)
    texts = [text.strip() for text in choose(rng, code).splitlines() if text.strip()]
    fault = next((site for site, text in enumerate(texts) if text.endswith("// BUG")), -1)
    return Program([Line(text.removesuffix(" // BUG"), site) for site, text in enumerate(texts)]), fault


def listing(lines: list[Line], findings: list[tuple[str, int]]) -> str:
    return "\n".join([f"  findings by site: {findings}", *(f"{line.site:6} | {line.text}" for line in lines)])


def main() -> None:
    arguments = parser(__doc__, count=16 * len(SCENARIOS))
    arguments.add_argument("--only", nargs="+", metavar="REWRITE", help="apply only these rewrites")
    options = arguments.parse_args()
    rewrites = [one for one in REFACTORINGS + SPELLINGS if not options.only or one.__name__ in options.only]
    expected: dict[str, Optional[tuple[str, int]]] = {}
    versions: dict[tuple[str, str], list[Line]] = {}
    for number in range(options.count):
        rng, name = random.Random(f"{options.seed}/{number}"), f"program{number}"
        scenario, faulty = SCENARIOS[number // 2 % len(SCENARIOS)], number % 2 == 0
        original, fault = generate(rng, scenario, faulty)
        if scenario.check:
            expected[name] = (f"torch-{scenario.check}", fault) if faulty else None
        versions[name, "original"] = original.render(name)
        for rewrite in rewrites:
            changed, how = Program(list(original.lines)), rewrite.__name__
            rewrite(random.Random(f"{options.seed}/{number}/{how}"), changed)
            if changed != original:
                versions[name, how] = changed.render(f"{name}_{how}")

    placed = [(version, line) for version, lines in versions.items() for line in lines]
    options.scratch.mkdir(parents=True, exist_ok=True)
    source = options.scratch / "programs.cpp"
    source.write_text("\n".join([*PROLOGUE, *(line.text for _, line in placed)]) + "\n")
    report = run("libtorch-tidy", "--format=json", source, "--", *options.flags.split(), statuses=(0, 1))
    result = json.loads(report)
    if result["coverage"]["unread"] or [file["reasons"] for file in result["files"]] != [[]]:
        sys.exit(f"not all of {source} was read: {result['files']} {result['coverage']['unread']}")
    found: dict[tuple[str, str], list[tuple[str, int]]] = {version: [] for version in versions}
    for finding in result["findings"]:
        # A leak moves to the call of a helper that a rewrite has made, and keeps a note at its store.
        place = next((note for note in finding["notes"] if note["message"].endswith("stores it here")), finding)
        version, line = placed[place["line"] - len(PROLOGUE) - 1]
        found[version] = sorted([*found[version], (finding["check"], line.site)])

    failures = 0
    kept: Counter[str] = Counter()
    changes: Counter[tuple[str, str]] = Counter()
    for (name, how), lines in versions.items():
        before, after = found[name, "original"], found[name, how]
        if how == "original":
            if name in expected and (expected[name] not in before if expected[name] else before):
                failures += 1
                print(f"{source}: {name} should have {expected[name] or 'no finding'}\n{listing(lines, before)}")
            continue
        kept[how] += (Counter(before) & Counter(after)).total()
        different = (Counter(before) - Counter(after)) + (Counter(after) - Counter(before))
        checks = {check.removeprefix("torch-") for check, _ in different}
        changes.update((how, check) for check in checks)
        if checks:
            failures += 1
            print(f"{source}: {how} changes the findings of {name}")
            print(listing(versions[name, "original"], before), listing(lines, after), sep="\n")
    for (how, check), count in sorted(changes.items()):
        print(f"{how} changes {check} in {count} programs")
    print(
        f"seed {options.seed}: {failures} failures in {options.count} programs and "
        f"{len(versions) - options.count} rewrites; {kept.total()} findings were kept"
    )
    if idle := [name for name in options.only or [rewrite.__name__ for rewrite in rewrites] if not kept[name]]:
        sys.exit(f"these rewrites had no findings to compare: {idle}")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
