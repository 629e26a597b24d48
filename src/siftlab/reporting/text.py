"""Keeping users' text as text, and counting things in words."""

import re
import unicodedata

from siftlab.arrays import Arrays
from siftlab.words import counted

_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]<>|&$~#]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "[": "{[}",  # a row that starts with either of these would extend the \\ before it
    "*": "{*}",
    "-": "-{}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "–": "--",
}
# pdfLaTeX sets these in any font encoding, and stops at most other characters.
_LATEX_LETTERS = "ßæÆœŒøØłŁ"
_LATEX_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030b\u030c\u0327"


def printable(text: object) -> str:
    """One line that UTF-8 can hold: control characters and stray bytes are spelt as escapes."""
    line = str(text)
    if line.isprintable():
        return line
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") else char
        for char in line
    )


def shortened(text: str, length: int) -> str:
    """`printable`, with the middle left out if it is too long."""
    line, end = printable(text), length // 3
    return line if len(line) <= length else f"{line[: length - end - 1]}…{line[-end:]}"


def terminal_width(text: str) -> int:
    widths = (1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
    return sum(widths) - sum(unicodedata.combining(char) > 0 for char in text)


def markdown(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", printable(text))


def latex(text: str) -> str:
    """XeLaTeX and LuaLaTeX get every character; pdfLaTeX spells out those that it cannot set."""
    line = "".join(map(_latex_character, unicodedata.normalize("NFC", printable(text))))
    line = re.sub(r"^-\{\}(?=[\d.]+$)", "$-$", line)
    return re.sub(r"-\{\}(?!-)", "-", line)  # only two hyphens in a row would become a dash


def _latex_character(char: str) -> str:
    if char in _LATEX or char.isascii() or char in _LATEX_LETTERS:
        return _LATEX.get(char, char)
    letter, *accents = list(unicodedata.normalize("NFD", char))
    if char < "\u0180" and letter.isascii() and accents and accents[0] in _LATEX_ACCENTS:
        return char
    return rf"\ifdefined\Umathchar {char}\else{{[U+{ord(char):04X}]}}\fi{{}}"


def matches_in_words(matches: Arrays) -> str:
    """What `Embedding.matches` found."""
    shares = matches["shares"][matches["shares"] > 0]
    if not len(shares):
        return "No keypoints match."
    count = counted(len(shares), "match", "matches")
    return f"The kernel value is {shares.sum():.2g}, from {count}; lines join the strongest."
