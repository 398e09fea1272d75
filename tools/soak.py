#!/usr/bin/env python3
"""Sends the server random edits, requests and cancellations on a copy of a target. It must answer
every request, keep its memory flat, and show what a fresh `check` finds."""

import argparse
import random
import re
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

import commands
from client import Client
from editor import Editor, position

INTERNAL_ERROR = -32603
CANCELLED, CONTENT_MODIFIED = -32800, -32801
# The server cleans up after two idle seconds, and returns that memory after two more.
IDLE_SECONDS = 5
# Memory in the last quarter over that in the second. The first quarter fills the caches.
MAX_GROWTH = 1.15
# With these, hints, tokens and lenses come from provisional evaluations too.
REFRESHED = ["inlayHint", "semanticTokens", "codeLens"]
CAPABILITIES = {"workspace": {it: {"refreshSupport": True} for it in REFRESHED}}

# The file, the line and column where it starts, the code and the message.
DiagnosticKey = tuple[str, int, int, str, str]


def live_diagnostics(client: Client) -> set[DiagnosticKey]:
    return {
        (uri, start["line"], start["character"], it["code"], it["message"])
        for uri, diagnostics in client.published.items()
        for it in diagnostics
        for start in [it["range"]["start"]]
        if it["code"] != "no-root"
    }


class Soak:
    def __init__(self, options: argparse.Namespace, root: Path) -> None:
        self.analyzer: Path = options.analyzer
        self.flags = [f"--tablegen-extra-dir={folder}" for folder in options.includes]
        self.rng = random.Random(options.seed)
        self.client = Client([self.analyzer, *self.flags], root.parent, CAPABILITIES)
        self.editor = Editor(self.client, root, self.rng)
        self.counts = Counter[str]()
        self.megabytes: list[int] = []

    def fail(self, why: str) -> None:
        self.counts["failures"] += 1
        print(f"FAIL after {self.counts['steps']} steps: {why}", flush=True)

    def step(self) -> None:
        self.counts["steps"] += 1
        kind = self.rng.choices(["edits", "requests", "cancellations"], [5, 4, 1])[0]
        self.counts[kind] += 1
        if kind == "edits":
            self.editor.edit()
        elif kind == "requests":
            self.editor.ask()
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
        self.client.answered.clear()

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
        """Closes all files but the root, since an edit may have changed which root they have."""
        for file in list(self.editor.documents):
            self.editor.save(file) if file == self.editor.root else self.editor.close(file)
        fresh = self.fresh_diagnostics()
        self.counts["comparisons"] += 1
        self.counts["diagnostics compared"] += len(fresh)
        if not self.client.wait(lambda: live_diagnostics(self.client) == fresh, 20):
            live = live_diagnostics(self.client)
            self.fail(
                f"only live: {sorted(live - fresh)[:3]}; only fresh: {sorted(fresh - live)[:3]}"
            )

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
