"""The one error that users are meant to read."""


class InputError(ValueError):
    """A file, setting or argument cannot be used. The message gives the cause and the way out."""
