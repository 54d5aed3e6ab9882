"""Whether the estimates of PAPIINSTR_SAMPLE lean one way."""

from functools import partial
from itertools import count
from math import sqrt
from statistics import mean, stdev
from typing import Iterator

from harness import PAGE_FAULTS, Bench, Row, functions, in_turns, number, on_cpu_ns, run
from tables import Cell, table, within

SEEDS = 100
RATES = ("10", "100", "auto")
FIGURES = {
    "page faults of every tenth call": ("periodic", "perf::PAGE-FAULTS"),
    "those of its caller": ("caller", "perf::PAGE-FAULTS"),
    "time of a steady function": ("steady", "time_ns"),
    "time of an uneven one": ("uneven", "time_ns"),
}


def estimates(rate: str, seeds: Iterator[int]) -> dict[str, Row]:
    run(["./sampling-timed"], {**PAGE_FAULTS, "PAPIINSTR_SAMPLE": rate, "PAPIINSTR_SEED": str(next(seeds))})
    return functions()


def figure(row: Row, column: str) -> float:
    """Time off the CPU is the machine's doing, and differs from run to run."""
    return on_cpu_ns(row) if column == "time_ns" else number(row, column)


def section(bench: Bench) -> None:
    bench.build_variants("sampling", {"timed": [*bench.plugin("measure=every"), "-Wl,-z,now"]})
    runs = in_turns(SEEDS, {rate: partial(estimates, rate, count(1)) for rate in ("1", *RATES)})
    rows: dict[str, list[Cell]] = {}
    for label, (function, column) in FIGURES.items():
        truth = mean(figure(rows[function], column) for rows in runs["1"])
        for rate in RATES:
            sampled = [rows[function] for rows in runs[rate]]
            errors = [100 * (figure(row, column) / truth - 1) for row in sampled]
            covered = sum(abs(figure(row, column) - truth) <= number(row, f"error_{column}")
                          for row in sampled)
            rows[f"{label}, at `{rate}`"] = [within(mean(errors), 15), stdev(errors) / sqrt(SEEDS),
                                             100 * covered // SEEDS]
    table(f"The mean estimate of {SEEDS} seeds, beside the mean without sampling",
          ["Bias, %", "Its standard error", "Runs within the stated error, %"], rows)
