"""Start, resume or rehearse a lesson."""

from knn_repl.chat.context import Context
from knn_repl.chat.lessons.player import Player
from knn_repl.chat.lessons.script import Lesson
from knn_repl.chat.lessons.stage import Stage
from knn_repl.files import Files, checksum
from knn_repl.refusal import Refusal
from knn_repl.replies import Heading, Note, Record, Replies, Reply, Score, Tip
from knn_repl.teaching import progress


def start(chat: Context, lesson: Lesson, name: str, restart: bool) -> Replies:
    """Begin the lesson, or go on from where it was left."""
    player = _first_player(chat, lesson, name)
    runs, trouble = progress.recall_lessons(chat, name)
    yield from trouble
    yield Heading(f"Lesson: {lesson.title}")
    yield Tip("Any command works along the way. /hint helps, /skip moves on, /lesson stop ends it.")
    saved = [run for run in runs if run["lesson"] == name and not run["finished"]]
    if saved and not restart:
        if resumed := _resumed(chat, player, saved[-1]):
            yield Note("Going on from where you were. Add restart=yes to begin again.")
            yield from resumed._replace(file=player.file).come_back(chat)
            return
        yield Note("The lesson or its data has changed since last time, so it begins again.")
    yield from player.advance(chat)


def rehearse(lesson: Lesson, watcher: Context) -> Score:
    """Play the whole lesson with the right answers, as proof that each step can be answered."""
    chat = watcher.another(Files(*watcher.files.folders, sandbox=watcher.files.sandbox))
    replies: list[Reply] = list(_first_player(chat, lesson, lesson.path.name).advance(chat))
    while isinstance(player := chat.activity, Player):
        with player.blaming_the_step():
            player.stage.filled(player.step.hints)
            if player.quiz and player.quiz.feedback(player.quiz.typed) is not None:
                raise Refusal(f"its own answer, {player.quiz.typed}, is not accepted.")
            player.stage.perform(player.to_type, chat)
        replies = list(player.hear(chat, player.quiz.typed) if player.quiz else player.skip(chat))
    return next(reply for reply in replies if isinstance(reply, Score))


def _first_player(chat: Context, lesson: Lesson, name: str) -> Player:
    try:
        stage = Stage((lesson.path.parent, *chat.files.folders), {"dataset": lesson.data})
        stage = stage.perform([f"/load {lesson.data}"], chat)[0]
    except Refusal as refusal:
        raise Refusal(f"{lesson.path.name}, data: {refusal}") from None
    if stage.unlabelled:
        raise Refusal(
            f"{lesson.path.name}, data: {lesson.data} needs a label. "
            "Add label= to it, or give it a card."
        )
    file = progress.new_file(chat)
    return Player(lesson, name, f"{checksum(lesson.path)} {lesson.data}", stage, file)


def _resumed(chat: Context, player: Player, run: Record) -> Player | None:
    """Replay the saved answers, so that the score is always worked out afresh."""
    if run["checksum"] != player.checksum:
        return None
    again = chat.another(chat.files)
    try:
        list(player._replace(file=None).advance(again))
        for line in run["answers"]:
            is_answer = not line.startswith("/") or line == "/skip"
            if isinstance(again.activity, Player) and (is_answer or again.activity.awaits(line)):
                list(again.activity.hear(again, line))
    except Refusal:
        return None
    return again.activity if isinstance(again.activity, Player) else None
