"""What a verification has found so far."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    checked: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
