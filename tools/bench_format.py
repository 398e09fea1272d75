#!/usr/bin/env python3
"""Times `format` beside clang-format on X86's largest file, and on inputs of growing size."""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

# The largest allowed ratio of the times, for ten times the input.
GROWTH_GOAL = 15
SHAPES: dict[str, Callable[[int], str]] = {
    "records": lambda n: "def A:B<1,\n2>{\nlet x=1;\n}\n" * n,
    "one line": lambda n: "def A:B<1,  2>{let x=1;}" * n,
    "a list on one line": lambda n: "defvar a = [" + "1,2,3," * n + "];",
    "a list of lines": lambda n: "defvar a = [0,\n" + "1,2,3,\n" * n + "];",
    "a table": lambda n: "def A  : B<1,  2>; // a\ndef BC : B<10, 2>; // b\n" * n,
    "comments": lambda n: "def A {\n" + "// a\n// b\n// c\n" * n + "}",
    "deep nesting": lambda n: ("defvar a = " + "[\n" * 1000 + "]\n" * 1000 + ";\n") * (n // 1000),
    "syntax errors": lambda n: "def A:B<1,,>;\ndef C:D;\n" * n,
}


def seconds(command: Sequence[str | Path], text: bytes, runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        result = subprocess.run(command, input=text, capture_output=True, check=False)
        if not result.stdout:
            sys.exit(f"{command} exited with {result.returncode}: {result.stderr.decode()}")
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(runs))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llvm", type=Path, help="the folder `llvm` of a checkout")
    parser.add_argument("--analyzer", type=Path, default=Path("target/release/tablegen-analyzer"))
    parser.add_argument("--clang-format", default="clang-format-22")
    parser.add_argument("--size", type=int, default=10_000, help="repetitions in the smaller inputs")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    ours = [options.analyzer, "format", "-"]
    theirs = [options.clang_format, "--style=LLVM", "--assume-filename=X86.td"]

    file = max((options.llvm / "lib/Target/X86").glob("*.td"), key=lambda it: it.stat().st_size)
    our_time, their_time = (seconds(it, file.read_bytes(), options.runs) for it in (ours, theirs))
    print(f"{file.name}: {our_time * 1000:.0f} ms, and clang-format {their_time * 1000:.0f} ms")
    missed = our_time >= their_time
    for name, shape in SHAPES.items():
        texts = (shape(n).encode() for n in (options.size, 10 * options.size))
        small, large = (seconds(ours, text, options.runs) for text in texts)
        print(f"{name}: {small * 1000:.0f} ms, and {large / small:.1f} times that for ten times the input")
        missed |= large / small > GROWTH_GOAL
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
