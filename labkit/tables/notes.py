"""How the reader owns up to a guess."""


class GuessWarning(UserWarning):
    """The file could be read in two ways, and the reader took the likelier."""


class Guess(str):
    """A note that must not go unread, so it is issued as a warning too."""
