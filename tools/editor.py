"""A simulated user who edits a folder at random, and undoes most edits."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from client import Client, Json
from mistakes import Edit, Mistakes

KEYS = [*'abx01 $#,;:=?!"(){}[]<>\n', "é", "𝄞", "/*", "//", "def ", "let ", "\n#ifdef X\n"]
MAX_OPEN = 4
MAX_CHANGES = 4

# All get the same parameters, and ignore the keys that they do not know.
REQUESTS = """
    textDocument/hover textDocument/definition textDocument/references textDocument/completion
    textDocument/documentHighlight textDocument/prepareRename textDocument/rename
    textDocument/signatureHelp textDocument/codeAction textDocument/codeLens textDocument/inlayHint
    textDocument/documentSymbol textDocument/documentLink textDocument/foldingRange
    textDocument/selectionRange textDocument/semanticTokens/full
    textDocument/prepareTypeHierarchy workspace/symbol
    textDocument/diagnostic workspace/executeCommand tablegen/expand tablegen/explain tablegen/root
""".split()
# These are sent only if the server has the capability.
OPTIONAL_REQUESTS = {
    "documentFormattingProvider": "textDocument/formatting",
    "documentRangeFormattingProvider": "textDocument/rangeFormatting",
    "documentOnTypeFormattingProvider": "textDocument/onTypeFormatting",
}
# It evaluates each root twice, so it is sent more rarely than the others.
DIFF_SHARE = 0.01
CPP_SHARE = 0.05
# What a user types into the body of a class, key by key.
MEMBERS = ["int Typed = !add(1, 2);", "let Size = NoSuchName;", 'string Typed = NAME # "x";']


def position(text: str, offset: int) -> Json:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return {"line": text.count("\n", 0, offset), "character": len(line.encode("utf-16-le")) // 2}


@dataclass
class Document:
    text: str
    version: int


class Editor:
    def __init__(self, client: Client, root: Path, rng: random.Random) -> None:
        self.client, self.root, self.rng = client, root, rng
        self.files = sorted(root.parent.rglob("*.td"))
        self.sources = sorted(root.parent.rglob("*.cpp"))
        self.documents: dict[Path, Document] = {}
        self.undo_stack: list[Edit] = []
        self.cursor = (root, 0)
        offered = [it for key, it in OPTIONAL_REQUESTS.items() if client.capabilities.get(key)]
        self.requests = REQUESTS + offered
        # The keys that are still to be typed, the next one last.
        self.keys: list[str] = []
        self.open(root)

    def open(self, file: Path) -> Document:
        """The root stays open, so that the server shows the errors of all its files."""
        if file not in self.documents:
            if len(self.documents) == MAX_OPEN:
                self.close(self.rng.choice([it for it in self.documents if it != self.root]))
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
        if self.keys:
            typed = self.undo_stack.pop()
            key = self.apply(Edit(typed.file, typed.end, typed.end, self.keys.pop()))
            self.undo_stack.append(Edit(typed.file, typed.start, key.end, ""))
        elif self.rng.random() < len(self.undo_stack) / MAX_CHANGES:
            self.apply(self.undo_stack.pop())
        else:
            self.undo_stack.append(self.apply(self.change()))

    def start_typing_in_class(self) -> Edit:
        file = self.rng.choice([it for it in self.files if "Formats" in it.name] or self.files)
        bodies = [it.end() for it in re.finditer(r"^class [^{;]*\{", self.open(file).text, re.M)]
        at = self.rng.choice(bodies[:3] or [0])
        self.keys = [*reversed(self.rng.choice(MEMBERS))]
        return Edit(file, at, at, " ")

    def change(self) -> Edit:
        if self.rng.random() < 0.05:
            return self.start_typing_in_class()
        file, at = self.pick_position()
        text = self.open(file).text
        line_start, other = text.rfind("\n", 0, at) + 1, self.rng.randint(0, len(text))
        match self.rng.randrange(8):
            case 0 | 1:
                return Edit(file, at, at, self.rng.choice(KEYS))
            case 2:
                return Edit(file, at, min(len(text), at + self.rng.choice([1, 9, 400, 9000])), "")
            case 3:
                return Edit(file, line_start, line_start, text[other : other + 200])
            case _:
                return Mistakes({file: text}).generate(self.rng) if "def " in text else Edit(file, 0, 0, " ")

    def apply(self, change: Edit) -> Edit:
        """Returns the inverse edit."""
        document = self.open(change.file)
        old, new_end = document.text, change.start + len(change.new)
        document.text, document.version = change.apply(old), document.version + 1
        span = {"start": position(old, change.start), "end": position(old, change.end)}
        is_whole = self.rng.random() < 0.02
        changes = [{"text": document.text} if is_whole else {"range": span, "text": change.new}]
        self.notify("didChange", change.file, {"version": document.version}, contentChanges=changes)
        self.cursor = (change.file, new_end)
        return Edit(change.file, change.start, new_end, old[change.start : change.end])

    def pick_position(self) -> tuple[Path, int]:
        """A random position, often that of the last edit."""
        if self.rng.random() < 0.4:
            return self.cursor
        file = self.rng.choice(self.files if self.rng.random() < 0.2 else list(self.documents))
        return file, self.rng.randint(0, len(self.open(file).text))

    def change_surroundings(self) -> None:
        """Sends one of the notifications that leave the diagnostics as they are."""
        file = self.rng.choice(self.files)
        match self.rng.randrange(4):
            case 0:
                changes = [{"uri": file.as_uri(), "type": 2}]
                self.client.notify("workspace/didChangeWatchedFiles", {"changes": changes})
            case 1:
                for mode in ["onSave", "onType"]:
                    settings = {"tablegen-analyzer": {"backendChecks": mode}}
                    self.client.notify("workspace/didChangeConfiguration", {"settings": settings})
                    self.edit()
            case 2:
                folders = [{"uri": file.parent.as_uri(), "name": "part"}]
                event = {"added": folders, "removed": folders}
                self.client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
            case _:
                document, root = {"uri": file.as_uri()}, self.rng.choice([self.root.as_uri(), None])
                self.client.request("tablegen/selectRoot", {"textDocument": document, "root": root})

    def ask_in_cpp(self) -> int:
        """About a qualified name, in a source that is open with unsaved text for a moment."""
        file = self.rng.choice(self.sources)
        text = "// unsaved\n" + file.read_text()
        self.notify("didOpen", file, {"languageId": "cpp", "version": 1, "text": text})
        at = self.rng.choice([it.end() for it in re.finditer("::", text)] or [0])
        params = {"textDocument": {"uri": file.as_uri()}, "position": position(text, at)}
        request = self.client.request(f"textDocument/{self.rng.choice(['hover', 'definition'])}", params)
        self.client.wait(lambda: request not in self.client.pending, self.rng.choice([0, 1]))
        self.notify("didClose", file, {})
        return request

    def follow_up(self, request: Json, result: Any) -> None:
        if request["method"] == "textDocument/prepareTypeHierarchy" and result:
            for relatives in ["supertypes", "subtypes"]:
                self.client.request(f"typeHierarchy/{relatives}", {"item": result[0]})

    def ask(self) -> int:
        if self.sources and self.rng.random() < CPP_SHARE:
            return self.ask_in_cpp()
        file, at = self.pick_position()
        text = self.open(file).text
        here = position(text, at)
        shown = self.client.published.get(file.as_uri(), [])
        params: Json = {
            "textDocument": {"uri": file.as_uri()},
            "position": here,
            "positions": [here],
            "range": {"start": here, "end": position(text, min(len(text), at + 2000))},
            "context": {
                "includeDeclaration": True,
                "diagnostics": shown,
                "triggerKind": 1,
                "isRetrigger": False,
            },
            "options": {"tabSize": 2, "insertSpaces": True},
            "ch": self.rng.choice("\n}"),
            "newName": "Renamed",
            "query": re.sub(r"\W", "", text[at : at + 4]),
            "command": "tablegen-analyzer.showRecords",
            "arguments": [file.as_uri(), here],
            "interactive": self.rng.random() < 0.5,
            "name": self.rng.choice([None, re.split(r"\W", text[at : at + 40])[0]]),
        }
        method = "tablegen/diff" if self.rng.random() < DIFF_SHARE else self.rng.choice(self.requests)
        if method == "textDocument/codeAction" and shown:
            params["range"] = self.rng.choice(shown)["range"]
        return self.client.request(method, params)
