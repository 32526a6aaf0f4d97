"""The one kind of error that the panel shows."""


class FlockError(Exception):
    """A mistake in a flock's settings or objects. The message says what to do about it."""
