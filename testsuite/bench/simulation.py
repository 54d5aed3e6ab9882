"""`simulate` beside Cachegrind with the same caches: run time, misses, compile time and repeats."""

import re
from pathlib import Path
from typing import Sequence

from harness import C_FLAGS, HERE, ROOT, Bench, Word, best_of, in_parallel, number, results, run
from programs import Program, build, chosen, compile_seconds, variant_flags
from tables import Cell, at_least, at_most, table_by_column, within

MODEL = {"PAPIINSTR_SIM": "L1=32K/8,L2=1M/16,line=64"}
CACHES = {**MODEL, "PAPIINSTR_EVENTS": "sim::L1_DCM,sim::L2_DCM"}
# Cachegrind's L2 holds code too. With all code in I1, each line of it passes through L2 only once.
CODE_APART = "--I1=1048576,16,64"
LOADER = "/elf/"
REAL_PROGRAMS = ("duktape", "json", "stb")
MATMUL_SIZE = 300


def cachegrind(plain: Sequence[Word], *options: str) -> tuple[float, dict[str, float]]:
    """Its seconds, and its misses but for the dynamic loader's, which come before any program."""
    seconds = run(["valgrind", "--tool=cachegrind", "--cache-sim=yes", "--D1=32768,8,64",
                   "--LL=1048576,16,64", "--cachegrind-out-file=cachegrind.out", *options,
                   *plain]).seconds
    text = Path("cachegrind.out").read_text(encoding="utf-8")
    names = re.findall("^events: (.*)", text, re.M)[0].split()
    totals = dict.fromkeys(names, 0.0)
    counts = True
    for line in text.splitlines():
        if line.startswith("fl="):
            counts = LOADER not in line
        elif line[:1].isdigit() and counts:
            for name, count in zip(names, line.split()[1:]):
                totals[name] += int(count)
    return seconds, {"L1": totals["D1mr"] + totals["D1mw"], "L2": totals["DLmr"] + totals["DLmw"]}


def our_total(event: str) -> float:
    return sum(number(row, event) for row in results("lines.csv"))


def compare(plain: Sequence[Word], simulated: Sequence[Word], by_line: Sequence[Word], speed: float,
            error: float) -> dict[str, Cell]:
    """`by_line` has probes in main only, and so gives what Cachegrind does: no call paths."""
    repeats = []

    def with_caches() -> float:
        seconds = run(simulated, CACHES).seconds
        repeats.append({level: our_total(f"sim::{level}_DCM") for level in ("L1", "L2")})
        return seconds

    best = best_of(3, {"plain": lambda: run(plain).seconds, "caches": with_caches,
                       "by line": lambda: run(by_line, CACHES).seconds,
                       "default": lambda: run(simulated, MODEL).seconds})
    peer, theirs = cachegrind(plain)
    cells: dict[str, Cell] = {
        "L1 and L2, x plain": best["caches"] / best["plain"],
        "the default events, x plain": best["default"] / best["plain"],
        "Cachegrind, x plain": peer / best["plain"],
        "Cachegrind / L1 and L2": at_least(peer / best["caches"], speed),
        "the same with `match=main`": at_least(peer / best["by line"], speed),
    }
    for level in ("L1", "L2"):
        ours = [misses[level] for misses in repeats]
        cells[f"{level} misses"] = int(ours[0])
        cells[f"{level}, % off Cachegrind"] = within(100 * (ours[0] / theirs[level] - 1), error)
        cells[f"{level}, % between runs"] = at_most(100 * (max(ours) / min(ours) - 1), 0.5)
    cells["L2, % off it with no code in L2"] = 100 * (
        repeats[0]["L2"] / cachegrind(plain, CODE_APART)[1]["L2"] - 1)
    return cells


def link_whole(bench: Bench, program: Program, variant: str) -> list[Word]:
    """With the driver simulated too, as the manual asks of the file that has `main`."""
    objects = [f"{program.executable(variant)}.o"]
    for source in (HERE / "programs/driver.c", *program.others):
        objects.append(f"{source.stem}-{variant}.o")
        run([bench.gcc, *C_FLAGS, *program.flags, *variant_flags(bench, variant), "-c", source,
             "-o", objects[-1]])
    run([bench.compiler(program.compiler), "-pthread", *objects, "-lm", "-o", program.executable(variant)])
    return program.command(variant)


def measure(bench: Bench, program: Program) -> dict[str, Cell]:
    seconds = compile_seconds(bench, program, ("simulated", "plain"))
    build(bench, program, ("plain-lines", "simulated-main"))
    return {**compare(program.command("plain-lines"), link_whole(bench, program, "simulated"),
                      link_whole(bench, program, "simulated-main"), 8, 10),
            "compile time, x plain": at_most(seconds["simulated"] / seconds["plain"], 2)}


def section(bench: Bench) -> None:
    columns = {program.name: measure(bench, program)
               for program in chosen(bench) if program.name in REAL_PROGRAMS}
    variants: dict[str, Sequence[Word]] = {"plain": ["-g1"], "simulated": bench.plugin("simulate"),
                                           "main": bench.plugin("simulate", "match=main")}
    in_parallel(lambda name: run([bench.gcc, "-O2", *variants[name], ROOT / "examples/matmul/matmul.c",
                                  "-o", f"matmul-{name}"]), variants)
    columns["matmul"] = compare(["./matmul-plain", MATMUL_SIZE], ["./matmul-simulated", MATMUL_SIZE],
                                ["./matmul-main", MATMUL_SIZE], 3, 2)
    table_by_column("With no rules, `L1=32K/8,L2=1M/16`", columns)
