"""Turns Python values into payloads, and back."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast

import pydantic_core
from pydantic import TypeAdapter, ValidationError

from .wire import Fact

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    T = TypeVar("T", default=Any)
else:
    from typing import TypeVar

    T = TypeVar("T")

Payload = dict[str, Any] | bytes
INPUTS = "input_fact_ids"

_encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def to_json(value: object) -> bytes:
    return _encoder.encode(value).encode(errors="backslashreplace")  # which is JSON's escape for a lone surrogate


def from_json(text: str | bytes) -> Any:
    try:
        return pydantic_core.from_json(text)
    except ValueError:  # it is the faster, but refuses a lone surrogate, which the bus keeps
        return json.loads(text)


def shorten(text: str, size: int) -> str:
    """Cuts text to a number of bytes, between characters."""
    return text.encode(errors="replace")[:size].decode(errors="ignore")


def encode(value: object) -> Payload:
    """An object is itself, and a string is {"text": …}. A list or a number is its JSON, as text."""
    if isinstance(value, bytes):
        return value
    plain = value if isinstance(value, str) else pydantic_core.to_jsonable_python({} if value is None else value, by_alias=True)
    if isinstance(plain, dict):
        return plain
    return {"text": value if isinstance(value, str) else _encoder.encode(plain)}


def text_in(payload: dict[str, Any]) -> str | None:
    """Returns the text of a payload that holds nothing else."""
    text = payload.get("text")
    return text if isinstance(text, str) and len(payload) == 1 + (INPUTS in payload) else None


@lru_cache(maxsize=256)
def adapter(of: Any) -> TypeAdapter[Any]:
    return TypeAdapter(of)


def decode(payload: Payload, of: type[T] | None) -> T:
    """Raises Pydantic's ValidationError if the payload does not fit. With no type, it gives a str, a dict or bytes."""
    wanted: Any = Any if of is None else of
    if isinstance(payload, bytes):
        return cast(T, adapter(wanted).validate_python(payload))
    text = text_in(payload)
    own = {name: value for name, value in payload.items() if name != INPUTS} if INPUTS in payload else payload
    if wanted is Any:
        return cast(T, own if text is None else text)
    if wanted is str or wanted is bytes:
        whole = _encoder.encode(own) if text is None else text
        return cast(T, whole if wanted is str else whole.encode())
    if text is None:
        return cast(T, adapter(wanted).validate_json(to_json(own)))
    return cast(T, _decode_text(text, adapter(wanted)))


def _decode_text(text: str, of: TypeAdapter[Any]) -> Any:
    """Text may be meant as a string, as the field of that name, or as JSON."""
    try:
        return of.validate_python(text)
    except ValidationError:
        pass
    try:
        return of.validate_json(text)
    except ValidationError as error:
        if text.lstrip().startswith(("{", "[")) and error.errors()[0]["type"] != "json_invalid":
            raise
    return of.validate_python({"text": text})


@dataclass(frozen=True, slots=True)
class Message:
    """A fact with the whole of its payload."""

    fact: Fact
    payload: Payload

    @property
    def text(self) -> str:
        """Its text, or else its JSON."""
        return decode(self.payload, str)

    def read(self, of: type[T] | None = None) -> T:
        """Its payload as a type, such as a Pydantic model."""
        return decode(self.payload, of)
