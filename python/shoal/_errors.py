"""The exceptions, which carry the program's messages."""


class Error(RuntimeError):
    """A failure while running, such as a full disk or a simulation that diverged."""


class InputError(Error, ValueError):
    """Bad input. The message says where it is, what is wrong and how to fix it."""
