"""A small Language Server Protocol client, for the editor's tests and its benchmark."""

import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Message = dict[str, Any]

CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    }
}


class Server:
    def __init__(self, command: Sequence[str], root: Path, env: dict[str, str] | None = None) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*command, "--log=error"], stdin=pipe, stdout=pipe, env=env)
        self.serial = 0
        self.request("initialize", {"rootUri": root.as_uri(), "capabilities": CAPABILITIES})
        self.send("initialized", {})

    def send(self, method: str, params: Message | None, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, wanted: Callable[[Message], bool]) -> Message:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            message: Message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
            if wanted(message):
                return message
        raise RuntimeError(f"the server ended with status {self.process.wait()}")

    def request(self, method: str, params: Message | None) -> Any:
        self.serial += 1
        self.send(method, params, id=self.serial)
        reply = self.wait_for(lambda m: m.get("id") == self.serial and "method" not in m)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def diagnostics(self) -> list[Message]:
        """Those for the version of a file that was sent last."""
        found = self.wait_for(
            lambda m: m.get("method") == "textDocument/publishDiagnostics" and m["params"].get("version") == self.serial
        )
        return list(found["params"]["diagnostics"])

    def open(self, file: Path, text: str | None = None) -> list[Message]:
        self.serial += 1
        item = {"uri": file.as_uri(), "languageId": "cpp", "version": self.serial, "text": text or file.read_text()}
        self.send("textDocument/didOpen", {"textDocument": item})
        return self.diagnostics()

    def edit(self, file: Path, text: str) -> list[Message]:
        self.serial += 1
        item = {"uri": file.as_uri(), "version": self.serial}
        change = {"textDocument": item, "contentChanges": [{"text": text}], "wantDiagnostics": True}
        self.send("textDocument/didChange", change)
        return self.diagnostics()

    def stop(self) -> int:
        self.request("shutdown", None)
        self.send("exit", None)
        return self.process.wait()
