"""The scene's own per-agent values."""

from collections.abc import Callable, Iterator, Mapping

from numpy.typing import ArrayLike

from shoal._arrays import Floats
from shoal._errors import InputError


class UnknownAttribute(InputError, KeyError):
    """So that `in` and `get` work, and the message still names the nearest attribute."""

    __str__ = InputError.__str__


class Attributes(Mapping[str, Floats]):
    """Each [[attribute]] by its name, as a read-only copy with a value for each agent.

    Assign an array to a name, or one number for all agents.
    """

    def __init__(
        self,
        names: Callable[[], list[str]],
        read: Callable[[str], Floats],
        write: Callable[[str, ArrayLike], None],
    ) -> None:
        self._names, self._read, self._write = names, read, write

    def __getitem__(self, name: str) -> Floats:
        try:
            return self._read(name)
        except InputError as error:
            raise UnknownAttribute(str(error)) from None

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self._write(name, values)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __repr__(self) -> str:
        return f"<shoal.Attributes {self._names()}>"
