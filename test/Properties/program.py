"""A scenario's function as a list of lines, for the metamorphic test to rewrite."""

import re
from dataclasses import dataclass, field, replace
from string import Template
from typing import Optional

TENSOR = "torch::Tensor"
DECLARATION = re.compile(r"(\w[\w:<>]*) &?\$(\w+)")


@dataclass(frozen=True)
class Line:
    text: str
    site: int

    def declares(self) -> Optional[tuple[str, str]]:
        match = DECLARATION.match(self.text)
        return (match[1], match[2]) if match and match[1] != "return" else None

    def uses(self) -> list[str]:
        return re.findall(r"\$(\w+)", self.text)

    def is_else(self) -> bool:
        return self.text == "else {"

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
