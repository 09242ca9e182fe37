"""A reply as one line of JSON."""

import json
from typing import Any

from knn_repl.replies import Record, Reply, Tip, as_record
from knn_repl.wording import CONTROLS


def json_lines(replies: list[Reply]) -> list[str]:
    """Other scripts stay readable, and control characters are escaped."""
    lines = (_as_json(as_record(reply)) for reply in replies if not isinstance(reply, Tip))
    return [CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line) for line in lines]


def _as_json(record: Record) -> str:
    """JSON has no NaN or Infinity, so they become null."""
    text = json.dumps(record, ensure_ascii=False, default=_from_numpy)
    if "NaN" in text or "Infinity" in text:
        return json.dumps(json.loads(text, parse_constant=lambda name: None), ensure_ascii=False)
    return text


def _from_numpy(value: Any) -> Any:
    return value.tolist()
