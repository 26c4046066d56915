"""The criteria and limits that one member of an overview has in place of the run's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rocreport._errors import RocReportError, listing, nearest
from rocreport._options.declared import OPTIONS, SEARCHES, Options
from rocreport._options.parse import parse

#: An option's values as text. `youden` is a switch.
Own = dict[str, tuple[str, ...] | bool]
_KEYS = (*SEARCHES, "threshold", "require", "watch")


def own_options(members: Any) -> dict[str, Own]:
    """Check the members' tables of a config file or of `members=`, and return them as text."""
    is_sound = isinstance(members, Mapping) and all(
        isinstance(m, Mapping) for m in members.values()
    )
    if not is_sound:
        raise RocReportError(
            "Give each member its own table, such as [member.spam] in a config file, or "
            "members={'spam': {'min_tpr': 0.9}} in Python."
        )
    return {str(name): _own(str(name), members[name]) for name in sorted(members, key=str)}


def _own(member: str, table: Mapping[str, Any]) -> Own:
    given = {str(key).replace("-", "_"): value for key, value in table.items()}
    for key in (key for key in given if key not in _KEYS):
        raise RocReportError(
            f"The member {member!r} has the key {key!r}.{nearest(key, _KEYS)} A member can have "
            f"its own {listing(_KEYS, len(_KEYS))}."
        )
    parsed = parse(given).recorded()
    empty: Own = {key: () if OPTIONS[key].repeats else False for key in _KEYS if key in given}
    return empty | {key: getattr(parsed, key) for key in empty if key not in parsed.defaults}


def with_own(options: Options, own: Own | None) -> Options:
    """The run's options, with each of a member's own keys in place of the run's."""
    if not own:
        return options
    recorded = options.recorded()
    given = {key: getattr(recorded, key) for key in _KEYS if key not in options.defaults}
    asked = parse(given | own | {"zones": options.zones, "amount": options.amount})
    defaults = (n for n in OPTIONS if n in (asked if n in _KEYS else options).defaults)
    return replace(options, **{key: getattr(asked, key) for key in _KEYS}, defaults=tuple(defaults))
