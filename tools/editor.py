"""Someone who edits a folder at random, and undoes most of it."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from client import Client, Json
from slips import Slip, Slips

KEYS = [*'abx01 $#,;:=?!"(){}[]<>\n', "é", "𝄞", "/*", "//", "def ", "let ", "\n#ifdef X\n"]
MOST_OPEN = 4
MOST_CHANGES = 4

# Each takes what it needs of the same parameters.
REQUESTS = """
    textDocument/hover textDocument/definition textDocument/references textDocument/completion
    textDocument/documentHighlight textDocument/prepareRename textDocument/rename
    textDocument/signatureHelp textDocument/codeAction textDocument/codeLens textDocument/inlayHint
    textDocument/documentSymbol textDocument/documentLink textDocument/foldingRange
    textDocument/selectionRange textDocument/semanticTokens/full
    textDocument/prepareTypeHierarchy workspace/symbol
    tablegen/expand tablegen/explain tablegen/root
""".split()


def position(text: str, offset: int) -> Json:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return {"line": text.count("\n", 0, offset), "character": len(line.encode("utf-16-le")) // 2}


@dataclass
class Document:
    text: str
    version: int


class Editor:
    def __init__(self, client: Client, root: Path, dice: random.Random) -> None:
        self.client, self.root, self.dice = client, root, dice
        self.files = sorted(root.parent.rglob("*.td"))
        self.documents: dict[Path, Document] = {}
        self.undo_stack: list[Slip] = []
        self.cursor = (root, 0)
        self.open(root)

    def open(self, file: Path) -> Document:
        """The root stays open, so that the server shows the errors of all its files."""
        if file not in self.documents:
            if len(self.documents) == MOST_OPEN:
                self.close(self.dice.choice([it for it in self.documents if it != self.root]))
            self.documents[file] = Document(file.read_text(), 1)
            item = {"languageId": "tablegen", "version": 1, "text": self.documents[file].text}
            self.notify("didOpen", file, item)
        return self.documents[file]

    def save(self, file: Path) -> None:
        file.write_text(self.documents[file].text)
        self.notify("didSave", file, {})

    def close(self, file: Path) -> None:
        self.save(file)
        del self.documents[file]
        self.notify("didClose", file, {})

    def notify(self, method: str, file: Path, document: Json, **more: object) -> None:
        params = {"textDocument": {"uri": file.as_uri(), **document}, **more}
        self.client.notify(f"textDocument/{method}", params)

    def edit(self) -> None:
        if self.dice.random() < len(self.undo_stack) / MOST_CHANGES:
            self.apply(self.undo_stack.pop())
        else:
            self.undo_stack.append(self.apply(self.change()))

    def change(self) -> Slip:
        file, at = self.place()
        text = self.open(file).text
        line_start, other = text.rfind("\n", 0, at) + 1, self.dice.randint(0, len(text))
        match self.dice.randrange(8):
            case 0 | 1:
                return Slip(file, at, at, self.dice.choice(KEYS))
            case 2:
                return Slip(file, at, min(len(text), at + self.dice.choice([1, 9, 400, 9000])), "")
            case 3:
                return Slip(file, line_start, line_start, text[other : other + 200])
            case _:
                return (
                    Slips({file: text}).draw(self.dice) if "def " in text else Slip(file, 0, 0, " ")
                )

    def apply(self, change: Slip) -> Slip:
        """Gives the change that undoes it."""
        document = self.open(change.file)
        old, new_end = document.text, change.start + len(change.new)
        document.text, document.version = change.apply(old), document.version + 1
        span = {"start": position(old, change.start), "end": position(old, change.end)}
        changes = [{"range": span, "text": change.new}]
        self.notify("didChange", change.file, {"version": document.version}, contentChanges=changes)
        self.cursor = (change.file, new_end)
        return Slip(change.file, change.start, new_end, old[change.start : change.end])

    def place(self) -> tuple[Path, int]:
        """Often where the last edit was."""
        if self.dice.random() < 0.4:
            return self.cursor
        file = self.dice.choice(self.files if self.dice.random() < 0.2 else list(self.documents))
        return file, self.dice.randint(0, len(self.open(file).text))

    def ask(self) -> int:
        file, at = self.place()
        text = self.open(file).text
        here = position(text, at)
        params = {
            "textDocument": {"uri": file.as_uri()},
            "position": here,
            "positions": [here],
            "range": {"start": here, "end": position(text, min(len(text), at + 2000))},
            "context": {
                "includeDeclaration": True,
                "diagnostics": [],
                "triggerKind": 1,
                "isRetrigger": False,
            },
            "newName": "Renamed",
            "query": re.sub(r"\W", "", text[at : at + 4]),
        }
        return self.client.request(self.dice.choice(REQUESTS), params)
