"""A table as CSV, Markdown, LaTeX and plain text."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from siftlab.reporting.table import Cell, Number, Table, cell_text
from siftlab.reporting.text import latex, markdown, printable, terminal_width
from siftlab.spreadsheets import write_csv

_ROWS_PER_PAGE = 40
_TERMINAL_COLUMNS = 100


def write_tables(tables: Sequence[Table], summary: Sequence[Table], folder: Path) -> None:
    """Each table in three formats, a LaTeX document of them all, and `summary.txt`."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {"summary.txt": "\n".join(map(to_text, summary)), "all.tex": _latex_document(tables)}
    for table in tables:
        _write_csv(table, folder / f"{table.name}.csv")
        files |= {f"{table.name}.md": to_markdown(table), f"{table.name}.tex": to_latex(table)}
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def _write_csv(table: Table, path: Path) -> None:
    """Numbers stay numbers: a standard deviation gets a column of its own."""
    columns: list[tuple[str, list[object]]] = [
        (name, [fact] * len(table.rows)) for name, fact in table.facts.items()
    ]
    for at, column in enumerate(table.columns):
        cells = [row[at] for row in table.rows]
        values, spreads = [_value(cell) for cell in cells], [_spread(cell) for cell in cells]
        columns.append((column.heading, values))
        if any(spread is not None for spread in spreads):
            columns.append((f"{column.heading} s.d.", spreads))
    rows = zip(*(cells for _, cells in columns), strict=True)
    write_csv(path, [name for name, _ in columns], rows)


def _value(cell: Cell) -> object:
    return round(cell.value, cell.digits + 2) if isinstance(cell, Number) else cell


def _spread(cell: Cell) -> object:
    if isinstance(cell, Number) and cell.spread is not None:
        return round(cell.spread, cell.digits + 2)
    return None


def _body(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    return [[escape(cell_text(cell)) for cell in row] for row in table.rows]


def to_markdown(table: Table) -> str:
    head = [markdown(column.heading) for column in table.columns]
    rule = [":--" if column.is_text else "--:" for column in table.columns]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *_body(table, markdown)])
    notes = "\n".join(f"- {markdown(note)}" for note in table.notes)
    return f"### {markdown(table.title)}\n\n{grid}\n\n{notes}\n"


def to_text(table: Table) -> str:
    """Aligned columns for a terminal."""
    grid = [[printable(column.name) for column in table.columns], *_body(table, printable)]
    widths = [max(map(terminal_width, cells)) for cells in zip(*grid, strict=True)]
    upper, start = [], 0
    for group, span in table.groups:
        shortfall = len(group) - sum(widths[start : start + span]) - 2 * (span - 1)
        widths[start] += max(shortfall, 0)
        upper.append(group.center(sum(widths[start : start + span]) + 2 * (span - 1)))
        start += span

    def line(cells: list[str]) -> Iterator[str]:
        for cell, width, column in zip(cells, widths, table.columns, strict=True):
            padding = " " * (width - terminal_width(cell))
            yield cell + padding if column.is_text else padding + cell

    head, *body = ("  ".join(line(cells)).rstrip() for cells in grid)
    rule = "  ".join("-" * width for width in widths)
    notes = textwrap.fill(printable(" ".join(table.notes)), _TERMINAL_COLUMNS)
    title = [printable(table.title), "", *(["  ".join(upper).rstrip()] if upper else [])]
    return "\n".join([*title, head, rule, *body, "", notes, ""])


def to_latex(table: Table) -> str:
    """Floats for `\\input`, shrunk if wider than the text. A long table takes one for each page."""
    rows = [" & ".join(row) + r" \\" for row in _body(table, latex)]
    pages = [rows[at : at + _ROWS_PER_PAGE] for at in range(0, len(rows), _ROWS_PER_PAGE)]
    alignment = "".join("l" if column.is_text else "r" for column in table.columns)
    lines = ["% Needs the packages booktabs and graphicx."]
    for number, page in enumerate(pages, 1):
        lines += [
            r"\begin{table}[htbp]",
            *([r"\addtocounter{table}{-1}"] if number > 1 else []),
            rf"\caption{{{latex(table.title)}{' (continued)' * (number > 1)}}}",
            r"\centering\small\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            *_latex_head(table),
            r"\midrule",
            *page,
            r"\bottomrule",
            r"\end{tabular}}",
            *([_latex_notes(table)] if number == len(pages) else []),
            r"\end{table}" + r"\clearpage" * (len(pages) > 1),
        ]
    return "\n".join(lines) + "\n"


def _latex_head(table: Table) -> Iterator[str]:
    if table.groups:
        cells, rules, start = [], "", 1
        for group, span in table.groups:
            cells.append(rf"\multicolumn{{{span}}}{{c}}{{{latex(group)}}}")
            rules += rf"\cmidrule(lr){{{start}-{start + span - 1}}}" if group else ""
            start += span
        yield " & ".join(cells) + rf" \\ {rules}"
    yield " & ".join(latex(column.name) for column in table.columns) + r" \\"


def _latex_notes(table: Table) -> str:
    return rf"\par\smallskip\raggedright\footnotesize {latex(' '.join(table.notes))}"


def _latex_document(tables: Sequence[Table]) -> str:
    lines = [
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs,graphicx}",
        r"\begin{document}",
        *(rf"\input{{{table.name}.tex}}\clearpage" for table in tables),
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
