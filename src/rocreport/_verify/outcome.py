"""What a verification has found so far."""

from dataclasses import astuple, dataclass, field


@dataclass
class Outcome:
    """Sentences on what matches, what was not checked, and what differs.

    `left_out` names each thing that was not checked in a few words, for the closing line.
    """

    checked: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def skip(self, what: str, why: str) -> None:
        """Note that something was not checked, and why."""
        self.left_out.append(what)
        self.not_checked.append(f"{what}: {why}")

    def add(self, other: "Outcome") -> None:
        self.checked += other.checked
        self.not_checked += other.not_checked
        self.differences += other.differences
        self.left_out += other.left_out

    def about(self, member: str) -> "Outcome":
        """The same, with each sentence saying which member of an overview it is about."""
        return Outcome(*([f"in {member!r}, {text}" for text in own] for own in astuple(self)))
