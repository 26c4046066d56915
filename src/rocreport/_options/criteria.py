"""The criteria of a run: what was asked for, apart from how a rule is searched for or worded."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, Protocol

from rocreport._options.declared import Options
from rocreport._options.metric_limits import Limit
from rocreport._record.format import ASSURED, JOINT, Check, Compared, CriterionKind, Quantity


class About(Protocol):
    """A part of the record that concerns one criterion."""

    @property
    def criterion(self) -> CriterionKind: ...
    @property
    def target(self) -> float: ...


class _Kind(NamedTuple):
    ranked_by: Compared
    judged: Quantity


#: Every kind of criterion under its option's name, in the order in which a report takes them.
KINDS: dict[CriterionKind, _Kind] = {
    "min_tpr": _Kind("fpr", "tpr"),
    "max_fpr": _Kind("tpr", "fpr"),
    "min_precision": _Kind("tpr", "precision"),
    "max_flagged": _Kind("tpr", "share_flagged"),
    "alpha": _Kind("cost", "cost"),
    "youden": _Kind("cost", "index"),
}


@dataclass(frozen=True)
class Criterion:
    """One criterion with its exact target. `text` is the target as the user wrote it.

    With `in_amounts`, alpha is set against the amounts of the missed cases, not their number.
    """

    kind: CriterionKind
    value: Fraction
    text: str = field(default="", compare=False)
    in_amounts: bool = False

    @property
    def target(self) -> float:
        return float(self.value)

    @property
    def metric(self) -> Compared:
        """What ranks the models under this criterion, such as the FPR that a TPR target costs."""
        return KINDS[self.kind].ranked_by

    @property
    def judged(self) -> Quantity:
        """The quantity that a rule is held to."""
        return KINDS[self.kind].judged

    @property
    def is_cost(self) -> bool:
        return self.metric == "cost"

    @property
    def limit(self) -> Limit:
        """The limit that a target sets. A cost has none of its own."""
        metric = "flagged" if self.judged == "share_flagged" else self.judged
        is_minimum = metric in ("tpr", "precision")
        text = f"{metric} {'>=' if is_minimum else '<='} {self.text}"
        return Limit(metric, is_minimum, self.value, text)

    def alpha(self, share_of_positives: Fraction) -> Fraction:
        """For a cost, how many misses one false alarm is worth."""
        if self.kind == "youden":
            return share_of_positives / (1 - share_of_positives)
        return self.value

    @property
    def keyword(self) -> str:
        """The argument that asks for this criterion in Python."""
        if self.kind == "youden":
            return "youden=True"
        return f"{self.kind}={repr(self.text) if '/' in self.text else self.text}"


class Criteria:
    """All the criteria of a run: the `targets` for a rate first, and then the `costs`."""

    def __init__(self, options: Options):
        self._all = [
            Criterion(kind, given.value, given.text, kind == "alpha" and bool(options.amount))
            for kind in KINDS
            if kind != "youden"
            for given in getattr(options, kind)
        ]
        if options.youden:
            self._all.append(Criterion("youden", Fraction(1), "1"))
        self.targets = [criterion for criterion in self._all if not criterion.is_cost]
        self.costs = [criterion for criterion in self._all if criterion.is_cost]
        self._by_name = {
            (kind, c.target): c
            for c in self._all
            for kind in (c.kind, ASSURED.get(c.kind), JOINT.get(c.kind))
        }

    def __iter__(self) -> Iterator[Criterion]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def checked_by(self, check: Check) -> Criterion:
        """The criterion that sets a check's limit."""
        assert check.criterion is not None and check.target is not None
        return self._by_name[check.criterion, check.target]

    def of(self, about: About) -> Criterion:
        """The criterion that a part of the record names."""
        return self._by_name[about.criterion, about.target]
