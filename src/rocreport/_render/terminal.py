"""The summary for a terminal: what was read, the answers and the warnings."""

from collections.abc import Iterator

from rocreport._errors import visible
from rocreport._lookup import Lookup
from rocreport._record import Record
from rocreport._render.answers import answers_of, fixed_result
from rocreport._render.tables.data import reading
from rocreport._wording import Words, count, quoted, sentence


def summary(record: Record) -> str:
    return "\n".join(map(visible, _lines(Lookup(record))))


def _lines(run: Lookup) -> Iterator[str]:
    words = Words(run)
    for source in run.record.provenance.inputs:
        yield reading(run, source)
    for name, dataset in run.datasets.items():
        dropped = f", {count(dataset.dropped)} dropped" * bool(dataset.dropped)
        aucs = ", ".join(f"{quoted(m)} {words.auc(run.auc(name, m))}" for m in run.by_auc(name))
        yield (
            f"{sentence(words.dataset(name))}: P = {count(dataset.positives)}, "
            f"N = {count(dataset.negatives)}{dropped}. AUC: {aucs}."
        )
    said = set()
    for answer in answers_of(run, words):
        yield from ("", answer.label, f"  {answer.headline}")
        yield from (f"  {text}" for texts in answer.paragraphs for text in texts)
        if answer.decision is None:
            others = (point for point in run.fixed(run.main) if point is not answer.shown)
            yield from (f"  {fixed_result(words, point)}" for point in others)
        said.update(answer.reasons)
    warnings = [f for f in run.record.findings if f.level == "warning" and f.text not in said]
    if warnings:
        yield ""
    for finding in warnings:
        yield f"Warning ({finding.code}): {finding.text}"
