"""Prints figures beside their targets, as Markdown tables that can go into the docs as they are."""

import math
from dataclasses import dataclass
from typing import Mapping, Sequence

missed: list[str] = []


@dataclass
class Judged:
    value: float
    met: bool
    target: str


Cell = Judged | float | str  # NaN is a figure that could not be measured here
Rows = Mapping[str, Sequence[Cell]]


def at_most(value: float, bound: float) -> Judged:
    return Judged(value, value <= bound, f"at most {bound:g}")


def at_least(value: float, bound: float) -> Judged:
    return Judged(value, value >= bound, f"at least {bound:g}")


def within(value: float, bound: float) -> Judged:
    return Judged(value, abs(value) <= bound, f"within {bound:.3g}")


def is_missed(cell: Cell) -> bool:
    return isinstance(cell, Judged) and not cell.met and not math.isnan(cell.value)


def show(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Judged):
        return f"**{show(cell.value)}**" if is_missed(cell) else show(cell.value)
    if math.isnan(cell):
        return "not measured"
    decimals = 0 if isinstance(cell, int) or abs(cell) >= 100 else 1 if abs(cell) >= 10 else 2
    return f"{cell:z,.{decimals}f}"


def targets(cells: Sequence[Cell]) -> str:
    texts = [cell.target for cell in cells if isinstance(cell, Judged)]
    if len(set(texts)) <= 1:
        return "".join(texts[:1])
    kind = texts[0].rpartition(" ")[0] + " "
    return ", ".join([texts[0], *(text.removeprefix(kind) for text in texts[1:])])


def table(title: str, columns: Sequence[str], rows: Rows) -> None:
    """A row may stop short of the last columns. A figure that misses its target is bold."""
    lines = [["", *columns, "Target"]]
    for label, cells in rows.items():
        lines.append([label, *map(show, cells), *[""] * (len(columns) - len(cells)), targets(cells)])
        missed.extend(f"{title}: {label}, {column}: {show(cell)}"
                      for column, cell in zip(columns, cells) if is_missed(cell))
    if not any(line[-1] for line in lines[1:]):
        lines = [line[:-1] for line in lines]
    lines.insert(1, ["---"] * len(lines[0]))
    print(f"\n{title}:\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def table_by_column(title: str, columns: Mapping[str, Mapping[str, Cell]]) -> None:
    labels = {label: None for cells in columns.values() for label in cells}
    table(title, list(columns),
          {label: [cells.get(label, "") for cells in columns.values()] for label in labels})
