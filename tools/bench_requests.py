#!/usr/bin/env python3
"""Times editor requests on LLVM's X86 target, once it is loaded, beside `llvm-tblgen -gen-dag-isel`.
Each request follows an edit, so that no answer is cached."""

import argparse
import statistics
import sys
import time
from pathlib import Path

import commands
from editor import position
from timing import TimedEditor

ROUNDS = 9
# A valid pattern to ask about, and a faulty one whose error signals that the checks are done.
LINES = """def : Pat<(i32 (add GR32:$a, (loadi32 addr:$b))), (ADD32rm GR32:$a, addr:$b)>;
def : Pat<(add GR32:$c, GR64:$d), (ADD32rr GR32:$c, GR32:$d)>;
defvar anything = VADDPSZrmbkz.mayLoad;
"""
# Shared by all requests, which ignore the keys that they do not know.
CONTEXT = {"includeDeclaration": True, "triggerKind": 1}
# The request, the text that starts at the cursor, and the speed-up to reach.
REQUESTS = [
    ("textDocument/hover", "ADD32rm", 100),
    ("textDocument/hover", "loadi32", 100),
    ("textDocument/hover", "GR32", 100),
    ("textDocument/definition", "ADD32rm", 100),
    ("textDocument/definition", "VADDPSZrmbkz", 100),
    ("textDocument/completion", "32rm", 100),
    ("textDocument/completion", "adi32", 100),
    ("textDocument/completion", "VADDPSZrmbkz", 100),
    ("textDocument/references", "ADD32rm", 20),
    ("textDocument/references", "mayLoad", 20),
    ("textDocument/references", "GR32", 20),
    ("workspace/symbol", "VADDPSZrm", 20),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llvm", type=Path, help="the llvm folder of a checkout")
    parser.add_argument("--reference", default="llvm-tblgen")
    parser.add_argument("--analyzer", type=Path, default=Path("target/release/tablegen-analyzer"))
    options = parser.parse_args()
    llvm: Path = options.llvm.resolve()
    folder = llvm / "lib/Target/X86"
    flags = [*commands.include_flags([llvm / "include", folder]), "-o", "/dev/null"]
    start = time.perf_counter()
    if commands.run([options.reference, "-gen-dag-isel", folder / "X86.td", *flags]).status != 0:
        sys.exit(f"{options.reference} fails on {folder}")
    baseline = time.perf_counter() - start
    print(f"llvm-tblgen {baseline:.2f} s")

    editor, file = TimedEditor(options.analyzer, llvm), folder / "X86InstrCompiler.td"
    original = file.read_text()
    editor.open(file, original + LINES)
    editor.seconds_until_errors(file, 1)
    failed = 0
    for method, word, goal in REQUESTS:
        times = []
        for _ in range(ROUNDS):
            for old, new, errors in ("GR64:$d)", "GR32:$d)", 0), ("$c, GR32:$d),", "$c, GR64:$d),", 1):
                editor.replace(file, old, new)
                editor.seconds_until_errors(file, errors)
            cursor = position(editor.texts[file], len(original) + max(0, LINES.find(word)))
            params = {"textDocument": {"uri": file.as_uri()}, "position": cursor}
            seconds, answer = editor.ask(method, {**params, "query": word, "context": CONTEXT})
            if not answer.get("result"):
                sys.exit(f"{method} at {word} gives {answer}")
            times.append(seconds)
        seconds = statistics.median(times)
        failed += baseline / seconds < goal
        print(f"{method:24} {word:12} {1000 * seconds:6.1f} ms {baseline / seconds:6.0f}x of {goal}x")
    editor.client.close()
    print(f"{len(REQUESTS) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
