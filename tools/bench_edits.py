#!/usr/bin/env python3
"""Measures the CPU time that the server takes for edits with a wide reach, on LLVM 21's X86 target.
It counts all until the server is idle again, lints too. Nothing is written to the disk."""

import argparse
import time
from pathlib import Path

from timing import TimedEditor

ROUNDS = 4
PATTERN = "def : Pat<(add GR32:$a, 77), (ADD32ri GR32:$a, 77)>;"
INSTRUCTION = 'def NEW : PseudoI<(outs), (ins), []>, Sched<[WriteSystem]>;'
TYPE = "def Word : ValueTypeByHwMode<[DefaultMode], [i32]>;"
TYPES = "../../../include/llvm/CodeGen/ValueTypes.td"

# What is edited, the file, and a text with what replaces it.
EDITS = [
    ("Add a pattern", "X86InstrCompiler.td", "def : Pat<", f"{PATTERN} def : Pat<"),
    ("Add an instruction", "X86InstrSystem.td", "def CPUID ", f"{INSTRUCTION} def CPUID "),
    ("Break an instruction", "X86InstrSystem.td", "CPUID : I<0xA2", "CPUID : I<unknown"),
    ("Change a latency", "X86SchedHaswell.td", "let LoadLatency = 5", "let LoadLatency = 6"),
    ("Change an InstRW", "X86SchedHaswell.td", "InstRW<[", "InstRW<[WriteNop, "),
    ("Change a register", "X86RegisterInfo.td", 'X86Reg<"al", 0>', 'X86Reg<"a0", 0>'),
    ("Add to a class", "X86RegisterInfo.td", "32, (add EAX, EDX)", "32, (add EAX, EDX, EBX)"),
    ("Retype a class", "X86RegisterInfo.td", '[i32], 32, (add EAX, EDX)', '[f32], 32, (add EAX, EDX)'),
    ("Add a type by mode", "X86RegisterInfo.td", "def AL ", f"{TYPE} def AL "),
    ("Resize a value type", TYPES, "ValueType<8192,", "ValueType<4096,"),
    ("Add a field to all", "X86InstrFormats.td", "let Namespace", "int Added = 1; let Namespace"),
]  # fmt: skip


def cpu_seconds_when_idle(editor: TimedEditor) -> float:
    """Since the server started, on Linux."""
    # As `clock_getcpuclockid` numbers the clock of a process.
    clock, before = (~editor.client.process.pid << 3) | 2, -1.0
    while (now := time.clock_gettime(clock)) - before > 0.001:
        before = now
        editor.client.wait(lambda: False, 0.2)
    return now


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llvm", type=Path, help="the llvm folder of a checkout")
    parser.add_argument("--analyzer", type=Path, default=Path("target/release/tablegen-analyzer"))
    options = parser.parse_args()
    folder: Path = options.llvm.resolve() / "lib/Target/X86"
    editor = TimedEditor(options.analyzer, options.llvm.resolve().parent)
    editor.open(folder / "X86.td", (folder / "X86.td").read_text())
    print(f"{'Open':22} {cpu_seconds_when_idle(editor) * 1000:6.0f} ms", flush=True)
    for label, name, old, new in EDITS:
        file, times = (folder / name).resolve(), []
        editor.open(file, file.read_text())
        start = editor.texts[file].index(old)
        for before, after in [(old, new), (new, old)] * (ROUNDS // 2):
            idle = cpu_seconds_when_idle(editor)
            editor.edit(file, start, start + len(before), after)
            times.append(cpu_seconds_when_idle(editor) - idle)
        editor.close(file)
        print(f"{label:22} {min(times) * 1000:6.0f} ms", flush=True)
    editor.client.close()


if __name__ == "__main__":
    main()
