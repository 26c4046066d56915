"""Youden's index, TPR - FPR: the cost whose line has slope 1."""

from dataclasses import replace
from fractions import Fraction
from typing import Self

from rocreport._options.declared import Options
from rocreport._record.format import Estimate, OperatingPoint
from rocreport._stats.cost import Balance
from rocreport._stats.criteria.alpha import Alpha
from rocreport._stats.criteria.criterion import Judgement


class Youden(Alpha):
    kind, judged = "youden", "index"
    label, title, marker = "Youden’s cut-off", "Youden’s cut-off", "P"
    method = "Youden’s index is TPR − FPR. The highest index is the lowest cost at a slope of 1."
    remark = "It implies alpha = {alpha}: a miss costs as much as {alarms} false alarms."
    stops = (Fraction(1),)

    @classmethod
    def asked(cls, options: Options) -> list[Self]:
        return [cls(Fraction(1), "1")] if options.youden else []

    @property
    def keyword(self) -> str:
        return f"{self.kind}=True"

    @property
    def aims(self) -> tuple[str, str]:
        return ("For the highest Youden’s index",) * 2

    def alpha(self, balance: Balance) -> Fraction:
        return balance.share / (1 - balance.share)

    def judge(self, measured: OperatingPoint, balance: Balance) -> Judgement:
        """The verdict is the cost's. It is shown as the index, which no model at all makes 0."""
        verdict, cost, _ = super().judge(measured, balance)
        index = Estimate(float(measured.point.exact(0) - measured.point.exact(1)))
        if cost.low is not None and cost.high is not None:
            share = float(balance.share)
            index = replace(index, low=1 - cost.high / share, high=1 - cost.low / share)
        return Judgement(verdict, index, 0.0)
