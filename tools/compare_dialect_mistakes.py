#!/usr/bin/env python3
"""Plants one mistake at a time in copies of MLIR dialects, in rotation. We must report an error
exactly when one of mlir-tblgen's generators rejects it."""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import commands
from commands import Arguments
from compare_mistakes import difference
from dialect_mistakes import DialectMistakes

# Each generator, and a regex that matches if the dialect has input for it.
GENERATORS = {
    "-gen-op-defs": "arguments",
    "-gen-op-decls": "arguments",
    "-gen-rewriters": "Pat",
    "-gen-typedef-defs": "TypeDef",
    "-gen-typedef-decls": "TypeDef",
    "-gen-attrdef-defs": "AttrDef|EnumAttr",
    "-gen-attrdef-decls": "AttrDef|EnumAttr",
    "-gen-enum-decls": "Enum",
    "-gen-op-interface-decls": ": OpInterface",
    "-gen-type-interface-decls": ": TypeInterface",
    "-gen-attr-interface-decls": ": AttrInterface",
}
DIALECT_NAME = re.compile(r':\s*Dialect\s*\{.*?let name = "(\w+)"', re.DOTALL)


class Dialect:
    """A copy of a root's folder, which hides the original in the include search."""

    def __init__(self, root: Path, options: argparse.Namespace, folder: Path) -> None:
        self.reference: Path = options.reference
        includes: list[Path] = [include.resolve() for include in options.includes]
        base = next(include for include in includes if root.is_relative_to(include))
        self.root = commands.copy_target(root, folder / root.parent.parent.relative_to(base))
        self.arguments: Arguments = [
            *commands.include_flags([self.root.parent, folder, *includes]),
            self.root,
        ]
        commands.run([self.reference, *self.arguments, "-o", folder / "out", "-d", folder / "read"])
        read = [self.root, *map(Path, (folder / "read").read_text().split()[1:])]
        self.texts = {path: path.read_text() for path in read if path.is_relative_to(folder)}
        self.mistakes = DialectMistakes(self.texts)

        everything = "\n".join(self.texts.values())
        names: list[str] = DIALECT_NAME.findall(everything)
        self.flags = [f"-{kind}defs-dialect={name}" for name in names[:1] for kind in ("type", "attr")]
        wanted = [flag for flag, word in GENERATORS.items() if re.search(word, everything)]
        self.generators = [flag for flag in wanted if self.rejection([flag]) is None]

    def rejection(self, generators: list[str]) -> str | None:
        for flag in generators:
            outcome = commands.run([self.reference, flag, *self.flags, *self.arguments, "-o", "/dev/null"])
            if outcome.status != 0:
                return f"{flag} {'crashes' if outcome.crashed else 'says'}: {outcome.first_error}"
        return None


def try_mistake(options: argparse.Namespace, dialect: Dialect, seed: int) -> str:
    mistake = dialect.mistakes.generate(random.Random(f"{dialect.root.name} {seed}"))
    text = dialect.texts[mistake.file]
    mistake.file.write_text(mistake.apply(text))
    try:
        ours = commands.errors(options.analyzer, dialect.arguments)
        theirs = dialect.rejection(dialect.generators)
        why = difference(ours, theirs)
    except commands.AnalyzerFailure as failure:
        ours, theirs, why = [], None, str(failure)
    mistake.file.write_text(text)
    if why:
        print(f"FAIL {seed} {mistake.describe(text)}: {why}", flush=True)
    elif ours and options.verbose:
        print(f"ok {seed} {mistake.describe(text)}: {len(ours)}, {commands.describe(ours[0])}")
    return "different" if why else "rejected" if theirs else "accepted"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyzer", type=Path)
    parser.add_argument("reference", type=Path, help="the mlir-tblgen of the headers' version")
    parser.add_argument("roots", type=Path, nargs="+", help="each below one of the include folders")
    parser.add_argument("-I", dest="includes", type=Path, action="append", default=[])
    parser.add_argument("--seed", type=int, default=0, help="of the first mistake")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--verbose", action="store_true", help="also show where both agree")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        dialects = [
            Dialect(root.resolve(), options, Path(folder).resolve() / str(index))
            for index, root in enumerate(options.roots)
        ]
        seeds = range(options.seed, options.seed + options.count)
        counts = Counter(try_mistake(options, dialects[seed % len(dialects)], seed) for seed in seeds)
    print(", ".join(f"{counts[kind]} {kind}" for kind in ("accepted", "rejected", "different")))
    return int(counts["different"] > 0)


if __name__ == "__main__":
    sys.exit(main())
