"""The criteria of a run: what was asked for, apart from how a rule is searched for or worded."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from rocreport._options.declared import Options
from rocreport._options.metric_limits import Limit
from rocreport._options.zones import edge_for
from rocreport._record.format import ASSURED, JOINT, Check, Compared, CriterionKind, Edge, Quantity
from rocreport._record.lookup import About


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


class Question(NamedTuple):
    """What one rule must answer: the best under `lead`, of the rules that satisfy the `others`.

    `required` has further limits on its rates, which come from `--require`. In a rule of two
    thresholds, `zone` is the one that this question bounds.
    """

    lead: Criterion
    others: tuple[Criterion, ...] = ()
    required: tuple[Limit, ...] = ()
    zone: Edge | None = None

    @property
    def is_joint(self) -> bool:
        return bool(self.others or self.required)

    @property
    def has_own_search(self) -> bool:
        """Whether its rule can differ from the one that its lead would choose alone."""
        return self.is_joint or self.zone is not None

    @property
    def limits(self) -> list[Limit]:
        targets = (criterion.limit for criterion in self.requirements if not criterion.is_cost)
        return list(dict.fromkeys([*targets, *self.required]))

    @property
    def requirements(self) -> list[Criterion]:
        return [self.lead, *self.others]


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

    def questions(self, required: tuple[Limit, ...]) -> list[Question]:
        """One for each rule to search for.

        Targets of different kinds bind each other, and the first leads. The values of a repeated
        kind are alternatives: each leads a rule of its own, and the loosest binds the other kinds.
        A cost is a question of its own. The `required` limits bind them all.
        """
        by_kind = {c.kind: [t for t in self.targets if t.kind == c.kind] for c in self.targets}
        loosest = [
            (min if own[0].limit.is_minimum else max)(own, key=lambda criterion: criterion.value)
            for own in by_kind.values()
        ]
        leads = [c for c in self.targets if len(by_kind[c.kind]) > 1] or self.targets[:1]
        bound = (
            Question(c, tuple(o for o in loosest if o.kind != c.kind), required) for c in leads
        )
        return [*bound, *(Question(cost, (), required) for cost in self.costs)]

    def zone_questions(self, required: tuple[Limit, ...]) -> list[Question]:
        """The questions for the low and the high zone, and that for one threshold to serve both.

        There are none unless each zone has a target to search by.
        """
        if len({edge_for(target.limit.metric) for target in self.targets}) < 2:
            return []

        def of(zone: Edge) -> Question:
            lead, *others = (c for c in self.targets if edge_for(c.limit.metric) == zone)
            own = tuple(limit for limit in required if edge_for(limit.metric) == zone)
            return Question(lead, tuple(others), own, zone)

        return [of("low"), of("high"), *self.questions(required)]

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
