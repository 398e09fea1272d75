#!/usr/bin/env python3
"""Cuts real statements out of a root's files, types them in again key by key, and counts the keys
after which a new error stands outside the statement. Nothing is written to the disk."""

import argparse
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from commands import AnalyzerFailure
from editor import position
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
    def __init__(self, analyzer: Path, workspace: Path, root: Path) -> None:
        self.editor = TimedEditor(analyzer, workspace)
        self.edits = 0
        self.text(root)

    def marker(self) -> str:
        """Starts each open file. Its note tells which edit the file's diagnostics belong to."""
        return f'dump "edit {self.edits}"; '

    def text(self, file: Path) -> str:
        if file not in self.editor.texts:
            self.editor.open(file, self.marker() + file.read_text())
        return self.editor.texts[file].removeprefix(self.marker())

    def errors_outside(self, file: Path, before: str, typed: str, after: str) -> dict[Error, str]:
        self.set_text(file, before + typed + after)
        first = before.count("\n")
        last = first + typed.count("\n")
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

    def set_text(self, file: Path, text: str) -> None:
        """Waits until all open files are checked."""
        editor, old = self.editor, self.marker()
        editor.replace(file, editor.texts[file], old + text)
        self.edits += 1
        for path in list(editor.texts):
            editor.replace(path, old, self.marker())

        def is_checked(path: Path) -> bool:
            diagnostics = editor.client.published.get(path.as_uri(), [])
            return any(it["message"] == f"edit {self.edits}" for it in diagnostics)

        editor.seconds_until(lambda: all(map(is_checked, editor.texts)))
        # The diagnostics of closed files may follow.
        editor.ask("textDocument/documentLink", {"textDocument": {"uri": file.as_uri()}})

    def retype(self, file: Path, start: int, end: int) -> Iterator[str | None]:
        """For each key, an error that is there neither without the statement nor with all of it."""
        text = self.text(file)
        before, statement, after = text[:start], text[start:end], text[end:]
        known = self.errors_outside(file, before, statement, after)
        known |= self.errors_outside(file, before, "", after)
        for length in range(1, len(statement) + 1):
            errors = self.errors_outside(file, before, statement[:length], after)
            flashes = (
                f"{file.name}:{position(text, start)['line'] + 1} {statement[:length][-50:]!r} gives "
                f"{Path(error[0]).name}:{error[1] + 1} {message[:100]}"
                for error, message in errors.items()
                if error not in known
            )
            yield next(flashes, None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyzer", type=Path)
    parser.add_argument("workspace", type=Path, help="the folder that an editor would open")
    parser.add_argument("root", type=Path)
    parser.add_argument("files", type=Path, nargs="+", help="to type in; the root must read them")
    parser.add_argument("--keys", type=int, default=2000, help="at least this many")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, root = random.Random(options.seed), options.root.resolve()
    files: list[Path] = sorted(file.resolve() for file in options.files)
    typist = Typist(options.analyzer, options.workspace.resolve(), root)
    keys = flashes = 0
    try:
        while keys < options.keys:
            [file] = rng.choices(files, [file.stat().st_size for file in files])
            spans = list(statements(typist.text(file)))
            if not spans:
                files.remove(file)
                continue
            outcomes = list(typist.retype(file, *rng.choice(spans)))
            found = [flash for flash in outcomes if flash]
            keys, flashes = keys + len(outcomes), flashes + len(found)
            if found:
                print(f"{len(found)} keys, from {found[0]}", flush=True)
    except AnalyzerFailure as failure:
        sys.exit(str(failure)[:300])
    finally:
        typist.editor.client.close()
    print(f"{flashes} of {keys} keys flash an error outside the statement")
    return int(flashes >= GOAL * keys)


if __name__ == "__main__":
    sys.exit(main())
