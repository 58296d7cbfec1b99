"""What Plotly may render of a figure, for the tests that users' text stays text."""

import json


def on_screen(figure):
    """A figure or its JSON without `meta`, which has the plain names for the figure's files."""
    whole = json.loads(figure if isinstance(figure, str) else figure.to_json(validate=False))
    for part in (whole["layout"], *whole["data"]):
        part.pop("meta", None)
    return str(whole)
