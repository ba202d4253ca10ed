"""Turns the model's examples into a program, and compares its output with the analysis's claims."""

import json
import re
import sys
from collections import Counter
from functools import cache, partial
from pathlib import Path

import covered
import traits
import yaml

sys.path.append(str(Path(__file__).parent.parent / "Inputs"))
from libtorch import LibTorch  # noqa: E402
from symbols import equations, solvable  # noqa: E402

# Up to this release, each loss that the model says owns a buffer has one.
LAST_WITH_BUFFERS = (2, 14)
INPUTS = {
    "x": "torch::rand({4, 6})",
    "g": "torch::rand({4, 6}, torch::requires_grad()) * 1",
    "d": "torch::rand({4, 6}, torch::kDouble)",
    "n": "torch::randint(1, 5, {4, 6}, torch::kLong)",
    "labels": "torch::tensor({0, 1, 2, 3})",
    "image": "torch::rand({1, 1, 4, 6})",
    "volume": "torch::rand({1, 1, 2, 3, 4}, torch::requires_grad()) * 1",
    "square": "torch::eye(4, torch::requires_grad()) * 2",
    "z": "torch::rand({4, 6}, torch::kComplexFloat)",
    "quantised": "torch::quantize_per_tensor(torch::rand({1, 1, 4, 6}), 0.1, 0, torch::kQUInt8)",
}
BUFFERS = {"doubles": "std::vector<double> doubles{1, 2};", "ints": "std::vector<int> ints{1, 2};"}
STATEMENTS = ("probe(", "outcome(", "accepts(", "twice(", "fails(", "holds(")
PREDICTIONS = {"input", "anchor"}
OUTCOMES = {"throws at this call": "forward", "in backward()": "backward", "silently": "silent"}


@cache
def rows(folder, file, key=None):
    return yaml.safe_load(Path(folder, f"{file}.yaml").read_text())[key or file]


def expand(row):
    """An example with `$` runs for each name. C++ operators have examples of their own."""
    assert row["examples"], row["names"]
    names = [name for name in row["names"] if not name.startswith("operator")]
    for example in row["examples"]:
        yield from [example.replace("$", name) for name in names] if "$" in example else [example]


def loss_call(example, wide):
    def tensor(match):
        shape = "{6}" if "weight" in match[1] else "{4, 6}"
        made = f"torch::rand({shape}, torch::{'kDouble' if match[1] in wide else 'kFloat'})"
        return made + ".requires_grad_()" * (match[1] in PREDICTIONS)

    return re.sub(r"\$(\w+)", tensor, example)


def loss_statements(example):
    roles = sorted(set(re.findall(r"\$(\w+)", example)))
    yield f"probe({loss_call(example, [])}, __LINE__);"
    for wide in [[], roles] if len(roles) > 1 else []:
        yield f"outcome(__LINE__, [&] {{ return {loss_call(example, wide)}; }}); // matching"
    for role in set(roles) - PREDICTIONS:
        for wide in [role], set(roles) - {role}:
            yield f"outcome(__LINE__, [&] {{ return {loss_call(example, wide)}; }});"


def index_statements(example):
    for dtype in ("Long", "Int", "Byte", "Bool", "Float"):
        index = f"torch::tensor({{0, 1, 1, 0}}).to(torch::k{dtype})"
        yield f"accepts(__LINE__, [&] {{ return {example.replace('$index', index)}; }});"


def having(folder, trait):
    return next(row["names"] for row in rows(folder, "traits") if row["is"] == trait)


def saving_expressions(folder):
    """The layers with parameters, and the losses."""
    for row in rows(folder, "modules"):
        yield from expand(row) if row.get("parameters") else []
    for row in rows(folder, "losses"):
        yield from (loss_call(example, []) for example in row["examples"])


def write(folder, output, torch):
    installed = covered.operators(Path(torch, "include")) | covered.modules(Path(torch, "include"))
    groups = []
    for file in "operators", "modules":
        names = Counter(name for row in rows(folder, file) for name in row["names"])
        assert max(names.values()) == 1, f"in two rows: {names.most_common(1)}"
        present = [row for row in rows(folder, file) if "some-releases" not in row or installed >= {*row["names"]}]
        groups += [[f"probe({e}, __LINE__);" for e in expand(row)] for row in present]
    groups += [[s for e in row["examples"] for s in loss_statements(e)] for row in rows(folder, "losses")]
    indices = rows(folder, "traits", "indices")
    groups += [[s for e in row["examples"] for s in index_statements(e)] for row in indices]
    groups += traits.statements(partial(having, folder))
    groups += [[f"twice({e}, __LINE__);" for e in saving_expressions(folder)]]
    lines = ['#include "Probe.h"']
    for number, statements in enumerate(groups):
        words = set(re.findall(r"\w+", " ".join(statements)))
        lines += [f"void group{number}() {{", *(text for name, text in BUFFERS.items() if name in words)]
        lines += [f"auto {name} = {value}; input({name}, __LINE__);" for name, value in INPUTS.items() if name in words]
        lines += [*statements, "Inputs.clear(); }"]
    lines += ["int main() {", *(f"group{number}();" for number in range(len(groups))), "}"]
    Path(output).write_text("\n".join(lines) + "\n")


def facts(path):
    pairs = (line.split(":", 1) for line in path.read_text().splitlines())
    return {int(line): dict(word.split("=") for word in words.split()) for line, words in pairs}


def agrees(key, claim, actual):
    if key == "sizes":
        return solvable(equations(claim, actual))
    return claim == actual


def compare(folder, torch):
    folder = Path(folder)
    source = (folder / "examples.cpp").read_text().splitlines()
    actual, claimed = facts(folder / "actual.txt"), facts(folder / "claimed.txt")
    findings = {f["line"]: f["message"] for f in json.loads((folder / "findings.json").read_text())["findings"]}
    wrong, checked = [], 0
    for line, truth in actual.items():
        text = source[line - 1]
        claims = claimed.get(line, {})
        if "outcome" in truth:
            said = [stage for words, stage in OUTCOMES.items() if words in findings.get(line, "")]
            claims = {"outcome": said[0] if said else "not reported"}
            if text.endswith("// matching"):
                claims = {"outcome": "reported" if said else "silent"}
        elif "saves" in truth or "holds" in truth:
            claims = dict.fromkeys(truth, "1")
        elif "fails" in truth:
            if line not in findings and text.endswith("// or silent"):
                continue
            claims = {"fails": "1" if line in findings else "not reported"}
        elif "accepts" in truth:
            claims = {"accepts": "0" if " needs " in findings.get(line, "") else "1"}
        elif re.search("[lL]oss|entropy|kl_div", text):
            claims.setdefault("owns-buffer", "0")
            # The claim is for the fix, which copies a scalar: harmless in the releases that have no such buffer.
            if truth["owns-buffer"] == "0" and LibTorch(torch).version > LAST_WITH_BUFFERS:
                del claims["owns-buffer"]
        if text.startswith(("probe(", "holds(")) and " throws" in findings.get(line, ""):
            wrong.append(f"{text}\n    it runs, but: {findings[line]}")
        if not claims:
            wrong.append(f"{text}\n    nothing is claimed")
        checked += len(claims)
        wrong += [
            f"{text}\n    {key}: claimed {claim}, really {truth[key]}"
            for key, claim in claims.items()
            if not agrees(key, claim, truth[key])
        ]
    print(f"{checked} claims about {len(actual)} expressions, {len(wrong)} wrong", *wrong, sep="\n")
    assert len(actual) == sum(text.startswith(STATEMENTS) for text in source)
    sys.exit(bool(wrong))


def schemas(folder, header):
    copying = {name for row in rows(folder, "operators") if "storage" not in row for name in row["names"]}
    views = set(re.findall(r'"aten::(\w+)[.\w]*\([^"]*-> \(?Tensor\(a\)', Path(header).read_text()))
    assert "select" in views, "no schemas were read"
    assert not copying & views, copying & views


{"write": write, "compare": compare, "schemas": schemas}[sys.argv[1]](*sys.argv[2:])
