"""The papiinstr command on large results."""

import os
import shutil
from pathlib import Path

from harness import (HERE, RESULTS, TIME_ONLY, UFTRACE, Bench, Word, best_of, heading,
                     peak_megabytes, run)
from programs import PROGRAMS, build, build_harness, variants


def report_synthetic(bench: Bench) -> None:
    command = bench.build / "papiinstr"
    run([bench.gcc, "-O2", HERE / "synthetic-results.c", "-o", "synthetic"])
    for shape in (("wide", 100_000, 1, 0), ("ranks", 2000, 1000, 0), ("few", 2000, 10, 0),
                  ("traced", 100, 1, 10_000_000)):
        run(["./synthetic", *shape])

    def seconds(*arguments: Word) -> float:
        shutil.rmtree("merged", ignore_errors=True)
        return run([command, *arguments], keep_output=False).seconds

    best = best_of(2, {
        "report": lambda: seconds("report", "wide"),
        "merge": lambda: seconds("merge", "-o", "merged", "ranks"),
        "export": lambda: seconds("export", "--format", "chrome", "traced"),
    })
    bench.target("report on 100,000 functions", best["report"], "s", at_most=1)
    bench.target("merge of 1,000 ranks of 2,000 functions", best["merge"], "s", at_most=5)
    many, few = (peak_megabytes([command, "merge", "-o", f"merged-{ranks}", ranks])
                 for ranks in ("ranks", "few"))
    bench.target("its memory / that for 10 ranks", many / few, "x", at_most=1.2)
    bench.figure("export of a trace of 10 million calls", best["export"], "s")
    bench.figure("its memory", peak_megabytes([command, "export", "--format", "chrome", "traced"]),
                 "MB")


def seconds_to_open(page: Path) -> float:
    unprotected = ["--no-sandbox"] if os.geteuid() == 0 else []
    return run(["chromium", "--headless", "--disable-gpu", "--no-first-run", "--disable-quic",
                "--disable-background-networking", "--disable-component-update", "--disable-sync",
                f"--user-data-dir={Path.cwd()}/browser", *unprotected, "--screenshot=page.png",
                page.resolve().as_uri()]).seconds


def report_duktape(bench: Bench) -> None:
    command, duktape = bench.build / "papiinstr", PROGRAMS[0]
    build_harness(bench, duktape)
    for variant in ("all", "uftrace"):
        if not Path(f"duktape-{variant}").exists():
            build(bench, duktape, variant, variants(bench, duktape)[variant])
    run(["./duktape-all", 1, 10], TIME_ONLY)
    run([*UFTRACE, "./duktape-uftrace", 1, 10])
    best = best_of(2, {
        "report": lambda: run([command, "report", RESULTS]).seconds,
        "uftrace": lambda: run(["uftrace", "report", "-d", "uftrace.data"]).seconds,
        "html": lambda: run([command, "html", RESULTS, "-o", "page.html"]).seconds,
        "open": lambda: seconds_to_open(Path("page.html")),
    })
    bench.target("duktape: uftrace report / report", best["uftrace"] / best["report"], "x",
                 at_least=10)
    bench.target("duktape with every profile: making the page", best["html"], "s", at_most=10)
    bench.target("opening it, with the browser's start", best["open"], "s", at_most=2)


def section(bench: Bench) -> None:
    heading("The command")
    report_synthetic(bench)
    report_duktape(bench)
