#!/usr/bin/env python3
"""Compares the timing of every instruction on some processors with the tables of -gen-subtarget."""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import commands
from commands import Arguments


class Cost(NamedTuple):
    latencies: tuple[int, ...]
    micro_ops: int
    releases: dict[str, int]  # by resource


class Tables:
    """What the generated C++ says of each instruction."""

    def __init__(self, subtarget: str, instructions: str) -> None:
        self.text = subtarget
        # An instruction's scheduling class is its fifth number.
        rows = re.findall(r"(?m)^ *\{ (?:\d+,\s+){4}(\d+),.*// (?:Inst #\d+ = )?(\S+)$", instructions)
        self.classes = {name: int(number) for number, name in rows}
        self.models = dict(re.findall(r'^ \{ "([^"]+)", \{.*&(\w+) \},$', subtarget, re.MULTILINE))
        self.latencies = [row[0] for row in self.numbers(r"\w+WriteLatencyTable")]
        self.reservations = self.numbers(r"\w+WriteProcResTable")
        self.resolver = subtarget.partition("\n::resolveSchedClass(")[2].partition("report_fatal_error")[0]

    def table(self, name: str) -> str:
        found = re.search(rf" {name}\[\] = \{{\n(.*?)^\}};", self.text, re.MULTILINE | re.DOTALL)
        return found[1] if found else ""

    def numbers(self, name: str) -> list[list[int]]:
        rows = re.sub(r"DBGFIELD\(.*\)|//.*", "", self.table(name)).splitlines()
        return [[int(number) for number in re.findall(r"-?\d+", row)] for row in rows]

    def transitions(self, model: str) -> dict[int, list[int]]:
        """The classes that each variant class can resolve to."""
        found = {}
        for number, body in re.findall(r"(?ms)^  case (\d+): //(.*?)^    break;", self.resolver):
            own = re.search(rf"\{{ // {model}\n(.*?)^    \}}", body, re.MULTILINE | re.DOTALL)
            if own:
                found[int(number)] = reachable(own[1])
        return found

    def costs(self, model: str) -> dict[str, list[Cost]]:
        """Each cost that an instruction can have. It has none if its class is invalid."""
        rows, transitions = self.numbers(f"{model}SchedClasses"), self.transitions(model)
        resources = re.findall(r'\{"(\w+)",', self.table(f"{model}ProcResources"))

        def of_class(number: int) -> list[Cost]:
            if number in transitions:
                return [cost for target in transitions[number] for cost in of_class(target)]
            micro_ops, first_use, uses, first_write, writes = rows[number][:5]
            releases = {resources[row[0]]: row[1] for row in self.reservations[first_use : first_use + uses]}
            latencies = tuple(self.latencies[first_write : first_write + writes])
            return [Cost(latencies, micro_ops, releases)] if latencies else []

        return {name: of_class(number) for name, number in self.classes.items()} if rows else {}


def reachable(branches: str) -> list[int]:
    """The classes that a chain of `if`s returns, less those whose test an earlier branch has made."""
    by_test: dict[str, int] = {}
    for test, target in re.findall(r"(?s)(.*?)return (\d+); //[^\n]*", branches):
        by_test.setdefault(" ".join(test.split()), int(target))
    return list(by_test.values())


def our_costs(timing: dict[str, Any]) -> list[Cost]:
    return [
        Cost(
            tuple(case["latencies"]),
            case["micro_ops"],
            {it["resource"]: it["release"] for it in case["resources"]},
        )
        for case in timing["cases"]
        if case["supported"] and case["latencies"]
    ]


def agrees(ours: Cost, theirs: Cost) -> bool:
    """The tables add the groups around each resource, so theirs may hold more, and for longer."""
    return ours[:2] == theirs[:2] and all(
        theirs.releases.get(name, -1) >= end for name, end in ours.releases.items()
    )


def verdict(ours: list[Cost], theirs: list[Cost]) -> str:
    is_known = all(any(agrees(mine, other) for other in theirs) for mine in ours)
    if not is_known or not all(any(agrees(mine, other) for mine in ours) for other in theirs):
        return "differ"
    return "agree" if ours else "have no timing in either"


def output_of(command: Arguments) -> str:
    outcome = commands.run(command, 600)
    if outcome.status != 0:
        sys.exit(f"{command[0]} failed: {outcome.first_error}")
    return outcome.output


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyzer", type=Path)
    parser.add_argument("reference", type=Path, help="the llvm-tblgen of the tree's version")
    parser.add_argument("root", type=Path, help="such as llvm/lib/Target/RISCV/RISCV.td")
    parser.add_argument("-I", dest="includes", type=Path, action="append", default=[])
    parser.add_argument("--cpu", action="append", help="repeatable; by default, one of each model")
    parser.add_argument("--shown", type=int, default=5, help="differences to print for a processor")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    arguments: Arguments = [*commands.include_flags([*options.includes, options.root.parent]), options.root]
    generated = [
        output_of([options.reference, step, *arguments]) for step in ("-gen-subtarget", "-gen-instr-info")
    ]
    tables = Tables(generated[0], generated[1])
    one_of_each = {model: cpu for cpu, model in tables.models.items() if tables.table(f"{model}SchedClasses")}
    total: Counter[str] = Counter()
    for cpu in options.cpu or one_of_each.values():
        expected = tables.costs(tables.models.get(cpu, ""))
        if not expected:
            sys.exit(f"the tables have no machine model for {cpu}")
        listed = json.loads(
            output_of([options.analyzer, "list", "--cpu", cpu, "--format", "json", *arguments])
        )
        found = {entry["record"]: our_costs(entry["timing"]) for entry in listed}
        counts: Counter[str] = Counter()
        for name, theirs in expected.items():
            result = verdict(found.get(name, []), theirs)
            counts[result] += 1
            if result == "differ" and counts[result] <= options.shown:
                print(f"  {name}\n    ours:   {found.get(name)}\n    theirs: {theirs}")
        print(
            f"{cpu}: " + ", ".join(f"{number} {result}" for result, number in sorted(counts.items())),
            flush=True,
        )
        total += counts
    return 1 if total["differ"] or not total["agree"] else 0


if __name__ == "__main__":
    sys.exit(main())
