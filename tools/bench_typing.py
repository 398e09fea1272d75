#!/usr/bin/env python3
"""Cuts real statements out of a root's files, types them in again key by key, and counts the keys
after which a new error stands outside the statement. Nothing is written to the disk."""

import argparse
import functools
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from commands import AnalyzerFailure
from timing import TimedEditor

GOAL = 0.01
MAX_STATEMENT = 240
TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|\[\{.*?\}\]|"(?:\\.|[^"\\\n])*"|\w+|\S', re.DOTALL)
KEYWORDS = {"class", "def", "defm", "defvar", "foreach", "if", "let", "multiclass"}

# A file, a line as counted without the statement, a column and a code.
Error = tuple[str, int, int, str]


def statements(text: str) -> Iterator[tuple[int, int]]:
    """The short statements and members that have their lines to themselves."""
    tokens = list(TOKEN.finditer(text))
    for index, first in enumerate(tokens):
        start, depth = first.start(), 0
        if first[0] not in KEYWORDS or text[text.rfind("\n", 0, start) + 1 : start].strip():
            continue
        for token in tokens[index : index + MAX_STATEMENT]:
            depth += (token[0] == "{") - (token[0] == "}")
            if depth == 0 and token[0] in (";", "}") and text.startswith("\n", token.end()):
                if token.end() - start <= MAX_STATEMENT:
                    yield start, token.end()
                break


class Typist:
    """Has the root open, and the file that it types in."""

    def __init__(self, analyzer: Path, workspace: Path, root: Path) -> None:
        self.editor = TimedEditor(analyzer, workspace)
        self.root, self.edits = root, 0
        self.editor.open(root, self.marker() + root.read_text())

    def marker(self) -> str:
        """Starts each open file. Its note tells which edit the file's diagnostics belong to."""
        return f'dump "edit {self.edits}"; '

    def retype(self, file: Path, start: int, end: int, lengths: range) -> Iterator[str | None]:
        """After each of these numbers of keys, an error that is there neither before nor after."""
        text = file.read_text()
        if file != self.root:
            self.editor.open(file, self.marker() + text)
        statement, line = text[start:end], text.count("\n", 0, start)

        def errors_after(old: str, typed: str) -> dict[Error, str]:
            offset = len(self.marker()) + start
            self.editor.edit(file, offset, offset + len(old), typed)
            self.wait_for_checks()
            return self.errors_outside(file, line, line + typed.count("\n"))

        known, typed = errors_after(statement, statement) | errors_after(statement, ""), ""
        for length in lengths:
            errors, typed = errors_after(typed, statement[:length]), statement[:length]
            flashes = (
                f"{file.name}:{line + 1} {typed[-50:]!r} gives "
                f"{Path(error[0]).name}:{error[1] + 1} {message[:100]}"
                for error, message in errors.items()
                if error not in known
            )
            yield next(flashes, None)
        errors_after(typed, statement)
        if file != self.root:
            self.editor.close(file)

    def wait_for_checks(self) -> None:
        editor, old = self.editor, self.marker()
        self.edits += 1
        for path in list(editor.texts):
            editor.replace(path, old, self.marker())

        def is_checked(path: Path) -> bool:
            diagnostics = editor.client.published.get(path.as_uri(), [])
            return any(it["message"] == f"edit {self.edits}" for it in diagnostics)

        editor.seconds_until(lambda: all(map(is_checked, editor.texts)))
        # The diagnostics of closed files may follow.
        editor.ask("textDocument/documentLink", {"textDocument": {"uri": self.root.as_uri()}})

    def errors_outside(self, file: Path, first: int, last: int) -> dict[Error, str]:
        errors = {}
        for uri, diagnostics in self.editor.client.published.items():
            for found in (it for it in diagnostics if it["severity"] == 1):
                line, column = (found["range"]["start"][key] for key in ("line", "character"))
                if uri == file.as_uri() and line >= first:
                    if line <= last:
                        continue
                    line -= last - first
                errors[uri, line, column, found["code"]] = found["message"]
        return errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyzer", type=Path)
    parser.add_argument("workspace", type=Path, help="the folder that an editor would open")
    parser.add_argument("root", type=Path)
    parser.add_argument("files", type=Path, nargs="+", help="to type in; the root must read them")
    parser.add_argument("--keys", type=int, default=2000, help="at least this many")
    parser.add_argument("--every", type=int, default=1, help="look after every Nth key only")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, root = random.Random(options.seed), options.root.resolve()
    files: list[Path] = sorted(file.resolve() for file in options.files)
    typist = Typist(options.analyzer, options.workspace.resolve(), root)
    spans_of = functools.cache(lambda file: list(statements(file.read_text())))
    keys = flashes = typed = 0
    try:
        while keys < options.keys:
            [file] = rng.choices(files, [file.stat().st_size for file in files])
            spans = spans_of(file)
            if not spans:
                files.remove(file)
                continue
            start, end = rng.choice(spans)
            lengths = range(rng.randint(1, options.every), end - start + 1, options.every)
            outcomes = list(typist.retype(file, start, end, lengths))
            found = [flash for flash in outcomes if flash]
            keys, flashes = keys + len(outcomes), flashes + len(found)
            typed += 1
            if found:
                print(f"{len(found)} keys, from {found[0]}", flush=True)
    except AnalyzerFailure as failure:
        sys.exit(str(failure)[:300])
    finally:
        typist.editor.client.close()
    print(f"{flashes} of {keys} keys, in {typed} statements, flash an error outside the statement")
    return int(flashes >= GOAL * keys)


if __name__ == "__main__":
    sys.exit(main())
