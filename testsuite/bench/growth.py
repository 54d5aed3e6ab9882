"""Costs that must not grow faster than the program: its threads, and the size of one function."""

import os
import subprocess
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Callable, Sequence

from harness import Bench, best_of, in_turns, run
from tables import Cell, at_most, table

THREADS = 40
SMALL, LARGE = 200, 2000


def fork_and_exit_seconds(variant: str) -> tuple[float, float]:
    ended = run([f"./busy-{variant}", THREADS], {})
    figures = ended.figures()
    return figures["fork"], ended.ended_at - figures["exit"]


def report_threads(bench: Bench) -> None:
    builds: dict[str, list[str]] = {"plain": [], "default": bench.plugin(),
                                    "every": bench.plugin("measure=every")}
    bench.build_variants("busy", builds)
    with ExitStack() as loops:
        for _ in os.sched_getaffinity(0):
            loops.callback(loops.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"])).kill)
        runs = in_turns(5, {variant: partial(fork_and_exit_seconds, variant) for variant in builds})
    rows: dict[str, list[Cell]] = {}
    for index, step in enumerate(("`fork`", "`exit`")):
        plain, *others = (median(seconds[index] for seconds in runs[variant]) for variant in builds)
        rows[step] = [plain, *(at_most(seconds - plain, 0.2) for seconds in others)]
    table(f"Seconds with {THREADS} busy threads, beside a busy loop on each CPU (median of 5 runs)",
          ["Plain build", "Added by default", "Added by `measure=every`"], rows)


def switch_of_tail_calls(size: int) -> str:
    declarations = "".join(f"int handle_{case}(int);\n" for case in range(size))
    cases = "".join(f"case {case}: return handle_{case}(value);\n" for case in range(size))
    return f"{declarations}int dispatch(int kind, int value) {{ switch (kind) {{\n{cases}}} return 0; }}\n"


def row_of(statement: str, size: int) -> str:
    statements = "".join(statement.format(at) + "\n" for at in range(size))
    return f"int ask(int);\nvoid act(int);\nvoid decide(const int *values) {{\n{statements}}}\n"


def compile_cost(bench: Bench, source: str, arguments: Sequence[str]) -> float:
    """As a multiple of the plain build's."""
    Path("large.c").write_text(source, encoding="ascii")

    def seconds(*flags: str) -> float:
        return run([bench.gcc, "-O2", *flags, "-c", "large.c"]).cpu_seconds

    trials = {"plain": partial(seconds), "ours": partial(seconds, *bench.plugin(*arguments))}
    best = best_of(1, trials)
    if best["ours"] < 1:
        best = best_of(3, trials)
    return best["ours"] / best["plain"]


def report_compiling(bench: Bench) -> None:
    paths = ["profile=path", "count-only"]
    cases: dict[str, tuple[Callable[[int], str], list[str]]] = {
        "a switch of tail calls, default": (switch_of_tail_calls, []),
        "a switch of tail calls, `measure=every`": (switch_of_tail_calls, ["measure=every"]),
        "a switch of tail calls, count-only paths": (switch_of_tail_calls, paths),
        "a row of branches, count-only paths": (partial(row_of, "if (values[{0}]) act({0});"), paths),
        "a row of branches on calls, count-only paths": (partial(row_of, "if (ask({0})) act({0});"), paths),
    }
    rows: dict[str, list[Cell]] = {}
    for label, (source, arguments) in cases.items():
        small, large = (compile_cost(bench, source(size), arguments) for size in (SMALL, LARGE))
        rows[label] = [small, large, at_most(large / small, 2)]
    table("Compiling one large function, as a multiple of the plain build",
          [f"{SMALL} of them", f"{LARGE:,}", "Growth"], rows)


def section(bench: Bench) -> None:
    report_threads(bench)
    report_compiling(bench)
