"""The operating points of a record before 3.0.0, which had several for each model and criterion."""

from rocreport._record.format import (
    ASSURED,
    JOINT,
    CriterionKind,
    OperatingPoint,
    Recommendation,
    Record,
)


class Points:
    """The points on whole datasets, by criterion, target, model, chooser and dataset."""

    def __init__(self, record: Record):
        self._points: dict[tuple[object, ...], list[OperatingPoint]] = {}
        for p in (p for p in record.operating_points if p.subgroup is None):
            key = p.criterion, p.target, p.model, p.chosen_on, p.measured_on
            self._points.setdefault(key, []).append(p)

    def __getitem__(self, key: tuple[object, ...]) -> OperatingPoint:
        return self._points[key][0]

    def like(self, point: OperatingPoint, kind: CriterionKind | None) -> OperatingPoint | None:
        """The same model's point of another kind, such as the one with a margin."""
        key = kind, point.target, point.model, point.chosen_on, point.measured_on
        return self._points.get(key, [None])[0]

    def recommended(self, advice: Recommendation, dataset: str) -> OperatingPoint:
        key = advice.target, advice.model, advice.chosen_on, dataset
        for kind in (advice.criterion, ASSURED.get(advice.criterion), JOINT.get(advice.criterion)):
            for own in self._points.get((kind, *key), ()):
                if (own.point.rule, own.point.threshold) == (advice.rule, advice.threshold):
                    return own
        raise KeyError(key)
