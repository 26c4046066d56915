"""The names that people usually give to the columns and datasets of a table of predictions."""

import re

from rocreport._record.format import Role

# A name that says "true" wins over one such as `label`, which is sometimes the prediction.
_TRUTH = {"actual", "actuals", "gold", "groundtruth", "gt", "obs", "observed", "true", "truth"}
_LABEL = {"class", "label", "labels", "outcome", "target", "targets", "y"}
_FILLER = {"ground", "test", "val", "value", "values"}
_SCORE = {"logit", "logits", "p", "prob", "proba", "probabilities", "probability", "probs"}
_SCORE |= {"score", "scores", "yprob", "yproba", "yscore", "phat"}
_PREDICTION = {"hat", "pred", "predict", "predicted", "prediction", "predictions", "preds"}
_PREDICTION |= {"scored", "yhat", "ypred"}
_CLASS = {"class", "classification", "decision", "label", "output", "response"}
_LOGIT = {"log", "logit", "logits", "logprob", "margin", "output", "outputs", "raw"}
_WEIGHT = {"ipw", "pweight", "weight", "weights", "wgt", "wt", "wts"}
_OF_A_SAMPLE = {"case", "design", "final", "row", "sample", "sampling", "survey"}
_PERSON = {"account", "borrower", "client", "cluster", "customer", "household", "member"}
_PERSON |= {"participant", "patient", "person", "subject", "user"}
_ID = {"id", "ids", "idx", "index", "key", "no", "nr", "row", "rownames", "unnamed", "uuid"}
_REPEAT = {"iter", "iteration", "rep", "repeat", "repetition", "replicate", "run", "seed"}
_NOT_A_MODEL = {"date", "fold", "seed", "time", "timestamp", "year", "threshold"}

_COUNT = {"cases", "cnt", "count", "counts", "freq", "frequency", "n"}
_COUNT |= {"anzahl", "count 1", "count star", "len", "n cases", "n rows"}
_CASE_ID = {"case_id", "id", "row", "row_id", "row_ids", "row_index", "sample_id"}
MODEL_NAMES = {"algorithm", "classifier", "model", "model_id", "model_name"}

ROLE_SPELLINGS: dict[str, Role] = {
    **dict.fromkeys(("train", "training", "trn"), "train"),
    **dict.fromkeys(("validation", "validate", "valid", "val", "dev", "cv", "oof"), "validation"),
    **dict.fromkeys(("test", "testing", "holdout", "hold-out", "hold_out", "heldout"), "test"),
    "population": "population",
}


def words(name: str) -> list[str]:
    """The words of `y_true`, `TrueLabel` or `scored.probability`, in lower case."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_label_name(name: str) -> bool:
    parts = set(words(name))
    known = _TRUTH | _LABEL | {"ytrue", "ytest", "truelabel"}
    return bool(parts & known) and parts <= known | _FILLER


def says_truth(name: str) -> bool:
    return bool(set(words(name)) & (_TRUTH | {"ytrue", "truelabel"}))


def says_score(name: str) -> bool:
    return bool(set(words(name)) & _SCORE)


def says_prediction(name: str) -> bool:
    return bool(set(words(name)) & _PREDICTION)


def says_predicted_class(name: str) -> bool:
    return says_prediction(name) or is_label_name(name) or bool(set(words(name)) & _CLASS)


def says_classes(name: str) -> bool:
    return bool(set(words(name)) & {"categories", "class", "classes", "label", "labels", "names"})


def says_output(name: str) -> bool:
    return says_score(name) or says_prediction(name)


def says_logit(name: str) -> bool:
    return bool(set(words(name)) & _LOGIT)


def says_weight(name: str) -> bool:
    """`weight` or `case_wts`, but not `body_weight`."""
    parts = set(words(name))
    return (bool(parts & _WEIGHT) and parts <= _WEIGHT | _OF_A_SAMPLE) or parts == {"w"}


def says_person(name: str) -> bool:
    """`patient` or `customer_id`, but not `customer_age`."""
    parts = set(words(re.sub(r"(?i)(?<=[a-z]{4})id$", "", name)))
    return bool(parts & _PERSON) and parts <= _PERSON | _ID | {"code", "name", "num", "number"}


def says_count(name: str) -> bool:
    return " ".join(words(name)) in _COUNT


def says_case_id(name: str) -> bool:
    return "_".join(words(name)) in _CASE_ID


def says_split(name: str) -> bool:
    """`split`, or a flag such as `is_test`. A plain `test` may be a medical one."""
    parts = set(words(name))
    role = parts - {"is", "in", "set", "flag"}
    is_flag = role != parts and len(role) == 1 and role <= {"train", "training", "test", "holdout"}
    return is_flag or parts in ({"split"}, {"train"})


def says_repeat(name: str) -> bool:
    """`repeat` or `cv_rep`, but not `repeat_customer`."""
    parts = set(words(name))
    return bool(parts & _REPEAT) and parts <= _REPEAT | _ID | {"cv", "num", "number"}


def says_id(name: str) -> bool:
    """Whether whole numbers under this name are ids, folds or the like. An index has no name."""
    parts = words(name)
    is_listed = bool(set(parts) & (_ID | _NOT_A_MODEL)) or says_repeat(name)
    return is_listed or not any(map(str.isalpha, parts))


def is_never_a_model(name: str) -> bool:
    """A name such as `prediction_time` or `score_threshold`, whatever its column holds."""
    return bool(set(words(name)[-1:]) & (_NOT_A_MODEL | {"id"}))
