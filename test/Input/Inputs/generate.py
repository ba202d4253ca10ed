"""Usage: generate.py SHAPE SIZE; prints a source of that shape and size, whose function `big` has one fault."""

import sys

shape, size = sys.argv[1], int(sys.argv[2])
FAULT = "auto table = torch::randn({512, 512}); return table[0];"


def repeat(line):
    return "".join(line.replace("#", str(i)).replace("@", str(i + 1)) + "\n" for i in range(size))


before, body = {
    "lines": ("", "auto t0 = x;\n" + repeat("auto t@ = t#.relu();")),
    "branches": ("", repeat("if (n == #) x = x.relu();")),
    "blocks": ("", repeat("if (n > #) {") + "x = x.relu();" + "}" * size),
    "loops": ("", repeat("for (int i# = 0; i# < n; ++i#) {") + "x = x.relu();" + "}" * size),
    "else-ifs": ("", repeat("if (n == #) x = x.relu(); else") + ";"),
    "calls": ("", "x = x" + ".relu()" * size + ";"),
    "operators": ("", "x = x" + " + x" * size + ";"),
    "recursion": (
        repeat("torch::Tensor f#(torch::Tensor x, int n);")
        + f"torch::Tensor f{size}(torch::Tensor x, int n) {{ return f0(x, n); }}\n"
        + repeat("torch::Tensor f#(torch::Tensor x, int n) { return n ? f@(x, n - 1) + f@(x, n / 2) + f0(x, n) : x; }"),
        "x = f0(x, n);",
    ),
}[shape]
print(f"#include <torch/torch.h>\n{before}torch::Tensor big(torch::Tensor x, int n) {{\n{body}\n{FAULT}\n}}")
