"""The one exception that users are meant to see."""


class InputError(ValueError):
    """A fault in the user's images, sheet, config or model; shown without a traceback.

    Each problem is one line that names the file, class or key and gives the cause.
    """

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)
