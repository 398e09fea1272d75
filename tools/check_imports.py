#!/usr/bin/env python3
"""Fails if sibling modules of a crate import each other in a circle. Tests do not count."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

COMMENT_OR_STRING = re.compile(r'//[^\n]*|\br(#*)".*?"\1|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'', re.DOTALL)
USE = re.compile(r"\buse ([^;]*);")
INLINE_PATH = re.compile(r"\b(?:crate|super|self)(?:::\w+)+")


def flattened(tree: str) -> Iterator[list[str]]:
    """The paths in a tree such as `a::{b, c::{d, e}}`."""
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    for token in re.findall(r"\bas \w+|\w+|[{},]", tree + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path = []
        elif token in ("}", ","):
            if path:
                yield prefixes[-1] + path
            path = []
            if token == "}":
                prefixes.pop()
        elif not token.startswith("as "):
            path.append(token)


def imports(module: Module, file: Path) -> Iterator[Module]:
    """What a module names in its own crate, as paths from the crate's root."""
    code = COMMENT_OR_STRING.sub(" ", file.read_text().split("\nmod tests {")[0])
    for tree in USE.findall(code) + INLINE_PATH.findall(USE.sub("", code)):
        for path in flattened(tree):
            if path[0] in ("crate", "super", "self"):
                base = () if path[0] == "crate" else module[: len(module) - path.count("super")]
                yield base + tuple(it for it in path if it not in ("crate", "super", "self"))


def circle(source: Path) -> list[Module] | None:
    files: dict[Module, Path] = {}
    for file in source.rglob("*.rs"):
        parts = file.relative_to(source).with_suffix("").parts
        if not {"tests", "fixture"} & set(parts):
            files[parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts] = file
    named = {module: list(imports(module, file)) for module, file in files.items()}
    aliases = {module + path[-1:]: path for module, paths in named.items() for path in paths}

    def origin(path: Module) -> Module:
        """Follows re-exports. A macro and a module may share a name, so they can loop."""
        seen: set[Module] = set()
        while path not in seen:
            seen.add(path)
            prefixes = (path[:length] for length in range(len(path), 0, -1))
            path = next((aliases[it] for it in prefixes if it in aliases and it not in files), path)
        return path

    graph: defaultdict[Module, set[Module]] = defaultdict(set)
    for module, paths in named.items():
        for path in map(origin, paths):
            fork = next((i for i, (a, b) in enumerate(zip(module, path, strict=False)) if a != b), None)
            if fork is not None and path[: fork + 1] in files:
                graph[module[: fork + 1]].add(path[: fork + 1])
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return None


def main() -> int:
    repository = Path(__file__).resolve().parent.parent
    sources = [repository / "syntax/src", repository / "server/src"]
    status = 0
    for source in sources + sorted(repository.glob("analysis/*/src")):
        if found := circle(source):
            names = " -> ".join("::".join(module) for module in found)
            print(f"{source.relative_to(repository)}: {names}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
