"""Whole programs with every function instrumented: compile time, size, run time and memory."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Mapping, Sequence

from harness import (HERE, PAGE_FAULTS, TIME_ONLY, UFTRACE, Bench, Failed, Word, best_of, heading,
                     peak_megabytes, results, run)

TOP_FUNCTIONS = 5
LONG_RUN = 10  # times the size, for builds that are nearly as fast as the plain one


@dataclass
class Program:
    name: str
    compiler: str
    source: Path  # what is instrumented
    flags: list[str]
    size: int  # for about 0.1 s
    others: tuple[Path, ...] = ()
    rule: str = "match=*"


PROGRAMS = [
    Program("duktape", "gcc", Path("/usr/share/duktape/duktape.c"), ["-I/usr/share/duktape"], 50,
            others=(HERE / "programs/script.c",)),
    Program("json", "g++", HERE / "programs/json.cc", [], 80, rule="match=file:nlohmann/*"),
    Program("stb", "gcc", HERE / "programs/images.c", ["-I/usr/include/stb"], 25,
            rule="match=stbi*"),
    Program("particles", "gfortran", HERE / "programs/particles.f90", [], 50),
]


def variants(bench: Bench, program: Program) -> dict[str, list[str]]:
    plugin = partial(bench.plugin, program.rule)
    return {
        "plain": [],
        "calls": plugin(),
        "shared": [*plugin(), "-fPIC"],
        "plain-shared": ["-fPIC"],
        "edges": plugin("profile=edge", "count-only"),
        "edges-shared": [*plugin("profile=edge", "count-only"), "-fPIC"],
        "paths": plugin("profile=path", "count-only"),
        "timed-paths": plugin("profile=path"),
        "all-counted": plugin("profile=function,node,edge,path", "count-only"),
        "all": plugin("profile=function,node,edge,path"),
        "gcov": ["-fprofile-arcs"],
        "gcov-atomic": ["-fprofile-arcs", "-fprofile-update=atomic"],
        # The one way in which uftrace sees the same calls, inlined ones included.
        "uftrace": ["-finstrument-functions",
                    "-finstrument-functions-exclude-file-list=/c++/,/lib/gcc/"],
    }


def build_harness(bench: Bench, program: Program) -> None:
    for source in (HERE / "programs/driver.c", *program.others):
        run([bench.gcc, "-O2", *program.flags, "-c", source])


def build(bench: Bench, program: Program, variant: str, flags: list[str]) -> float:
    """Returns the CPU seconds of compiling the instrumented source."""
    compiler, name = bench.compiler(program.compiler), f"{program.name}-{variant}"
    seconds = run([compiler, "-O2", *program.flags, *flags, "-c", program.source,
                   "-o", f"{name}.o"]).cpu_seconds
    code: Word = f"{name}.o"
    if "-fPIC" in flags:
        code = Path.cwd() / f"{name}.so"
        run([compiler, "-shared", f"{name}.o", "-o", code])
    harness = [source.stem + ".o" for source in (HERE / "programs/driver.c", *program.others)]
    gcov = [flag for flag in flags if flag == "-fprofile-arcs"]
    run([compiler, "-pthread", *harness, code, *gcov, "-lm", "-o", name])
    return seconds


def report_compiling(bench: Bench, program: Program) -> None:
    build_harness(bench, program)
    builds = {variant: partial(build, bench, program, variant, flags)
              for variant, flags in variants(bench, program).items()}
    timed = ("plain", "gcov", "calls", "all-counted", "all")
    seconds = best_of(2, {variant: builds.pop(variant) for variant in timed})
    best_of(1, builds)
    bench.figure("compiling plain", seconds["plain"], "s")
    bench.figure("compiling for gcov", seconds["gcov"] / seconds["plain"], "x")
    for variant, label, bound in (("calls", "every function", 1.25),
                                  ("all-counted", "every profile, count-only", 1.6),
                                  ("all", "every profile", 1.6)):
        bench.target(f"compiling with {label}", seconds[variant] / seconds["plain"], "x",
                     at_most=bound)
    sizes = {variant: Path(f"{program.name}-{variant}").stat().st_size for variant in seconds}
    for variant, label in (("gcov", "for gcov"), ("calls", "with every function"),
                           ("all", "with every profile")):
        bench.figure(f"the executable's size {label}", sizes[variant] / sizes["plain"], "x")


def seconds_on_small_input(command: Sequence[Word]) -> float:
    return run(command, TIME_ONLY).seconds


def report_running(bench: Bench, program: Program) -> None:
    def command(variant: str, threads: int = 1, size: int = program.size) -> list[Word]:
        return [f"./{program.name}-{variant}", threads, size]

    long_size = LONG_RUN * program.size
    outputs = {size: run(command("plain", size=size)).output for size in (program.size, long_size)}

    def seconds(words: Sequence[Word], variables: Mapping[str, str]) -> float:
        ended, expected = run(words, variables), outputs[int(str(words[-1]))]
        if ended.output != expected:
            raise Failed(f"{words} printed {ended.output} instead of {expected}")
        return ended.seconds

    counting = {variant: partial(seconds, command(variant, size=long_size), {})
                for variant in ("plain", "plain-shared", "gcov", "edges", "edges-shared", "paths")}
    best = {way: time / LONG_RUN for way, time in best_of(3, counting).items()}
    best |= best_of(2, {
        "edges, two": partial(seconds, command("edges", 2), {}),
        "gcov, two": partial(seconds, command("gcov-atomic", 2), {}),
        "calls": partial(seconds, command("calls"), TIME_ONLY),
        "faults": partial(seconds, command("calls"), PAGE_FAULTS),
        "shared": partial(seconds, command("shared"), TIME_ONLY),
        "auto": partial(seconds, command("calls"), {**TIME_ONLY, "PAPIINSTR_SAMPLE": "auto"}),
        "timed-paths": partial(seconds, command("timed-paths"), TIME_ONLY),
        "uftrace": partial(seconds, [*UFTRACE, *command("uftrace")], {}),
    })
    plain = best["plain"]
    bench.figure("running plain", plain, "s")
    for way, label in (("uftrace", "uftrace"), ("calls", "every function, time only"),
                       ("faults", "every function, with page faults"),
                       ("auto", "every function, PAPIINSTR_SAMPLE=auto"),
                       ("timed-paths", "every path, time only"), ("gcov", "gcov"),
                       ("edges", "count-only edges")):
        bench.figure(label, best[way] / plain, "x")
    for way, label in (("shared", "every function"), ("edges-shared", "count-only edges")):
        bench.figure(f"{label}, in a shared library", best[way] / best["plain-shared"], "x")
    added = best["calls"] - plain
    bench.target("time added / time that uftrace adds", added / (best["uftrace"] - plain), "x",
                 at_most=0.5)
    bench.target("time added by auto / without sampling", (best["auto"] - plain) / added, "x",
                 at_most=0.25)
    bench.target("count-only edges / gcov", best["edges"] / best["gcov"], "x", at_most=1)
    bench.target("two threads: atomic gcov / count-only edges",
                 best["gcov, two"] / best["edges, two"], "x", at_least=3)
    bench.target("count-only paths", best["paths"] / plain, "x", at_most=1.5)
    small = best_of(9, {variant: partial(seconds_on_small_input, command(variant, size=1))
                        for variant in ("plain", "calls", "gcov", "edges")})
    for way, label in (("calls", "every function"), ("gcov", "gcov"), ("edges", "count-only edges")):
        bench.figure(f"{label}, on an input of {small['plain'] * 1000:.0f} ms", small[way] / small["plain"], "x")
    bench.figure("memory added by every function", peak_megabytes(command("calls"), TIME_ONLY) -
                 peak_megabytes(command("plain")), "MB")


def perf_shares(command: Sequence[Word]) -> dict[str, float]:
    """Each symbol's milliseconds, by perf's samples. GCC's clones count as their function."""
    run(["perf", "record", "-e", "cpu-clock:u", "-F", "10000", "-o", "perf.data", *command])
    table = run(["perf", "report", "-i", "perf.data", "--stdio", "--no-demangle", "-F", "period,dso,sym"])
    shares: dict[str, float] = {}
    own = re.escape(Path(str(command[0])).name)
    for period, symbol in re.findall(rf"^ *(\d+) +{own} +\[\.\] ([^\s.]+)", table.output, re.M):
        shares[symbol] = shares.get(symbol, 0) + int(period) / 1e6
    return shares


def report_agreement(bench: Bench, program: Program) -> None:
    """perf sees only the functions that survive inlining, so only these are instrumented. Library
    calls are part of our self time, but not of perf's."""
    arguments: list[Word] = [1, 5 * program.size]
    sampled = perf_shares([f"./{program.name}-plain", *arguments])
    Path("sampled.filter").write_text("".join(f"{symbol}\n" for symbol in sampled), encoding="utf-8")
    build(bench, program, "sampled", bench.plugin("filter=sampled.filter"))
    runs = []
    for ordered in ("0", "1"):
        run([f"./{program.name}-sampled", *arguments], {**TIME_ONLY, "PAPIINSTR_ORDERED": ordered})
        runs.append({row["symbol"]: row for row in results("functions.csv")})
    ranked = sorted(runs[0].keys() & sampled.keys(), key=sampled.__getitem__, reverse=True)
    print("  self time / perf's, by default and ordered; perf's ms, and its ns for each call")
    for symbol in ranked[:TOP_FUNCTIONS]:
        ratios = [int(rows[symbol]["self_time_ns"]) / 1e6 / sampled[symbol] for rows in runs]
        each = sampled[symbol] * 1e6 / int(runs[0][symbol]["calls"])
        print(f"    {runs[0][symbol]['function'][-50:]:<50} {ratios[0]:5.2f} x {ratios[1]:5.2f} x "
              f"{sampled[symbol]:6.0f} ms {each:11.1f} ns")


def section(bench: Bench, program: Program) -> None:
    heading(f"{program.name}: ratios are to the plain build")
    report_compiling(bench, program)
    report_running(bench, program)
    report_agreement(bench, program)
