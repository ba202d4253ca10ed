"""Rewrites that say the same thing in other words, or add something that has no bearing on tensors.

Each leaves a program as it is if it finds nothing to rewrite.
"""

import random
import re
from dataclasses import replace

from common import choose
from program import DECLARATION, TENSOR, Line, Program
from refactorings import extract_statements

IF = re.compile(r"(if \()(.*)(\) \{)$")
CONDITION = re.compile(r"(if \(|TORCH_CHECK\()(.*)(\) \{|\);)$")
FOR = re.compile(r"for \((.*); (.*); (.*)\) \{$")
WHILE = re.compile(r"while \((.*)\) \{$")
SUM = re.compile(r"\$(\w+) (?:= \$\1 \+|(\+=)) (.*);$")
# Neither a part of a name or a fraction, nor a template's argument.
LITERAL = re.compile(r"(?<![\w.-])-?\d+(?![\w.>])")
COMPUTED = re.compile(r"\$(\w+)(?: [*+] \d+(?![\w.])|(\.size\(\d\)|\.scalar_type\(\)))")


def matches(program: Program, pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
    return [(index, match) for index, line in enumerate(program.lines) if (match := pattern.match(line.text))]


def swap_arms(rng: random.Random, program: Program) -> None:
    if not (found := matches(program, IF)):
        return
    index, match = rng.choice(found)
    lines, site = program.lines, program.lines[index].site
    middle = program.block_end(index + 1)
    end = program.block_end(middle + 2) if lines[middle + 1].is_else() else middle
    first, second = lines[index + 1 : middle], lines[middle + 2 : end]
    between = [Line("}", site), Line("else {", site)]
    lines[index:end] = [Line(f"if (!({match[2]})) {{", site), *second, *between, *first]


def give_name(program: Program, index: int, span: tuple[int, int], declaration: str) -> None:
    line, name = program.lines[index], f"$named{len(program.lines)}"
    program.lines[index : index + 1] = [
        Line(f"{declaration} {name} = {line.text[span[0] : span[1]]};", line.site),
        replace(line, text=line.text[: span[0]] + name + line.text[span[1] :]),
    ]


def name_scalar(rng: random.Random, program: Program) -> None:
    """Prefers a computed number to a literal. No scenario's loop changes the size that bounds it."""
    types, lines = program.types(), list(enumerate(program.lines))
    computed = [
        (index, match.span())
        for index, line in lines
        for match in COMPUTED.finditer(line.text)
        if match[2] or (types[match[1]] != TENSOR and not FOR.match(line.text))
    ]
    literals = [(index, match.span()) for index, line in lines for match in LITERAL.finditer(line.text)]
    if found := computed or literals:
        give_name(program, *rng.choice(found), choose(rng, "<[const |]>auto"))


def name_condition(rng: random.Random, program: Program) -> None:
    if found := matches(program, CONDITION):
        index, match = rng.choice(found)
        give_name(program, index, match.span(2), choose(rng, "<[const |]>bool"))


def places(program: Program) -> list[int]:
    """The lines before which a statement would run."""
    lines = program.lines
    return [i for i in range(1, len(lines)) if not lines[i].is_else() and not lines[i - 1].text.startswith("return")]


def add_branch(rng: random.Random, program: Program) -> None:
    found = places(program)
    for index in sorted(rng.sample(found, (len(found) + 1) // 2), reverse=True):
        program.lines.insert(index, Line('if (log_level > 1) std::puts("here");', program.lines[index].site))


def add_clock(rng: random.Random, program: Program) -> None:
    index = rng.choice(places(program))
    program.lines.insert(index, Line("last_seen = std::chrono::steady_clock::now();", program.lines[index].site))


def change_loop(rng: random.Random, program: Program) -> None:
    """No scenario has a `continue`, which would skip the step of a `for` that became a `while`."""
    lines = program.lines
    if counted := matches(program, FOR):
        index, match = rng.choice(counted)
        end, site = program.block_end(index + 1), lines[index].site
        lines.insert(end, Line(f"{match[3]};", site))
        lines[index : index + 1] = [Line(f"{match[1]};", site), Line(f"while ({match[2]}) {{", site)]
    elif plain := matches(program, WHILE):
        index, match = rng.choice(plain)
        lines[index] = replace(lines[index], text=f"for (; {match[1]};) {{")


def change_sum(rng: random.Random, program: Program) -> None:
    """For a tensor the two differ, since `+=` writes in place."""
    for index, match in matches(program, SUM):
        if program.types()[match[1]] != TENSOR:
            text = f"${match[1]} = ${match[1]} + {match[3]};" if match[2] else f"${match[1]} += {match[3]};"
            program.lines[index] = replace(program.lines[index], text=text)


def call_through_pointer(rng: random.Random, program: Program) -> None:
    extract_statements(rng, program)
    index, match = matches(program, re.compile(r"(.*)(\$\{function\}_helper\d+)"))[0]
    give_name(program, index, match.span(2), choose(rng, "auto *<[const|]>"))


def call_from_table(rng: random.Random, program: Program) -> None:
    """Hides the function behind a caller that finds it, beside one that does nothing, in a table of pointers."""
    first = program.lines[0]
    returns, parameters = re.findall(r"(.*) \$function\((.*)\) \{", first.text)[0]
    arguments = ", ".join(f"${name}" for _, name in DECLARATION.findall(parameters))
    table = "{${function}_idle, $function}"
    looked_up = [f"static decltype(&$function) const $choices[] = {table};", f"return $choices[chosen()]({arguments});"]
    in_turn = [f"for (auto *$stage : {table}) $stage({arguments});"]
    texts = [
        f"static {returns} ${{function}}_idle({parameters}) {{ return {returns}(); }}",
        f"{returns} ${{function}}_caller({parameters}) {{",
        *(rng.choice([looked_up, in_turn]) if returns == "void" else looked_up),
        "}",
    ]
    program.lines[0] = replace(first, text=f"static {first.text}")
    program.lines += [Line(text, first.site) for text in texts]


SPELLINGS = [
    swap_arms,
    name_scalar,
    name_condition,
    add_branch,
    add_clock,
    change_loop,
    change_sum,
    call_through_pointer,
    call_from_table,
]
