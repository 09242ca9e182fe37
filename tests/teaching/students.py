"""Students who play lessons, and what they see."""

from knn_repl.consoles.session import Session
from knn_repl.views.lines import plain
from knn_repl.wording import wrapped
from tests.helpers import say


def player_of(session):
    return session.chat.activity.player


def right_lines(session):
    """What a perfect student types to finish what the lesson waits for."""
    player = player_of(session)
    if player.answer:
        return [player.answer.typed]
    return [shown for _typed, shown in player.lines] or [""]


def play(session, before_each=lambda: None):
    """Finish the lesson without a mistake. Gives each player with the response to its lines."""
    while session.chat.activity:
        player, lines = player_of(session), right_lines(session)
        before_each()
        for line in lines:
            yield player, say(session, line)
        assert not session.chat.activity or player_of(session).moves != player.moves


def final_score(session):
    return list(play(session))[-1][1].data["score"]


def on_screen(session, response):
    """The lines that a response and the next hint take in a terminal of 80 columns."""
    lines = [plain(line) for line in [*response.lines, *session.hint()]]
    lines = [part for line in lines for part in wrapped(line, 80)]
    return lines[1:] if lines[:1] == [""] else lines


def at_terminal():
    session = Session()
    session.chat.keeps_progress = True
    return session
