"""The summary for a terminal: what was read, the answers and the warnings."""

from collections.abc import Iterator

from rocreport._document.answers import answers_of, fixed_result, untold
from rocreport._document.tables.data import reading
from rocreport._errors import visible
from rocreport._text.grammar import count, quoted, sentence
from rocreport._text.review import Review


def summary(run: Review) -> str:
    return "\n".join(map(visible, _lines(run)))


def _lines(run: Review) -> Iterator[str]:
    for source in run.record.provenance.inputs:
        yield reading(run, source)
    for name, dataset in run.datasets.items():
        dropped = f", {count(dataset.dropped)} dropped" if dataset.dropped else ""
        aucs = ", ".join(f"{quoted(m)} {run.say.auc(run.auc(name, m))}" for m in run.by_auc(name))
        yield (
            f"{sentence(run.say.dataset(name))}: P = {count(dataset.positives)}, "
            f"N = {count(dataset.negatives)}{dropped}. AUC: {aucs}."
        )
    answers = answers_of(run)
    for answer in answers:
        yield from ("", answer.label, f"  {answer.headline}")
        yield from (f"  {text}" for texts in answer.paragraphs for text in texts)
        if answer.decision is None:
            others = (point for point in run.fixed(run.main) if point is not answer.shown)
            yield from (f"  {fixed_result(run, point)}" for point in others)
    warnings = [f for f in untold(run, answers) if f.level == "warning"]
    if warnings:
        yield ""
    for finding in warnings:
        yield f"Warning ({finding.code}): {finding.text}"
