"""What one call costs through each interface, and what a start and an exit cost."""

from functools import partial
from statistics import median
from typing import Mapping, Optional, Sequence

from harness import (HERE, PAGE_FAULTS, ROOT, TIME_ONLY, UFTRACE, Bench, Failed, Word, best_of,
                     heading, ratio, results, run)

# Events that every machine counts without a system call, and then those that need one.
FOUR_EVENTS = "perf::PAGE-FAULTS,perf::MINOR-FAULTS,perf::MAJOR-FAULTS,perf::CONTEXT-SWITCHES"
EIGHT_EVENTS = FOUR_EVENTS + ",perf::CPU-MIGRATIONS,perf::TASK-CLOCK,perf::CPU-CLOCK," \
    "perf::PERF_COUNT_SW_CGROUP_SWITCHES"
MANY, FEW = 200_000, 20_000
ROUNDS = 21  # as in call.c


def build(bench: Bench, name: str, *flags: Word) -> None:
    run([bench.gcc, "-O2", "-pthread", f"-I{ROOT}", f"-I{ROOT}/include", HERE / "call.c", *flags,
         "-o", name])


def build_all(bench: Bench) -> None:
    papi = [f"-I{bench.papi}/include", f"-L{bench.papi}/lib", f"-Wl,-rpath,{bench.papi}/lib"]
    papi = [*(papi if bench.papi else []), "-lpapi"]
    build(bench, "plain")
    build(bench, "floor", "-DTIMER_PAIR")
    build(bench, "probed", *bench.plugin())
    build(bench, "path", *bench.plugin("profile=path", "match=tiny"))
    build(bench, "counted", *bench.plugin("count-only"))
    build(bench, "counted-pic", *bench.plugin("count-only"), "-fPIC")
    build(bench, "region", "-DREGION", f"-L{bench.build}", f"-Wl,-rpath,{bench.build}", "-lpapiinstr")
    build(bench, "mcount", "-pg")
    build(bench, "gcov-atomic", "-fprofile-arcs", "-fprofile-update=atomic")
    build(bench, "papi-pair", "-DPAPI_PAIR", *papi)
    build(bench, "papi-region", "-DPAPI_REGION", *papi)


def each_call(command: Sequence[Word], variables: Mapping[str, str]) -> float:
    try:
        return float(run(command, variables).output.split()[0])
    except Failed:
        if not str(command[0]).startswith("./papi-"):
            raise
        return float("nan")  # PAPI counts nothing on this CPU


def measure_calls(bench: Bench) -> dict[str, Optional[float]]:
    """Nanoseconds that each way adds to the plain call."""
    with open("off.filter", "w", encoding="ascii") as file:
        file.write("!tiny\n")
    faults = {"PAPI_EVENTS": "perf::PAGE-FAULTS"}
    ways: dict[str, tuple[Sequence[Word], Mapping[str, str]]] = {
        "plain": (["./plain", 1, MANY], {}),
        "floor": (["./floor", 1, MANY], {}),
        "time": (["./probed", 1, MANY], TIME_ONLY),
        "two threads": (["./probed", 2, MANY], TIME_ONLY),
        "ordered": (["./probed", 1, MANY], {**TIME_ONLY, "PAPIINSTR_ORDERED": "1"}),
        "faults": (["./probed", 1, MANY], PAGE_FAULTS),
        "four": (["./probed", 1, FEW], {"PAPIINSTR_EVENTS": FOUR_EVENTS}),
        "eight": (["./probed", 1, FEW], {"PAPIINSTR_EVENTS": EIGHT_EVENTS}),
        "path": (["./path", 1, MANY], TIME_ONLY),
        "sampled": (["./probed", 1, MANY], {**TIME_ONLY, "PAPIINSTR_SAMPLE": "100"}),
        "off": (["./probed", 1, MANY], {**TIME_ONLY, "PAPIINSTR_FILTER": "off.filter"}),
        "counted": (["./counted", 2, MANY], {}),
        "counted-pic": (["./counted-pic", 2, MANY], {}),
        "region": (["./region", 1, MANY], TIME_ONLY),
        "region faults": (["./region", 1, MANY], PAGE_FAULTS),
        "traced": (["./probed", 1, MANY], {**PAGE_FAULTS, "PAPIINSTR_TRACE": "1"}),
        "uftrace": ([*UFTRACE, "./mcount", 1, MANY], {}),
        "gcov": (["./gcov-atomic", 2, MANY], {}),
        "papi pair": (["./papi-pair", 1, FEW // 10], {}),
        "papi region": (["./papi-region", 1, FEW // 10], faults),
    }
    best = best_of(3, {name: partial(each_call, *way) for name, way in ways.items()})
    bench.figure("the plain call", best["plain"], "ns")
    # The floor's function is longer than the plain one by two reads, which hide the call.
    return {name: None if value != value else value - (0 if name == "floor" else best["plain"])
            for name, value in best.items()}


def report_calls(bench: Bench) -> None:
    heading("A call of a tiny function: nanoseconds added")
    added = measure_calls(bench)
    floor = added["floor"]
    for name, label in (("floor", "the floor: a call with two timer reads"), ("uftrace", "uftrace"),
                        ("gcov", "gcov, atomic, two threads"), ("papi pair", "a PAPI_read pair"),
                        ("papi region", "PAPI_hl_region_begin and end"),
                        ("time", "time only"), ("faults", "with page faults"),
                        ("ordered", "time only, with PAPIINSTR_ORDERED=1"),
                        ("four", "with four software events"),
                        ("eight", "with eight, some read by system call"),
                        ("path", "a measured path, time only"), ("region", "a region, time only"),
                        ("region faults", "a region with page faults"),
                        ("traced", "a traced call with page faults, writing included"),
                        ("sampled", "a call at PAPIINSTR_SAMPLE=100")):
        bench.figure(label, added[name], "ns")
    bench.target("count-only, two threads", added["counted"], "ns", at_most=1)
    bench.target("count-only with -fPIC", added["counted-pic"], "ns", at_most=1)
    bench.target("a site that PAPIINSTR_FILTER switched off", added["off"], "ns", at_most=2)
    bench.target("time only / floor", ratio(added["time"], floor), "x", at_most=1.4)
    bench.target("time only / uftrace", ratio(added["time"], added["uftrace"]), "x", at_most=0.5)
    bench.target("page faults / floor", ratio(added["faults"], floor), "x", at_most=1.6)
    bench.target("two threads / one", ratio(added["two threads"], added["time"]), "x", at_most=1.05)
    bench.target("sampled / floor", ratio(added["sampled"], floor), "x", at_most=0.25)
    bench.target("region / floor", ratio(added["region"], floor), "x", at_most=2)
    bench.target("PAPI_hl / region with page faults",
                 ratio(added["papi region"], added["region faults"]), "x", at_least=30)
    bench.target("PAPI_read pair / traced call", ratio(added["papi pair"], added["traced"]), "x",
                 at_least=5)


def report_accuracy(bench: Bench) -> None:
    heading("Time reported for each call of the tiny function (median of 9 runs)")
    plain = median(each_call(["./plain", 1, 1_000_000], {}) for _ in range(9))
    reported: dict[str, list[float]] = {"tiny": [], "caller": []}
    for _ in range(9):
        run(["./probed", 1, 1_000_000], TIME_ONLY)
        for row in results("functions.csv"):
            reported[row["function"]].append(int(row["time_ns"]) / (ROUNDS * 1_000_000))
    bench.figure("the plain build", plain, "ns")
    for function, label in (("tiny", "the function"), ("caller", "the caller of a million")):
        errors = [abs(value - plain) for value in reported[function]]
        bench.figure(label, median(reported[function]), "ns")
        bench.target(f"{label}: error", median(errors), "ns", at_most=3)
        bench.figure(f"{label}: error in the worst run", max(errors), "ns")


def report_latencies(bench: Bench) -> None:
    heading("Nanoseconds for each call: plain, reported by default, and reported when ordered")
    run([bench.gcc, "-O2", HERE / "latency.c", "-o", "latency-plain"])
    run([bench.gcc, "-O2", *bench.plugin(), HERE / "latency.c", "-o", "latency"])
    columns = [dict(line.split() for line in run(["./latency-plain"]).output.splitlines())]
    for ordered in ("0", "1"):
        run(["./latency"], {**TIME_ONLY, "PAPIINSTR_ORDERED": ordered})
        columns.append({row["function"]: str(int(row["time_ns"]) / int(row["calls"]))
                        for row in results("functions.csv")})
    for function in columns[0]:
        print(f"  {function:<30}", *(f"{float(column[function]):9.1f}" for column in columns))


def report_start(bench: Bench) -> None:
    heading("Start and exit: milliseconds added")

    def milliseconds(command: Sequence[Word], variables: Mapping[str, str]) -> float:
        return run(command, variables).seconds * 1000

    ways: dict[str, tuple[Sequence[Word], Mapping[str, str]]] = {
        "plain": (["./plain", 1, 1], {}),
        "none": (["./probed", 1, 1], TIME_ONLY),
        "faults": (["./probed", 1, 1], PAGE_FAULTS),
        "default": (["./probed", 1, 1], {}),
        "preset": (["./probed", 1, 1], {"PAPIINSTR_EVENTS": "PAPI_BR_CN,perf::PAGE-FAULTS"}),
        "run": ([bench.build / "papiinstr", "run", "/bin/true"], {}),
        "perf": (["perf", "stat", "/bin/true"], {}),
    }
    best = best_of(30, {name: partial(milliseconds, *way) for name, way in ways.items()})
    bench.target("no events", best["none"] - best["plain"], "ms", at_most=2)
    for name, label in (("faults", "page faults"), ("default", "the default events"),
                        ("preset", "a PAPI preset")):
        bench.target(label, best[name] - best["plain"], "ms", at_most=10)
    bench.target("papiinstr run /bin/true / perf stat", best["run"] / best["perf"], "x", at_most=1)


def section(bench: Bench) -> None:
    build_all(bench)
    report_calls(bench)
    report_accuracy(bench)
    report_latencies(bench)
    report_start(bench)
