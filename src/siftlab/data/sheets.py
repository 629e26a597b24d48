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
    records = {}
    for number, cells in enumerate(table[header_index + 1 :], header_index + 2):
        if any(cell.strip() for cell in cells) and _as_header(cells) != header:
            by_column = dict(zip(header, cells, strict=False))
            records[number] = [by_column.get(column, "").strip() for column in _COLUMNS]

    listing = Listing()
    has_split = any(split for *_, split in records.values())
    for number, (name, label, group, split) in records.items():
        place = f"{sheet.name}, row {number}"
        if not name:
            listing.problems.append(f"{place}: no path")
        elif not label:
            listing.problems.append(f"{place}: {name} has no label")
        elif has_split and split.lower() not in SPLIT_PARTS:
            listing.problems.append(f"{place}: the split is {split!r}, not train, val or test")
        else:
            name = name.replace("\\", "/")
            side = SPLIT_PARTS.get(split.lower(), "")
            listing.rows.append(Row(_locate(sheet.parent, name), name, label, group, side))
    return listing


def _find_table(sheet: Path) -> tuple[Table, int]:
    """The first reading of the file that has a header row, and that row's index."""
    is_workbook = sheet.suffix.lower() in _WORKBOOK_SUFFIXES
    for table in _worksheets(sheet) if is_workbook else _delimited_readings(sheet):
        for index, cells in enumerate(table):
            if {"path", "label"} <= set(_as_header(cells)):
                return table, index
    raise InputError(f"{sheet}: no row names the columns `path` and `label`")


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
    return [[[_shown(cell) for cell in row] for row in page.rows] for page in workbook.worksheets]


def _shown(cell: Any) -> str:
    """A cell's text as the spreadsheet shows it."""
    value = cell.value
    if value is None:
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
