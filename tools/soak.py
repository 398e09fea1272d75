#!/usr/bin/env python3
"""Sends the server random edits, requests and cancellations on a copy of a target. It must answer
every request, keep its memory flat, and show what a fresh `check` finds."""

import argparse
import random
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import commands
from client import Client, Json
from editor import Editor, position

INTERNAL_ERROR = -32603
CANCELLED, CONTENT_MODIFIED = -32800, -32801
# The server cleans up after two idle seconds, and returns that memory after two more.
IDLE_SECONDS = 5
# Less than it takes the server to notice a file that has changed on the disk.
CHECK_SECONDS = 1.5
# Memory in the last quarter over that in the second. The first quarter fills the caches.
MAX_GROWTH = 1.15
# With these, hints, tokens and lenses come from provisional evaluations too.
REFRESHED = ["inlayHint", "semanticTokens", "codeLens"]
UNNECESSARY, HINT = 1, 4

# The file, the line and column where it starts, the code and the message.
DiagnosticKey = tuple[str, int, int, str, str]


def capabilities(pulls: bool) -> Json:
    """Much as VS Code's."""
    refreshed = REFRESHED + ["diagnostics"] * pulls
    edits = {"documentChanges": True, "changeAnnotationSupport": {}}
    text = {
        "hover": {"contentFormat": ["markdown"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "completion": {"completionItem": {"snippetSupport": True}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {"tagSupport": {"valueSet": [UNNECESSARY]}},
    }
    return {
        "workspace": {"workspaceEdit": edits, **{it: {"refreshSupport": True} for it in refreshed}},
        "textDocument": text | ({"diagnostic": {}} if pulls else {}),
        "window": {"workDoneProgress": True},
    }


class Soak:
    def __init__(self, options: argparse.Namespace, root: Path) -> None:
        self.analyzer: Path = options.analyzer
        self.flags = [f"--tablegen-extra-dir={folder}" for folder in options.includes]
        self.rng = random.Random(options.seed)
        self.client = Client([self.analyzer, *self.flags], root.parent, capabilities(options.pull))
        self.pulls: bool = options.pull
        self.editor = Editor(self.client, root, self.rng)
        self.counts = Counter[str]()
        self.megabytes: list[int] = []

    def fail(self, why: str) -> None:
        self.counts["failures"] += 1
        print(f"FAIL after {self.counts['steps']} steps: {why}", flush=True)

    def step(self) -> None:
        self.counts["steps"] += 1
        kind = self.rng.choices(["edits", "requests", "cancellations", "notifications"], [50, 40, 9, 1])[0]
        self.counts[kind] += 1
        if kind == "edits":
            self.editor.edit()
        elif kind == "requests":
            self.editor.ask()
        elif kind == "notifications":
            self.editor.change_surroundings()
        else:
            request = self.editor.ask()
            self.client.wait(lambda: False, self.rng.choice([0, 0.001, 0.01]))
            self.client.notify("$/cancelRequest", {"id": request})
        # Pauses of all lengths, so that the next step cuts into each stage of the work.
        self.client.wait(lambda: False, self.rng.choice([0, 0, 0.002, 0.02, 0.1]) * self.rng.random())
        if kind == "requests" and self.rng.random() < 0.5:
            self.collect_answers()

    def collect_answers(self) -> None:
        if not self.client.wait(lambda: not self.client.pending):
            raise commands.AnalyzerFailure(f"no answer to {list(self.client.pending.values())}")
        for request, response in self.client.answered:
            code = response.get("error", {}).get("code")
            # A file with syntax errors may be refused.
            if code == INTERNAL_ERROR and not response["error"]["message"].startswith("cannot format"):
                self.fail(f"{response['error']} for {request}")
            outcomes = {None: "answered", CANCELLED: "cancelled", CONTENT_MODIFIED: "cancelled"}
            self.counts[outcomes.get(code, "refused")] += 1
            self.editor.follow_up(request, response.get("result"))
        self.client.answered.clear()

    def answer_to(self, method: str, file: Path) -> Json:
        request = self.client.request(method, {"textDocument": {"uri": file.as_uri()}})
        if not self.client.wait(lambda: request not in self.client.pending):
            raise commands.AnalyzerFailure(f"no answer to {method}")
        result: Json = next(it for _, it in self.client.answered if it["id"] == request)["result"]
        return result

    def live_diagnostics(self) -> dict[DiagnosticKey, bool]:
        """Each with whether it only dims dead code, which `check` does not report."""
        pulled = {
            file.as_uri(): self.answer_to("textDocument/diagnostic", file)["items"]
            for file in self.editor.documents
            if self.pulls
        }
        return {
            (uri, start["line"], start["character"], it["code"], it["message"]): it["severity"] == HINT
            for uri, diagnostics in [*self.client.published.items(), *pulled.items()]
            for it in diagnostics
            for start in [it["range"]["start"]]
            if it["code"] != "no-root"
        }

    def expect_live(self, fresh: set[DiagnosticKey], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while True:
            live = {it for it, is_hint in self.live_diagnostics().items() if it in fresh or not is_hint}
            if live == fresh:
                return
            if time.monotonic() > deadline:
                self.fail(f"only live: {sorted(live - fresh)[:3]}; only fresh: {sorted(fresh - live)[:3]}")
                return
            self.client.wait(lambda: False, 0.1)

    def fresh_diagnostics(self) -> set[DiagnosticKey]:
        """The diagnostics of a fresh `check` of the root."""
        found = set()
        for it in commands.diagnostics(self.analyzer, [*self.flags, self.editor.root]):
            file = Path(it["file"])
            line = file.read_text().split("\n")[it["line"] - 1]
            column = position(line, it["column"] - 1)["character"]
            found.add((file.as_uri(), it["line"] - 1, column, it["code"], it["message"]))
        return found

    def compare_with_check(self) -> None:
        """First with no notification, as saving or closing a file would start a new check."""
        for file, document in self.editor.documents.items():
            file.write_text(document.text)
        fresh = self.fresh_diagnostics()
        self.counts["comparisons"] += 1
        self.counts["diagnostics compared"] += len(fresh)
        # An edit may have changed which root a file has.
        roots = {self.answer_to("tablegen/root", it)["root"] for it in self.editor.documents}
        if roots == {self.editor.root.as_uri()}:
            self.counts["comparisons before saving"] += 1
            self.expect_live(fresh, CHECK_SECONDS)
        for file in list(self.editor.documents):
            self.editor.save(file) if file == self.editor.root else self.editor.close(file)
        self.expect_live(fresh, 20)

    def check_memory(self) -> None:
        size = len(self.megabytes) // 4
        means = [statistics.mean(self.megabytes[i * size :][:size]) for i in range(4)]
        quarters = ", ".join(f"{mean:.0f}" for mean in means)
        print(f"MB at rest in each quarter: {quarters}; peak {self.client.megabytes('VmHWM')}")
        if means[3] > MAX_GROWTH * means[1]:
            self.fail("memory grows")

    def run(self, steps: int, comparisons: int) -> None:
        for step in range(1, steps + 1):
            self.step()
            if (steps - step) % (steps // comparisons) == 0:
                self.collect_answers()
                self.compare_with_check()
                self.client.wait(lambda: False, IDLE_SECONDS)
                self.megabytes.append(self.client.megabytes("VmRSS"))
        self.check_memory()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyzer", type=Path)
    parser.add_argument("root", type=Path, help="such as llvm/lib/Target/Mips/Mips.td")
    parser.add_argument("-I", dest="includes", type=Path, action="append", default=[])
    parser.add_argument("--pull", action="store_true", help="as a client that pulls diagnostics")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=5000, help="in all")
    parser.add_argument("--comparisons", type=int, default=20, help="with `check`; at least 4")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(options, commands.copy_target(options.root, Path(folder)))
        try:
            soak.run(options.steps, options.comparisons)
        except (commands.AnalyzerFailure, BrokenPipeError) as failure:
            soak.fail(str(failure))
        finally:
            log = soak.client.close()
    # A panic outside a request shows only in the log.
    for panic in sorted(set(re.findall(r"panicked at.*\n.*", log))):
        soak.fail(panic)
    failures = soak.counts.pop("failures", 0)
    print(", ".join(f"{count} {what}" for what, count in soak.counts.items()))
    print(f"{failures} failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
