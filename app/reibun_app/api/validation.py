"""From a JSON body to a model, in time and memory that a faulty body can't blow up."""

import functools
from codecs import BOM_UTF8
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import SchemaValidator

from reibun.errors import InvalidDataError, faults_of
from reibun_app.config import Config

_ALL_FAULTS_BYTES = 64 << 10
"""A fault takes hundreds of times the memory of the two bytes that can cause it."""
_COLLECTIONS = ("list", "tuple", "dict")


def validated(adapter: TypeAdapter[Any], body: bytes, config: Config) -> Any:
    """Validators get the `Config` as their context. In a large body, each list stops at its first fault."""
    validator = adapter if len(body) <= _ALL_FAULTS_BYTES else _impatient(adapter)
    try:
        return validator.validate_json(body.removeprefix(BOM_UTF8) or b"{}", context=config)
    except ValidationError as error:
        raise InvalidDataError(faults_of(error)) from None


@functools.lru_cache
def _impatient(adapter: TypeAdapter[Any]) -> SchemaValidator:
    # Otherwise each model's own validator would be used, whatever the schema says.
    return SchemaValidator(_failing_fast(adapter.core_schema), _use_prebuilt=False)


def _failing_fast(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_failing_fast, schema))
    if not isinstance(schema, dict):
        return schema
    copy = {key: _failing_fast(value) for key, value in schema.items()}
    return copy | {"fail_fast": True} if schema.get("type") in _COLLECTIONS else copy
