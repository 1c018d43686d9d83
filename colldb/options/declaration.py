"""How options are declared, checked, and turned into keywords."""

import dataclasses
import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from numbers import Integral, Real
from types import UnionType
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform, get_args, get_origin

from colldb.errors import UsageError, flag, unknown
from colldb.wording import switches, worded

Returned = TypeVar("Returned")
Function = TypeVar("Function", bound=Callable[..., Any])
_NUMBERS = {int: (Integral, "a whole number"), float: (Real, "a number")}
_GROUPS: "dict[str, type[Options]]" = {}


def option(
    default: Any,
    help: str,
    metavar: str | None = None,
    *,
    choices: Sequence[str] = (),
    low: float = -(10**18),
    high: float = 10**18,
) -> Any:
    about = {"help": help, "metavar": metavar, "choices": choices, "low": low, "high": high}
    return dataclasses.field(default=default, metadata=about)


def refuse(names: Iterable[str], message: Callable[[str], str]) -> None:
    """Raise an error about the first of some options, if there are any. `message` gets its flag."""
    if (name := min(names, default=None)) is not None:
        raise UsageError(message(flag(name)))


def _alternatives(field: dataclasses.Field[Any]) -> tuple[Any, ...]:
    return get_args(field.type) if isinstance(field.type, UnionType) else (field.type,)


def plain_type(field: dataclasses.Field[Any]) -> Any:
    """The type that an option has on a command line: the first that its annotation names."""
    return _alternatives(field)[0]


def _checked(field: dataclasses.Field[Any], value: Any) -> Any:
    about, kind = field.metadata, plain_type(field)
    if kind in _NUMBERS:
        family, called = _NUMBERS[kind]
        number: Any = value
        if not isinstance(value, family) or isinstance(value, bool) or number != number:
            raise UsageError(f"{flag(field.name)} takes {called}, not {value!r}.")
        if not about["low"] <= number <= about["high"] or math.isinf(number):
            bound = (
                f"least {about['low']:,}" if number < about["low"] else f"most {about['high']:,}"
            )
            raise UsageError(f"{flag(field.name)} is at {bound}, not {value}.")
        return kind(value)
    kinds = tuple(get_origin(kind) or kind for kind in _alternatives(field))
    if isinstance(value, set | frozenset):
        value = sorted(value)
    if Any not in kinds and not isinstance(value, kinds):
        raise UsageError(f"{flag(field.name)} takes a {kinds[0].__name__}, not {value!r}.")
    if about["choices"] and value not in about["choices"]:
        raise unknown(flag(field.name), value, about["choices"])
    return value


@dataclass_transform(kw_only_default=True, frozen_default=True)
def group(cls: type[Returned]) -> type[Returned]:
    """A dataclass with the methods of `Options`, as to compile its own would slow each start."""
    cls.__doc__ = cls.__doc__ or "A group of options."  # or one is made from its signature
    made: Any = dataclasses.dataclass(kw_only=True, init=False, eq=False, repr=False)(cls)
    for field in dataclasses.fields(made):
        if field.type is bool:
            switches.add(field.name)
    _GROUPS[cls.__name__] = made
    return made


class Options:
    """A group of options, which never changes. None always means "not given"."""

    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]

    def __init__(self, **values: Any) -> None:
        defaults = {field.name: field.default for field in dataclasses.fields(self)}
        if others := values.keys() - defaults.keys():
            raise TypeError(f"{type(self).__name__} has no option {min(others)}.")
        vars(self).update(defaults, **values)

    def __setattr__(self, name: str, value: Any) -> None:
        raise dataclasses.FrozenInstanceError(name)

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        fields = {field.name: field for field in dataclasses.fields(cls)}
        for name in given:
            if name not in fields:
                raise unknown("option", name, fields)
        return cls(**{k: _checked(fields[k], v) for k, v in given.items() if v is not None})

    @classmethod
    def pick(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the given values that belong to this group."""
        return {f.name: given[f.name] for f in dataclasses.fields(cls) if f.name in given}

    def given(self, group: "type[Options] | None" = None) -> dict[str, Any]:
        """The options, of one group or of all, that differ from their defaults."""
        values = ((f, getattr(self, f.name)) for f in dataclasses.fields(group or self))
        # A value may be a table, which cannot be compared.
        return {
            f.name: value
            for f, value in values
            if value is not f.default and (f.default is None or value != f.default)
        }


@cache  # most options belong to many functions
def _keyword(field: dataclasses.Field[Any]) -> tuple[inspect.Parameter, str]:
    """An option as a parameter, and as a line of a docstring."""
    parameter = inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=field.type
    )
    return parameter, f"\n    {field.name}: {worded(field.metadata['help'], 'python')}"


def with_keywords(function: Function) -> Function:
    """Spell out a function's `**given: Unpack[typed.Group]`, for `help` and for completion."""
    signature = inspect.signature(function)
    *own, given = signature.parameters.values()
    fields = dataclasses.fields(_GROUPS[get_args(given.annotation)[0].__name__])
    added, meanings = zip(*map(_keyword, fields), strict=True)
    function.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
    function.__doc__ = f"{inspect.cleandoc(function.__doc__ or '')}\n\nKeywords:{''.join(meanings)}"
    return function
