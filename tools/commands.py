"""Runs tablegen-analyzer and llvm-tblgen, and reads their verdicts."""

import json
import re
import resource
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Arguments = Sequence[str | Path]
Diagnostic = dict[str, Any]

# A broken input can make llvm-tblgen allocate without end. Commands inherit this cap.
resource.setrlimit(resource.RLIMIT_DATA, (8 << 30, 8 << 30))


@dataclass(frozen=True)
class Outcome:
    status: int | None  # `None` after a timeout
    output: str
    log: str

    @property
    def crashed(self) -> bool:
        return self.status not in (0, 1)

    @property
    def first_error(self) -> str:
        found = re.search(r"error(?:\[[\w-]+\])?: ?(.*)", self.log)
        return found[1][:200] if found else f"no message, exit status {self.status}"


class AnalyzerFailure(Exception):
    """It crashed or hung."""


def run(command: Arguments, seconds: float = 120) -> Outcome:
    try:
        done = subprocess.run(command, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return Outcome(None, "", f"no answer in {seconds} s")
    output, log = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    return Outcome(done.returncode, output, log)


def include_flags(folders: Sequence[Path]) -> list[str]:
    return [f"-I{folder}" for folder in folders]


def copy_target(root: Path, folder: Path) -> Path:
    """Copies the files around a root into a new folder within `folder`, and returns the new root."""
    copy = folder.resolve() / root.resolve().parent.name
    shutil.copytree(root.parent, copy, copy_function=shutil.copyfile)
    return copy / root.name


def diagnostics(analyzer: Path, arguments: Arguments) -> list[Diagnostic]:
    outcome = run([analyzer, "check", "--format", "json", *arguments])
    if outcome.crashed:
        raise AnalyzerFailure(f"exit status {outcome.status}: {outcome.log.strip()[-300:]}")
    found: list[Diagnostic] = json.loads(outcome.output)
    return found


def errors(analyzer: Path, arguments: Arguments) -> list[Diagnostic]:
    return [found for found in diagnostics(analyzer, arguments) if found["severity"] == "error"]


def describe(found: Diagnostic) -> str:
    return f"{Path(found['file']).name}:{found['line']} {found['code']}: {found['message'][:200]}"
