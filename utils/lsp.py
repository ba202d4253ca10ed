"""A small Language Server Protocol client, for the editor's tests and its benchmark."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Message = dict[str, Any]
Test = Callable[[list[Message]], object]

CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
    "window": {"workDoneProgress": True},
}
# Seconds of silence after which a server is taken to have nothing more to say.
PATIENCE = 300


def anything(_: list[Message]) -> bool:
    return True


class Server:
    def __init__(self, command: Sequence[str], root: Path, env: dict[str, str] | None = None) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*command, "--log=error"], stdin=pipe, stdout=pipe, env=env)
        self.serial = 0
        self.inbox: queue.Queue[Message | None] = queue.Queue()
        self.notifications: list[Message] = []
        self.versions: dict[str, int] = {}
        self.published: dict[str, Message] = {}
        threading.Thread(target=self.listen, daemon=True).start()
        self.request("initialize", {"rootUri": root.as_uri(), "capabilities": CAPABILITIES})
        self.send("initialized", {})

    def listen(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self.inbox.put(None)

    def write(self, message: Message) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, method: str, params: Message | None, **more: int) -> None:
        self.write({"method": method, "params": params, **more})

    def receive(self) -> Message:
        try:
            message = self.inbox.get(timeout=PATIENCE)
        except queue.Empty:
            raise RuntimeError(f"the server fell silent after {self.published}") from None
        if message is None:
            raise RuntimeError(f"the server ended with status {self.process.wait()}")
        if "method" in message and "id" in message:
            self.write({"id": message["id"], "result": None})
        elif "method" in message:
            self.notifications.append(message)
            if message["method"] == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
        return message

    def request(self, method: str, params: Message | None) -> Any:
        self.serial += 1
        self.send(method, params, id=self.serial)
        while (reply := self.receive()).get("id") != self.serial or "method" in reply:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def diagnostics(self, file: Path, until: Test = anything) -> list[Message]:
        """Waits for those of the file's last version that pass the test. Findings may follow clangd's own."""
        while True:
            last = self.published.get(file.as_uri(), {})
            if last.get("version") == self.versions[file.as_uri()] and until(last["diagnostics"]):
                return list(last["diagnostics"])
            self.receive()

    def next_version(self, file: Path) -> Message:
        self.serial += 1
        self.versions[file.as_uri()] = self.serial
        return {"uri": file.as_uri(), "version": self.serial}

    def open(self, file: Path, text: str | None = None, until: Test = anything) -> list[Message]:
        item = {**self.next_version(file), "languageId": "cpp", "text": text or file.read_text()}
        self.send("textDocument/didOpen", {"textDocument": item})
        return self.diagnostics(file, until)

    def edit(self, file: Path, text: str, until: Test = anything, span: Message | None = None) -> list[Message]:
        """Replaces the span, or else the whole text."""
        change = {"text": text, **({"range": span} if span else {})}
        params = {"textDocument": self.next_version(file), "contentChanges": [change], "wantDiagnostics": True}
        self.send("textDocument/didChange", params)
        return self.diagnostics(file, until)

    def stop(self) -> int:
        self.request("shutdown", None)
        self.send("exit", None)
        return self.process.wait()
