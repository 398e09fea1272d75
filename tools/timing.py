"""An editor that waits for each answer, and returns how long it took."""

import time
from collections.abc import Callable
from pathlib import Path

from client import Client, Json
from commands import AnalyzerFailure
from editor import position


class TimedEditor:
    def __init__(self, analyzer: Path, folder: Path) -> None:
        self.client = Client([analyzer], folder)
        self.texts: dict[Path, str] = {}
        self.version = 0

    def open(self, file: Path, text: str) -> None:
        self.texts[file] = text
        item = {"uri": file.as_uri(), "languageId": "tablegen", "version": 0, "text": text}
        self.client.notify("textDocument/didOpen", {"textDocument": item})

    def close(self, file: Path) -> None:
        del self.texts[file]
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": file.as_uri()}})

    def replace(self, file: Path, old: str, new: str) -> None:
        """Replaces the first `old`."""
        start = self.texts[file].index(old)
        self.edit(file, start, start + len(old), new)

    def edit(self, file: Path, start: int, end: int, new: str) -> None:
        text = self.texts[file]
        self.texts[file] = text[:start] + new + text[end:]
        self.version += 1
        span = {"start": position(text, start), "end": position(text, end)}
        document = {"uri": file.as_uri(), "version": self.version}
        changes = [{"range": span, "text": new}]
        self.client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def seconds_until_errors(self, file: Path, count: int) -> float:
        def errors() -> int:
            return sum(it["severity"] == 1 for it in self.client.published.get(file.as_uri(), []))

        return self.seconds_until(lambda: errors() == count)

    def ask(self, method: str, params: Json) -> tuple[float, Json]:
        self.client.request(method, params)
        seconds = self.seconds_until(lambda: not self.client.pending)
        return seconds, self.client.answered.pop()[1]

    def seconds_until(self, is_done: Callable[[], bool]) -> float:
        start = time.perf_counter()
        if not self.client.wait(is_done):
            raise AnalyzerFailure(f"the answer did not come; published: {self.client.published}")
        return time.perf_counter() - start
