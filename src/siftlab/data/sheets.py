"""Sheets of images: CSV, TSV or xlsx with the columns path, label, and perhaps group and split."""

import codecs
import csv
import datetime
import io
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from siftlab.data.rows import SPLIT_PARTS, Listing, Row
from siftlab.errors import InputError

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
SHEET_SUFFIXES = (".csv", ".tsv", ".txt", *_WORKBOOK_SUFFIXES)
_COLUMNS = ("path", "label", "group", "split")

Table = list[list[str]]


def list_sheet(sheet: Path) -> Listing:
    """A row for each line below the header; a side is still train, val or test."""
    table, header_index = _find_table(sheet)
    header = _as_header(table[header_index])
    if repeated := [column for column in _COLUMNS if header.count(column) > 1]:
        raise InputError(*(f"{sheet}: the column `{name}` appears twice" for name in repeated))
    records = {
        number: [cell.strip() for cell in cells]
        for number, cells in enumerate(table[header_index + 1 :], header_index + 2)
        if any(map(str.strip, cells)) and _as_header(cells) != header
    }
    has_split = any(_fields(header, cells)[-1] for cells in records.values())
    listing = Listing()
    for number, cells in records.items():
        try:
            listing.rows.append(_as_row(header, cells, sheet.parent, has_split))
        except InputError as error:
            listing.problems.append(f"{sheet.name}, row {number}: {error}")
    return listing


def _fields(header: list[str], cells: list[str]) -> list[str]:
    by_column = dict(zip(header, cells, strict=False))
    return [by_column.get(column, "") for column in _COLUMNS]


def _as_row(header: list[str], cells: list[str], folder: Path, has_split: bool) -> Row:
    name, label, group, split = fields = _fields(header, cells)
    if any(cells[len(header) :]):
        raise InputError("more cells than columns; put quotes around text with a separator in it")
    if any("\n" in field for field in fields):
        raise InputError("a cell runs over several lines; is a closing quote missing?")
    if not name:
        raise InputError("no path")
    if not label:
        raise InputError(f"{name} has no label")
    if has_split and split.lower() not in SPLIT_PARTS:
        raise InputError(f"the split is {split!r}, not train, val or test")
    name = name.replace("\\", "/")
    return Row(_locate(folder, name), name, label, group, SPLIT_PARTS.get(split.lower(), ""))


def _find_table(sheet: Path) -> tuple[Table, int]:
    """The first reading of the file that has a header row, and that row's index."""
    is_workbook = sheet.suffix.lower() in _WORKBOOK_SUFFIXES
    for table in _worksheets(sheet) if is_workbook else _delimited_readings(sheet):
        for index, cells in enumerate(table):
            if {"path", "label"} <= set(_as_header(cells)):
                return table, index
    raise InputError(f"{sheet}: needs a header row with the columns `path` and `label`")


def _as_header(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _delimited_readings(sheet: Path) -> Iterator[Table]:
    text = _decode(sheet)
    for delimiter in ",;\t|":
        lines = io.StringIO(text, newline="")
        try:
            yield list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"{sheet}: not a readable sheet ({error})") from None


def _decode(sheet: Path) -> str:
    """Only the encodings that spreadsheets write: a wider guess garbles labels such as Größe."""
    data = sheet.read_bytes()
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if is_utf16 else ["utf-8-sig", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise InputError(f"{sheet}: not text in UTF-8, UTF-16 or Windows-1252; save it as CSV UTF-8")


def _worksheets(sheet: Path) -> list[Table]:
    import openpyxl

    try:
        with sheet.open("rb") as file:
            workbook = openpyxl.load_workbook(file, data_only=True)
    except Exception as error:  # the zip and XML readers raise many types on damaged data
        raise InputError(f"{sheet}: not a readable xlsx workbook ({error})") from None
    return [_as_table(page) for page in workbook.worksheets]


def _as_table(page: Any) -> Table:
    """A cell that is merged over several rows stands for each of them."""
    table = [[_shown(cell) for cell in row] for row in page.rows]
    for merged in page.merged_cells.ranges:
        first, *others = table[merged.min_row - 1 : merged.max_row]
        for row in others:
            row[merged.min_col - 1] = first[merged.min_col - 1]
    return table


def _shown(cell: Any) -> str:
    """A cell's text as the spreadsheet shows it."""
    value = cell.value
    if value is None or cell.data_type == "e":  # a failed formula, such as #N/A
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value == int(value):
        is_padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if is_padded else 0)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _locate(folder: Path, name: str) -> str:
    """The absolute path. macOS may have stored a name's accents apart from their letters."""
    path = os.path.normpath(os.path.join(folder, name))  # noqa: PTH118  (Path is 5 times slower)
    if name.isascii():
        return path
    spellings = [name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)]
    candidates = (os.path.normpath(folder / spelling) for spelling in spellings)
    return next(filter(os.path.lexists, candidates), path)
