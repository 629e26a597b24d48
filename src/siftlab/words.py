"""Counts and lists in messages."""


def counted(number: int, one: str, many: str = "") -> str:
    """For instance "1 image" or "9,144 images"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def some(names: list[str], shown: int = 5) -> str:
    """The first few names, and the number of the others."""
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
