#!/usr/bin/env python3
"""Gives random programs to us and to llvm-tblgen 22. The verdicts must agree, and so must the
records of a valid program."""

import argparse
import itertools
import re
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import commands
import programs
from shrink import shrink

AGREEMENTS = ("valid", "invalid", "valid in another version")


@dataclass(frozen=True)
class Comparison:
    verdict: str
    detail: str = ""

    @property
    def kind(self) -> str:
        """A key that groups differences which probably have one cause."""
        return f"{self.verdict}: " + re.sub(r"`.*`|'.*'|\S*\d\S*|[:!].*", "…", self.detail)[:60]


@dataclass(frozen=True)
class Comparer:
    analyzer: Path
    reference: Path
    other_versions: list[Path]
    file: Path

    def compare(self, text: str) -> Comparison:
        self.file.write_text(text)
        theirs = commands.run([self.reference, self.file], seconds=10)
        ours = commands.run([self.analyzer, "dump", "--records", "-I.", self.file])
        if ours.crashed:
            return Comparison("crash", ours.log.strip()[:300])
        if theirs.status == 0:
            if ours.status != 0:
                return Comparison("false error", ours.first_error)
            return compare_records(
                theirs.output.partition("- Defs -----------------\n")[2], ours.output
            )
        if ours.status != 0:
            return Comparison("invalid")
        if any(commands.run([other, self.file]).status == 0 for other in self.other_versions):
            return Comparison("valid in another version")
        return Comparison("missed crash" if theirs.crashed else "missed error", theirs.first_error)


def compare_records(theirs: str, ours: str) -> Comparison:
    for wanted, found in itertools.zip_longest(theirs.splitlines(), ours.splitlines()):
        if wanted != found:
            return Comparison("other records", f"first at: {wanted!r}, where we have {found!r}")
    return Comparison("valid")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyzer", type=Path)
    parser.add_argument("reference", type=Path, help="llvm-tblgen 22")
    parser.add_argument("others", type=Path, nargs="*", help="we may accept what one of these does")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--shrink", type=int, default=1, metavar="N", help="show N of each kind")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    verdicts, kinds = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        comparer = Comparer(options.analyzer, options.reference, options.others, Path(folder) / "a.td")
        for seed in range(options.seed, options.seed + options.count):
            text = programs.generate(seed)
            found = comparer.compare(text)
            verdicts[found.verdict] += 1
            if found.verdict in AGREEMENTS:
                continue
            print(f"FAIL {seed} {found.verdict}: {found.detail}", flush=True)
            kinds[found.kind] += 1
            if kinds[found.kind] <= options.shrink:
                text = shrink(text, lambda smaller: comparer.compare(smaller).kind == found.kind)
                print(f"{text}// {comparer.compare(text).detail}\n", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    return int(bool(kinds))


if __name__ == "__main__":
    sys.exit(main())
