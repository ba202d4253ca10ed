"""Generates programs that keep tensors in random structures, and checks the holders that a run names.

Usage: holders.py generate SEED COUNT > SOURCE
       holders.py check SOURCE PROGRAM

Each of COUNT variables has a type of its own, nested from the layers below, and one line makes its tensors. Each tensor
also goes through a second structure that then lets go of it, which leaves a stale pointer behind.
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PRELUDE = """\
#include <any>
#include <array>
#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <torch/types.h>
#include <unordered_map>
#include <variant>
using torch::Tensor;
struct Base { virtual ~Base() = default; };
struct Other { virtual ~Other() = default; long Padding = 0; };
// Keeps the optimiser from holding a variable in registers alone.
template <typename T> void escape(T &Value) { asm volatile("" : : "r"(&Value) : "memory"); }
"""


class Layer(NamedTuple):
    """`@` is the inner type, `#` a number for new names, `Out` the layer and `PUT(x)` stores the tensor in `x`."""

    type: str
    put: str
    path: str = ""
    definition: str = ""
    # Whether each `put` makes a new inner object.
    grows: bool = False


LAYERS = [
    Layer("std::vector<@>", "PUT(Out.emplace_back());", "[]", grows=True),
    Layer("std::deque<@>", "PUT(I % 2 ? Out.emplace_back() : Out.emplace_front());", "[]", grows=True),
    Layer("std::list<@>", "PUT(Out.emplace_back());", "[]", grows=True),
    Layer("std::forward_list<@>", "PUT(Out.emplace_front());", "[]", grows=True),
    Layer("std::queue<@>", "PUT(Out.emplace());", "[]", grows=True),
    Layer("std::map<std::string, @>", "PUT(Out[std::to_string(I)]);", "[]", grows=True),
    Layer("std::unordered_map<int, @>", "PUT(Out[I]);", "[]", grows=True),
    Layer("std::vector<std::function<void()>>", "auto P = std::make_shared<@>(); PUT(*P); Out.push_back([P] {});",
          "[]!", grows=True),
    Layer("std::array<@, 3>", "PUT(Out[I % 3]);", "[]"),
    Layer("std::unique_ptr<@>", "if (!Out) Out = std::make_unique<@>(); PUT(*Out);"),
    Layer("std::shared_ptr<@>", "if (!Out) Out = std::make_shared<@>(); PUT(*Out);"),
    Layer("Raw#", "if (!Out.To) Out.To = new @(); PUT(*Out.To);", ".To", "struct Raw# { @ *To = nullptr; };"),
    Layer("std::optional<Box#>", "if (!Out) Out = Box#(); PUT(Out->Item);", ".Item", "struct Box# { @ Item; };"),
    Layer("std::variant<int, Box#>", "if (!Out.index()) Out = Box#(); PUT(std::get<1>(Out).Item);", ".Item",
          "struct Box# { @ Item; };"),
    Layer("std::any", "if (!Out.has_value()) Out = std::make_shared<@>(); "
          "PUT(*std::any_cast<std::shared_ptr<@>>(Out));", "!"),
    Layer("std::tuple<char, @, double>", "PUT(std::get<1>(Out));"),
    Layer("Wide#", "PUT(Out.Item);", ".Item", "struct alignas(32) Wide# { char Tag; Tensor Empty; @ Item; };"),
    Layer("std::unique_ptr<Base>", "if (!Out) Out = std::make_unique<Impl#>(); PUT(static_cast<Impl# &>(*Out).Kept);",
          ".Kept", "struct Impl# : Other, Base { @ Kept; };"),
]  # fmt: skip

# Each takes the tensor and lets go of it.
DECOYS = [
    ("std::vector<Tensor>", "$.push_back(T); if (I % 4 == 3) $.clear();"),
    ("std::deque<Tensor>", "$.push_back(T); $.pop_front();"),
    ("std::optional<Tensor>", "$ = T; $.reset();"),
    ("std::variant<char, Tensor>", "$ = T; $ = 'x';"),
    ("std::weak_ptr<Tensor>", "$ = std::make_shared<Tensor>(T);"),
]


def holder_name(path: str) -> str:
    """A name ends at the last container, and goes no further than a lambda or a `std::any`."""
    path = re.sub(r"(\[\])+", "[]", path.split("!")[0])
    return path.rpartition("[]")[0] if "[]" in path else path


def generate(seed: int, count: int) -> str:
    rng = random.Random(seed)
    top, members, local, body = [PRELUDE], [], [], []
    for variable in range(count):
        layers = rng.choices(LAYERS, k=rng.randint(0, 3))
        layers.insert(rng.randint(0, len(layers)), rng.choice([layer for layer in LAYERS if layer.grows]))
        inner, put = "Tensor", ""
        for depth, layer in enumerate(reversed(layers)):
            number = f"{variable}_{depth}"
            text = f"{layer.definition}\nusing T# = {layer.type};\n"
            store = re.sub(r"PUT\((.*?)\);", rf"{put}(\1, T, I);" if put else r"(\1) = T;", layer.put)
            text += f"void put#(T# &Out, const Tensor &T, int I) {{ {store} }}"
            top.append(text.replace("@", inner).replace("#", number))
            inner, put = f"T{number}", f"put{number}"

        decoy_type, decoy = rng.choice(DECOYS)
        declarations = f"{decoy_type} D{variable}; {inner} V{variable};"
        home = rng.choice(["global", "thread_local", "member", "local", "static"])
        prefix = "App->" if home == "member" else ""
        if home == "member":
            members.append(declarations)
        elif home == "local":
            local.append(f"{declarations} escape(V{variable});")
        elif home == "static":
            local.append(f"{decoy_type} D{variable}; static {inner} V{variable};")
        else:
            top.append(declarations.replace("; ", "; thread_local ", home == "thread_local"))
        name = holder_name(f"{prefix.replace('->', '.')}V{variable}" + "".join(layer.path for layer in layers))
        body += [
            "{",
            f"Tensor T = torch::zeros({{{64 + variable}}}); // HOLDER: {name}",
            f"{put}({prefix}V{variable}, T, I);",
            decoy.replace("$", f"{prefix}D{variable}"),
            "}",
        ]
    main = ["int main() {", "auto App = std::make_unique<Members>();", "escape(App);", *local]
    return "\n".join(
        [*top, "struct Members {", *members, "};", *main, "for (int I = 0; I < 60; ++I) {", *body, "}", "}"]
    )


def check(source: Path, program: Path) -> int:
    command = ["libtorch-tidy", "run", "--format=json", "--", str(program.resolve())]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    rows = {row["line"]: row for row in report["memory"]}
    failures = 0
    for number, text in enumerate(source.read_text().splitlines(), 1):
        expected = text.partition("// HOLDER: ")[2]
        row = rows.get(number, {})
        if expected and (row.get("variable"), row.get("holder")) != ("T", expected):
            print(f"{source}:{number}: '{row.get('variable')}' in '{row.get('holder')}', not 'T' in '{expected}'")
            failures += 1
    return failures


if __name__ == "__main__":
    if sys.argv[1] == "generate":
        print(generate(int(sys.argv[2]), int(sys.argv[3])))
    else:
        sys.exit(check(Path(sys.argv[2]), Path(sys.argv[3])) > 0)
