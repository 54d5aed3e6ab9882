"""What instrumenting whole programs adds to their compile time and size."""

from harness import Bench
from programs import Program, compile_seconds, report_each
from tables import Cell, at_most

VARIANTS = ("all", "all-counted", "gcov", "every", "default", "plain")


def measure(bench: Bench, program: Program) -> dict[str, Cell]:
    rounds = [compile_seconds(bench, program, VARIANTS)]
    while len(rounds) < 5 and len(rounds) * rounds[0]["plain"] < 2:
        rounds.append(compile_seconds(bench, program, VARIANTS))
    seconds = {variant: min(each[variant] for each in rounds) for variant in VARIANTS}
    sizes = {variant: program.executable(variant).stat().st_size for variant in VARIANTS}
    time = {variant: seconds[variant] / seconds["plain"] for variant in VARIANTS}
    size = {variant: sizes[variant] / sizes["plain"] for variant in VARIANTS}
    return {
        "seconds, plain": seconds["plain"],
        "time, gcov": time["gcov"],
        "time, default": at_most(time["default"], 1.25),
        "time, `measure=every`": at_most(time["every"], 1.25),
        "time, every profile": at_most(time["all"], 1.6),
        "time, every profile, count-only": at_most(time["all-counted"], 1.6),
        "executable size, gcov": size["gcov"],
        "executable size, default": size["default"],
        "executable size, `measure=every`": size["every"],
        "executable size, every profile": size["all"],
    }


def section(bench: Bench) -> None:
    report_each(bench, "Compiling, as a multiple of the plain build", measure)
