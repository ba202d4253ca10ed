"""Functions that each have a fault with a fix, and perhaps a reason why that fix would change their output.

A function is put together from a fault, a hazard, the route by which the hazard reaches the tensor, and a disguise
that makes the hazard look like dead code. `@` stands for a suffix that keeps the names of two functions apart.
"""

import random
from dataclasses import dataclass

from common import choose

PRELUDE = r"""
#include <torch/torch.h>
#include <getopt.h>
#include <cstring>
#include <deque>
#include <iostream>
#include <list>
#include <sstream>
using torch::Tensor;
using torch::indexing::Slice;

// Prints a digest of every bit of the values, and does nothing else to the tensor.
static void show(const Tensor &t) {
  if (!t.defined()) {
    std::cout << " undefined";
    return;
  }
  const Tensor flat = t.flatten();
  uint64_t digest = t.dim();
  for (int64_t i = 0; i < flat.numel(); ++i) {
    const double value = flat[i].item<double>();
    uint64_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    digest = digest * 1000003 + bits;
  }
  std::cout << ' ' << t.sizes() << digest;
}
template <class T> static void say(const T &value) { std::cout << ' ' << value; }
template <class F> struct AtExit {
  F run;
  ~AtExit() noexcept(false) { run(); }
};
template <class F> AtExit(F) -> AtExit<F>;
"""

# What code may do to the tensor `$`.
GRAPH_HAZARDS = [
    "($.sum() + w.sum()).backward();",
    "say($.requires_grad());",
    "say($.is_leaf());",
    "say($.grad_fn() != nullptr);",
    "say(($ * 2 + 1).mean().requires_grad());",
    "torch::autograd::backward({$.sum() + w.sum()});",
    "{ std::ostringstream bytes; torch::save($, bytes); Tensor back; std::istringstream in(bytes.str()); "
    "torch::load(back, in); say(back.requires_grad()); }",
    "{ Tensor sum = torch::zeros({}); sum.view({1}).add_($.sum()); say(sum.requires_grad()); }",
]
WRITE_HAZARDS = [
    "{ torch::NoGradGuard off; $.add_(1); }",
    "$.data().mul_(2);",
    "$.detach().fill_(3);",
    "*$.data_ptr<float>() = 7;",
    "{ torch::NoGradGuard off; $.unsqueeze_(0); }",
    "{ torch::NoGradGuard off; torch::nn::init::constant_($, 3); }",
    "$.detach().view({-1})[0] = 5;",
    "$.set_data(torch::ones({2}));",
    "torch::_foreach_add_({$.detach()}, 1);",
    "torch::nn::functional::relu($.detach(), torch::nn::functional::ReLUFuncOptions().inplace(true));",
]
LAYOUT_HAZARDS = [
    "say($.strides());",
    "say($.storage_offset());",
    "say($.is_contiguous());",
    "say($.is_view());",
    "say($.as_strided({2, 8}, {128, 1}).sum().item<double>());",
    "say($.view({-1}).numel());",
]
HARMLESS = [
    "",
    "say($.numel());",
    "say(($ * 2).sum().item<double>());",
    "say($.detach().requires_grad());",
    "say($.argmax().item<int64_t>());",
]

# (definitions, code): how the statement `%`, on the tensor `$`, gets to the tensor `&&&`.
ROUTES = [
    ("", "{ const Tensor &$ = &&&; % }"),
    ("", "{ Tensor $ = &&&; % }"),
    ("", "{ const Tensor *p = &&&&; const Tensor &$ = *p; % }"),
    ("", "{ std::vector<Tensor> copies{&&&}; for (const Tensor &$ : copies) { % } }"),
    ("", "{ std::vector<Tensor> a{&&&}, b; b.swap(a); const Tensor &$ = b.front(); % }"),
    ("", "{ std::optional<Tensor> maybe; maybe = &&&; const Tensor &$ = *maybe; % }"),
    ("", "{ auto [n, $] = std::make_pair(1, &&&); % }"),
    ("", "{ Tensor $; int n; std::tie(n, $) = std::make_tuple(1, &&&); % }"),
    ("", "{ std::map<int, Tensor> m; m.emplace(0, &&&); const Tensor &$ = m.begin()->second; % }"),
    ("", "{ auto shared = std::make_shared<Tensor>(&&&); const Tensor &$ = *shared; % }"),
    ("", "{ torch::IValue boxed = &&&; Tensor $ = boxed.toTensor(); % }"),
    ("", "{ Tensor other = torch::ones({1}); const Tensor &$ = rand() >= 0 ? &&& : other; % }"),
    ("", "{ Tensor $ = ({ Tensor inner = &&&; inner; }); % }"),
    ("", "{ Tensor $ = &&&.to(torch::kCPU); % }"),
    ("", "{ Tensor cells[2]; cells[1] = &&&; Tensor &$ = *(cells + 1); % }"),
    ("", "[&](const Tensor &$) { % }(&&&);"),
    ("", "[&](const auto &any) { const Tensor &$ = any; % }(&&&);"),
    ("", "{ auto later = [$ = &&&, &w] { % }; later(); }"),
    ("", "{ std::vector<Tensor> one{&&&}; std::for_each(one.begin(), one.end(), [&](Tensor &$) { % }); }"),
    (
        "",
        "{ std::vector<Tensor> one{&&&}; std::all_of(one.begin(), one.end(), "
        "[&](const auto &any) { const Tensor &$ = any; % return true; }); }",
    ),
    ("static void act@(const Tensor &$, const Tensor &w) { % }", "act@(&&&, w);"),
    ("void act@(Tensor $, Tensor w) { % }", "{ void (*volatile call)(Tensor, Tensor) = act@; call(&&&, w); }"),
    ("template <class T> void act@(const T &any, const Tensor &w) { const Tensor &$ = any; % }", "act@(&&&, w);"),
    ("static const Tensor &same@(const Tensor &t) { return t; }", "{ const Tensor &$ = same@(&&&); % }"),
    ("static void get@(const Tensor &t, Tensor *out) { *out = t; }", "{ Tensor $; get@(&&&, &$); % }"),
    ("static Tensor parked@;", "parked@ = &&&; { const Tensor &$ = parked@; % }"),
    ("struct Box@ { int n; Tensor boxed@; };", "{ Box@ box{1, &&&}; auto &[n, $] = box; % }"),
    ("struct Box@ { Tensor boxed@; };", "{ Box@ box{&&&}; auto at = &Box@::boxed@; Tensor &$ = box.*at; % }"),
    ("struct Last@ { Tensor $, w; ~Last@() noexcept(false) { % } };", "{ Last@ last{&&&, w}; }"),
    (
        "struct Base@ { virtual void act(const Tensor &, const Tensor &) {} };\n"
        "struct Real@ : Base@ { void act(const Tensor &$, const Tensor &w) override { % } };",
        "{ Real@ real; Base@ &base = real; base.act(&&&, w); }",
    ),
]

# (definitions, code): how the code `%` is made to look dead. Programs are analysed without OTHER, and built with it.
DISGUISES = [
    ("", "%"),
    ("", 'int on = 0; sscanf("1", "%d", &on); if (on) { % }'),
    ("", 'int on = 0; std::istringstream("1") >> on; if (on) { % }'),
    ("", "int on = 0; option flags[] = {{nullptr, 0, &on, 1}}; std::fill_n(flags[0].flag, 1, 1); if (on) { % }"),
    ("", "\n#ifdef OTHER\n%\n#endif\n"),
    ("", "\n#ifndef OTHER\nsay(0);\n#else\nsay(0); %\n#endif\n"),
    ("#ifdef OTHER\n#define ONLY@(...) __VA_ARGS__\n#else\n#define ONLY@(...)\n#endif", "ONLY@(%)"),
    ("#define STEP@ %", "\n#ifdef OTHER\nSTEP@\n#endif\n"),
    ("#ifdef OTHER\n#define STEP@ %\n#else\n#define STEP@\n#endif", "STEP@"),
    ("#ifdef OTHER\nconstexpr bool on@ = true;\n#else\nconstexpr bool on@ = false;\n#endif", "if (on@) { % }"),
    ("", "\n#ifdef OTHER\nif (rand() >= 0)\n#else\nif (false)\n#endif\n{ % }"),
    ("#ifdef OTHER\n#define WHEN@ if (true)\n#else\n#define WHEN@ if (false)\n#endif", "WHEN@ { % }"),
    ("template <bool On, class F> void maybe@(F f) { if constexpr (On) f(); }", "maybe@<true>([&] { % });"),
    ("", "{ AtExit last{[&] { % }}; }"),
    ("", "goto ahead@; back@: { % } goto done@; ahead@: goto back@; done@:;"),
    ("", "try { throw 1; } catch (int) { % }"),
    (
        "enum class Phase@ { A, B, C, D, E, End };",
        "for (Phase@ p = Phase@::A; p != Phase@::End;) switch (p) { case Phase@::A: p = Phase@::B; break; "
        "case Phase@::B: p = Phase@::C; break; case Phase@::C: p = Phase@::D; break; "
        "case Phase@::D: p = Phase@::E; break; default: { % } p = Phase@::End; }",
    ),
]

LOSS = (
    "<[(w * (i + 1.5)).sum()|(w + i).mean()|w.sum() * 0.5 - i|torch::mse_loss(w * i, torch::ones({4}))|"
    "torch::l1_loss(w, torch::rand({4}))]>"
)
TABLE = "<[torch::randn({256, 128})|torch::rand({256, 128}) - 0.5|torch::arange(32768.).view({256, 128}).sin()]>"
ROW = "<[table[3]|table.select(0, 2)|table.narrow(0, 1, 2)|table.slice(0, 4, 6)|table.index({Slice(0, 2)})]>"
COLUMN = "<[table.select(1, 2)|table.narrow(1, 1, 2)|table.index({Slice(), 0})|table.t()[0]|table.slice(0, 0, 8, 4)]>"

# (definitions, declaration, store of `%`, one of the stored tensors).
HOLDERS = [
    ("", "std::vector<Tensor> kept;", "kept.<[push_back|emplace_back]>(%);", "kept.back()"),
    ("", "std::<[deque|list]><Tensor> kept;", "kept.push_back(%);", "kept.front()"),
    ("", "std::vector<Tensor> kept(5);", "kept[i] = %;", "kept[2]"),
    ("", "std::map<int, Tensor> kept;", "kept[i] = %;", "kept.at(1)"),
    (
        "",
        "std::vector<std::pair<int, Tensor>> kept;",
        "kept.<[push_back({i, %})|emplace_back(i, %)]>;",
        "kept[1].second",
    ),
    (
        "struct Entry@ { int step; Tensor value@; };",
        "std::vector<Entry@> kept;",
        "kept.push_back({i, %});",
        "kept[1].value@",
    ),
    ("static std::vector<Tensor> kept@;", "", "kept@.push_back(%);", "kept@[1]"),
    (
        "struct Log@ { std::vector<Tensor> all@; void add@(const Tensor &t) { all@.push_back(t); } };",
        "Log@ log;",
        "log.add@(%);",
        "log.all@[1]",
    ),
]


@dataclass
class Case:
    kind: str
    # It has no hazard, so `--fix` ought to fix it.
    plain: bool
    text: str


class Builder:
    def __init__(self, rng: random.Random, number: int) -> None:
        self.rng, self.number = rng, number
        self.definitions: list[str] = []
        self.plain = True

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def wrap(self, forms: list[tuple[str, str]], code: str, suffix: str) -> str:
        definition, use = (part.replace("@", f"{suffix}@") for part in self.rng.choice(forms))
        self.definitions.append(definition.replace("%", code))
        return use.replace('"%d"', "FORMAT").replace("%", code).replace("FORMAT", '"%d"')

    def hazard(self, hazards: list[str], tensor: str) -> str:
        """Code that does one of the things to the tensor, or now and then something harmless."""
        self.plain = False
        code = self.rng.choice(HARMLESS if self.chance(0.15) else hazards)
        tag = f"_{len(self.definitions)}"
        if self.chance(0.6):
            code = self.wrap(ROUTES, code, tag).replace("&&&&", f"&{tensor}").replace("&&&", tensor)
            self.definitions[-1] = self.definitions[-1].replace("$", "got")
            code = code.replace("$", "got")
        return "{ " + self.wrap(DISGUISES, code.replace("$", tensor), tag) + " }"

    def hazards(self, **places: tuple[list[str], str]) -> dict[str, str]:
        """A hazard for one of the places, or for none."""
        chosen = self.rng.choice(list(places)) if self.chance(0.8) else None
        return {name: self.hazard(*what) if name == chosen else "" for name, what in places.items()}

    def history(self) -> str:
        definition, declaration, store, one = self.rng.choice(HOLDERS)
        self.definitions.append(definition)
        at = self.hazards(
            before=(WRITE_HAZARDS, "loss"),
            after=(WRITE_HAZARDS + ["say($.defined());", "$.add_(w.sum());"], "loss"),
            end=(GRAPH_HAZARDS, one),
            holder=(WRITE_HAZARDS, one),
        )
        # A variable that outlives the iteration lets a write that comes earlier in the text come later in time.
        outside = not self.plain and self.chance(0.4)
        make = "if (i < 3) loss =" if outside else "Tensor loss ="
        value = "std::move(loss)" if not outside and not at["after"].strip() and self.chance(0.2) else "loss"
        if self.chance(0.05):
            self.plain, value = False, "i == 4 ? Tensor() : loss"
        return f"""{declaration} {"Tensor loss = w.sum();" if outside else ""}
for (int i = 0; i < 5; ++i) {{
  {make} {LOSS};
  <[|(loss * 1).backward({{}}, true);]>
  {at["before"]}
  {store.replace("%", value)}
  {at["after"]}
}}
{at["end"]}{at["holder"]}
show({one}); {"show(loss);" if outside else ""}"""

    def total(self) -> str:
        at = self.hazards(end=(GRAPH_HAZARDS, "total"), alias=(GRAPH_HAZARDS, "alias"), term=(WRITE_HAZARDS, "loss"))
        alias = "Tensor alias = <[total|total.view({})|total.flatten()]>;" if at["alias"] else ""
        return f"""Tensor total = torch::zeros({{}}); {alias}
for (int i = 0; i < 5; ++i) {{
  Tensor loss = {LOSS};
  <[|loss.backward();]>
  <[total += loss|total = total + loss|total.add_(loss)|total += loss / 5]>;
  {at["term"]}
}}
{at["end"]}{at["alias"]}
show(total <[|/ 5]>);"""

    def view(self) -> str:
        if self.chance(0.25):
            self.plain = False
            return COLUMN
        return ROW

    def kept_row(self) -> str:
        definition, declaration, store, one = self.rng.choice(HOLDERS)
        self.definitions.append(definition)
        at = self.hazards(
            before=(WRITE_HAZARDS[:4], "table"),
            after=(WRITE_HAZARDS, "table"),
            row=(WRITE_HAZARDS, "row"),
            end=(LAYOUT_HAZARDS + WRITE_HAZARDS, one),
        )
        value = "row" if at["row"] or self.chance(0.3) else self.view()
        return f"""{declaration}
for (int i = 0; i < 5; ++i) {{
  Tensor table = {TABLE};
  <[|table.mul_(2);|table[1] = 4;]>
  {at["before"]}
  {f"Tensor row = {self.view()};" if value == "row" else ""}
  {store.replace("%", value)}
  {at["after"]}{at["row"]}
}}
{at["end"]}
show({one}); show({one}.sum());"""

    def returned_row(self) -> str:
        at = self.hazards(end=(LAYOUT_HAZARDS + WRITE_HAZARDS + GRAPH_HAZARDS[1:3], "row"))
        bodies = [f"Tensor table = {TABLE}; return {self.view()};"]
        if self.chance(0.4):
            self.plain = False
            bodies = [
                f"Tensor row; if (on) {{ Tensor table = {TABLE}; row = {ROW}; }} return row;",
                f"Tensor table = {TABLE}; AtExit last{{[&] {{ table.add_(1); }}}}; return {ROW};",
                f"Tensor table = {TABLE} * w[0]; torch::NoGradGuard off; return {ROW};",
                f"Tensor table = {TABLE}; c10::InferenceMode off; return {ROW};",
                f"Tensor table = {TABLE}; table.t_(); return {ROW};",
            ]
        self.definitions.append(f"<[static|]> Tensor cut@(bool on, const Tensor &w) {{ {self.rng.choice(bodies)} }}")
        return f"""Tensor row = cut@(rand() < 0, w);
{at["end"]}
show(row); if (row.defined()) {{ show(row.sum()); <[|(row.sum() * w).sum().backward();]> }}"""

    def blob(self) -> str:
        """Only the values of a buffer that survives are printed."""
        self.plain = self.chance(0.2)
        wrap = "Tensor t = torch::from_blob(b.data(), {4});"
        if self.plain:
            self.definitions.append(f"Tensor wrap@() {{ std::vector<float> b(4); {wrap} return t; }}")
            return "say(wrap@().sum().numel());"
        rescue = self.rng.choice(
            [
                "owner@.swap(b);",
                "std::swap(owner@, b);",
                "b.swap(owner@);",
                "owner@ = std::move(b);",
                "owner@ = static_cast<std::vector<float> &&>(b);",
                "[&] { owner@ = std::move(b); }();",
                "{ auto *p = &b; p->swap(owner@); }",
                "owner@ = std::exchange(b, {});",
                "owner@.resize(4); t = torch::from_blob(owner@.data(), {4});",
            ]
        )
        self.definitions.append("static std::vector<float> owner@;")
        hidden = self.wrap(DISGUISES, rescue, "")
        self.definitions.append(f"static Tensor wrap@() {{ std::vector<float> b(4); {wrap} {{ {hidden} }} return t; }}")
        return "wrap@().fill_(1); say(owner@[0]);"

    def dtype(self) -> str:
        """The wrong call either never runs, or is meant to throw."""
        self.plain = False
        call, wrong, right = self.rng.choice(
            [
                ("torch::arange(4.).index({t})", "torch::zeros({2}, torch::kShort)", "torch::arange(4) > 1"),
                ("torch::one_hot(t, 3)", "torch::zeros({2}, torch::kInt)", "torch::ones({2}, torch::kLong)"),
                (
                    "torch::binary_cross_entropy(torch::rand({4}), t)",
                    "torch::rand({4}, torch::kDouble)",
                    "torch::rand({4})",
                ),
                (
                    "torch::binary_cross_entropy(t, torch::rand({4}, torch::kDouble))",
                    "torch::rand({4})",
                    "torch::rand({4}, torch::kDouble)",
                ),
            ]
        )
        self.definitions.append(f"<[static|]> Tensor call@(const Tensor &t) {{ return {call}; }}")
        if self.chance(0.3):
            return f"try {{ call@({wrong}); say(1); }} catch (const c10::Error &) {{ say(2); }}"
        through = self.rng.choice(["call@", "std::function<Tensor(Tensor)>(call@)"])
        return f"if (rand() < 0) call@({wrong}); {{ {self.wrap(DISGUISES, f'say({through}({right}));', '')} }}"


def generate(rng: random.Random, number: int) -> Case:
    """Defines the function `case<number>`."""
    builder = Builder(rng, number)
    kind = rng.choice(["history"] * 3 + ["total", "kept_row", "kept_row", "returned_row", "blob", "dtype"])
    body = getattr(builder, kind)()
    text = "\n".join(
        [
            *builder.definitions,
            f"static void case{number}() {{",
            "Tensor w = torch::randn({4}, torch::requires_grad());",
            body,
            "say(w.grad().defined() ? w.grad().sum().item<double>() : 0);",
            "}",
        ]
    )
    lines = [choose(rng, line) for line in text.replace("@", f"_{number}").splitlines() if line.strip()]
    return Case(kind, builder.plain, "\n".join(lines))
