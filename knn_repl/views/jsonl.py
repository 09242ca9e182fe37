"""A reply as one line of JSON."""

import json

from knn_repl.replies import Reply, Tip, as_record
from knn_repl.wording import CONTROLS


def json_lines(replies: list[Reply]) -> list[str]:
    """Other scripts stay readable, and control characters are escaped."""
    lines = (
        json.dumps(as_record(r), ensure_ascii=False) for r in replies if not isinstance(r, Tip)
    )
    return [CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line) for line in lines]
