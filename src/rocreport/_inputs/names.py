"""The names that people usually give to the columns and datasets of a table of predictions."""

import re

from rocreport._options.values import ROLE_SPELLINGS as ROLE_SPELLINGS
from rocreport._record.format import Role

# A name that says "true" wins over one such as `label`, which is sometimes the prediction.
_TRUTH = {"actual", "actuals", "gold", "groundtruth", "gt", "obs", "observed", "true", "truth"}
_LABEL = {"class", "label", "labels", "outcome", "target", "targets", "y"}
_FILLER = {"ground", "test", "val", "value", "values"}
_SCORE = {"logit", "logits", "prob", "proba", "probabilities", "probability", "probs"}
_SCORE |= {"score", "scores", "yprob", "yproba", "yscore", "phat"}
_PREDICTION = {"hat", "pred", "predict", "predicted", "prediction", "predictions", "preds"}
_PREDICTION |= {"scored", "yhat", "ypred"}
_CLASS = {"class", "classification", "decision", "label", "output", "response"}
_LOGIT = {"log", "logit", "logits", "logprob", "margin", "output", "outputs", "raw"}
_WEIGHT = {"ipw", "pweight", "weight", "weights", "wgt", "wt", "wts"}
_WEIGHT |= {"gewicht", "gewichte", "gewichtung", "peso", "poids", "pondération", "weging"}
_OF_A_SAMPLE = {"case", "design", "final", "row", "sample", "sampling", "survey"}
_PERSON = {"account", "borrower", "client", "cluster", "customer", "household", "member"}
_PERSON |= {"participant", "patient", "person", "subject", "user"}
_ID = {"id", "ids", "idx", "index", "key", "no", "nr", "row", "rownames", "unnamed", "uuid"}
_REPEAT = {"iter", "iteration", "rep", "repeat", "repetition", "replicate", "run", "seed"}
_REPEAT |= {"epoch"}
_NOT_A_MODEL = {"date", "fold", "seed", "time", "timestamp", "year", "threshold"}


def _set(text: str) -> set[str]:
    return set(text.split())


POSITIVE_WORDS, NEGATIVE_WORDS = _set("1 true yes pos positive"), _set("0 false no neg negative")
# A kind of model. One of these words is enough, as in `xgb_tuned`.
_ALGORITHM = _set(
    "adaboost bayes bert boosted boosting catboost challenger champion classifier cnn ensemble "
    "gbdt gbm glm glmnet knn lasso lda lgb lgbm lightgbm llm logistic logreg lstm mlp model "
    "odds pd qda resnet rf scorecard svc svm transformer xgb xgboost"
)
# These also occur in features, such as `net_income`, so a name must hold nothing else.
_MODEL = _set(
    "base baseline boost calibrated candidate confidence current decision deep dt forest gb "
    "gradient linear lr m nb net network neural new nn old random regression ridge risk tree "
    "tuned"
)
_FEATURE = _set(
    "age amount balance bmi cost count days debt distance dti duration f feat feature fraction "
    "frac grade height income length ltv months num pct percent price proportion rate ratio "
    "salary share size tenure util utilisation utilization x years"
)
# Unlike a `distance` or a `ratio`, these are hardly ever a model's output.
_QUANTITY = _set(
    "age amount amt balance chf cost days debt dollars duration eur euro euros fee gbp hours "
    "income minutes months payment price refund revenue salary seconds spend tenure usd weeks years"
)
_SUM = _set("all gesamt gesamtergebnis overall sum summe total totals")
_TOTAL = _SUM | {"average", "mean"}
_OF_A_COUNT = _set("anzahl cases cnt count grand n num number obs of rows")
_OF_ALL_CASES = _set(
    "accounts applicants applications borrowers clients contracts customers loans obligors "
    "patients policies population size subjects transactions users volume"
)
_OUTCOME = _set(
    "bad churn churned converted dead death default defaulted died disease event fraud "
    "fraudulent malignant positive readmitted spam survived"
)
_EVENT = _set("censor censored dead death died event fustat os relapse status")
_TIME = _set("days duration months t time weeks years")
_FOLLOW_UP = re.compile(
    r"follow ?up|\b(futime|tte|time to (event|death)|(os|pfs|dfs|surv|survival) (time|days|months))"
)

_COUNT = {"cases", "cnt", "count", "counts", "freq", "frequency", "n"}
_COUNT |= {"anzahl", "count 1", "count star", "len", "n cases", "n rows", "n obs"}
_COUNT |= {"case count", "num cases", "num rows", "row count"}
_CASE_ID = {"case", "example_id", "image_id", "record_id", "uid", "uuid"}
_CASE_ID |= {"case_id", "id", "row", "row_id", "row_ids", "row_index", "sample_id"}
_MODEL_COLUMN = _set(
    "algorithm checkpoint classifier estimator model model_id model_name model_version"
)

# These have other meanings too, so they get a role only from the user.
_LOOSE_ROLES: dict[str, Role] = {
    **dict.fromkeys(("fit", "fitting", "in-sample", "in_sample"), "train"),
    **dict.fromkeys(("eval", "evaluation", "oot", "out-of-sample", "out_of_sample"), "test"),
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
    """Return whether a name has a word for a score. `xgb_p1` has, and the code `RAC1P` has not."""
    has_p = re.search(r"(?<![^\W_])([pP](?![^\W\d_])|p(?=[A-Z]))(?!.?[vV]al)", name)
    return bool(has_p or set(words(name)) & _SCORE)


def is_plain_score(name: str) -> bool:
    """Return whether a name surely means a model's output: `svm_score`, but not `credit_score`."""
    plain = _SCORE | _PREDICTION | _LOGIT | _MODEL | _OUTCOME | _LABEL | {"anomaly"}
    rest = {word for word in words(name) if len(word) > 1 and word.isalpha()} - plain
    return not rest or says_model(name)


def says_model(name: str) -> bool:
    """Return whether a name is that of a kind of model, such as `forest` or `xgb_tuned`."""
    parts = {word for word in words(name) if word.isalpha()}
    if parts & (_FEATURE - {"f", "x"}):
        return False
    return bool(parts & _ALGORITHM or (parts & _MODEL and parts <= _MODEL | {"a", "b", "c", "v"}))


def says_feature(name: str) -> bool:
    return bool(set(words(name)) & _FEATURE) and not says_model(name)


def says_quantity(name: str) -> bool:
    """Return whether a name is that of an amount or a duration, as `icu_days` is."""
    parts = set(words(name))
    return bool(parts & _QUANTITY) and not (says_output(name) or parts & (_ALGORITHM | {"risk"}))


def says_total(cell: str) -> bool:
    """Return whether a cell names a row that sums up the others, as `Grand Total` does."""
    parts = set(words(cell))
    return bool(parts & _TOTAL) and parts <= _TOTAL | {"grand"}


def counts_all(name: str) -> bool:
    """Return whether a column of counts is named like a total, as `total` and `n_all` are."""
    parts = set(words(name))
    return bool(parts & _SUM) and parts <= _SUM | _OF_A_COUNT


def may_count_all(name: str) -> bool:
    """Return whether a name may be that of a total: `n` or `obligors`, but not `total_good`."""
    is_general = set(words(name)) & (_SUM | _OF_ALL_CASES) or says_count(name)
    return bool(is_general) and counted_class(name) != 0


def says_scale(name: str) -> bool:
    """Return whether a name may be that of a probability on another scale, such as `log_odds`."""
    parts = set(words(name))
    return bool(parts & {"logit", "logits", "odds", "margin", "raw"}) or parts == {"score"}


def says_outcome(name: str) -> bool:
    """Return whether a name is a usual thing to predict: `is_fraud`, but not `prior_default`."""
    parts = set(words(name))
    return bool(parts & _OUTCOME) and parts <= _OUTCOME | {"flag", "is"}


def says_negative(label: str) -> bool:
    """Return whether a label says that it is the negative class, as `not spam` does."""
    return bool(set(words(label)[:1]) & (NEGATIVE_WORDS | {"non", "nontarget", "not"}))


def counted_class(name: str) -> int | None:
    """Return 1 for a name such as `bads`, 0 for one such as `non_events`, and otherwise None."""
    parts = {word.removesuffix("s") for word in words(name)}
    if parts & {"good", "control", "neg", "negative", "non", "nondefault", "nonevent", "not"}:
        return 0
    return 1 if parts & (_OUTCOME | {"po"}) else None


def says_follow_up(name: str, label: str) -> bool:
    """Return whether a name means follow-up time. A plain `time` does only beside a `status`."""
    parts = words(name)
    is_time = bool(set(parts) & _TIME) and set(parts) <= _TIME | _EVENT | {"to"}
    return bool(_FOLLOW_UP.search(" ".join(parts)) or (is_time and set(words(label)) & _EVENT))


def says_model_column(name: str) -> bool:
    return "_".join(words(name)) in _MODEL_COLUMN


def says_fold(name: str) -> bool:
    parts = set(words(name))
    return bool(parts & {"fold", "kfold", "resample"}) and len(parts) <= 2 and not says_output(name)


def says_index(name: str) -> bool:
    """Return whether a name is that of row numbers, such as `index`, or is empty."""
    return set(words(name)) <= _ID | {"0", "level"} and name != "0"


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
    """Return whether a name means sampling weights: `case_wts` does, and `body_weight` not."""
    parts = set(words(name))
    return (bool(parts & _WEIGHT) and parts <= _WEIGHT | _OF_A_SAMPLE) or parts == {"w"}


def says_sampling_rate(name: str) -> bool:
    """Return whether a name means the chance of being sampled, as `inclusion_prob` does."""
    how = "(sampling|inclusion) (rate|frac|fraction|prob|probability)|sample (rate|frac|fraction)"
    return bool(re.fullmatch(how, " ".join(words(name))))


def says_person(name: str) -> bool:
    """Return whether a name identifies a person: `customer_id` does, and `customer_age` not."""
    parts = set(words(re.sub(r"(?i)(?<=[a-z]{4})id$", "", name)))
    return bool(parts & _PERSON) and parts <= _PERSON | _ID | {"code", "name", "num", "number"}


def says_count(name: str) -> bool:
    return " ".join(words(name)) in _COUNT


def says_case_id(name: str) -> bool:
    return "_".join(words(name)) in _CASE_ID


def says_split(name: str) -> bool:
    """Return whether a name is `split`, or a flag such as `is_test`.

    A plain `test` does not count, because it may be a medical test.
    """
    return words(name) == ["split"] or _flagged_role(name) is not None


def _flagged_role(name: str) -> Role | None:
    """Return the role of the rows that a flag such as `is_test` or `used_for_training` marks."""
    parts = words(name)
    rest = "_".join(w for w in parts if w not in {"is", "was", "used", "for", "set", "flag"})
    if rest in ("train", "in_sample", "insample"):
        return "train"
    if rest == "out_of_sample":
        return "test"
    role = rest.removeprefix("in_")
    is_flag = [role] != parts and role in ("train", "training", "test", "holdout")
    return ROLE_SPELLINGS[role] if is_flag else None


def role_in(name: str, cell: str) -> Role | None:
    """Return the role that a cell, in lower case, seems to give its row in the column `name`."""
    if (flagged := _flagged_role(name)) and cell in POSITIVE_WORDS | NEGATIVE_WORDS:
        return "train" if (flagged == "train") == (cell in POSITIVE_WORDS) else "test"
    return ROLE_SPELLINGS.get(cell) or _LOOSE_ROLES.get(cell)


def says_repeat(name: str) -> bool:
    """Return whether a name numbers reruns: `cv_rep` does, and `repeat_customer` not."""
    parts = set(words(name))
    return bool(parts & _REPEAT) and parts <= _REPEAT | _ID | {"cv", "num", "number"}


def says_id(name: str) -> bool:
    """Return whether whole numbers under this name are ids, folds or the like.

    A name with no letters counts too, because a data frame's index is saved with none.
    """
    parts = words(name)
    is_listed = bool(set(parts) & (_ID | _NOT_A_MODEL)) or says_repeat(name)
    return is_listed or not any(map(str.isalpha, parts))


def is_no_model(name: str) -> bool:
    """Return whether a name rules out a model, as `label`, `weight` and `score_threshold` do."""
    is_setting = bool(set(words(name)[-1:]) & (_NOT_A_MODEL | {"id"}))
    return is_setting or is_label_name(name) or says_weight(name) or says_sampling_rate(name)
