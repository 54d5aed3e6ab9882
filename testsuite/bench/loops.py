"""What profile=loop costs on stencil kernels, and whether their loops stay vectorized."""

from functools import partial
from pathlib import Path

from harness import C_FLAGS, HERE, Bench, Failed, in_parallel, in_turns, run
from openmp import TEAM
from programs import Program, vectorized_loops
from tables import Cell, at_most, table_by_column

SIDES = {"jacobi": (64, 1024), "sweeps": (64, 1024), "box": (16, 100)}
SOURCES = {"C": ("gcc", "stencils.c"), "Fortran": ("gfortran", "stencils.f90")}
THREADING: dict[str, list[str]] = {"": [], ", OpenMP": ["-fopenmp"]}
# Where a loop happens to lie changes its speed by more than the target allows. GCC aligns
# one that is entered in its middle as the target of a jump.
FLAGS = ["-O3", "-falign-loops=64", "-falign-jumps=64"]


def measure(bench: Bench, language: str, threading: str) -> dict[str, Cell]:
    compiler, source = SOURCES[language]
    program = Program("grids", compiler, HERE / source, [*FLAGS, *THREADING[threading]], 0)
    variants: dict[str, list[str]] = {"plain": [], "loops": bench.plugin("profile=loop")}

    def build(variant: str) -> set[str]:
        notes = Path(f"{program.executable(variant)}.vectorized")
        notes.write_bytes(b"")
        run([bench.compiler(compiler), *program.flags, *variants[variant], program.source, "grids.o",
             f"-fopt-info-vec-optimized={notes}", "-o", program.executable(variant)])
        return vectorized_loops(program, variant)

    def slowdown(kernel: str, side: int) -> float:
        runs = in_turns(3, {variant: partial(run, [program.executable(variant), kernel, side], TEAM)
                            for variant in variants})
        plain, loops = ([each.figures() for each in runs[variant]] for variant in variants)
        if loops[0]["sum"] != plain[0]["sum"]:
            raise Failed(f"{kernel} in {source} gave another sum with profile=loop")
        return min(each["ns"] for each in loops) / min(each["ns"] for each in plain)

    plain, loops = in_parallel(build, variants)
    return {**{f"`{kernel}`, side {side:,}": at_most(slowdown(kernel, side), 1.05)
               for kernel, sides in SIDES.items() for side in sides},
            "loops that the plain build vectorizes": len(plain),
            "of them lost": at_most(len(plain - loops), 0)}


def section(bench: Bench) -> None:
    run([bench.gcc, *C_FLAGS, "-c", HERE / "grids.c"])
    table_by_column("Stencils with `profile=loop`, x plain",
                    {language + threading: measure(bench, language, threading)
                     for threading in THREADING for language in SOURCES})
