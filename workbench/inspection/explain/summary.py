"""An explanation in plain sentences. Every clause is read off its tables."""

import pandas as pd

from workbench.base.text import signed
from workbench.inspection.explain.scene import LABEL_MAP
from workbench.inspection.explain.tables import ExplanationTables, no_reasons
from workbench.inspection.levels import level_words
from workbench.study.localize.labelling import BALANCED, POOLED, REFINED

_DECISIVE = 0.5  # of what the CRF added to the class
_MAP_CAUSES = {
    POOLED: "Pooling with the other segments over this pixel",
    BALANCED: "Favouring classes that cover few pixels",
    REFINED: "Agreeing with the pixels around it",
}


def summarise(why: ExplanationTables) -> list[str]:
    """Put an explanation's tables into a few sentences."""
    if not why.result.kernels:
        reason = "No kernel is on, so every item gets the commonest training class."
    elif not why.has_reasons:
        reason = no_reasons(why.result)
    else:
        reason = _vote(why) if why.is_vote else _margin(why)
    if why.is_of_pixel and why.has_reasons:
        reason = f"For the segment that stands for it, {reason[0].lower()}{reason[1:]}"
    ending = _map_changes(why) if why.is_of_pixel else [_label_map(why)]
    return [each for each in (_verdict(why), reason, _overturned(why), *ending) if each]


def percent(share: float) -> str:
    """Never rounded to certainty or to impossibility."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _verdict(why: ExplanationTables) -> str:
    shares = why.steps.loc[POOLED] if why.is_of_pixel else why.probabilities
    called = f"Called {why.called} ({percent(shares[why.called])})"
    called += " at this pixel" * why.is_of_pixel
    if why.truth is None:
        cause = "it has no true label" if why.is_of_pixel else "no one true class covers most of it"
        return f"{called}; {cause}."
    return f"{called}, rightly." if why.called == why.truth else f"{called}; it is {why.truth}."


def _vote(why: ExplanationTables) -> str:
    voters = why.neighbours.head(why.n_voters)
    count, total = int((voters["class"] == why.voted).sum()), len(voters)
    if total == 1:
        tally = f"Its nearest neighbour is {why.voted}"
    elif count == total:
        tally = f"All its {total} nearest neighbours are {why.voted}"
    else:
        verb = "is" if count == 1 else "are"
        tally = f"{count} of its {total} nearest neighbours {verb} {why.voted}"
        tally += f", with {percent(why.steps.iloc[0].max())} of the vote"
        if count < voters["class"].value_counts().max():
            tally += " (close ones and rare classes count for more)"
    if why.evidence.empty:
        return f"{tally}. There is no training item of {why.rival} to compare it with."
    if why.evidence.sum() > 0:
        cause = _cause(why, why.evidence)
        return f"{tally}. It is nearer to {why.voted} than to {why.rival} {cause}."
    if why.evidence.sum() == 0:
        return f"{tally}. It is just as near to {why.rival}."
    cause = _cause(why, -why.evidence)
    return f"{tally}. Though outvoted, {why.rival} is nearer on average, {cause}."


def _margin(why: ExplanationTables) -> str:
    winner, rival = why.decision(why.voted), why.decision(why.rival)
    values = f"{signed(winner.value, 2)} against {signed(rival.value, 2)}"
    who = "The SVMs prefer" if why.result.settings.reads("C") else "The regression prefers"
    scores = f"{who} {why.voted} to {why.rival} ({values})"
    if why.evidence.sum() <= 0:
        return f"{scores}, only because {why.voted} starts from a higher baseline."
    return f"{scores}, {_cause(why, why.evidence)}."


def _cause(why: ExplanationTables, evidence: pd.Series) -> str:
    """The fewest kernels that hold over half of the favourable evidence, and any strong dissent."""
    favourable = evidence[evidence > 0].sort_values(ascending=False)
    needed = int((favourable.cumsum() <= favourable.sum() / 2).sum()) + 1
    leaders = " and ".join(favourable.index[:2][:needed])
    if needed > 2:
        cause = f"because of many {level_words(why.result)[why.level]}s, led by {leaders}"
    else:
        cause = f"{'mostly ' * (len(favourable) > needed)}because of {leaders}"
    if -evidence.min() > favourable.iloc[0] / 2:
        cause += f" ({evidence.idxmin()} disagrees)"
    return cause


def _overturned(why: ExplanationTables) -> str:
    own = why.probabilities.idxmax()
    if own == why.voted:
        return ""
    change = f"turned {why.voted} into {own}"
    if "smoothing" in why.steps.index and why.steps.loc["smoothing"].idxmax() == own:
        return f"Merging with other segments then {change}."
    pull = why.influences[own]
    if pull.max() <= max(0, _DECISIVE * why.steps[own].diff()["crf"]):
        return f"The CRF then {change}, going by the whole scene and not by one object."
    mover = why.objects.loc[pull.idxmax()]
    cause = "the rest of its object" if mover["own"] else f"the {mover['class']} in the picture"
    return f"The CRF then {change}, moved most by {cause}."


def _map_changes(why: ExplanationTables) -> list[str]:
    """Each step of the label map that changed the leading class at the pixel."""
    leaders = why.steps.idxmax(axis=1)
    return [
        f"{_MAP_CAUSES[step]} then turned {before} into {after}."
        for step, before, after in zip(leaders.index, leaders.shift(), leaders, strict=True)
        if step in _MAP_CAUSES and before != after
    ]


def _label_map(why: ExplanationTables) -> str:
    if LABEL_MAP not in why.steps.index:
        return ""
    painted = why.steps.loc[LABEL_MAP].idxmax()
    if painted == why.called:
        return ""
    return f"Pooled with other segments, the label map says {painted} over most of it."
