"""Whether the figures of a run with no rules are those that perf finds without our probes."""

import re
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median
from typing import Container

from harness import Bench, in_turns, on_cpu_ns, results, run
from programs import Program, build, chosen
from tables import Cell, table, within

SCALE = 10
LEAST_SHARE = 0.03


def source_symbol(symbol: str) -> str:
    """The same for GCC's clones of a function, and for the forms of a constructor or destructor."""
    return re.sub(r"([CD])[0-5](?=[EI])", r"\1", symbol.split(".")[0])


def sampled_stacks(program: Program, variant: str) -> Counter[tuple[int, ...]]:
    """The program's own addresses in each of perf's samples, innermost first."""
    run(["perf", "record", "-e", "cpu-clock", "-F", 4000, "--call-graph", "dwarf,16384", "-m", "64M",
         "--no-buildid", "-o", "perf.data", *program.command(variant, SCALE)], {})
    script = run(["perf", "script", "-i", "perf.data", "--no-inline", "--max-stack", 127,
                  "-F", "ip,dso"]).output
    Path("perf.data").unlink()
    own = re.compile(rf"([0-9a-f]+) \({re.escape(str(program.executable(variant)))}\)")
    return Counter(tuple(int(address, 16) for address in own.findall(sample))
                   for sample in script.strip().split("\n\n"))


def functions_at(executable: Path, addresses: set[int]) -> dict[int, list[str]]:
    """The functions that each address is in, inlined ones included, innermost first."""
    Path("addresses").write_text("\n".join(map(hex, addresses)), encoding="ascii")
    listing = run(["addr2line", "--addresses", "--functions", "--inlines", "-e", executable,
                   "@addresses"]).output
    blocks = (block.splitlines() for block in re.split("^0x", listing, flags=re.M)[1:])
    return {int(lines[0], 16): [source_symbol(name) for name in lines[1::2]] for lines in blocks}


def sampled_shares(program: Program, variant: str, timed: Container[str],
                   outermost_only: Container[str]) -> dict[str, float]:
    """A sample goes to the innermost function that we timed, as self time does: that has the cost
    of library calls, of the kernel, and of callees that were only counted. Of a function whose inner
    calls were only counted, just the outermost frame is a timed one."""
    stacks = sampled_stacks(program, variant)
    names = functions_at(program.executable(variant), {address for stack in stacks for address in stack})
    samples: Counter[str] = Counter()
    for stack, count in stacks.items():
        frames = [name for address in stack for name in names[address] if name in timed]
        samples[next((name for depth, name in enumerate(frames, 1)
                      if name not in outermost_only or name not in frames[depth:]), "")] += count
    return {name: count / stacks.total() for name, count in samples.items()}


def report(bench: Bench, program: Program) -> dict[str, list[Cell]]:
    build(bench, program, ("default", "counted", "counted-lines", "plain", "plain-lines"))
    labels: dict[str, str] = {}
    mostly_counted: set[str] = set()

    def self_milliseconds() -> dict[str, float]:
        run(program.command("default", SCALE), {})
        figures: dict[str, float] = {}
        untimed = {row["function"]: int(row["calls"]) for row in results("callpaths.csv")
                   if row["callpath"].startswith("[unmeasured]")}
        for row in results("functions.csv"):
            if row.get("time_ns"):
                symbol = source_symbol(row["symbol"])
                if 2 * untimed.get(row["function"], 0) > int(row["calls"]):
                    mostly_counted.add(symbol)
                labels[symbol] = row["function"].removeprefix("nlohmann::")[-60:]
                figures[symbol] = figures.get(symbol, 0) + on_cpu_ns(row, "self_") / 1e6
        return figures

    def total_milliseconds(variant: str) -> dict[str, float]:
        return {"": run(program.command(variant, SCALE), {}).cpu_seconds * 1000}

    references = ("plain", "counted")
    runs = in_turns(3, {"default": self_milliseconds,
                        **{variant: partial(total_milliseconds, variant) for variant in references}})
    # Runs may time different functions, so their figures cannot be mixed.
    ours = sorted(runs["default"], key=lambda figures: sum(figures.values()))[1]
    # perf slows the run that it samples, so only the shares are taken from it. They are of builds
    # with no tail calls, whose callers would be missing from its stacks.
    totals = [median(figures[""] for figures in runs[variant]) for variant in references]
    shares = [sampled_shares(program, f"{variant}-lines", ours, mostly_counted) for variant in references]

    def compare(reported: float, plain: float, counted: float) -> list[Cell]:
        nearest = min(max(reported, min(plain, counted)), max(plain, counted))
        return [reported, plain, counted, within(100 * (reported / max(nearest, 1e-3) - 1), 15)]

    rows = {f"{program.name}: all": compare(sum(ours.values()), *totals)}
    for symbol in sorted(ours, key=ours.__getitem__, reverse=True):
        if max(ours[symbol] / sum(ours.values()), shares[0].get(symbol, 0)) >= LEAST_SHARE:
            label = f"`{labels[symbol]}`"
            while label in rows:
                label += " again"
            rows[label] = compare(ours[symbol], *(total * share.get(symbol, 0)
                                                  for total, share in zip(totals, shares)))
    return rows


def section(bench: Bench) -> None:
    rows: dict[str, list[Cell]] = {}
    for program in chosen(bench):
        rows |= {label.replace("`workload`", f"{program.name}'s `workload`"): cells
                 for label, cells in report(bench, program).items()}
    table("Milliseconds of self time in each function with 3% of a run with no rules",
          ["Reported", "perf, plain build", "perf, inline counters only", "% outside those two"], rows)
