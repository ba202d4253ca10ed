"""session.py FAULTS FLAG...: uses libtorch-tidy-clangd as an editor does."""

import os
import sys
import tempfile
from pathlib import Path

from lsp import Server

faults, flags = Path(sys.argv[1]), sys.argv[2:]
# Outside the checkout, so that no configuration file lies above it.
scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name).resolve()
GRAPH, VIEW = "torch-retained-graph", "torch-retained-view"
(folder / "compile_flags.txt").write_text("\n".join(flags))
environment = {**os.environ, "XDG_CONFIG_HOME": str(folder)}
server = Server(["libtorch-tidy-clangd", "--background-index=0"], folder, environment)


def by_code(diagnostics):
    return {d.get("code"): d for d in diagnostics}


def code_actions(span, diagnostics):
    params = {"textDocument": document, "range": span, "context": {"diagnostics": diagnostics}}
    return server.request("textDocument/codeAction", params)


def apply(action, text):
    lines = text.splitlines(keepends=True)

    def offset(position):
        return sum(map(len, lines[: position["line"]])) + position["character"]

    for edit in sorted(action["edit"]["changes"][file.as_uri()], key=lambda e: -offset(e["range"]["start"])):
        text = text[: offset(edit["range"]["start"])] + edit["newText"] + text[offset(edit["range"]["end"]) :]
    return text


def quick_fix(diagnostic, text):
    actions = code_actions(diagnostic["range"], [diagnostic])
    return apply(next(action for action in actions if action.get("kind") == "quickfix"), text)


# Open, see the finding, apply the code action, see it go.
file = folder / "faults.cpp"
document = {"uri": file.as_uri()}
text = faults.read_text()
file.write_text(text)
found = by_code(server.open(file))
assert {GRAPH, VIEW, "torch-loss-dtype-mismatch"} <= found.keys(), found
assert all(d["severity"] > 1 for d in found.values()), found
assert found[GRAPH]["range"]["start"] == {"line": 7, "character": 21}, found[GRAPH]
assert [n["location"]["range"]["start"]["line"] for n in found[GRAPH]["relatedInformation"]] == [5, 6]
fixed = quick_fix(found[GRAPH], text)
assert "losses.push_back(loss.detach());" in fixed, fixed
found = by_code(server.edit(file, fixed))
assert GRAPH not in found and VIEW in found, found

# A fix that hangs on a note is a quick fix too.
fixed = quick_fix(found["torch-loss-dtype-mismatch"], fixed)
assert "torch-loss-dtype-mismatch" not in by_code(server.edit(file, fixed)), fixed

# The rest of clangd is there: hover, and the refactorings.
loss = {"line": 6, "character": 5}
assert "Tensor" in str(server.request("textDocument/hover", {"textDocument": document, "position": loss}))
auto = {"start": {"line": 5, "character": 4}, "end": {"line": 5, "character": 8}}
assert any("deduced type" in action["title"] for action in code_actions(auto, []))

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
for end in range(5, len(typed), 13):
    assert GRAPH in by_code(server.edit(file, text + typed[:end])), typed[:end]
broken = by_code(server.edit(file, text.replace("loss.backward();", "loss.backw")))
assert GRAPH not in broken and VIEW in broken and any(d["severity"] == 1 for d in broken.values()), broken
assert GRAPH not in by_code(server.edit(file, text.replace("push_back(loss);", "push_back(loss); // NOLINT")))

# An error costs its statement, which may change only what it names.
for named, stays in (("1", True), ("1, loss", False)):
    unknown = text.replace("loss.backward();", f"loss.backward(); tracking::record({named});")
    assert (GRAPH in by_code(server.edit(file, "#include <tracking/tracking.h>\n" + unknown))) == stays, named


def configured(name, settings):
    """What is found under a configuration file, in a source that needs few of LibTorch's headers."""
    source = folder / str(server.serial) / "row.cpp"
    source.parent.mkdir()
    source.with_name(name).write_text(settings)
    source.write_text(
        "#include <ATen/ops/randn.h>\nint *none = 0;\n"
        "at::Tensor row() { auto table = at::randn({512, 512}); return table.select(0, 0); }\n"
    )
    return by_code(server.open(source)).keys() & {VIEW, "modernize-use-nullptr"}


# The user's configuration wins.
assert configured(".clang-tidy", "Checks: modernize-use-nullptr") == {VIEW, "modernize-use-nullptr"}
assert configured(".clang-tidy", "Checks: -*,modernize-use-nullptr") == {"modernize-use-nullptr"}
assert configured(".clangd", "Diagnostics: {ClangTidy: {Remove: torch-retained-*}}") == set()
assert server.stop() == 0
