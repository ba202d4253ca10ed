"""What the editor's tests share."""

import time


def by_code(diagnostics):
    return {d.get("code"): d for d in diagnostics}


def ours(diagnostics):
    return {code for code in by_code(diagnostics) if str(code).startswith("torch-")}


def exactly(*codes):
    return lambda diagnostics: ours(diagnostics) == set(codes)


def code_actions(server, file, span, diagnostics):
    params = {"textDocument": {"uri": file.as_uri()}, "range": span, "context": {"diagnostics": diagnostics}}
    return server.request("textDocument/codeAction", params)


def quick_fix(server, file, diagnostic, text):
    """The text after the diagnostic's first fix. Columns count UTF-16 units."""
    lines = text.splitlines(keepends=True)

    def offset(position):
        before = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le")
        return sum(map(len, lines[: position["line"]])) + len(before)

    action = next(a for a in code_actions(server, file, diagnostic["range"], [diagnostic]) if a["kind"] == "quickfix")
    for edit in sorted(action["edit"]["changes"][file.as_uri()], key=lambda e: -offset(e["range"]["start"])):
        text = text[: offset(edit["range"]["start"])] + edit["newText"] + text[offset(edit["range"]["end"]) :]
    return text


def facts(server, file, line, column):
    """The first line of a hover, which is clangd's own for as long as the run takes."""
    for _ in range(60):
        if not (text := hover(server, file, line, column)).startswith(("variable", "param")):
            break
        time.sleep(1)
    return text.splitlines()[0]


def hover(server, file, line, column):
    params = {"textDocument": {"uri": file.as_uri()}, "position": {"line": line, "character": column}}
    return server.request("textDocument/hover", params)["contents"]["value"]
