"""Tells whether a user's function is the one that an earlier sweep was run with."""

import dis
import functools
import importlib
import pickle
import sys
import sysconfig
import uuid
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, MethodType, ModuleType

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def fingerprint(value: object, seen: tuple[int, ...] = ()) -> object:
    """A value whose `repr` changes with a function's code, and with all that the code refers to.

    Installed modules count by name. What cannot be pickled never matches, which costs only time.
    """
    if id(value) in seen:
        return "itself"
    inner = functools.partial(fingerprint, seen=(*seen, id(value)))
    match value:
        case None | bool() | int() | float() | str() | bytes():
            return value
        case ModuleType():
            return value.__name__
        case CodeType():
            return value.co_code, value.co_names, inner(value.co_consts)
        case FunctionType() | type() if _is_installed(value):
            return value.__module__, value.__qualname__
        case FunctionType():
            return inner(
                [value.__code__, value.__defaults__, value.__kwdefaults__, *_references(value)]
            )
        case type():
            parts = [
                p for name, p in vars(value).items() if callable(p) or not _is_special_name(name)
            ]
            return inner([*value.__bases__, *parts])
        case property():
            return inner(value.fget)
        case functools.cached_property():
            return inner(value.func)
        case MethodType():
            return inner([value.__func__, value.__self__])
        case functools.partial():
            return inner([value.func, value.args, value.keywords])
        case list() | tuple():
            return [inner(item) for item in value]
        case dict():
            return [(inner(key), inner(item)) for key, item in value.items()]
        case set() | frozenset():
            return sorted(repr(inner(item)) for item in value)
    if hasattr(value, "__wrapped__"):  # a static or class method, or a cached function
        return inner(value.__wrapped__)
    if hasattr(value, "__dict__") and not _is_installed(type(value)):
        return inner([type(value), vars(value)])
    try:
        return pickle.dumps(value)
    except Exception:
        return uuid.uuid4()


def _is_special_name(name: str) -> bool:
    return name.startswith(("__", "_abc_"))


def _is_installed(defined: FunctionType | type) -> bool:
    module = defined.__module__
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    is_local = "<locals>" in defined.__qualname__  # such as a decorator's wrapper around user code
    return not is_local and (module in sys.builtin_module_names or file.startswith(_INSTALLED))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _references(function: FunctionType) -> Iterator[object]:
    """What it closes over, the globals that it reads, and what it names in the user's modules."""
    naming = [step for step in _instructions(function.__code__) if step.opcode in dis.hasname]
    names = [step.argval for step in naming]
    read = [step.argval for step in naming if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    values = [cell.cell_contents for cell in function.__closure__ or ()]
    values += [function.__globals__[name] for name in read if name in function.__globals__]
    for step in naming:
        if step.opname == "IMPORT_NAME":
            with suppress(ImportError, ValueError):  # the function may never get that far
                values.append(importlib.import_module(step.argval))
    opened = set()
    while values:
        value = values.pop(0)
        yield value
        if isinstance(value, ModuleType) and value not in opened and _is_user_module(value):
            opened.add(value)
            values += [vars(value)[name] for name in names if name in vars(value)]


def _is_user_module(module: ModuleType) -> bool:
    locations = [getattr(module, "__file__", None), *getattr(module, "__path__", ())]
    return any(path and not path.startswith(_INSTALLED) for path in locations)
