"""How long a snapshot holds up a busy thread."""

from harness import TIME_ONLY, Bench, run
from tables import Cell, at_most, table

LONGEST_US = 100
WORK: dict[str, list[str]] = {
    "200 functions": [], "10,000 regions": ["regions"], "200 functions, and the lock": ["lock"]}


def section(bench: Bench) -> None:
    bench.build_variants("snapshots", {"timed": [*bench.plugin("measure=every"), *bench.runtime()]})
    rows: dict[str, list[Cell]] = {}
    for label, arguments in WORK.items():
        command = ["./snapshots-timed", *arguments]
        without = run(command, TIME_ONLY).figures()
        every = run(command, {**TIME_ONLY, "PAPIINSTR_INTERVAL": "0.1"}).figures()
        rows[label] = [without["median"], without["largest"],
                       at_most(every["median"], LONGEST_US), every["largest"]]
    table("The longest gap between two calls in each 0.1 s, in microseconds, with 10,000 call paths",
          ["No snapshots: median", "largest", "One in each: median", "largest"], rows)
