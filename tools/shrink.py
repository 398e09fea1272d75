"""Cuts a program down to what still shows a difference."""

import re
from collections.abc import Callable, Iterator

from programs import TOKEN

CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


def shrink(text: str, still_differs: Callable[[str], bool]) -> str:
    for smaller_ones in (without_lines, with_simpler_values, without_lines):
        tried = 0
        while tried < len(candidates := list(smaller_ones(text))):
            if still_differs(candidates[tried]):
                text = candidates[tried]
            else:
                tried += 1
    return text


def without_lines(text: str) -> Iterator[str]:
    """Each line, with the block that it opens. The last comes first, as nothing depends on it."""
    for found in reversed(
        list(re.finditer(r"(?m)^(?=(( *)\S.*\{\n(?:\2 .*\n)*\2\}\n|.*\n))", text))
    ):
        yield text[: found.start()] + text[found.end(1) :]


def with_simpler_values(text: str) -> Iterator[str]:
    """Each operation in turn, replaced by an operand or a literal."""
    tokens = list(TOKEN.finditer(text))
    for index, token in enumerate(tokens):
        if token[0].startswith("!") and (operands := operands_after(tokens[index + 1 :])):
            end = operands[-1][1] + 1
            for new in [*(text[a:b].strip() for a, b in operands), "1", '"a"']:
                yield text[: token.start()] + new + text[end:]


def operands_after(tokens: list[re.Match[str]]) -> list[tuple[int, int]]:
    operands, closers, start = [], list[str](), 0
    for token in tokens:
        if closers == [")"] and token[0] in (",", ":", ")"):
            operands.append((start, token.start()))
            start = token.end()
        if token[0] in CLOSERS:
            start = start if closers else token.end()
            closers.append(CLOSERS[token[0]])
        elif closers and token[0] == closers[-1] and closers.pop() == ")" and not closers:
            return operands
    return []
