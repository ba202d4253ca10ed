"""project.py PROJECT: edits a project of several files that has no compile database."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from editing import by_code, exactly, facts, quick_fix
from lsp import Server

scratch = tempfile.TemporaryDirectory()
folder = Path(shutil.copytree(sys.argv[1], Path(scratch.name).resolve() / "my agent"))
GRAPH, VIEW, DTYPE = "torch-retained-graph", "torch-retained-view", "torch-loss-dtype-mismatch"
agent, main, data = (folder / "src" / name for name in ("agent.cpp", "main.cpp", "data.cpp"))
header = folder / "include/agent/agent.h"
server = Server(["libtorch-tidy-clangd", "--background-index=0"], folder, {**os.environ, "XDG_CONFIG_HOME": "/none"})

# Each open file has the driver's findings and no other diagnostic, so clangd has found the headers too.
shown = {file: server.open(file, until=exactly(code)) for file, code in ((agent, GRAPH), (header, DTYPE))}
assert any(n["method"] == "$/progress" and n["params"]["value"]["kind"] == "end" for n in server.notifications)
report = subprocess.run(["libtorch-tidy", "--format=json", "."], cwd=folder, capture_output=True).stdout
for file, diagnostics in shown.items():
    expected = [f for f in json.loads(report)["findings"] if f["file"] == str(file)]
    assert [(d["range"]["start"]["line"] + 1, d["message"]) for d in diagnostics] == [
        (f["line"], f["message"]) for f in expected
    ], diagnostics
notes = [note["location"]["uri"] for note in shown[agent][0]["relatedInformation"]]
assert (folder / "include/agent/meters.h").as_uri() in notes, notes

# What the analysis knows comes from the callers in other files.
assert (said := facts(server, agent, 5, 8)) == "float32 [B, 4], cpu, attached at line 6", said
assert (said := facts(server, agent, 6, 29)) == "float64 [B, 4], cpu, no graph", said
whole = {"start": {"line": 0, "character": 0}, "end": {"line": 12, "character": 0}}
hints = server.request("textDocument/inlayHint", {"textDocument": {"uri": agent.as_uri()}, "range": whole})
shapes = [(h["position"]["line"], h["label"]) for h in hints if "tooltip" in h]
assert shapes == [(4, "[B, 16]"), (4, "[B, 4]"), (5, "[B, 4]"), (6, "[]")], hints
assert len(hints) > len(shapes), "clangd's own hints are gone"

# A quick fix, after an unsaved edit that puts wide characters ahead of it.
start = {"line": 10, "character": 0}
found = server.edit(agent, "/* é😀 */", exactly(GRAPH), {"start": start, "end": start})
text = agent.read_text().replace("  meters_", "/* é😀 */  meters_")
fixed = quick_fix(server, agent, by_code(found)[GRAPH], text)
assert "/* é😀 */  meters_.add(loss.detach());" in fixed, fixed
server.edit(agent, fixed, exactly())

# A change on the disk, of which no one tells, reaches another file's findings.
data.write_text(data.read_text().replace("kFloat64", "kFloat32"))
server.diagnostics(header, exactly())

# So does an unsaved edit, until it is thrown away.
server.open(main, until=exactly(VIEW))
assert (said := facts(server, main, 7, 10)) == "float32 [16], cpu, no graph, a view of 'table' (line 7)", said
assert (said := facts(server, main, 9, 10)) == "float32 [argc, 16], cpu, no graph", said
server.edit(main, main.read_text().replace("load_returns(argc)", "load_returns(argc).to(torch::kFloat64)"))
server.diagnostics(header, exactly(DTYPE))
server.send("textDocument/didClose", {"textDocument": {"uri": main.as_uri()}})
server.diagnostics(header, exactly())

# A configuration that cannot be read does not look clean.
(folder / ".clang-tidy").write_text("Checks: [")
server.send("workspace/didChangeWatchedFiles", {"changes": []})
server.diagnostics(header, lambda found: any("did not check" in d["message"] for d in found))
assert server.stop() == 0
