"""Whether time off the CPU is told apart, and what that costs a program that often waits."""

from functools import partial

from calls import each_call
from harness import TASK_CLOCK, TIME_ONLY, UFTRACE, Bench, best_of, functions, number, on_cpu_ns, run
from tables import Cell, table, within


def report_crowded() -> None:
    own = run(["./waiting-timed", "crowded"], TIME_ONLY).figures()
    rows = functions()

    def compare(name: str) -> list[Cell]:
        off, preempted = (number(rows[name], column) for column in ("off_cpu_ns", "preempted_ns"))
        return [own[name] / 1e6, off / 1e6, preempted / 1e6, (off - preempted) / 1e6,
                within(100 * (off / own[name] - 1), 15)]

    table("Milliseconds off the CPU, which is shared with a busy thread",
          ["By its own clocks", "`off_cpu_ns`", "Preempted", "Blocked", "Error, %"],
          {"a function that computes": compare("computes"),
           "a function that sleeps for 100 ms": compare("sleeps")})
    calls = number(rows["empty"], "calls")
    table("Nanoseconds for each call of an empty function, on that CPU", ["`time_ns`", "On the CPU"],
          {label: [number(rows[name], "time_ns") / calls, within(on_cpu_ns(rows[name]) / calls, 3)]
           for name, label in (("empty", "the function"), ("calls_empty", "its caller"))})


def report_echo() -> None:
    best = best_of(5, {
        "plain": partial(each_call, ["./waiting-plain", "echo"], {}),
        "time only": partial(each_call, ["./waiting-timed", "echo"], TIME_ONLY),
        "the default events": partial(each_call, ["./waiting-timed", "echo"], {}),
        "`perf::TASK-CLOCK`": partial(each_call, ["./waiting-timed", "echo"], TASK_CLOCK),
        "uftrace, `-pg`": partial(each_call, [*UFTRACE, "./waiting-pg", "echo"], {}),
    })
    table("A round trip between two threads: two timed calls, each of which blocks", ["ns", "x plain"],
          {label: [each, each / best["plain"]] for label, each in best.items()})


def section(bench: Bench) -> None:
    bench.build_variants("waiting", {"plain": [], "pg": ["-pg"], "timed": bench.plugin("measure=every")})
    report_crowded()
    report_echo()
