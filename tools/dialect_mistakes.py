"""The small mistakes that people make in MLIR dialects."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from mistakes import Change, Edit, Mistakes, mistyped

FORMAT = re.compile(r'assemblyFormat\s*=\s*(?:\[\{(.*?)\}\]|"((?:\\.|[^"\\])*)")', re.DOTALL)
FORMAT_TOKEN = re.compile(r"`[^`]*`|\$\w+|[\w-]+\(\$?\w+\)|[\w-]+|\S")
ENTRY = re.compile(r"(?<=[\s(,])(\w+(?:<[^$;()]*>)?):\$(\w+)")
WRAPPED = re.compile(r"\b(?:Optional|OptionalAttr|Variadic|VariadicRegion)<(\w+)>")
TRAIT = re.compile(r"(?<=[\s\[,])(?:Same|AttrSized|AllTypes|Infer)\w+(?:<\[[^\]]*\]>)?\s*,?")
PATTERN = re.compile(r"\bPat(?:tern)?\s*<(.*?)>;", re.DOTALL)
PATTERN_PART = re.compile(r",?\s*:?\$\w+|\b[A-Z]\w*|,?\s*\([^()]*\)")


class DialectMistakes(Mistakes):
    """Adds mistakes in formats, argument lists, trait lists and rewrite patterns."""

    def __init__(self, texts: dict[Path, str]) -> None:
        super().__init__(texts)
        self.format_tokens = self.tokens_within(texts, FORMAT, FORMAT_TOKEN)
        self.pattern_parts = self.tokens_within(self.code, PATTERN, PATTERN_PART)
        self.entries = self.matches(ENTRY)
        self.wrapped = self.matches(WRAPPED)
        self.traits = self.matches(TRAIT)

    def matches(self, pattern: re.Pattern[str]) -> list[tuple[Path, re.Match[str]]]:
        return [(file, at) for file, code in self.code.items() for at in pattern.finditer(code)]

    @staticmethod
    def tokens_within(
        texts: dict[Path, str], outer: re.Pattern[str], token: re.Pattern[str]
    ) -> list[tuple[Path, re.Match[str]]]:
        return [
            (file, at)
            for file, text in sorted(texts.items())
            for around in outer.finditer(text)
            for at in token.finditer(text, *around.span(around.lastindex or 0))
        ]

    def generate(self, rng: random.Random) -> Edit:
        kinds: list[tuple[int, list[tuple[Path, re.Match[str]]], Callable[[re.Match[str]], Change]]] = [
            (6, self.format_tokens, lambda at: other_token(at, self.format_tokens, rng)),
            (8, self.pattern_parts, lambda at: other_token(at, self.pattern_parts, rng)),
            (4, self.entries, lambda at: self.other_entry(at, rng)),
            (1, self.wrapped, lambda at: (*at.span(), at[1])),
            (1, self.traits, lambda at: (*at.span(), "")),
        ]
        kinds = [kind for kind in kinds if kind[1]]
        while kinds and rng.random() < 0.75:
            [(_, places, change)] = rng.choices(kinds, [kind[0] for kind in kinds])
            file, at = rng.choice(places)
            start, end, new = change(at)
            if new != at.string[start:end]:
                return Edit(file, start, end, new)
        return super().generate(rng)

    def other_entry(self, at: re.Match[str], rng: random.Random) -> Change:
        _, other = rng.choice(self.entries)
        wrapper = "OptionalAttr" if "Attr" in at[1] else rng.choice(["Optional", "Variadic"])
        changes: list[Change] = [
            (*at.span(1), other[1]),
            (*at.span(1), f"{wrapper}<{at[1]}>"),
            (*at.span(2), other[2]),
            (*at.span(), at[1]),
            (*at.span(), f"{at[0]}, {other[0]}"),
        ]
        return rng.choice(changes)


def other_token(
    at: re.Match[str], tokens: list[tuple[Path, re.Match[str]]], rng: random.Random
) -> Change:
    """Drops, repeats or mistypes a token, or brings in one from near by."""
    near = [it[0] for _, it in tokens if it.string is at.string and abs(it.start() - at.start()) < 150]
    other = rng.choice(near)
    new = rng.choice(["", "", other, other, f"{at[0]} {other}", mistyped(at[0], rng)])
    return (*at.span(), new)
