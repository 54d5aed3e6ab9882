"""make bench: every cost figure beside its peers and its floor, from one run."""

import argparse
import os
import shutil
from functools import partial
from pathlib import Path
from typing import Callable

import calls
import command
import programs
from harness import Bench, heading

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "calls": calls.section,
    **{program.name: partial(programs.section, program=program) for program in programs.PROGRAMS},
    "command": command.section,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--papi", type=Path)
    parser.add_argument("sections", nargs="*", help=" ".join(SECTIONS))
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"{name} is no section; there are: {' '.join(SECTIONS)}")
    bench = Bench(arguments.build, arguments.gcc, arguments.papi)
    work = bench.build / "bench"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    os.chdir(work)
    for name in arguments.sections or SECTIONS:
        SECTIONS[name](bench)
    for large in ("ranks", "traced", "uftrace.data", "uftrace.data.old"):
        shutil.rmtree(large, ignore_errors=True)
    heading(f"{len(bench.missed)} targets missed")


main()
