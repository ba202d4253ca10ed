"""Rewrites that rename variables and move code into helpers."""

import random
import re
from dataclasses import replace
from typing import Optional

from common import choose
from program import TENSOR, Line, Program

BINDING = re.compile(r"((?:torch::Tensor )?\$\w+) = (.*);")
# Names that suggest a role, to be given to variables that have another.
NAMES = """loss losses target labels output logits probs hidden state weight grad no_grad detached clone view buffer
    optimizer model cache tmp result i n x self _ unused device epoch batch total""".split()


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
        if program.lines[first].is_else():
            continue
        end, depth, declared = program.block_end(first), 0, []
        for last, line in enumerate(program.lines[first:end], first + 1):
            if line.text.startswith("return"):
                break
            if depth == 0 and (variable := line.declares()):
                declared.append(variable)
            depth += line.nesting()
            if program.lines[last].is_else():
                continue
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
    matches = [(index, match) for index, match in matches if program.types()[match[1].split("$")[1]] == TENSOR]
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
