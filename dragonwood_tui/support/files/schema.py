"""Turns parsed TOML into typed structs, forgiving letter case and naming whatever is wrong."""

import math
import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

import msgspec

from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold, quoted, suggest

T = TypeVar("T")
MAX_INT = 2**63 - 1
MAX_NAME = 64

Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_INT)]
Name = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME)]
Toml = dict[str, Any]

_PLAIN_WORDS = {
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list in [brackets]",
    "`object`": "a table",
    "Expected": "expected",
    ">=": "of at least",
    "<=": "of at most",
    "of length of": "with a length of",
}


def convert(data: Any, kind: type[T], source: object, key: str = "") -> T:
    """Convert parsed TOML to a `kind`, or raise `BadInput`.

    An error names the `source` file and the dotted key at fault. `key` is that of `data` itself.
    """
    try:
        return cast(T, _convert(data, kind, key))
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None


def known_keys(table: Any, known: Iterable[str], where: str) -> Toml:
    """Return the table with its keys spelt as in `known`, refusing any other key."""
    if not isinstance(table, dict):
        raise BadInput(f"{where} must be a table, as in [{where}].")
    names = list(known)
    found: Toml = {}
    for key, value in table.items():
        name = key if key in names else fold(key).replace("-", "_").replace(" ", "_")
        if name not in names:
            raise BadInput(f"unknown key {quoted(_join(where, key))}. {suggest(key, names)}")
        if name in found:
            raise BadInput(f"{quoted(_join(where, name))} is given twice, in two spellings. Keep one.")
        found[name] = value
    return found


def pick(word: str, known: Iterable[str], what: str) -> str:
    """Return the one of `known` that a user meant by this word, or raise `BadInput` with a suggestion."""
    names = list(known)
    for spelling in (fold(word), fold(word).replace("-", "_").replace(" ", "_")):
        for name in names:
            if fold(name) == spelling:
                return name
    raise BadInput(f"there is no {what} {quoted(word)}. {suggest(word, names)}")


class NewerFormat(BadInput):
    """The file is from a later release. It may well be sound, so it must be left alone."""


def _join(where: str, key: str) -> str:
    return f"{where}.{key}" if where else key


@cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(kind)}


def _convert(value: Any, kind: Any, where: str) -> Any:
    """Convert one value, and all that it holds. `where` is its dotted key, for errors."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Any:
        return value
    if origin in (Union, UnionType) and parts[1:] == (NoneType,):  # `X | None`, and TOML has no None
        return _convert(value, parts[0], where)
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        fields = _fields(kind)
        given = known_keys(value, fields, where)
        for key, field in fields.items():
            if field.required and key not in given:
                raise BadInput(f"{quoted(_join(where, key))} is missing.")
        return kind(
            **{fields[k].name: _convert(v, fields[k].type, _join(where, k)) for k, v in given.items()}
        )
    if origin is dict and isinstance(value, dict):
        return {key: _convert(item, parts[1], _join(where, key)) for key, item in value.items()}
    if origin is list and isinstance(value, list):
        return [_convert(item, parts[0], f"{where}[{place}]") for place, item in enumerate(value, 1)]
    if isinstance(kind, type) and issubclass(kind, StrEnum):
        return kind(pick(_convert(value, str, where), [each.value for each in kind], f"{where} called"))
    if origin is Literal:
        return pick(_convert(value, str, where), parts, f"{where} called")
    return _convert_scalar(value, kind, where)


def _convert_scalar(value: Any, kind: Any, where: str) -> Any:
    if isinstance(value, int) and abs(value) > MAX_INT:
        raise BadInput(f"{where} is too large: whole numbers go up to {MAX_INT}.")
    try:
        return _finite(msgspec.convert(_finite(value, where), kind, strict=False), where)
    except msgspec.ValidationError as error:
        message = re.sub(r", got `.*", "", str(error))
        for word, plain in _PLAIN_WORDS.items():
            message = message.replace(word, plain)
        given = f", not {quoted(value)}" if isinstance(value, str | int | float) else ""
        raise BadInput(f"{where}: {message}{given}.") from None


def _finite(value: Any, where: str) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        raise BadInput(f"{where} is {value}. Give it an ordinary number.")
    return value
