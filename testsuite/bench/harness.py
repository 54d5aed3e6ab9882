"""Builds programs, runs them, and reads their results."""

import csv
import math
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Mapping, Sequence, TypeVar

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
C_FLAGS = ["-O2", "-D_GNU_SOURCE", "-pthread", f"-I{ROOT}", f"-I{ROOT}/include"]
RESULTS = Path("papiinstr-out")
TIME_ONLY = {"PAPIINSTR_EVENTS": "none"}
PAGE_FAULTS = {"PAPIINSTR_EVENTS": "perf::PAGE-FAULTS"}
TASK_CLOCK = {"PAPIINSTR_EVENTS": "perf::TASK-CLOCK"}
# uftrace is spared the library calls and scheduler events that it records by default.
UFTRACE = ["uftrace", "record", "--no-libcall", "--no-event", "-d", "uftrace.data"]
MOST_SECONDS = 120  # for one command, which a fault could make hundreds of times as slow

Word = str | Path | int
Variables = Mapping[str, str]
Row = Mapping[str, str]
Key = TypeVar("Key")
Value = TypeVar("Value")


class Failed(Exception):
    """A command did not end with status 0, or printed what it should not."""


@dataclass
class Run:
    output: str
    seconds: float
    cpu_seconds: float
    ended_at: float  # by CLOCK_MONOTONIC

    def figures(self) -> dict[str, float]:
        """For a program that prints a name and a number on each line."""
        return {name: float(value) for name, value in map(str.split, self.output.splitlines())}


@dataclass
class Bench:
    build: Path
    gcc: str
    papi: Path | None
    programs: Sequence[str]

    def plugin(self, *arguments: str) -> list[str]:
        flags = [f"-fplugin-arg-papiinstr-{argument}" for argument in arguments]
        return [f"-fplugin={self.build}/papiinstr.so", *flags]

    def runtime(self) -> list[str]:
        return [f"-L{self.build}", f"-Wl,-rpath,{self.build}", "-lpapiinstr"]

    def compiler(self, name: str) -> str:
        """g++ or gfortran of the same version as gcc."""
        return name.join(self.gcc.rsplit("gcc", 1))

    def build_variants(self, source: str, variants: Mapping[str, Sequence[Word]]) -> None:
        """Builds SOURCE.c with each variant's flags, as SOURCE-VARIANT."""
        def build(variant: str) -> None:
            run([self.gcc, *C_FLAGS, HERE / f"{source}.c", *variants[variant], "-o", f"{source}-{variant}"])

        in_parallel(build, variants)


def in_parallel(work: Callable[[Key], Value], items: Iterable[Key]) -> list[Value]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(work, items))


def remove_results() -> None:
    for leftover in (str(RESULTS), "uftrace.data", "uftrace.data.old"):
        shutil.rmtree(leftover, ignore_errors=True)


def run(command: Sequence[Word], variables: Variables | None = None, keep_output: bool = True) -> Run:
    """Given variables, even none, it is a measurement, and the last one's results go first."""
    if variables is not None:
        remove_results()
    inherited = {name: value for name, value in os.environ.items() if "PAPIINSTR_" not in name}
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.monotonic()
        with subprocess.Popen(words, env={**inherited, "PAPIINSTR_QUIET": "1", **(variables or {})},
                              stdout=output if keep_output else subprocess.DEVNULL,
                              stderr=errors) as process:
            limit = threading.Timer(MOST_SECONDS, os.kill, (process.pid, signal.SIGKILL))
            limit.daemon = True
            limit.start()
            _, status, usage = os.wait4(process.pid, 0)
            end = time.monotonic()
            limit.cancel()
        output.seek(0)
        errors.seek(0)
        if status:
            raise Failed(f"{' '.join(words)} ended with {os.waitstatus_to_exitcode(status)}: "
                         f"{errors.read()}")
        return Run(output.read(), end - start, usage.ru_utime + usage.ru_stime, end)


def peak_megabytes(command: Sequence[Word], variables: Variables | None = None) -> float:
    """Through GNU time, since a child of this process would start with this process's peak."""
    run(["time", "-f", "%M", "-o", "peak", *command], variables, keep_output=False)
    return int(Path("peak").read_text(encoding="ascii")) / 1024


def in_turns(rounds: int, trials: Mapping[Key, Callable[[], Value]]) -> dict[Key, list[Value]]:
    """The trials take turns, so that a slow spell of the machine hits them all alike."""
    outcomes: dict[Key, list[Value]] = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            outcomes[name].append(trial())
    return outcomes


def best_of(rounds: int, trials: Mapping[Key, Callable[[], float]]) -> dict[Key, float]:
    return {name: min((value for value in values if not math.isnan(value)), default=math.nan)
            for name, values in in_turns(rounds, trials).items()}


def results(name: str) -> list[Row]:
    with next(RESULTS.glob(f"*/{name}")).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def functions() -> dict[str, Row]:
    return {row["function"]: row for row in results("functions.csv")}


def facts() -> Row:
    return {row["key"]: row["value"] for row in results("run.csv")}


def number(row: Row, column: str) -> float:
    return float(row.get(column) or math.nan)


def on_cpu_ns(row: Row, prefix: str = "") -> float:
    """Where the kernel does not tell of context switches, all time counts as on the CPU."""
    return number(row, f"{prefix}time_ns") - float(row.get(f"{prefix}off_cpu_ns") or 0)
