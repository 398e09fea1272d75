#!/usr/bin/env python3
"""Times `diff` on LLVM's largest targets beside `check --only language`, in a scratch git repository."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGETS = ["AArch64", "X86", "RISCV", "AMDGPU"]
# The largest allowed ratio of the two times.
GOAL = 2.5
HEADER = "include/llvm/Target/Target.td"
# Each puts its second text before the first occurrence of its first.
EDITS = {
    "a comment": ("class Instruction ", "// A note.\n"),
    "every instruction": ("  bit isReturn ", "  bit isNew = true;\n"),
}


def seconds(command: list[str | Path], status: int) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, check=False)
    if result.returncode != status:
        sys.exit(f"{command} exited with {result.returncode}: {result.stderr.decode()}")
    return time.perf_counter() - start


def make_repository(llvm: Path, targets: list[str], folder: Path) -> None:
    for part in ["include", *(f"lib/Target/{target}" for target in targets)]:
        shutil.copytree(llvm / part, folder / part, copy_function=shutil.copyfile)
    for command in "init -q", "add .", "-c user.name=test -c user.email= commit -qm base":
        subprocess.run(["git", *command.split()], cwd=folder, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llvm", type=Path, help="the folder `llvm` of a checkout")
    parser.add_argument("targets", nargs="*", default=TARGETS)
    parser.add_argument("--analyzer", type=Path, default=Path("target/release/tablegen-analyzer"))
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch) / "llvm"
        make_repository(options.llvm, options.targets, tree)
        text = (tree / HEADER).read_text()
        for label, (anchor, addition) in EDITS.items():
            (tree / HEADER).write_text(text.replace(anchor, addition + anchor, 1))
            for target in options.targets:
                folder = tree / "lib/Target" / target
                commands: list[tuple[list[str | Path], int]] = [
                    ([options.analyzer, "check", "--only", "language", folder], 0),
                    ([options.analyzer, "diff", folder], int(not addition.startswith("//"))),
                ]
                runs = [[seconds(*command) for command in commands] for _ in range(options.runs)]
                check, diff = map(statistics.median, zip(*runs, strict=True))
                ratios.append(diff / check)
                print(f"{target:8} {label:18} check {check:5.2f} s  diff {diff:5.2f} s  {diff / check:.1f}x")
    failed = sum(ratio > GOAL for ratio in ratios)
    print(f"{len(ratios) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
