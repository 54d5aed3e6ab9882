"""Checks the shape of the code in the current directory. A module is NAME.h with its source file.

Includes run down the layers, modules form no cycle, and what a module defines is declared by no
other. Without that last rule, a header could hide a dependency from the first two.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from fnmatch import fnmatch
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import Iterator

SUFFIXES = (".c", ".cc", ".h")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
# ctags expands no macros, so it is told of those that decide a name's linkage.
LINKAGE_MACROS = ("PI_INLINE=static", "PI_SHARED=extern")

Name = tuple[str, str, str]  # the part of the project, the C++ scope, and the name itself


@dataclass(frozen=True)
class Include:
    file: Path
    line: int
    header: Path


@dataclass(frozen=True)
class Problem:
    file: Path
    line: int
    text: str
    others: tuple[Path, ...] = ()  # a change to these may have caused it too


class Layers:
    def __init__(self, table: Path) -> None:
        self.table = table
        self.below: dict[str, set[str]] = defaultdict(set)
        for line in table.read_text(encoding="utf-8").splitlines():
            for lower, upper in pairwise(line.partition("#")[0].split("<")):
                for layer in upper.split():
                    self.below[layer].update(lower.split())
        for layer in list(TopologicalSorter(self.below).static_order()):
            self.below[layer].update(*(self.below[lower] for lower in self.below[layer]))

    def files(self) -> list[Path]:
        parts = {part for layer in self.below for part in Path().glob(layer.split("/")[0])}
        return sorted(file for part in parts for file in part.rglob("*") if file.suffix in SUFFIXES)

    def of(self, file: Path) -> str | None:
        return next((layer for layer in self.below if fnmatch(str(file.parent), layer)), None)


def module(file: Path) -> Path:
    return file.with_suffix("")


def read_includes(files: list[Path]) -> Iterator[Include]:
    known = set(files)
    for file in files:
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            if found := INCLUDE.match(line):
                places = (Path(os.path.normpath(base / found[1])) for base in (file.parent, Path()))
                if header := next((place for place in places if place in known), None):
                    yield Include(file, number, header)


def misplaced(layers: Layers, files: list[Path], includes: list[Include]) -> Iterator[Problem]:
    for file in files:
        if not layers.of(file):
            yield Problem(file, 1, f"{file.parent} is not among the layers of {layers.table}")
    for include in includes:
        upper, lower = layers.of(include.file), layers.of(include.header)
        if upper and lower and lower != upper and lower not in layers.below[upper]:
            yield Problem(include.file, include.line,
                          f"includes {include.header}, but {lower} is not below {upper}")


def cycles(includes: list[Include]) -> Iterator[Problem]:
    uses: dict[Path, dict[Path, Include]] = defaultdict(dict)
    for include in includes:
        if module(include.file) != module(include.header):
            uses[module(include.file)][module(include.header)] = include
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return
        except CycleError as error:
            ring: list[Path] = error.args[1][::-1]
        steps = [uses[user][used] for user, used in pairwise(ring)]
        yield Problem(steps[0].file, steps[0].line, f"a cycle: {' -> '.join(map(str, ring))}",
                      tuple(step.file for step in steps))
        del uses[ring[0]][ring[1]]


def foreign_declarations(files: list[Path]) -> Iterator[Problem]:
    """Each part is linked by itself, so a name is looked for only in the part that declares it."""
    listing = subprocess.run(
        ["ctags-universal", "--options=NONE", "--quiet", "--output-format=json", "--fields=+nZ",
         "--kinds-C=fpvx", "--kinds-C++=fpvx", "--fields-C=+{properties}",
         "--fields-C++=+{properties}", *(f"-D{macro}" for macro in LINKAGE_MACROS),
         *files], check=True, capture_output=True, text=True)
    definitions: dict[Name, set[Path]] = defaultdict(set)
    declarations: list[tuple[Name, Path, int]] = []
    for tag in map(json.loads, listing.stdout.splitlines()):
        file = Path(tag["path"])
        name = (file.parts[0], tag.get("scope", ""), tag["name"])
        if "static" in tag.get("properties", ""):
            continue
        if tag["kind"] in ("function", "variable"):
            definitions[name].add(file)
        else:
            declarations.append((name, file, tag["line"]))
    for name, file, line in declarations:
        homes = sorted(definitions[name])
        if homes and module(file) not in map(module, homes):
            yield Problem(file, line, f"{name[-1]} is defined in {homes[0]}, so it belongs in "
                          f"{module(homes[0])}.h", tuple(homes))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="the file that lists the layers")
    parser.add_argument("files", type=Path, nargs="*", help="report only what concerns these")
    arguments = parser.parse_args()
    try:
        layers = Layers(arguments.table)
    except CycleError as error:
        sys.exit(f"{arguments.table}: the layers form a cycle: {' < '.join(error.args[1])}")
    files = layers.files()
    includes = list(read_includes(files))
    problems = [*misplaced(layers, files, includes), *cycles(includes), *foreign_declarations(files)]
    if arguments.files and arguments.table not in arguments.files:
        problems = [problem for problem in problems
                    if {problem.file, *problem.others} & set(arguments.files)]
    for problem in problems:
        print(f"{problem.file}:{problem.line}: error: {problem.text}")
    return 1 if problems else 0


sys.exit(main())
