"""session.py FAULTS FLAG...: uses libtorch-tidy-clangd as an editor does."""

import itertools
import json
import os
import sys
import tempfile
from pathlib import Path

from editing import by_code, code_actions, exactly, facts, hover, ours, quick_fix
from lsp import Server

faults, flags = Path(sys.argv[1]), sys.argv[2:]
# Outside the checkout, so that no configuration file lies above it.
scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name).resolve() / "project"
folder.mkdir()
# The database of another project, in a folder around this one, has no say in its flags.
folder.with_name("other.cpp").touch()
command = ["c++", *flags, "-Dlosses=theirs", "other.cpp"]
entry = {"directory": str(folder.parent), "file": "other.cpp", "arguments": command}
folder.with_name("compile_commands.json").write_text(json.dumps([entry]))
GRAPH, VIEW, DTYPE = "torch-retained-graph", "torch-retained-view", "torch-loss-dtype-mismatch"
(folder / "compile_flags.txt").write_text("\n".join(flags))
environment = {**os.environ, "XDG_CONFIG_HOME": str(folder)}
server = Server(["libtorch-tidy-clangd", "--background-index=0"], folder, environment)

# Open, see the finding, apply the code action, see it go.
file = folder / "faults.cpp"
text = faults.read_text()
file.write_text(text)
found = by_code(server.open(file, until=ours))
every = ours(found.values())
assert {GRAPH, VIEW, DTYPE} <= every, found
assert all(d["severity"] > 1 for d in found.values()), found
assert "'losses'" in found[GRAPH]["message"], found[GRAPH]
assert found[GRAPH]["range"]["start"] == {"line": 7, "character": 21}, found[GRAPH]
assert [n["location"]["range"]["start"]["line"] for n in found[GRAPH]["relatedInformation"]] == [5, 6]
fixed = quick_fix(server, file, found[GRAPH], text)
assert "losses.push_back(loss.detach());" in fixed, fixed
found = by_code(server.edit(file, fixed, exactly(*every - {GRAPH})))

# A fix that hangs on a note is a quick fix too.
server.edit(file, quick_fix(server, file, found[DTYPE], fixed), exactly(*every - {GRAPH, DTYPE}))

# The rest of clangd is there: hover, and the refactorings.
assert "Tensor" in hover(server, file, 6, 5)
auto = {"start": {"line": 5, "character": 4}, "end": {"line": 5, "character": 8}}
assert any("deduced type" in action["title"] for action in code_actions(server, file, auto, []))

blank_lines = itertools.count(1)


def after(edited):
    """The diagnostics once a run has seen the edit. A further fault, on another line each time, shows that."""
    head, include, tail = edited.partition("#include <torch/torch.h>\n")
    head += include + "int first;" + "\n" * next(blank_lines)
    sign = f"void sign{len(head)}(torch::Tensor x) {{ x.relu(); }}\n"

    def is_signed(diagnostics):
        return any(d["range"]["start"]["line"] == head.count("\n") for d in diagnostics)

    return by_code(server.edit(file, head + sign + tail, is_signed))


# A half-typed function does not hide the finding before it.
typed = """
struct Net : torch::nn::Module {
  std::vector<torch::Tensor> kept;
  template <class T> auto step(T x) { return [&, this] { return x.sum(); }(); }
  void fit(torch::nn::Linear &net) {
    for (auto [a, b] : std::map<int, torch::Tensor>{}) kept.push_back(step(net(b))[0]);
  }
};
"""
for end in range(5, len(typed), 29):
    assert GRAPH in after(text + typed[:end]), typed[:end]
broken = after(text.replace("loss.backward();", "loss.backw"))
assert GRAPH not in broken and VIEW in broken and any(d["severity"] == 1 for d in broken.values()), broken
assert GRAPH not in after(text.replace("push_back(loss);", "push_back(loss); // NOLINT"))

# An error costs its statement, which may change only what it names.
for named, stays in (("1", True), ("1, loss", False)):
    unknown = text.replace("loss.backward();", f"loss.backward(); tracking::record({named});")
    assert (GRAPH in after("#include <tracking/tracking.h>\n" + unknown)) == stays, named


# A hover leaves out what does not hold on every path. The file is not on the disk.
unsure = folder / "unsure.cpp"
cases = """#include <ATen/autocast_mode.h>
bool flag();
void use(at::Tensor);
void skipped(int n) { auto y = at::zeros({2}); for (int i = 0; i < n; ++i) y = at::zeros({2}, at::kInt); use(y); }
void either() { auto x = at::zeros({2}), y = at::zeros({5}); (flag() ? x : y) = at::zeros({9}); use(y); }
void meta() { auto y = at::zeros({2}, at::kMeta); use(y); }
void halve(at::Tensor x, int n) { auto y = x.slice(0, 0, 4); if (flag()) halve(y.to(at::kInt), n - 1); use(y); }
void start() { halve(at::zeros({8}), 3); at::zeros({2}).relu(); }
void named() { auto y = at::zeros({2}, at::Device("meta")); use(y); }
void mixed() { at::autocast::set_cpu_enabled(true); auto y = at::eye(2).mm(at::eye(2)); use(y); }
void jumps() { auto y = at::zeros({2}); again: use(y); y = at::zeros({3}); if (flag()) goto again; use(y); }
void caught() { auto y = at::eye(2); try { y = at::eye(3); flag(); y = at::eye(2); } catch (...) {} use(y); }
void itself() { auto w = at::eye(2); w.requires_grad_(); auto y = w.flatten(1); use(y); }
"""
server.open(unsure, cases, until=ours)
said = [facts(server, unsure, n, len(cases.splitlines()[n]) - 5) for n in (3, 4, 5)]
assert said == ["[2], cpu, no graph", "float32 [?], cpu, no graph", "float32 [2], no graph"], said
for n in (6, 10):
    assert hover(server, unsure, n, len(cases.splitlines()[n]) - 5).startswith("variable")
said = [facts(server, unsure, n, len(cases.splitlines()[n]) - 5) for n in (8, 9, 11, 12)]
assert said[:3] == ["float32 [2], no graph", "[2, 2], cpu, no graph", "float32 [?, ?], cpu, no graph"], said
assert "[2, 2]" in said[3] and "attached" not in said[3], said


def configured(name, settings):
    """What is found under a configuration file, in a source that needs few of LibTorch's headers."""
    source = folder / str(server.serial) / "row.cpp"
    source.parent.mkdir()
    source.with_name(name).write_text(settings)
    source.write_text(
        "#include <ATen/ops/randn.h>\nint *none = 0;\n"
        "at::Tensor row() { auto table = at::randn({512, 512}); return table.select(0, 0); }\n"
        "void sign(at::Tensor x) { x.relu(); }\n"
    )
    return by_code(server.open(source, until=ours)).keys() & {VIEW, "modernize-use-nullptr"}


# The user's configuration wins.
assert configured(".clang-tidy", "Checks: modernize-use-nullptr") == {VIEW, "modernize-use-nullptr"}
assert configured(".clang-tidy", "Checks: -*,modernize-use-nullptr,torch-discarded-result") == {"modernize-use-nullptr"}
assert configured(".clangd", "Diagnostics: {ClangTidy: {Remove: torch-retained-*}}") == set()

# Nor has that database a say where clangd, for lack of another, does use it.
bare = folder.with_name("bare") / "row.cpp"
bare.parent.mkdir()
bare.write_text("#include <ATen/core/TensorBody.h>\nvoid sign(at::Tensor losses) { losses.relu(); }\n")
[found] = [d for d in server.open(bare, until=ours) if ours([d])]
assert "'losses'" in found["message"], found
assert server.stop() == 0
