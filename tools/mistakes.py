"""The small mistakes that people make in `.td` files."""

import random
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/|\[\{.*?\}\]', re.DOTALL)
NAME_IN_CONTEXT = re.compile(r"([(<\[,=:]) *([A-Za-z_]\w*)(?= *(\S))")
OPERAND = re.compile(r"\$\{?([A-Za-z_]\w*)")
NUMBER = re.compile(r"(?<![\w$])(?:0b[01]+|\d+|true|false)\b")
STRING = re.compile(r'"((?:\\.|[^"\\\n])+)"')
ITEM = r"[\w:$]+|\([^()]*\)"
LATER_ITEM = re.compile(rf",\s*(?:{ITEM})(?=\s*[,)\]])")
TWO_ITEMS = re.compile(rf"(?<=[\s(<\[])({ITEM})(,\s*)({ITEM})(?=\s*[,)\]>])")
FIELD_LET = re.compile(r"\blet \w+(?:\{[^{}]*\})? *= *([^;\n]*);")
WHOLE_LET = re.compile(r"\blet \w+ *= *[^;\n]*;")
FLAG = re.compile(r"\b((?:is|has|may|uses)[A-Z]\w*) *=")
BODILESS_DEF = re.compile(r"^ *defm? [^;{}]*;", re.MULTILINE)
NAMELESS_DEF = re.compile(r"^ *defm? *:[^;{}]*;", re.MULTILINE)
DEF_START = re.compile(r"^ *(?=defm? )", re.MULTILINE)


@dataclass(frozen=True)
class Edit:
    file: Path
    start: int
    end: int
    new: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]

    def describe(self, text: str) -> str:
        line = text.count("\n", 0, self.start) + 1
        return f"{self.file.name}:{line} {text[self.start : self.end][:80]!r} -> {self.new[:80]!r}"


Change = tuple[int, int, str]


def without_comments(text: str) -> str:
    """Blanks comments and C++ code, so that offsets stay."""
    return COMMENT.sub(lambda found: found[1] or re.sub(r".", " ", found[0]), text)


class Mistakes:
    """Generates mistakes in one folder's files. A wrong name comes from a similar context there."""

    def __init__(self, texts: dict[Path, str]) -> None:
        self.code = {path: without_comments(text) for path, text in sorted(texts.items())}
        everything = "\n".join(self.code.values())
        self.names: dict[tuple[str, str], list[str]] = defaultdict(list)
        for before, name, after in sorted(set(NAME_IN_CONTEXT.findall(everything))):
            self.names[before, after if after in ":<" else ""].append(name)
        self.lets = sorted(set(WHOLE_LET.findall(everything)))
        self.flags = sorted({"isPseudo", "isCodeGenOnly", *FLAG.findall(everything)})

    def generate(self, rng: random.Random) -> Edit:
        kinds: list[tuple[int, re.Pattern[str], Callable[[re.Match[str]], Change]]] = [
            (8, NAME_IN_CONTEXT, lambda at: (*at.span(2), self.other_name(at, rng))),
            (3, OPERAND, lambda at: (*at.span(1), other_operand(at, rng))),
            (3, NUMBER, lambda at: (*at.span(), other_number(at[0], rng))),
            (3, STRING, lambda at: (*at.span(1), mistyped(at[1], rng))),
            (2, LATER_ITEM, lambda at: (*at.span(), rng.choice(["", at[0] * 2]))),
            (2, TWO_ITEMS, lambda at: (*at.span(), at[3] + at[2] + at[1])),
            (2, FIELD_LET, lambda at: rng.choice([(*at.span(), ""), (*at.span(1), "?")])),
            (2, FIELD_LET, lambda at: (at.end(), at.end(), rng.choice(self.lets))),
            (2, DEF_START, lambda at: (*at.span(), f"let {rng.choice(self.flags)} = 1 in ")),
            (1, BODILESS_DEF, lambda at: (*at.span(), "")),
            (1, NAMELESS_DEF, lambda at: (*at.span(), at[0] * 2)),
        ]
        # Weight by the square root of size, so that small files are picked too.
        weights = [len(code) ** 0.5 for code in self.code.values()]
        while True:
            [(file, code)] = rng.choices(list(self.code.items()), weights)
            [(_, pattern, change)] = rng.choices(kinds, [kind[0] for kind in kinds])
            if places := list(pattern.finditer(code)):
                start, end, new = change(rng.choice(places))
                if new != code[start:end]:
                    return Edit(file, start, end, new)

    def other_name(self, at: re.Match[str], rng: random.Random) -> str:
        """Mostly one that is spelt much the same, as that often has the right type."""
        names = self.names[at[1], at[3] if at[3] in ":<" else ""]
        reach = rng.choice([2, 6, len(names)])
        return names[(names.index(at[2]) + rng.randint(-reach, reach)) % len(names)]


def other_operand(at: re.Match[str], rng: random.Random) -> str:
    nearby: list[str] = OPERAND.findall(at.string, max(0, at.start() - 300), at.end() + 300)
    return rng.choice(nearby)


def other_number(old: str, rng: random.Random) -> str:
    if old in ("true", "false"):
        return "false" if old == "true" else "true"
    if old.startswith("0b"):
        return f"0b{int(old, 2) ^ (1 << rng.randrange(len(old) - 2)):0{len(old) - 2}b}"
    return str(rng.choice([0, 1, int(old) + 1, abs(int(old) - 1), int(old) * 2]))


def mistyped(old: str, rng: random.Random) -> str:
    at = rng.randrange(len(old))
    return rng.choice(
        ["", old[:at] + old[at + 1 :], old[:at] + rng.choice(" ${}|,.=") + old[at:]]
    )
