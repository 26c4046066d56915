"""What a verification has found so far."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    """`left_out` has a few words for each sentence of `not_checked`."""

    checked: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def skip(self, what: str, why: str) -> None:
        self.left_out.append(what)
        self.not_checked.append(f"{what}: {why}")
