"""The error that users can do something about."""


class InputError(Exception):
    """A file or setting cannot be used. The message says why, in words fit to show."""
