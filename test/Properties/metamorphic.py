"""Refactors generated programs in ways that keep their meaning, and requires the same findings as before.

A finding is compared by its check and its site, which is the statement of the original that a line came from.
"""

import json
import random
import re
import sys
from collections import Counter
from dataclasses import dataclass, field, replace
from string import Template
from typing import Optional

from common import choose, parser, run
from scenarios import SCENARIOS, Scenario

TENSOR = "torch::Tensor"
PROLOGUE = [
    "#include <torch/torch.h>",
    "namespace nn = torch::nn;",
    "namespace F = torch::nn::functional;",
    "bool more();",
]
DECLARATION = re.compile(r"(\w[\w:<>]*) &?\$(\w+)")
BINDING = re.compile(r"((?:torch::Tensor )?\$\w+) = (.*);")
# Names that suggest a role, to be given to variables that have another.
NAMES = """loss losses target labels output logits probs hidden state weight grad no_grad detached clone view buffer
    optimizer model cache tmp result i n x self _ unused device epoch batch total""".split()


@dataclass(frozen=True)
class Line:
    text: str
    site: int

    def declares(self) -> Optional[tuple[str, str]]:
        match = DECLARATION.match(self.text)
        return (match[1], match[2]) if match and match[1] != "return" else None

    def uses(self) -> list[str]:
        return re.findall(r"\$(\w+)", self.text)

    def nesting(self) -> int:
        return self.text.endswith("{") - self.text.startswith("}")


@dataclass
class Program:
    lines: list[Line]
    helpers: list[Line] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)

    def variables(self) -> list[str]:
        used = (name for line in self.helpers + self.lines for name in line.uses())
        return [name for name in dict.fromkeys(used) if name != "function"]

    def types(self) -> dict[str, str]:
        found = (match for line in self.lines for match in DECLARATION.findall(line.text))
        return {name: kind for kind, name in found if kind != "return"}

    def block_end(self, index: int) -> int:
        """The index of the brace that closes the block in which line `index` begins."""
        depth = 0
        while (depth := depth + self.lines[index].nesting()) >= 0:
            index += 1
        return index

    def render(self, function: str) -> list[Line]:
        names = {name: self.names.get(name, name) for name in self.variables()}
        rendered, depth = [], 0
        for line in self.helpers + self.lines:
            text = Template(line.text).substitute(names, function=function)
            rendered.append(replace(line, text="  " * (depth - text.startswith("}")) + text))
            depth += line.nesting()
        return rendered


def generate(rng: random.Random, scenario: Scenario, faulty: bool) -> tuple[Program, int]:
    """Also returns the site of the fault."""
    mended = None if faulty else rng.choice(list(scenario.switches))
    code = re.sub(r"@(\w+)", lambda match: scenario.switches[match[1]][match[1] == mended], scenario.code)
    texts = [text.strip() for text in choose(rng, code).splitlines() if text.strip()]
    fault = next(site for site, text in enumerate(texts) if text.endswith("// BUG"))
    return Program([Line(text.removesuffix(" // BUG"), site) for site, text in enumerate(texts)]), fault


def is_assigned(name: str, lines: list[Line]) -> bool:
    return any(line.text.startswith(f"${name} = ") for line in lines)


def rename(rng: random.Random, program: Program) -> None:
    variables = program.variables()
    program.names = dict(zip(variables, rng.sample(NAMES, len(variables))))


def copy_handle(rng: random.Random, program: Program) -> None:
    """Gives a tensor a second handle in the same scope, and makes some of its later uses go through that."""
    lines = program.lines
    # After an assignment the two handles would be different tensors.
    candidates = [
        (index, declared[1])
        for index, line in enumerate(lines)
        if index and (declared := line.declares()) and declared[0] == TENSOR and not is_assigned(declared[1], lines)
    ]
    if not candidates:
        return
    index, name = rng.choice(candidates)
    copy = f"{name}_copy{len(lines)}"
    for later in range(index + 1, program.block_end(index)):
        if rng.random() < 0.7:
            lines[later] = replace(lines[later], text=re.sub(rf"\${name}\b", f"${copy}", lines[later].text))
    text = choose(rng, f"{TENSOR} ${copy}<[ = ${name}|(${name})| = {TENSOR}(${name})]>;")
    lines.insert(index + 1, Line(text, lines[index].site))


def extractable(program: Program) -> list[tuple[int, int, Optional[str]]]:
    """The runs of statements that can move without shortening a lifetime, with the tensor that each must return."""
    found: list[tuple[int, int, Optional[str]]] = []
    for first in range(1, len(program.lines) - 1):
        end, depth, declared = program.block_end(first), 0, []
        for last, line in enumerate(program.lines[first:end], first + 1):
            if line.text.startswith("return"):
                break
            if depth == 0 and (variable := line.declares()):
                declared.append(variable)
            depth += line.nesting()
            if depth == 0 and (not declared or last == end):
                found.append((first, last, None))
            elif depth == 0 and [kind for kind, _ in declared] == [TENSOR]:
                found.append((first, last, declared[0][1]))
    return found


def add_helper(rng: random.Random, program: Program, body: list[Line], returns: str, site: int) -> str:
    """Returns the call. The helper is static, since one that other files may call is judged with more caution."""
    types, local = program.types(), Program(body).types()
    given = [name for name in Program(body).variables() if name not in local]
    parameters = []
    for name in given:
        # Assignments, and earlier helpers that may make them, need the caller's own handle.
        changes = re.compile(rf"^\${name} \+?= |_helper.*\${name}\b")
        by_reference = types[name] != TENSOR or any(changes.search(line.text) for line in body)
        form = "{} &${}" if by_reference else rng.choice(["{} &${}", "const {} &${}", "{} ${}"])
        parameters.append(form.format(types[name], name))
    helper = f"${{function}}_helper{len(program.helpers)}"
    program.helpers += [Line(f"static {returns} {helper}({', '.join(parameters)}) {{", site), *body, Line("}", site)]
    return f"{helper}({', '.join(f'${name}' for name in given)})"


def extract_statements(rng: random.Random, program: Program) -> None:
    first, last, result = rng.choice(extractable(program))
    body = program.lines[first:last]
    site = next((line.site for line in body if line.declares() == (TENSOR, result)), body[0].site)
    if result:
        body.append(Line(f"return ${result};", site))
        call = f"{TENSOR} ${result} = {add_helper(rng, program, body, TENSOR, site)}"
    else:
        call = add_helper(rng, program, body, "void", site)
    program.lines[first:last] = [Line(f"{call};", site)]


def extract_expression(rng: random.Random, program: Program) -> None:
    """Moves the right-hand side of a tensor's declaration or assignment."""
    matches = [(index, match) for index, line in enumerate(program.lines) if (match := BINDING.match(line.text))]
    if not matches:
        return
    index, match = rng.choice(matches)
    site = program.lines[index].site
    call = add_helper(rng, program, [Line(f"return {match[2]};", site)], TENSOR, site)
    program.lines[index] = Line(f"{match[1]} = {call};", site)


def extract_lambda(rng: random.Random, program: Program) -> None:
    if runs := [(first, last) for first, last, result in extractable(program) if not result]:
        first, last = rng.choice(runs)
        body = program.lines[first:last]
        site, name = body[0].site, f"$lambda{len(program.lines)}"
        definition = [Line(f"auto {name} = [&] {{", site), *body, Line("};", site)]
        program.lines[first:last] = [*definition, Line(f"{name}();", site)]


def combine(rng: random.Random, program: Program) -> None:
    for refactoring in (copy_handle, copy_handle, extract_expression, extract_statements, extract_statements, rename):
        refactoring(rng, program)


REFACTORINGS = [rename, copy_handle, extract_expression, extract_statements, extract_lambda, combine]


def listing(lines: list[Line], findings: list[tuple[str, int]]) -> str:
    return "\n".join([f"  findings by site: {findings}", *(f"{line.site:6} | {line.text}" for line in lines)])


def main() -> None:
    options = parser(__doc__, count=16 * len(SCENARIOS)).parse_args()
    expected: dict[str, Optional[tuple[str, int]]] = {}
    versions: dict[tuple[str, str], list[Line]] = {}
    for number in range(options.count):
        rng, name = random.Random(f"{options.seed}/{number}"), f"program{number}"
        scenario, faulty = SCENARIOS[number // 2 % len(SCENARIOS)], number % 2 == 0
        original, fault = generate(rng, scenario, faulty)
        expected[name] = (f"torch-{scenario.check}", fault) if faulty else None
        versions[name, "original"] = original.render(name)
        for refactoring in REFACTORINGS:
            changed = Program(list(original.lines))
            refactoring(rng, changed)
            if changed != original:
                versions[name, refactoring.__name__] = changed.render(f"{name}_{refactoring.__name__}")

    placed = [(version, line) for version, lines in versions.items() for line in lines]
    options.scratch.mkdir(parents=True, exist_ok=True)
    source = options.scratch / "programs.cpp"
    source.write_text("\n".join([*PROLOGUE, *(line.text for _, line in placed)]) + "\n")
    report = run("libtorch-tidy", "--format=json", source, "--", *options.flags.split(), statuses=(0, 1))
    found: dict[tuple[str, str], list[tuple[str, int]]] = {version: [] for version in versions}
    for finding in json.loads(report)["findings"]:
        version, line = placed[finding["line"] - len(PROLOGUE) - 1]
        found[version] = sorted([*found[version], (finding["check"], line.site)])

    failures = 0
    compared: Counter[str] = Counter()
    for (name, how), lines in versions.items():
        before, after = found[name, "original"], found[name, how]
        if how == "original" and (expected[name] not in before if expected[name] else before):
            failures += 1
            print(f"{source}: {name} should have {expected[name] or 'no finding'}", listing(lines, before), sep="\n")
        elif before != after:
            failures += 1
            print(f"{source}: {how} changes the findings of {name}")
            print(listing(versions[name, "original"], before), listing(lines, after), sep="\n")
        elif how != "original":
            compared.update(check for check, _ in before)
    print(
        f"seed {options.seed}: {failures} failures in {options.count} programs and "
        f"{len(versions) - options.count} refactorings; {sum(compared.values())} findings of {len(compared)} checks"
        " were kept"
    )
    if not compared:
        sys.exit("there were no findings to compare")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
