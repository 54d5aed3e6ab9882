"""What tracing does to the slowest requests of the traced program."""

from functools import partial
from statistics import median
from typing import Sequence

from harness import RESULTS, UFTRACE, Bench, Variables, Word, in_turns, peak_megabytes, run
from tables import Cell, at_most, table

REQUESTS = 100_000
CALLS = 13 * REQUESTS
TRACED = {"PAPIINSTR_TRACE": "1"}
COLUMNS = {"wall-p50": "p50", "wall-p99": "p99", "wall-p99.9": "p99.9", "cpu-p99.9": "p99.9 on the CPU"}


def percentiles(command: Sequence[Word], variables: Variables) -> dict[str, float]:
    return run([*command, REQUESTS], variables).figures()


def section(bench: Bench) -> None:
    bench.build_variants("tracing", {"plain": [], "pg": ["-pg"], "timed": bench.plugin("measure=every")})
    runs = in_turns(5, {
        "plain": partial(percentiles, ["./tracing-plain"], {}),
        "timed": partial(percentiles, ["./tracing-timed"], {}),
        "traced": partial(percentiles, ["./tracing-timed"], TRACED),
        "uftrace, `-pg`": partial(percentiles, [*UFTRACE, "./tracing-pg"], {}),
    })
    rows: dict[str, list[Cell]] = {
        label: [median(figures[key] for figures in outcomes) for key in COLUMNS]
        for label, outcomes in runs.items()}
    table("Microseconds for a request of 13 calls (median of 5 runs)", list(COLUMNS.values()), rows)
    untraced = peak_megabytes(["./tracing-timed", REQUESTS], {})
    traced = peak_megabytes(["./tracing-timed", REQUESTS], TRACED)
    lines = sum(file.read_bytes().count(b"\n") - 1 for file in RESULTS.glob("*/trace-*.csv"))
    table(f"A trace of {CALLS:,} calls", ["Figure"],
          {"calls lost or repeated": [at_most(abs(CALLS - lines), 0)], "MB added": [traced - untraced]})
