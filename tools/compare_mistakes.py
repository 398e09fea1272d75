#!/usr/bin/env python3
"""Plants one mistake at a time in a copy of a target. We must report an error exactly when one
of the target's backends rejects it."""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import commands
from commands import Arguments, Diagnostic
from mistakes import Mistakes

# The backend that most likely rejects what a topic's page of diagnostics describes.
LIKELY_BACKEND = {
    "aliases": "gen-asm-matcher",
    "encodings": "gen-disassembler",
    "registers": "gen-register-info",
    "scheduling": "gen-subtarget",
}


def likely_backends() -> dict[str, str]:
    topics = Path(__file__).resolve().parent.parent / "analysis/backends/src/llvm"
    return {
        code: backend
        for topic, backend in LIKELY_BACKEND.items()
        for code in re.findall(r"^## (\S+)$", (topics / topic / "diagnostics.md").read_text(), re.MULTILINE)
    }


def backends_of_build(cmake: Path, root: Path, chosen: str | None) -> list[str]:
    """Writes the chosen backends to CMakeLists.txt, so that the analyzer applies the same rules."""
    if chosen:
        steps = "".join(f"tablegen(LLVM {name}.inc -{name})\n" for name in chosen.split(","))
        cmake.write_text(f"set(LLVM_TARGET_DEFINITIONS {root.name})\n{steps}")
    return list(dict.fromkeys(re.findall(r"(?<=\s-)gen-[\w-]+", cmake.read_text())))


def rejection(reference: Arguments, backends: list[str], arguments: Arguments) -> str | None:
    for backend in backends:
        outcome = commands.run([*reference, f"-{backend}", *arguments, "-o", "/dev/null"], 3600)
        if outcome.status != 0:
            return f"-{backend} {'crashes' if outcome.crashed else 'says'}: {outcome.first_error}"
    return None


def difference(ours: list[Diagnostic], theirs: str | None) -> str | None:
    if theirs and not ours:
        return f"missed; {theirs}"
    if ours and not theirs:
        return f"false error: {commands.describe(ours[0])}"
    return None


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyzer", type=Path)
    parser.add_argument("reference", type=Path, help="the llvm-tblgen of the tree's version")
    parser.add_argument("root", type=Path, help="such as llvm/lib/Target/Sparc/Sparc.td")
    parser.add_argument("-I", dest="includes", type=Path, action="append", default=[])
    parser.add_argument("--backends", help="such as gen-instr-info,gen-emitter; else CMake's")
    parser.add_argument("--seed", type=int, default=0, help="of the first mistake")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--cpu-limit", type=int, default=120, help="CPU seconds for one backend")
    parser.add_argument("--verbose", action="store_true", help="also show where both agree")
    return parser.parse_args()


def compare(options: argparse.Namespace, copy: Path) -> Counter[str]:
    backends = backends_of_build(copy / "CMakeLists.txt", options.root, options.backends)
    likely = likely_backends()
    reference: Arguments = ["prlimit", f"--cpu={options.cpu_limit}", options.reference]
    arguments: Arguments = [
        *commands.include_flags([copy, *options.includes]),
        copy / options.root.name,
    ]
    if why := rejection(reference, backends, arguments):
        sys.exit(f"the target does not build even without a mistake: {why}")
    texts = {path: path.read_text(errors="replace") for path in copy.rglob("*.td")}
    mistakes, counts = Mistakes(texts), Counter[str]()
    for seed in range(options.seed, options.seed + options.count):
        mistake = mistakes.generate(random.Random(f"{options.root.name} {seed}"))
        text = texts[mistake.file]
        mistake.file.write_text(mistake.apply(text))
        try:
            ours = commands.errors(options.analyzer, arguments)
            first = likely.get(ours[0]["code"] if ours else "", "gen-instr-info")
            theirs = rejection(reference, sorted(backends, key=first.__ne__), arguments)
            why = difference(ours, theirs)
            counts["different" if why else "rejected" if theirs else "accepted"] += 1
            if options.verbose and ours and not why:
                print(f"ok {seed} {mistake.describe(text)}: {len(ours)}, {commands.describe(ours[0])}")
        except commands.AnalyzerFailure as failure:
            why = str(failure)
            counts["different"] += 1
        if why:
            print(f"FAIL {seed} {mistake.describe(text)}: {why}", flush=True)
        mistake.file.write_text(text)
    return counts


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        counts = compare(options, commands.copy_target(options.root, Path(folder)).parent)
    print(", ".join(f"{counts[kind]} {kind}" for kind in ("accepted", "rejected", "different")))
    return int(counts["different"] > 0)


if __name__ == "__main__":
    sys.exit(main())
