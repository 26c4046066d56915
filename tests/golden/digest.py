"""The decision in a record, with one short line for each of its parts."""


def digest(record):
    """The text for a record as `Report.to_dict` gives it."""
    sections = {
        "verdict": _verdict,
        "plan": _plan,
        "recommendations": _recommendation,
        "challenges": _challenge,
        "rankings": _ranking,
        "comparisons": _comparison,
        "checks": _check,
        "changes": _change,
        "findings": _finding,
    }
    lines = []
    for field, line_of in sections.items():
        if entries := record[field]:
            entries = entries if isinstance(entries, list) else [entries]
            lines += [f"## {field}", *map(line_of, entries)]
    return "\n".join(lines) + "\n"


def _verdict(verdict):
    return _words(verdict["result"], *verdict["reasons"])


def _plan(plan):
    return _fields(plan, *plan)


def _recommendation(rule):
    what = _words(_aim(rule), rule["model"], rule["rule"], rule["threshold"])
    more = {
        "requirements": [_aim(required) for required in rule["requirements"]],
        "breaks": [_aim(broken) for broken in rule["breaks"]],
        "judged": {judge["dataset"]: judge["verdict"] for judge in rule["judged"]},
        "fallback": rule["fallback"] and rule["fallback"]["threshold"],
    }
    said = ("criterion", "target", "model", "rule", "threshold", "status")
    rest = _fields(rule | more, *(field for field in rule if field not in said))
    return f"{what}: {rule['status']}; {rest}"


def _challenge(challenge):
    rest = _fields(challenge, "chosen_on", "champion", "challenger", "replaced", "p_adjusted")
    return f"{_aim(challenge)}: {rest}"


def _ranking(ranking):
    places = [f"{r}. {m}" for r, m in zip(ranking["ranks"], ranking["models"], strict=True)]
    rest = _fields(ranking, "rivals", "leads_from", "leads_to")
    return _words(f"{_aim(ranking)} on {ranking['dataset']}:", *places, rest)


def _comparison(pair):
    what = _words(_aim(pair), pair["metric"], "on", pair["dataset"])
    gap = _words(pair["a"], "-", pair["b"], "=", _estimate(pair["difference"]))
    return _words(f"{what}:", gap, _fields(pair, "chosen_on", "p_adjusted"))


def _check(check):
    group = check["subgroup"] and "{column}={value}".format(**check["subgroup"])
    what = _words(check["level"], check["limit"], "of", check["model"], check["threshold"])
    where = _words(check["dataset"], group)
    rest = _fields(check, "kind", "basis", "recommendation", "assured", "p")
    return f"{what} on {where}: {_words(check['verdict'], _estimate(check['estimate']))}; {rest}"


def _change(change):
    what = _words(change["metric"], "of", change["model"], change["threshold"])
    rest = _fields(change, "before", "after", "p_adjusted", "worse")
    return f"{what} on {change['dataset']}: {rest}"


def _finding(finding):
    rest = _fields(finding, "model", "dataset", "undermines")
    return _words(finding["level"], finding["code"], _aim(finding), rest)


def _aim(entry):
    return _words(entry["criterion"], entry["target"])


def _estimate(estimate):
    has_interval = estimate["low"] is not None
    interval = f"({_words(estimate['low'], 'to', estimate['high'])})" if has_interval else None
    return _words(estimate["value"], interval)


def _fields(entry, *names):
    """`name=value` for each of these fields, unless it is null, false or empty."""
    shown = [name for name in names if entry[name] is not False and _text(entry[name])]
    return " ".join(n if entry[n] is True else f"{n}={_text(entry[n])}" for n in shown)


def _words(*values):
    return " ".join(filter(None, map(_text, values)))


def _text(value):
    if isinstance(value, dict):
        return f"({_fields(value, *value)})" if value else ""
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]" if value else ""
    if isinstance(value, float):
        # Rounded first, as what is left of a zero can differ between processors.
        return f"{round(value, 10) + 0:.5g}"
    return "" if value is None else str(value)
