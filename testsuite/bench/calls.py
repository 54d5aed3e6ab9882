"""What one call costs through each interface, and what a start and an exit cost."""

import math
from functools import partial
from pathlib import Path
from typing import Sequence

from harness import (PAGE_FAULTS, TASK_CLOCK, TIME_ONLY, UFTRACE, Bench, Failed, Variables, Word,
                     best_of, run)
from tables import Cell, at_least, at_most, table

# Events that every machine counts without a system call, and then those that need one.
FOUR_EVENTS = "perf::PAGE-FAULTS,perf::MINOR-FAULTS,perf::MAJOR-FAULTS,perf::CONTEXT-SWITCHES"
EIGHT_EVENTS = FOUR_EVENTS + ",perf::CPU-MIGRATIONS,perf::TASK-CLOCK,perf::CPU-CLOCK," \
    "perf::PERF_COUNT_SW_CGROUP_SWITCHES"
NO_SLOW_CALL = {"PAPIINSTR_TRACE_ABOVE": "10s"}
# Calls in a round, for ways that take about 1, 50 and 1,000 ns.
MOST, MANY, FEW = 500_000, 50_000, 2_000
ROUNDS = 21  # as in call.c

Way = tuple[Sequence[Word], Variables]


def build(bench: Bench) -> None:
    papi = [f"-I{bench.papi}/include", f"-L{bench.papi}/lib", f"-Wl,-rpath,{bench.papi}/lib"]
    papi = [*(papi if bench.papi else []), "-lpapi"]
    bench.build_variants("call", {
        "plain": [],
        "floor": ["-DORDERED_PAIR"],
        "unordered": ["-DUNORDERED_PAIR"],
        "timed": bench.plugin("measure=every"),
        "small": bench.plugin(),
        "short": ["-DWITH_ASM", *bench.plugin()],
        "path": bench.plugin("profile=path", "match=tiny"),
        "items": ["-DBURSTS", *bench.plugin("items=return", "match=tiny")],
        "by": ["-DBURSTS", *bench.plugin("by=return", "items=return", "match=tiny")],
        "counted": bench.plugin("count-only"),
        "counted-pic": [*bench.plugin("count-only"), "-fPIC"],
        "region": ["-DREGION", *bench.runtime()],
        "pg": ["-pg"],
        "pg-bursts": ["-DBURSTS", "-pg"],
        "gcov": ["-fprofile-arcs", "-fprofile-update=atomic"],
        "papi-pair": ["-DPAPI_PAIR", *papi],
        "papi-region": ["-DPAPI_REGION", *papi],
    })


def each_call(command: Sequence[Word], variables: Variables) -> float:
    try:
        return float(run(command, variables).output.split()[0])
    except Failed:
        if not str(command[0]).startswith("./call-papi-"):
            raise
        return math.nan  # PAPI counts nothing on this CPU


def each_call_with_writing(command: Sequence[Word], variables: Variables) -> float:
    """A tracer may write on another thread, or after the last call; the whole run has that too."""
    return run(command, variables).seconds * 1e9 / (ROUNDS * int(str(command[-1])))


def measure_calls() -> dict[str, float]:
    Path("off.filter").write_text("!tiny\n", encoding="ascii")
    ways: dict[str, Way] = {
        "plain": (["./call-plain", 1, MOST], {}),
        "floor": (["./call-floor", 1, MANY], {}),
        "unordered": (["./call-unordered", 1, MANY], {}),
        "time": (["./call-timed", 1, MANY], TIME_ONLY),
        "two threads": (["./call-timed", 2, MANY], TIME_ONLY),
        "faults": (["./call-timed", 1, MANY], PAGE_FAULTS),
        "task clock": (["./call-timed", 1, MANY], TASK_CLOCK),
        "four": (["./call-timed", 1, MANY], {"PAPIINSTR_EVENTS": FOUR_EVENTS}),
        "eight": (["./call-timed", 1, FEW], {"PAPIINSTR_EVENTS": EIGHT_EVENTS}),
        "path": (["./call-path", 1, MANY], TIME_ONLY),
        "items": (["./call-items", 1, MANY], TIME_ONLY),
        "items faults": (["./call-items", 1, MANY], PAGE_FAULTS),
        "by": (["./call-by", 1, MANY], TIME_ONLY),
        "by faults": (["./call-by", 1, MANY], PAGE_FAULTS),
        "above": (["./call-timed", 1, MANY], {**TIME_ONLY, **NO_SLOW_CALL}),
        "above faults": (["./call-timed", 1, MANY], {**PAGE_FAULTS, **NO_SLOW_CALL}),
        "paused": (["./call-timed", 1, MOST], {**TIME_ONLY, "PAPIINSTR_PAUSED": "1"}),
        "sampled": (["./call-timed", 1, MOST], {**TIME_ONLY, "PAPIINSTR_SAMPLE": "100"}),
        "skipped": (["./call-timed", 1, MOST], {**TIME_ONLY, "PAPIINSTR_SAMPLE": "10000"}),
        "off": (["./call-timed", 1, MOST], {**TIME_ONLY, "PAPIINSTR_FILTER": "off.filter"}),
        "small": (["./call-small", 1, MOST], TIME_ONLY),
        "short": (["./call-short", 1, MOST], TIME_ONLY),
        "counted": (["./call-counted", 2, MOST], {}),
        "counted-pic": (["./call-counted-pic", 2, MOST], {}),
        "region": (["./call-region", 1, MANY], TIME_ONLY),
        "region faults": (["./call-region", 1, MANY], PAGE_FAULTS),
        "traced": (["./call-timed", 1, MANY], {**PAGE_FAULTS, "PAPIINSTR_TRACE": "1"}),
        "uftrace": ([*UFTRACE, "./call-pg", 1, MANY], {}),
        "uftrace -R": ([*UFTRACE, "-R", "tiny@retval", "./call-pg-bursts", 1, MANY], {}),
        "gcov": (["./call-gcov", 2, MANY], {}),
        "papi pair": (["./call-papi-pair", 1, FEW], {}),
        "papi region": (["./call-papi-region", 1, FEW], {"PAPI_EVENTS": "perf::PAGE-FAULTS"}),
    }
    trials = {name: partial(each_call, *way) for name, way in ways.items()}
    for name in ("traced", "uftrace"):
        trials[f"{name}, written"] = partial(each_call_with_writing, *ways[name])
    return best_of(5, trials)


def report_calls() -> None:
    each = measure_calls()
    added = {name: value - each["plain"] for name, value in each.items()}
    added["unordered"] = each["unordered"]  # the plain call overlaps these two reads

    def cost(name: str, floors: float | None = None) -> list[Cell]:
        multiple = added[name] / added["floor"]
        return [added[name], multiple if floors is None else at_most(multiple, floors)]

    table(f"What is added to a call of a {each['plain']:.1f} ns function", ["ns", "x floor"], {
        "the floor: two ordered reads of the timer": cost("floor"),
        "two plain reads of the timer": cost("unordered"),
        "a timed call, time only": cost("time", 1.15),
        "with page faults": cost("faults", 1.2),
        "with `perf::TASK-CLOCK`": cost("task clock", 1.2),
        "with four software events": cost("four"),
        "with eight, some read by system call": cost("eight"),
        "with `items=`": cost("items", 1.15),
        "with `items=` and page faults": cost("items faults", 1.2),
        "with `by=` and `items=`": cost("by"),
        "a measured path": cost("path"),
        "a region": cost("region", 2),
        "a region with page faults": cost("region faults"),
        "traced, with page faults": cost("traced"),
        "traced, until all is written": cost("traced, written"),
        "`PAPIINSTR_SAMPLE=100`": cost("sampled"),
        "a call that sampling skips": cost("skipped"),
        "`measure=auto`, short by its source": [added["small"]],
        "`measure=auto`, found to be short at run time": [added["short"]],
        "switched off by `PAPIINSTR_FILTER`": [at_most(added["off"], 2)],
        "paused": [at_most(added["paused"], 2)],
        "count-only, two threads": [at_most(added["counted"], 1)],
        "count-only with `-fPIC`, two threads": [at_most(added["counted-pic"], 1)],
        "uftrace, `-pg`": cost("uftrace"),
        "uftrace, until all is written": cost("uftrace, written"),
        "uftrace, `-R`": cost("uftrace -R"),
        "gcov, atomic, two threads": cost("gcov"),
        "a `PAPI_read` pair": cost("papi pair"),
        "`PAPI_hl_region_begin` and `end`": cost("papi region"),
    })
    table("What is added to a timed call", ["ns", "with page faults"], {
        label: [at_most(added[name] - added["time"], 5),
                at_most(added[f"{name} faults"] - added["faults"], 5)]
        for label, name in (("`by=` with `items=`", "by"), ("`PAPIINSTR_TRACE_ABOVE`, no slow call", "above"))
    })
    table("The same as comparisons", ["x"], {
        "a timed call / uftrace": [added["time"] / added["uftrace"]],
        "a call with `by=` / `uftrace -R`": [at_most(added["by"] / added["uftrace -R"], 0.5)],
        "a timed call on two threads / on one": [at_most(added["two threads"] / added["time"], 1.05)],
        "a skipped call / two plain reads": [at_most(added["skipped"] / added["unordered"], 0.25)],
        "`PAPI_hl` / a region with page faults":
            [at_least(added["papi region"] / added["region faults"], 30)],
        "a `PAPI_read` pair / a traced call": [at_least(added["papi pair"] / added["traced"], 5)],
    })


def report_start(bench: Bench) -> None:
    def milliseconds(command: Sequence[Word], variables: Variables) -> float:
        return run(command, variables).seconds * 1000

    ways: dict[str, Way] = {
        "plain": (["./call-plain", 1, 1], {}),
        "none": (["./call-timed", 1, 1], TIME_ONLY),
        "faults": (["./call-timed", 1, 1], PAGE_FAULTS),
        "default": (["./call-timed", 1, 1], {}),
        "preset": (["./call-timed", 1, 1], {"PAPIINSTR_EVENTS": "PAPI_BR_CN,perf::PAGE-FAULTS"}),
        "run": ([bench.build / "papiinstr", "run", "/bin/true"], {}),
        "perf": (["perf", "stat", "/bin/true"], {}),
    }
    best = best_of(30, {name: partial(milliseconds, *way) for name, way in ways.items()})
    table("Start and exit", ["ms added", "x"], {
        "no events": [at_most(best["none"] - best["plain"], 2)],
        "page faults": [at_most(best["faults"] - best["plain"], 10)],
        "the default events": [at_most(best["default"] - best["plain"], 10)],
        "a PAPI preset": [at_most(best["preset"] - best["plain"], 10)],
        "`papiinstr run /bin/true` / `perf stat`": ["", at_most(best["run"] / best["perf"], 1)],
    })


def section(bench: Bench) -> None:
    build(bench)
    report_calls()
    report_start(bench)
