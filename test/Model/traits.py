"""Statements that put the traits of traits.yaml to the test. `having(trait)` gives the names that have one.

A statement of `fails` is a fault that a check must report, unless it ends in `// or silent`. If it is reported, it must
throw with the given words. A statement of `holds` must be true.
"""

import re

LEAF = "torch::rand({4, 4}, torch::requires_grad())"
PLAIN = "torch::rand({4, 4})"
SPOILED = "modified by an inplace operation"
# Calls of the names that take more than their operands `a` and `b`.
CALLS = {
    "softmax": "a.softmax(1)",
    "log_softmax": "a.log_softmax(1)",
    "pow": "a.pow(3)",
    "mv": "a.mv(b[0])",
    "dot": "a[0].dot(b[0])",
    "bmm": "a.unsqueeze(0).bmm(b.unsqueeze(0))",
    "addmm": "a.addmm(a, b)",
    "index_add": "a.index_add(0, labels, b)",
    "index_copy": "a.index_copy(0, labels, b)",
    "scatter": "a.scatter(0, labels.view({1, 4}), b)",
    "scatter_add": "a.scatter_add(0, labels.view({1, 4}), b)",
    "addcmul": "a.addcmul(b, b)",
    "index_put": "a.index_put({0}, b[0])",
    "index_fill": "a.index_fill(0, labels[0], 1)",
    "masked_fill": "a.masked_fill(labels > 1, 1)",
}


def call(name, operands):
    """Of `name` on `a`, or on `a` and `b`."""
    if name.startswith("operator"):
        return f"a {name.removeprefix('operator')} b"
    if name[0].isupper():
        return f"nn::{name}()(a)"
    if rank := re.fullmatch(r"conv.*(\d)d", name):
        sizes = "{4, 4" + ", 1" * int(rank[1]) + "}"
        return f"torch::{name}(a.view({sizes}), b.view({sizes}))"
    return CALLS.get(name, f"torch::{name}({', '.join('ab'[:operands])})")


def in_place(name):
    if name.startswith("operator"):
        return f"a {name[-1]}= b"
    return CALLS.get(name, f"a.{name}(b)").replace("(", "_(", 1)


def fails(words, body, sure=True):
    return f'fails(__LINE__, "{words}", [&] {{ {body} }});' + " // or silent" * (not sure)


def holds(setup, condition):
    return f"holds(__LINE__, [&] {{ {setup} return {condition}; }}());"


def pointwise(having):
    arguments = {"to": "torch::kDouble", "toType": "torch::kDouble", "type_as": "d", "clamp": "0, 1", "clip": "0, 1"}
    arguments |= dict.fromkeys(["add", "sub", "mul", "div", "clamp_min", "clamp_max", "eq", "ne", "lt", "gt"], "2")
    for name in having("pointwise"):
        if name.startswith("operator"):
            yield f"probe(x.t() {name.removeprefix('operator')} 2, __LINE__);"
        elif name.endswith("_like"):
            yield f"probe(torch::{name}(x.t()), __LINE__);"
        elif name != "cuda":
            yield f"probe(x.t().{name}({arguments.get(name, '')}), __LINE__);"


def saving(having):
    """Nothing but the call under test saves a tensor in these: each operand is a leaf, or needs no gradient."""
    for name in having("saves"):
        binary = name.startswith("operator") or name in ("mm", "matmul", "mul", "div")
        for a, b in [(LEAF, PLAIN), (PLAIN, LEAF)][: 1 + binary]:
            yield f"twice([] {{ auto a = {a}, b = {b}; return {call(name, 1 + binary)}; }}(), __LINE__);"


def spoiling(having):
    """Each operand and the result is written to between the call and its backward pass."""

    def writes(expression, saved, a=f"{LEAF}.clone()", b=None):
        setup = f"auto a = {a}{f', b = {b}' if b else ''}, r = {expression};"
        for target in "abr" if b else "ar":
            yield fails(SPOILED, f"{setup} {target}.add_(1); r.sum().backward();", sure=target == saved)

    for name in having("saves-result"):
        yield from writes(call(name, 1), "r")
    for name in having("saves-input"):
        yield from writes(call(name, 1), "a")
    for name in having("saves-other"):
        yield from writes(call(name, 2), "b", b=PLAIN)
        yield from writes(call(name, 2), "a", a=PLAIN, b=f"{LEAF}.clone()")
    for layer in "Linear(4, 2)", "GRUCell(4, 2)", "RNNCell(4, 2)", "Conv1d(4, 2, 1)":
        yield from writes(f"nn::{layer}(a)", "a", a=PLAIN)
    # These may save a copy in its place.
    yield from writes("a.sin_()", None)
    yield from writes("a.mul_(b)", None, b=f"{LEAF}.clone()")
    yield from writes("a.matmul(b)", None, a=LEAF + ".clone()", b="torch::rand({2, 4, 4})")
    yield from writes("a.matmul(b)", None, a="torch::rand({3, 4, 4})", b=f"{LEAF}.expand({{2, 3, 4, 4}}).clone()")
    for padding in "padding(1).padding_mode(torch::kCircular)", "padding(torch::kSame)":
        yield from writes(f"nn::Conv1d(nn::Conv1dOptions(4, 2, 2).{padding})(a)", None, a="torch::rand({1, 4, 4})")


def mixing(having):
    for name in having("one-dtype") + having("writes-own-dtype"):
        yield fails("", f"auto a = {PLAIN}, b = torch::rand({{4, 4}}, torch::kDouble); {call(name, 2)};")
        yield holds(f"auto a = {PLAIN}, b = a;", f"{call(name, 2)}.defined()")
    for name in having("float-target"):
        loss = f"nn::{name}()" if name[0].isupper() else f"F::{name}"
        yield fails("Long", f"{loss}(x, n % 2);")
    for name in "mse_loss", "huber_loss":
        yield fails("Long", f"F::{name}(g, n).backward();", sure=False)


def writing(having):
    """Not-a-number shows which of the old values are left."""
    setup = f"auto a = torch::full({{4, 4}}, NAN), b = {PLAIN};"
    for name in having("accumulates"):
        yield holds(f"{setup} {in_place(name)};", "a.isnan().all().item<bool>()")
    for name in having("scatters"):
        yield holds(f"{setup} {in_place(name)};", "a.isnan().any().item<bool>() && !a.isnan().all().item<bool>()")


def dropping(having):
    for name in having("drops"):
        dropped = f"torch::{name}(a, 0.5, true)" if name == "feature_dropout" else f"F::{name}(a)"
        yield holds("auto a = torch::ones({1, 1, 1, 1});", f"!{dropped}.equal(a)")


def tallying(having):
    for name in having("tallies"):
        yield holds("auto a = torch::arange(4) > 0;", f"a.{name}().item<int64_t>() == 3")


def statements(having):
    """In groups, each of which becomes a function."""
    return [list(group(having)) for group in (pointwise, saving, spoiling, mixing, writing, dropping, tallying)]
