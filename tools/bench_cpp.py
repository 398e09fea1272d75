#!/usr/bin/env python3
"""Measures the index of C++ on a checkout of llvm-project: its time beside `grep -r`, its memory, and
requests on X86 beside `llvm-tblgen -gen-dag-isel`. Each request follows an edit."""

import argparse
import statistics
import sys
import time
from pathlib import Path

import commands
from client import Json
from editor import position
from timing import TimedEditor

ROUNDS = 5
MAX_GREPS, MAX_MEGABYTES, MIN_SPEED_UP = 5, 150, 50
EXTENSIONS = ["cpp", "cc", "cxx", "c", "mm", "cu", "h", "hpp", "hh", "hxx", "def", "inc", "inl"]
# No file has this function, so a search for it ends in the index of the whole project.
PROBE = "def Probe { code Code = [{ return nowhere::toBeFound(); }]; }\n"
# The request, its file in the target's folder, and the text that starts at the cursor.
REQUESTS = [
    ("definition", "X86InstrFragments.td", "selectAddr"),
    ("definition", "X86InstrFragments.td", "getExtensionType()"),
    ("definition", "X86InstrPredicates.td", "isTargetWin64()"),
    ("references", "X86InstrArithmetic.td", "LEA64r "),
    ("references", "X86RegisterInfo.td", "GR32 :"),
    ("definition", "X86InstrInfo.cpp", "VADDPSZrr:"),
    ("hover", "X86InstrInfo.cpp", "VADDPSZrr:"),
]


def seconds_of(command: commands.Arguments, status: int) -> float:
    start = time.perf_counter()
    if commands.run(command).status != status:
        sys.exit(f"{command[0]} fails")
    return time.perf_counter() - start


def ask(editor: TimedEditor, feature: str, file: Path, word: str) -> tuple[float, Json]:
    cursor = position(editor.texts[file], editor.texts[file].index(word))
    params = {"textDocument": {"uri": file.as_uri()}, "position": cursor}
    return editor.ask(f"textDocument/{feature}", {**params, "context": {"includeDeclaration": True}})


def index_once(analyzer: Path, top: Path) -> tuple[float, int]:
    """The seconds and the megabytes that the index adds."""
    editor, file = TimedEditor(analyzer, top), top / "llvm/lib/Target/X86/MCA/Probe.td"
    editor.open(file, PROBE)
    ask(editor, "hover", file, "Probe")
    before = editor.client.megabytes()
    seconds, _ = ask(editor, "definition", file, "toBeFound")
    megabytes = editor.client.megabytes("VmHWM") - before
    editor.client.close()
    return seconds, megabytes


def time_request(editor: TimedEditor, feature: str, file: Path, word: str) -> float:
    if file not in editor.texts:
        editor.open(file, file.read_text())
    times = []
    for _ in range(ROUNDS + 1):
        end = len(editor.texts[file])
        editor.edit(file, end, end, "\n")
        editor.client.wait(lambda: False, seconds=0.3)
        seconds, answer = ask(editor, feature, file, word)
        if not answer.get("result"):
            sys.exit(f"{feature} at {word} gives {answer}")
        times.append(seconds)
    # The first one loads the root, or waits for the index.
    return statistics.median(times[1:])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="the top of llvm-project")
    parser.add_argument("--reference", default="llvm-tblgen")
    parser.add_argument("--analyzer", type=Path, default=Path("target/release/tablegen-analyzer"))
    options = parser.parse_args()
    top: Path = options.checkout.resolve()
    folder = top / "llvm/lib/Target/X86"

    grep = ["grep", "-rw", "--exclude-dir=.git", "--exclude-dir=test", "--exclude-dir=build"]
    grep += [f"--include=*.{extension}" for extension in EXTENSIONS]
    grep_seconds = statistics.median(seconds_of([*grep, "toBeFound", top], 1) for _ in range(ROUNDS))
    runs = [index_once(options.analyzer, top) for _ in range(ROUNDS)]
    seconds, megabytes = statistics.median(it for it, _ in runs), max(it for _, it in runs)
    print(f"grep -r {grep_seconds:.2f} s")
    print(f"index {seconds:.2f} s, {seconds / grep_seconds:.1f}x of at most {MAX_GREPS}x")
    print(f"index {megabytes} MB of at most {MAX_MEGABYTES} MB")
    passes = [seconds < MAX_GREPS * grep_seconds, megabytes < MAX_MEGABYTES]

    flags = [*commands.include_flags([top / "llvm/include", folder]), "-o", "/dev/null"]
    baseline = seconds_of([options.reference, "-gen-dag-isel", folder / "X86.td", *flags], 0)
    print(f"llvm-tblgen {baseline:.2f} s")
    editor = TimedEditor(options.analyzer, top)
    for feature, name, word in REQUESTS:
        seconds = time_request(editor, feature, folder / name, word)
        speed_up = baseline / seconds
        passes.append(speed_up >= MIN_SPEED_UP)
        print(f"{feature:10} {word:20} {1000 * seconds:6.1f} ms {speed_up:6.0f}x of {MIN_SPEED_UP}x")
    editor.client.close()
    print(f"{sum(passes)} passed, {passes.count(False)} failed")
    return int(not all(passes))


if __name__ == "__main__":
    sys.exit(main())
