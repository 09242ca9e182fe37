"""The terminal's colours. prompt_toolkit drops them when NO_COLOR is set."""

from prompt_toolkit.styles import Style

from knn_repl.replies import Line

CLASS_COLOURS = ("ansiblue", "ansiyellow", "ansigreen", "ansimagenta", "ansicyan", "ansired")
REGION_COLOURS = ("#afd7ff", "#ffd787", "#afffd7", "#ffd7ff", "#d7d7ff", "#ffafaf")
BAND_COLOURS = (
    "#ffffd7", "#ffffaf", "#d7ff87", "#afff87", "#87d7af",
    "#5fd7d7", "#5fafd7", "#8787d7", "#875fd7",
)  # fmt: skip
STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "hint": "",
        "quiet": "ansibrightblack",
        "heading": "bold",
        "verdict": "bold ansigreen",
        "tie": "bold ansiyellow",
        "error": "ansired",
        "query": "bold ansibrightred reverse",
        "neighbour": "bold reverse",
        "bottom-toolbar": "noreverse",
        "bottom-toolbar.text": "reverse",
        **{f"class{n}": CLASS_COLOURS[n % len(CLASS_COLOURS)] for n in range(12)},
        # Regions set both colours, so they read the same in a dark or a light terminal.
        **{
            f"region{n}": f"bg:{REGION_COLOURS[n % len(REGION_COLOURS)]} #767676" for n in range(12)
        },
        **{f"band{n}": f"bg:{colour} #585858" for n, colour in enumerate(BAND_COLOURS)},
        "curve": "bold ansiyellow",
        "outline": "ansired",
        "region-tie": "bg:#e4e4e4 #767676",
        "on-region": "bold #000000",
    }
)


def fragments(lines: list[Line]) -> list[tuple[str, str]]:
    """Lines as prompt_toolkit's formatted text, which never interprets the text itself."""
    pieces = []
    for line in lines:
        pieces += [(f"class:{style}" if style else "", text) for style, text in line] + [("", "\n")]
    return pieces
