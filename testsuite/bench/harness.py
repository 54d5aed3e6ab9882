"""Builds and times programs, and prints figures beside their targets."""

import csv
import os
import resource
import shutil
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Mapping, Optional, Sequence, TypeVar, Union

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
RESULTS = Path("papiinstr-out")
TIME_ONLY = {"PAPIINSTR_EVENTS": "none"}
PAGE_FAULTS = {"PAPIINSTR_EVENTS": "perf::PAGE-FAULTS"}
UFTRACE = ["uftrace", "record", "--no-libcall", "--no-event", "-d", "uftrace.data"]

Word = Union[str, Path, int]
Key = TypeVar("Key")


class Failed(Exception):
    """A command did not end with status 0."""


@dataclass
class Run:
    output: str
    seconds: float
    cpu_seconds: float


@dataclass
class Bench:
    build: Path
    gcc: str
    papi: Optional[Path]
    missed: list[str] = field(default_factory=list)

    def plugin(self, *arguments: str) -> list[str]:
        flags = [f"-fplugin-arg-papiinstr-{argument}" for argument in arguments]
        return [f"-fplugin={self.build}/papiinstr.so", *flags]

    def compiler(self, name: str) -> str:
        """g++ or gfortran of the same version as gcc."""
        return name.join(self.gcc.rsplit("gcc", 1))

    def figure(self, what: str, value: Optional[float], unit: str) -> None:
        shown = "not measured" if value is None else f"{value:9.2f} {unit}"
        print(f"  {what:<66} {shown}", flush=True)

    def target(self, what: str, value: Optional[float], unit: str, *,
               at_most: Optional[float] = None, at_least: Optional[float] = None) -> None:
        if value is not None:
            met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
            bound = f"at most {at_most:g}" if at_least is None else f"at least {at_least:g}"
            unit = f"{unit:<3} {'met' if met else 'MISSED'}: {bound}"
            if not met:
                self.missed.append(what)
        self.figure(what, value, unit)


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Sequence[Word], variables: Optional[Mapping[str, str]] = None,
        keep_output: bool = True) -> Run:
    """Runs in the current directory, after removing what the last run left there."""
    if variables is not None:
        for leftover in (str(RESULTS), "uftrace.data", "uftrace.data.old"):
            shutil.rmtree(leftover, ignore_errors=True)
    environment = {**os.environ, "PAPIINSTR_QUIET": "1", **(variables or {})}
    words = [str(word) for word in command]
    before, start = children_cpu_seconds(), time.perf_counter()
    ended = subprocess.run(words, env=environment, text=True, check=False, stderr=subprocess.PIPE,
                           stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    if ended.returncode:
        raise Failed(f"{' '.join(words)} ended with {ended.returncode}: {ended.stderr}")
    return Run(ended.stdout or "", seconds, children_cpu_seconds() - before)


def peak_megabytes(command: Sequence[Word], variables: Optional[Mapping[str, str]] = None) -> float:
    """Through GNU time, since a child of this process would start with this process's peak."""
    run(["time", "-f", "%M", "-o", "peak", *command], variables, keep_output=False)
    return int(Path("peak").read_text(encoding="ascii")) / 1024


def best_of(rounds: int, trials: Mapping[Key, Callable[[], float]]) -> dict[Key, float]:
    """The trials take turns, so that a slow spell of the machine hits them all alike."""
    best: dict[Key, float] = {}
    for _ in range(rounds):
        for name, trial in trials.items():
            best[name] = min(trial(), best.get(name, float("inf")))
    return best


def ratio(one: Optional[float], other: Optional[float]) -> Optional[float]:
    return None if one is None or other is None else one / other


def results(name: str) -> list[dict[str, str]]:
    with next(RESULTS.glob(f"*/{name}")).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
