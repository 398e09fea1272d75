#!/usr/bin/env python3
"""Generates a target at one and at ten times the size, and compares what each costs the server.
The larger has ten times as many files, and about as many statements as LLVM's largest targets."""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from timing import TimedEditor

PRELUDE = Path(__file__).resolve().parent.parent / "server/demo/prelude"
FILES, INSTRUCTIONS_PER_FILE = 2, 500
EDITS = 30
# The largest allowed growth factor of each figure.
GOALS = {"cold, ms": 12, "memory, MB": 12, "pattern edit, ms": 3, "instruction edit, ms": 3}

ROOT = """include "prelude.td"
def BigInstrInfo : InstrInfo;
def BigAsmParser : AsmParser;
def Big : Target { let InstructionSet = BigInstrInfo; let AssemblyParsers = [BigAsmParser]; }

let Namespace = "Big" in
foreach i = 0...15 in { def R#i : Register<"r"#i>; def F#i : Register<"f"#i>; }
def GPR : RegisterClass<"Big", [i32], 32, (sequence "R%u", 0, 15)>;
def FPR : RegisterClass<"Big", [f32], 32, (sequence "F%u", 0, 15)>;

def WriteALU : SchedWrite;
def Model : SchedMachineModel { let CompleteModel = false; }
def : ProcessorModel<"big", Model, []>;
let SchedModel = Model in { def ALU : ProcResource<2>; def : WriteRes<WriteALU, [ALU]>; }

class Unary<bits<24> opcode, dag inputs, string asm> : Instruction, Sched<[WriteALU]> {
  bits<4> rd;
  bits<4> rs;
  bits<32> Inst = {rd, rs, opcode};
  bits<32> SoftFail = 0;
  let Namespace = "Big";
  let Size = 4;
  let OutOperandList = (outs GPR:$rd);
  let InOperandList = inputs;
  let AsmString = asm;
}
"""


def instruction(n: int) -> str:
    return f"""def OP{n} : Unary<{n}, (ins GPR:$rs), "op{n} $rd, $rs">;
def : Pat<(add GPR:$a, {n}), (OP{n} GPR:$a)>;
def : InstAlias<"op{n} $r", (OP{n} GPR:$r, GPR:$r)>;
"""


def generate(folder: Path, scale: int) -> Path:
    """Returns the first file, so that an edit there precedes all other files."""
    shutil.copytree(PRELUDE, folder, ignore=shutil.ignore_patterns("tiny*"))
    names = [f"Part{part}.td" for part in range(FILES * scale)]
    for part, name in enumerate(names):
        numbers = range(part * INSTRUCTIONS_PER_FILE, (part + 1) * INSTRUCTIONS_PER_FILE)
        (folder / name).write_text("".join(map(instruction, numbers)))
    (folder / "Big.td").write_text(ROOT + "".join(f'include "{name}"\n' for name in names))
    return folder / names[0]


def measure(analyzer: Path, file: Path) -> list[float]:
    editor = TimedEditor(analyzer, file.parent)

    def break_and_fix(valid: str, faulty: str) -> float:
        times = []
        for edit in range(EDITS):
            new = faulty.replace("@", str(edit))
            for old_text, new_text, errors in (valid, new, 1), (new, valid, 0):
                editor.replace(file, old_text, new_text)
                times.append(editor.seconds_until_errors(file, errors))
        return 1000 * statistics.median(times)

    faulty_pattern = "def : Pat<(add FPR:$a@, 1), (OP1 GPR:$a@)>;\n"
    editor.open(file, faulty_pattern.replace("@", "") + file.read_text())
    cold = 1000 * editor.seconds_until_errors(file, 1)
    editor.replace(file, faulty_pattern.replace("@", ""), "")
    editor.seconds_until_errors(file, 0)
    pattern = break_and_fix("def OP9 ", faulty_pattern + "def OP9 ")
    operand = break_and_fix('"op9 $rd, $rs"', '"op9 $rd, $rt@"')
    memory = editor.client.megabytes("VmHWM")
    editor.client.close()
    return [cold, memory, pattern, operand]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--analyzer", type=Path, default=Path("target/release/tablegen-analyzer"))
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        files = [generate(Path(scratch).resolve() / str(scale), scale) for scale in (1, 10)]
        runs = [[measure(options.analyzer, file) for file in files] for _ in range(options.runs)]
    failed = 0
    for index, (label, goal) in enumerate(GOALS.items()):
        small, large = (statistics.median(run[size][index] for run in runs) for size in (0, 1))
        failed += large > goal * small
        print(f"{label:21} {small:7.1f} {large:7.1f} {large / small:5.1f}x of at most {goal}x")
    print(f"{len(GOALS) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
