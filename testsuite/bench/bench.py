"""make bench: every figure of cost and accuracy beside its peers and its floor, from one run."""

import argparse
import os
import time
from pathlib import Path
from typing import Callable

import agreement
import calls
import command
import compiling
import defaults
import growth
import latency
import loops
import openmp
import profiles
import sampling
import simulation
import snapshots
import tracing
import waiting
from harness import Bench, remove_results
from programs import PROGRAMS
from tables import missed

# `compiling` always builds afresh, so it comes before the sections that can use what it built.
SECTIONS: dict[str, Callable[[Bench], None]] = {
    module.__name__: module.section
    for module in (calls, latency, waiting, tracing, sampling, growth, snapshots, compiling,
                   defaults, agreement, profiles, loops, openmp, simulation, command)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--papi", type=Path)
    parser.add_argument("only", nargs="*", help="sections to run, and programs to run them on")
    arguments = parser.parse_args()
    for name in arguments.only:
        if name not in SECTIONS and name not in PROGRAMS:
            parser.error(f"{name} is neither a section ({' '.join(SECTIONS)}) "
                         f"nor a program ({' '.join(PROGRAMS)})")
    sections = [name for name in SECTIONS if name in arguments.only]
    programs = [name for name in PROGRAMS if name in arguments.only]
    if not sections:
        sections = ["compiling", "defaults", "agreement", "profiles"] if programs else list(SECTIONS)
    bench = Bench(arguments.build, arguments.gcc, arguments.papi, programs or list(PROGRAMS))
    (bench.build / "bench").mkdir(exist_ok=True)
    os.chdir(bench.build / "bench")
    for name in sections:
        start = time.monotonic()
        print(f"\n## {name}", flush=True)
        SECTIONS[name](bench)
        remove_results()
        print(f"\n({time.monotonic() - start:.0f} s)")
    print(f"\n{len(missed)} targets missed", *missed, sep="\n- ")


main()
