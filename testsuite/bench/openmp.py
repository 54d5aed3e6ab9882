"""What the default build adds to each of OpenMP's constructs."""

from functools import partial
from statistics import median

from harness import Bench, in_turns, run
from tables import Cell, table

TEAM = {"OMP_NUM_THREADS": "2", "OMP_PROC_BIND": "true"}
SETTINGS = {"2 threads": TEAM, "2 passive threads": TEAM | {"OMP_WAIT_POLICY": "passive"},
            "1 thread": {"OMP_NUM_THREADS": "1"}}
CONSTRUCTS = {
    "region": "an empty parallel region",
    "region_of_10_us": "a region of 10 us",
    "barrier": "a barrier",
    "own_lock": "a lock that is free",
    "contended_lock": "a lock that both threads want",
    "lone_critical": "a critical section that is free",
    "contended_critical": "one that both threads want",
    "task": "a task and its `taskwait`",
}


def section(bench: Bench) -> None:
    variants = {"plain": ["-fopenmp"], "default": ["-fopenmp", *bench.plugin()]}
    bench.build_variants("constructs", variants)
    rows: dict[str, list[Cell]] = {label: [] for label in CONSTRUCTS.values()}
    for variables in SETTINGS.values():
        runs = in_turns(3, {variant: partial(run, [f"./constructs-{variant}"], variables)
                            for variant in variants})
        for name, label in CONSTRUCTS.items():
            plain, default = (median(each.figures()[name] for each in runs[variant])
                              for variant in variants)
            rows[label] += [plain, default - plain]
    table("Nanoseconds for each construct, and what the default build adds",
          [heading for setting in SETTINGS for heading in (setting, "Added")], rows)
