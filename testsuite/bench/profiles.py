"""What whole programs cost with every call timed, and with each of the other profiles."""

from harness import PAGE_FAULTS, TIME_ONLY, UFTRACE, Bench, best_of, peak_megabytes
from programs import Program, build, report_each, timer
from tables import Cell, at_least, at_most

COUNTING = ("plain", "plain-shared", "gcov", "edges", "edges-shared", "paths")
# Inputs, as multiples of the usual one: for builds that are nearly as fast as the plain one, and
# for seeing what does not grow with the input.
LONG, TINY = 4, 0.02


def measure(bench: Bench, program: Program) -> dict[str, Cell]:
    build(bench, program, ("timed-paths", "hooks", "gcov-atomic", "every", "every-shared", *COUNTING))
    best = best_of(3, {variant: timer(program, variant, {}, scale=LONG) for variant in COUNTING})
    best |= best_of(2, {
        "edges, two": timer(program, "edges", {}, threads=2, scale=2),
        "gcov, two": timer(program, "gcov-atomic", {}, threads=2, scale=program.short),
        "auto": timer(program, "every", {**TIME_ONLY, "PAPIINSTR_SAMPLE": "auto"}, scale=program.short),
        "every": timer(program, "every", TIME_ONLY, scale=program.short),
    })
    best |= best_of(1, {
        "faults": timer(program, "every", PAGE_FAULTS, scale=program.short),
        "shared": timer(program, "every-shared", TIME_ONLY, scale=program.short),
        "timed-paths": timer(program, "timed-paths", TIME_ONLY, scale=program.short),
        "uftrace": timer(program, "hooks", {}, scale=program.short, launcher=UFTRACE),
    })
    tiny = best_of(9, {variant: timer(program, variant, TIME_ONLY, scale=TINY)
                       for variant in ("plain", "gcov", "edges")})
    times = {way: seconds / best["plain"] for way, seconds in best.items()}
    return {
        "uftrace with `-finstrument-functions`": times["uftrace"],
        "`measure=every`, time only": times["every"],
        "with page faults": times["faults"],
        "in a shared library": best["shared"] / best["plain-shared"],
        "`PAPIINSTR_SAMPLE=auto`": times["auto"],
        "timed paths": times["timed-paths"],
        "gcov": times["gcov"],
        "count-only edges": times["edges"],
        "count-only edges in a shared library": best["edges-shared"] / best["plain-shared"],
        "count-only paths": at_most(times["paths"], 1.5),
        "gcov, on a run of a few ms": tiny["gcov"] / tiny["plain"],
        "count-only edges, likewise": tiny["edges"] / tiny["plain"],
        "time added / what uftrace adds": (times["every"] - 1) / (times["uftrace"] - 1),
        "time added by `auto` / without sampling": at_most((times["auto"] - 1) / (times["every"] - 1), 0.25),
        "count-only edges / gcov": at_most(best["edges"] / best["gcov"], 1),
        "two threads: atomic gcov / count-only edges": at_least(best["gcov, two"] / best["edges, two"], 3),
        "MB added by `measure=every`": peak_megabytes(program.command("every", program.short), TIME_ONLY) -
                                       peak_megabytes(program.command("plain", program.short)),
    }


def section(bench: Bench) -> None:
    report_each(bench, "Run time with every function instrumented, as a multiple of the plain build's",
                measure)
