"""Read time zones from the Arrow schema that pandas, Polars and Arrow store in a Parquet file.

Parquet itself holds a zoned timestamp in UTC, and DuckDB does not read this schema. It is a
FlatBuffer, laid out as in Arrow's Message.fbs and Schema.fbs.
"""

import struct
from base64 import b64decode

# The positions of fields within their tables, and the code of the type Timestamp.
_MESSAGE_HEADER, _SCHEMA_FIELDS, _TIMESTAMP_ZONE = 2, 1, 1
_FIELD_NAME, _FIELD_TYPE_CODE, _FIELD_TYPE = 0, 2, 3
_TIMESTAMP = 10


def time_zones(encoded: str) -> dict[str, str]:
    """Return the zone of each column that has one. A schema that cannot be read gives none."""
    try:
        return _Buffer(b64decode(encoded).removeprefix(b"\xff" * 4)[4:]).time_zones()
    except (ValueError, LookupError, struct.error):
        return {}


class _Buffer:
    def __init__(self, data: bytes):
        self._data = data

    def time_zones(self) -> dict[str, str]:
        schema = self._follow(self._slot(self._follow(0), _MESSAGE_HEADER))
        fields = self._follow(self._slot(schema, _SCHEMA_FIELDS))
        zones = {}
        for index in range(self._number("<I", fields)):
            field = self._follow(fields + 4 + 4 * index)
            if self._data[self._slot(field, _FIELD_TYPE_CODE)] == _TIMESTAMP:
                timestamp = self._follow(self._slot(field, _FIELD_TYPE))
                if zone := self._text(timestamp, _TIMESTAMP_ZONE):
                    zones[self._text(field, _FIELD_NAME)] = zone
        return zones

    def _number(self, layout: str, at: int) -> int:
        return int(struct.unpack_from(layout, self._data, at)[0])

    def _follow(self, at: int) -> int:
        return at + self._number("<I", at)

    def _slot(self, table: int, position: int) -> int:
        """Return where a table keeps one of its fields, or 0 if the field is left out."""
        index, entry = table - self._number("<i", table), 4 + 2 * position
        offset = self._number("<H", index + entry) if entry < self._number("<H", index) else 0
        return table + offset if offset else 0

    def _text(self, table: int, position: int) -> str:
        if not (slot := self._slot(table, position)):
            return ""
        start = self._follow(slot)
        return self._data[start + 4 : start + 4 + self._number("<I", start)].decode()
