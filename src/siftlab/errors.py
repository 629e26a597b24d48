"""The one exception that users are meant to see."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

#: The exit code that goes with an InputError.
BAD_INPUT = 2


class InputError(ValueError):
    """A fault in the user's images, sheet, config or model; shown without a traceback.

    Each problem is one line that names the file, class or key and gives the cause.
    """

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


@contextmanager
def gathered() -> Iterator[Callable[[], AbstractContextManager[None]]]:
    """Report several faults at once: those of each `with attempt():` are raised at the end."""
    problems: list[str] = []

    @contextmanager
    def attempt() -> Iterator[None]:
        try:
            yield
        except InputError as error:
            problems.extend(error.problems)

    yield attempt
    if problems:
        raise InputError(*dict.fromkeys(problems))
