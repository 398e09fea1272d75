"""A language client that sends without waiting, as an editor does."""

import json
import queue
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from commands import AnalyzerFailure, Arguments

Json = dict[str, Any]


class Client:
    def __init__(self, command: Arguments, folder: Path, capabilities: Json | None = None) -> None:
        self.log = tempfile.TemporaryFile()
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self.log)
        self.inbox = queue.Queue[Json | None]()
        self.last_id = 0
        self.pending: dict[int, Json] = {}
        # Each request, with its response.
        self.answered: list[tuple[Json, Json]] = []
        self.published: dict[str, list[Json]] = {}
        threading.Thread(target=self.read, args=[self.process.stdout], daemon=True).start()
        self.request("initialize", {"rootUri": folder.as_uri(), "capabilities": capabilities or {}})
        self.wait(lambda: not self.pending)
        self.capabilities: Json = self.answered.pop()[1]["result"]["capabilities"]
        self.notify("initialized", {})

    def read(self, stream: IO[bytes]) -> None:
        length = 0
        while line := stream.readline():
            if line.startswith(b"Content-Length:"):
                length = int(line.split(b":")[1])
            elif not line.strip():
                self.inbox.put(json.loads(stream.read(length)))
        self.inbox.put(None)

    def send(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method: str, params: Json) -> None:
        self.send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> int:
        self.last_id += 1
        self.pending[self.last_id] = {"id": self.last_id, "method": method, "params": params}
        self.send(self.pending[self.last_id])
        return self.last_id

    def wait(self, is_done: Callable[[], bool], seconds: float = 60) -> bool:
        """Receives messages until `is_done`. Returns false on a timeout."""
        deadline = time.monotonic() + seconds
        while not (self.inbox.empty() and is_done()):
            try:
                self.receive(self.inbox.get(timeout=max(0, deadline - time.monotonic())))
            except queue.Empty:
                return False
        return True

    def receive(self, message: Json | None) -> None:
        if message is None:
            raise AnalyzerFailure(f"the server ended with status {self.process.wait()}")
        if "method" not in message:
            self.answered.append((self.pending.pop(message["id"]), message))
        elif "id" in message:
            self.send({"id": message["id"], "result": None})
        elif message["method"] == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]["diagnostics"]

    def megabytes(self, measure: str = "VmRSS") -> int:
        """Resident memory now, or with `VmHWM` at its peak, on Linux."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{measure}:\s*(\d+)", status)[0]) // 1024

    def close(self) -> str:
        """Kills the server and returns its log."""
        self.process.kill()
        self.process.wait()
        with self.log:
            self.log.seek(0)
            return self.log.read().decode(errors="replace")
