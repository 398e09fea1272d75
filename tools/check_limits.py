#!/usr/bin/env python3
"""Below the limits, four times the input may cost about four times the time and memory. Past one,
a quick diagnostic must name it, and an error further on must still be found."""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import commands
from commands import Diagnostic
from shapes import EXCESSIVE, GROWING, Input

PRELUDE = Path(__file__).resolve().parent.parent / "server" / "demo" / "prelude"
LATER_ERROR = '\ndef Later { int F = "text"; }\n'
# Linear growth gives 4 and quadratic growth 16.
MAX_GROWTH = 8
NOISE_SECONDS = 0.03
MAX_SECONDS = 10


@dataclass(frozen=True)
class Cost:
    seconds: float  # CPU time
    megabytes: float
    diagnostics: list[Diagnostic]

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def measure(analyzer: Path, input: Input, ending: str = "\n") -> Cost:
    files = {"root.td": input} if isinstance(input, str) else input
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in files.items():
            (folder / file).write_text(text + ending * (file == "root.td"))
        flags = commands.include_flags([folder, PRELUDE])
        # A child of this process would inherit its peak memory.
        timer = ["/usr/bin/time", "--format=%U %S %M"]
        outcome = commands.run(
            [*timer, analyzer, "check", "--format=json", *flags, folder / "root.td"]
        )
    if outcome.crashed:
        raise commands.AnalyzerFailure(outcome.log.strip()[-300:])
    user, system, kilobytes = map(float, outcome.log.splitlines()[-1].split())
    return Cost(user + system, kilobytes / 1024, json.loads(outcome.output))


def check_growth(analyzer: Path, name: str) -> tuple[bool, str]:
    size, shape = GROWING[name]
    small, large = measure(analyzer, shape(size)), measure(analyzer, shape(4 * size))
    if refusals := [found for found in large.diagnostics if "limit" in found["code"]]:
        return False, commands.describe(refusals[0])
    growth = max(large.seconds / (small.seconds + NOISE_SECONDS), large.megabytes / small.megabytes)
    return growth <= MAX_GROWTH, f"{size}: {small}; {4 * size}: {large}"


def check_excess(analyzer: Path, name: str) -> tuple[bool, str]:
    figure, shape = EXCESSIVE[name]
    cost = measure(analyzer, shape(), LATER_ERROR)
    messages = [found["message"] for found in cost.diagnostics]
    names_limit = any(figure in message.replace(",", "") for message in messages)
    recovers = any(found["code"] == "type-mismatch" for found in cost.diagnostics)
    holds = names_limit and recovers and len(messages) == 2 and cost.seconds < MAX_SECONDS
    return holds, f"{cost}; {messages[:3]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyzer", type=Path, help="a release build")
    parser.add_argument("names", nargs="*", help="only these shapes")
    options = parser.parse_args()
    checks = [(check_growth, name) for name in GROWING] + [
        (check_excess, name) for name in EXCESSIVE
    ]
    checks = [(check, name) for check, name in checks if name in (options.names or [name])]
    failed = 0
    for check, name in checks:
        try:
            holds, report = check(options.analyzer, name)
        except commands.AnalyzerFailure as failure:
            holds, report = False, str(failure)
        failed += not holds
        print(f"{'ok  ' if holds else 'FAIL'} {name}: {report}", flush=True)
    print(f"{len(checks) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
