"""What a leaderboard's table comes to, in a sentence or two."""

from typing import Any

import pandas as pd

FLATTERY = (
    "Picking the top row flatters it: the best of several scores is partly luck, and the intervals "
    "are not widened for the number of models."
)


def verdict_of(table: pd.DataFrame, reference: str) -> str:
    """`table` is `Leaderboard.table`, which is sorted with the best first."""
    scored = table[table["score"].notna()]
    if reference not in scored.index:
        title = table.loc[reference, "title"]
        best = f" {scored['title'].iloc[0]} scores highest." if len(scored) else ""
        return f"{title} did not run, so there are no paired differences.{best}"
    own, rivals = scored.loc[reference, "title"], scored.drop(reference)
    baselines, sentences = rivals[rivals["kind"] == "baseline"], []
    if len(baselines):
        first = baselines.iloc[0]
        if _ties(first):
            sentences.append(f"{own} ties with the best baseline, {first['title']}.")
        elif first["change"] > 0:
            sentences.append(f"A baseline wins: {first['title']} leads {own} {_gap(first)}.")
        else:
            sentences.append(f"{own} leads the best baseline, {first['title']}, {_gap(first)}.")
    if len(rivals) and (top := rivals.iloc[0])["kind"] != "baseline":
        if top["change"] > 0 and not _ties(top):
            sentences.append(f"{top['title']} scores highest, and leads {own} {_gap(top)}.")
        elif not sentences:
            sentences.append(f"No other learner scores above {own}.")
    return " ".join(sentences) or f"Only {own} ran, so there is nothing to compare."


def _ties(row: Any) -> bool:
    return bool(abs(row["change"]) < 5e-4)


def _gap(row: Any) -> str:
    size = f"by {100 * abs(row['change']):.1f} points"
    if pd.isna(row["change_low"]):
        return f"{size}, with too few folds to tell that from noise"
    sign = 100 if row["change"] > 0 else -100
    low, high = sorted((sign * row["change_low"], sign * row["change_high"]))
    interval = f"{low:z.1f} to {high:z.1f}".replace("-", "−")
    noise = "more than noise" if row["clear"] else "within noise"
    return f"{size} (95% interval {interval}), which is {noise}"
