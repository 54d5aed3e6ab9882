"""What whole programs cost with no rules and no settings, as a newcomer first runs them."""

from harness import UFTRACE, Bench, best_of, facts, number, peak_megabytes, results, run
from programs import Program, build, report_each, timer, vectorized_loops
from tables import Cell, at_most

TARGETS = {"duktape": 1.6, "json": 1.6, "stb": 1.2, "accessors": 1.1}


def measure(bench: Bench, program: Program) -> dict[str, Cell]:
    build(bench, program, ("default", "pg", "plain"))

    def slowdown(rounds: int, scale: float) -> Cell:
        best = best_of(rounds, {variant: timer(program, variant, {}, scale=scale)
                                for variant in ("plain", "default")})
        ratio = best["default"] / best["plain"]
        return at_most(ratio, TARGETS[program.name]) if program.name in TARGETS else ratio

    peer = best_of(2, {"plain": timer(program, "plain", {}),
                       "uftrace": timer(program, "pg", {}, launcher=UFTRACE)})
    loops = vectorized_loops(program, "plain")
    lost = len(loops - vectorized_loops(program, "default"))
    run(program.command("default"), {})
    rows, run_facts = results("functions.csv"), facts()
    return {
        "seconds, plain": peer["plain"],
        "default, x plain": slowdown(5, 1),
        "on ten times the input": slowdown(2, 10),
        "uftrace with `-pg`, x plain": peer["uftrace"] / peer["plain"],
        "functions that ran": len(rows),
        "of them timed": sum(bool(row.get("time_ns")) for row in rows),
        "`probes_ns`, % of the run": 100 * number(run_facts, "probes_ns") / number(run_facts, "elapsed_ns"),
        "loops that the plain build vectorizes": len(loops),
        "of them lost": at_most(lost, 0) if program.name == "accessors" else lost,
        "MB added": peak_megabytes(program.command("default"), {}) -
                    peak_megabytes(program.command("plain")),
    }


def section(bench: Bench) -> None:
    report_each(bench, "No rules and default settings", measure)
