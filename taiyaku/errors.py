"""The one exception that users are meant to see."""


class TaiyakuError(Exception):
    """Something that the user can mend. The message is one line and names the cause."""
