"""The papiinstr command on large results."""

import os
import shutil
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from harness import HERE, RESULTS, TIME_ONLY, UFTRACE, Bench, Word, best_of, peak_megabytes, run
from programs import PROGRAMS, build
from tables import Cell, at_least, at_most, table


def measure_synthetic(bench: Bench) -> dict[str, Cell]:
    command = bench.build / "papiinstr"
    run([bench.gcc, "-O2", HERE / "synthetic-results.c", "-o", "synthetic"])
    for shape in ("wide 100000 1 0", "ranks 2000 1000 0", "few 2000 10 0", "traced 100 1 10000000",
                  "hybrid 2000 1000 0 8", "few-hybrid 2000 64 0 8"):
        run(["./synthetic", *shape.split()])

    def seconds(*arguments: Word) -> float:
        shutil.rmtree("merged", ignore_errors=True)
        return run([command, *arguments], keep_output=False).seconds

    best = best_of(2, {"report": lambda: seconds("report", "wide"),
                       "hybrid": lambda: seconds("report", "hybrid"),
                       "merge": lambda: seconds("merge", "-o", "merged", "ranks")})
    many, few = (peak_megabytes([command, "merge", "-o", f"merged-{ranks}", ranks])
                 for ranks in ("ranks", "few"))
    hybrid, few_hybrid = (peak_megabytes([command, "report", ranks])
                          for ranks in ("hybrid", "few-hybrid"))
    start = time.monotonic()
    export_megabytes = peak_megabytes([command, "export", "--format", "chrome", "traced"])
    return {
        "`report` on 100,000 functions, s": at_most(best["report"], 1),
        "`merge` of 1,000 ranks of 2,000 functions, s": at_most(best["merge"], 5),
        "its memory / that for 10 ranks": at_most(many / few, 1.2),
        "`report` on such ranks with 8 threads, which timed different functions, s": at_most(best["hybrid"], 10),
        "that report's memory / that for 64 ranks": at_most(hybrid / few_hybrid, 1.2),
        "`export` of a trace of 10 million calls, s": time.monotonic() - start,
        "its memory, MB": export_megabytes,
    }


def seconds_to_open(page: Path) -> float:
    unprotected = ["--no-sandbox"] if os.geteuid() == 0 else []
    return run(["chromium", "--headless", "--disable-gpu", "--no-first-run", "--disable-quic",
                "--disable-background-networking", "--disable-component-update", "--disable-sync",
                f"--user-data-dir={Path.cwd()}/browser", *unprotected, "--screenshot=page.png",
                page.resolve().as_uri()]).seconds


def measure_duktape(bench: Bench) -> dict[str, Cell]:
    command, duktape = bench.build / "papiinstr", PROGRAMS["duktape"]
    build(bench, duktape, ("all", "hooks"))
    run(duktape.command("all", 0.2), TIME_ONLY)
    run([*UFTRACE, *duktape.command("hooks", 0.2)])
    best = best_of(2, {
        "report": lambda: run([command, "report", RESULTS]).seconds,
        "uftrace": lambda: run(["uftrace", "report", "-d", "uftrace.data"]).seconds,
        "html": lambda: run([command, "html", RESULTS, "-o", "page.html"]).seconds,
        "open": lambda: seconds_to_open(Path("page.html")),
    })
    return {
        "`uftrace report` / `report`, on duktape": at_least(best["uftrace"] / best["report"], 10),
        "`html` for duktape with every profile, s": at_most(best["html"], 10),
        "opening that page, with Chromium's start, s": at_most(best["open"], 2),
    }


def section(bench: Bench) -> None:
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as large, chdir(large):
        figures = measure_synthetic(bench)
    figures |= measure_duktape(bench)
    table("The command", ["Figure"], {label: [cell] for label, cell in figures.items()})
