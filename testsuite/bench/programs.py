"""The whole programs that several sections measure, and the ways in which they are built."""

import math
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterable, Mapping, Sequence

from harness import C_FLAGS, HERE, Bench, Failed, Variables, Word, in_parallel, run
from tables import Cell, table_by_column


@dataclass
class Program:
    name: str
    compiler: str
    source: Path  # what is instrumented
    flags: Sequence[str]
    size: int  # for about 0.1 s
    short: float = 0.2  # the part of that size for builds that time every call
    others: Sequence[Path] = ()
    # Installed headers to compile as the program's own, since system headers are not instrumented.
    headers: Sequence[Path] = ()

    def executable(self, variant: str) -> Path:
        return Path.cwd() / f"{self.name}-{variant}"

    def command(self, variant: str, scale: float = 1, threads: int = 1) -> list[Word]:
        return [self.executable(variant), threads, max(1, round(scale * self.size))]


PROGRAMS = {program.name: program for program in (
    Program("duktape", "gcc", Path("/usr/share/duktape/duktape.c"), ["-I/usr/share/duktape"], 50,
            others=[HERE / "programs/script.c"]),
    Program("json", "g++", HERE / "programs/json.cc", ["-Iinclude"], 80,
            headers=[Path("/usr/include/nlohmann")]),
    Program("stb", "gcc", HERE / "programs/images.c", ["-Iinclude/stb"], 25,
            headers=[Path("/usr/include/stb")]),
    Program("accessors", "g++", HERE / "programs/accessors.cc", ["-O3"], 5000, short=0.004),
    # Where its two tiny loops happen to fall changes the plain build's time by a fifth.
    Program("particles", "gfortran", HERE / "programs/particles.f90", ["-falign-loops=64"], 50),
)}


def variant_flags(bench: Bench, variant: str) -> list[str]:
    every_profile = "profile=function,node,edge,path"
    whole_stacks = ["-g1", "-fno-optimize-sibling-calls"]
    if variant.endswith("-shared"):
        return [*variant_flags(bench, variant.removesuffix("-shared")), "-fPIC"]
    flags: dict[str, list[str]] = {
        "plain": [],
        "plain-lines": whole_stacks,
        "default": bench.plugin(),
        "counted": bench.plugin("count-only"),
        "counted-lines": [*bench.plugin("count-only"), *whole_stacks],
        "every": bench.plugin("measure=every"),
        "simulated": bench.plugin("simulate"),
        "simulated-main": bench.plugin("simulate", "match=main"),
        "edges": bench.plugin("profile=edge", "count-only"),
        "paths": bench.plugin("profile=path", "count-only"),
        "timed-paths": bench.plugin("profile=path"),
        "all-counted": bench.plugin(every_profile, "count-only"),
        "all": bench.plugin(every_profile),
        "gcov": ["-fprofile-arcs"],
        "gcov-atomic": ["-fprofile-arcs", "-fprofile-update=atomic"],
        "pg": ["-pg"],
        # The one way in which uftrace sees the same calls, inlined ones included.
        "hooks": ["-finstrument-functions",
                  "-finstrument-functions-exclude-file-list=/c++/,/lib/gcc/"],
    }
    return flags[variant]


def build_variant(bench: Bench, program: Program, variant: str) -> float:
    compiler, name = bench.compiler(program.compiler), program.executable(variant)
    flags = variant_flags(bench, variant)
    modules = Path(f"{name}.modules")
    modules.mkdir(exist_ok=True)
    Path(f"{name}.vectorized").write_bytes(b"")
    seconds = run([compiler, "-O2", *program.flags, *flags,
                   *([f"-J{modules}"] if program.compiler == "gfortran" else []),
                   f"-fopt-info-vec-optimized={name}.vectorized",
                   "-c", program.source, "-o", f"{name}.o"]).cpu_seconds
    code = f"{name}.o"
    if "-fPIC" in flags:
        code = f"{name}.so"
        run([compiler, "-shared", f"{name}.o", "-o", code])
    others = [f"{source.stem}.o" for source in program.others]
    linked = [flag for flag in flags if flag in ("-fprofile-arcs", "-pg")]
    Path(f"{name}.gcda").unlink(missing_ok=True)
    run([compiler, "-pthread", "driver.o", *others, code, *linked, "-lm", "-o", name])
    return seconds


def compile_seconds(bench: Bench, program: Program, variants: Sequence[str]) -> dict[str, float]:
    """Builds the variants, and returns the CPU time that the instrumented source took for each."""
    for folder in program.headers:
        shutil.copytree(folder, Path("include") / folder.name, dirs_exist_ok=True)
    for source in (HERE / "programs/driver.c", *program.others):
        run([bench.gcc, *C_FLAGS, *program.flags, "-c", source])
    return dict(zip(variants, in_parallel(partial(build_variant, bench, program), variants)))


def build(bench: Bench, program: Program, variants: Iterable[str]) -> None:
    """Builds those that are out of date. The runtime is loaded at run time, so it does not count."""
    inputs = [bench.build / "papiinstr.so", program.source, Path(__file__), *HERE.glob("programs/*")]
    changed = max(file.stat().st_mtime for file in inputs)
    compile_seconds(bench, program, [
        variant for variant in variants
        if not (file := program.executable(variant)).exists() or file.stat().st_mtime < changed])


def vectorized_loops(program: Program, variant: str) -> set[str]:
    """Where in the source they are."""
    notes = Path(f"{program.executable(variant)}.vectorized").read_text(encoding="utf-8")
    return {note.split(": ")[0] for note in notes.splitlines() if "loop vectorized" in note}


def timer(program: Program, variant: str, variables: Variables, *, scale: float = 1,
          threads: int = 1, launcher: Sequence[str] = ()) -> Callable[[], float]:
    """A trial that gives the seconds of a run, divided by its scale. It checks that the output is
    the plain build's, and that threads really ran side by side."""
    expected = run(program.command("plain", scale)).output

    def seconds() -> float:
        ended = run([*launcher, *program.command(variant, scale, threads)], variables)
        if ended.output != expected:
            raise Failed(f"{program.name}-{variant} printed {ended.output} instead of {expected}")
        overlapped = threads == 1 or ended.cpu_seconds > 0.85 * threads * ended.seconds
        return ended.seconds / scale if overlapped else math.nan

    return seconds


def chosen(bench: Bench) -> list[Program]:
    return [PROGRAMS[name] for name in bench.programs]


def report_each(bench: Bench, title: str,
                measure: Callable[[Bench, Program], Mapping[str, Cell]]) -> None:
    table_by_column(title, {program.name: measure(bench, program) for program in chosen(bench)})
