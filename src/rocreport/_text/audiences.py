"""Each audience's words: the one table of them, and putting them into a text."""

import re

from rocreport._record.format import Audience
from rocreport._text.grammar import sentence

VOCABULARY: dict[Audience, dict[str, str]] = {
    "general": {},
    "clinical": {
        "True positive rate (TPR)": "Sensitivity",
        "False positive rate (FPR)": "1 − specificity",
        "Recall (TPR)": "Sensitivity",
        "TPR − FPR": "sensitivity + specificity − 1",
        "1 − FPR": "specificity",
        "An FPR limit": "A required specificity",
        "FPR limit": "required specificity",
        "Precision against recall": "PPV against sensitivity",
        "TPR": "sensitivity",
        "FPR": "1 − specificity",
        "Precision": "PPV",
        "precision": "PPV",
    },
    "credit": {
        "Positives": "Bads",
        "positives": "bads",
        "Negatives": "Goods",
        "negatives": "goods",
        "Threshold": "Cut-off",
        "threshold": "cut-off",
        "thresholds": "cut-offs",
    },
}
# Users' text is in quotes, and flags and phrases such as "false positives" are no terms.
_KEPT = (
    r"“[^”]*”|(?<!\w)'[^']*'|--[\w-]+|(?:[Ff]alse|[Tt]rue) (?:posi|nega)tives|[Aa]verage precision"
)
_OPENING = re.compile(r"(^|[.?]\s|<(p|li|dd)\b[^>]*>)\s*(<b>)?$")


def worded(text: str, audience: Audience) -> str:
    """A text with the audience's terms in place of the general ones."""
    if not (words := VOCABULARY[audience]):
        return text

    def term(found: re.Match[str]) -> str:
        word = words.get(found[0], found[0])
        opens = found[0] in words and _OPENING.search(text, 0, found.start())
        return sentence(word) if opens and found[0][0].isupper() else word

    return re.sub(rf"{_KEPT}|(?<![\w-])(?:{'|'.join(map(re.escape, words))})(?![\w-])", term, text)


def glossary(audience: Audience) -> list[tuple[str, str]]:
    """Each of the audience's words, with the general term that it stands for."""
    words = {
        word.casefold(): (word, term)
        for term, word in VOCABULARY[audience].items()
        if " " not in term
    }
    return [
        pair for key, pair in words.items() if key.removesuffix("s") not in words.keys() - {key}
    ]
