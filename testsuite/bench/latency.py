"""Whether short calls read as long as they take in the plain build."""

from statistics import median

import calls
from harness import TIME_ONLY, Bench, functions, in_turns, number, on_cpu_ns, results, run
from tables import Cell, table, within

RUNS = 5
DEPENDENT = {
    "empty": "an empty function",
    **{f"multiply_{count}": f"a chain of {count} multiplications" for count in (8, 15, 30, 60, 300)},
    "malloc_and_free": "`malloc` and `free`",
    "format_number": "`snprintf` of a number",
    "cache_miss": "a cache miss",
    "after_needed_miss": "30 multiplications, of what the caller has just missed",
    "after_unrelated_miss": "30 multiplications, just after another miss in the caller",
}
OVERLAPPING = {"overlapping_miss": "a cache miss that the next call does not wait for"}


def measure_functions() -> dict[str, float]:
    figures = run(["./latency-functions"], TIME_ONLY).figures()
    return figures | {name: on_cpu_ns(row) / number(row, "calls") for name, row in functions().items()}


def measure_paths() -> dict[str, float]:
    run(["./latency-paths"], TIME_ONLY)
    return {row["function"]: on_cpu_ns(row) / number(row, "count") for row in results("paths.csv")}


def report_latencies(bench: Bench) -> None:
    bench.build_variants("latency", {"functions": [*bench.plugin("measure=every"), *bench.runtime()],
                                     "paths": [*bench.plugin("profile=path"), *bench.runtime()]})
    runs = in_turns(RUNS, {"functions": measure_functions, "paths": measure_paths})

    def typical(name: str, build: str = "functions") -> float:
        return median(figures[name] for figures in runs[build])

    rows: dict[str, list[Cell]] = {}
    for name, label in (DEPENDENT | OVERLAPPING).items():
        plain = typical(f"{name}_plain")
        errors = [figures[name] - figures[f"{name}_plain"] for figures in runs["functions"]]
        error: Cell = median(errors)
        if name in DEPENDENT:
            error = within(median(errors), max(3, plain / 10))
        rows[label] = [plain, typical(name), error, max(errors, key=abs), typical(f"{name}_region"),
                       typical(name, "paths"), typical(f"{name}_by_hand")]
    table(f"Nanoseconds for each call in a loop (median of {RUNS} runs)",
          ["Plain build", "Reported", "Error", "Worst run", "As a region", "As a path",
           "Two ordered reads by hand"], rows)


def report_caller(bench: Bench) -> None:
    """An error in what is subtracted adds up in a caller, where nothing else would show it."""
    bench.build_variants("call", {"plain": [], "timed": bench.plugin("measure=every")})
    count = 100_000

    def reported() -> float:
        run(["./call-timed", 1, count], TIME_ONLY)
        return on_cpu_ns(functions()["caller"]) / (calls.ROUNDS * count)

    runs = in_turns(9, {"plain": lambda: calls.each_call(["./call-plain", 1, count], {}),
                        "reported": reported})
    plain = median(runs["plain"])
    errors = [value - plain for value in runs["reported"]]
    table("Nanoseconds in the caller of a tiny function, for each call (median of 9 runs)",
          ["Plain build", "Reported", "Error", "Worst run"],
          {"the caller": [plain, median(runs["reported"]), within(median(errors), 3),
                          max(errors, key=abs)]})


def section(bench: Bench) -> None:
    report_latencies(bench)
    report_caller(bench)
