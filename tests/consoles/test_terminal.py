"""The real terminal, through a pseudo-terminal and a screen emulator."""

import time
from pathlib import Path

import numpy as np
import pyte
import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from knn_repl.consoles.check import check_file
from knn_repl.consoles.completion import ChatCompleter
from tests.helpers import PROGRAM, environment, launch, say, table, write
from tests.test_outside import SINGLE_VOTES

pexpect = pytest.importorskip("pexpect")
UP, RIGHT, CTRL_C, CTRL_D = "\x1b[A", "\x1b[C", "\x03", "\x04"


class Terminal:
    def __init__(self, *arguments, columns=80, **variables):
        env = environment(TERM="xterm-256color", **{"LANGUAGE": "en", **variables})
        for name in {"NO_COLOR", "COLUMNS", "LINES"} - set(variables):
            env.pop(name, None)
        self.child = pexpect.spawn(
            PROGRAM[0],
            [*PROGRAM[1:], *arguments],
            env=env,
            dimensions=(40, columns),
            encoding="utf-8",
        )
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(columns, 40)
        self.screen.write_process_input = self.child.send
        self.stream = pyte.Stream(self.screen)
        self.see("| /h")  # the toolbar

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.text
            if self.child.expect([r"(?s).+", pexpect.TIMEOUT], timeout=0.05) == 0:
                self.stream.feed(self.child.after)

    def see(self, text):
        self.until(lambda: text in self.text)

    def type(self, keys, prompt):
        """Send keys, and wait for a fresh prompt with its toolbar."""
        before = self.text
        self.child.send(keys)
        self.until(lambda: self.text != before and self.at(prompt))

    def at(self, prompt):
        return (
            self.screen.display[self.screen.cursor.y].strip() == prompt
            and "| /h" in self.screen.display[-1]
        )

    def colours(self):
        return {cell.fg for row in self.screen.buffer.values() for cell in row.values()}

    def leave(self):
        self.child.send(CTRL_D)
        self.child.expect(pexpect.EOF)
        self.child.close()
        assert "Traceback" not in self.text + self.child.before
        assert self.child.exitstatus == 0


def test_a_conversation_saved_in_the_terminal_passes_check_elsewhere():
    terminal = Terminal(columns=110)
    terminal.child.send("dat")
    terminal.see("dataset> dat" + " " * 98 + "\n" + " " * 13 + "dating")  # the menu
    terminal.child.send("\t")
    terminal.see("dataset> dating")
    terminal.type("\x15cars\r", "hp>")
    terminal.see("cars | k=5 | scale none | euclidean | city_mpg x10 | /help")
    terminal.type("999\r", "city_mpg>")
    terminal.type(CTRL_C, "hp>")
    terminal.type("fast\r", "hp>")
    terminal.type("150 27\r", "k [5]>")
    terminal.type("4\r", "k [5]>")
    terminal.see("Tie between")
    terminal.type("\r", "hp>")
    assert {"red", "green"} <= terminal.colours()
    terminal.type("/plot\r", "hp>")
    terminal.child.send("/")  # once the menu is up, the history has been loaded too
    terminal.see("choose a dataset")
    terminal.type("\x15", "hp>")
    terminal.type(UP, "hp> /plot")
    terminal.type("\x15/save t.txt\r", "hp>")
    terminal.see("Wrote t.txt")
    terminal.leave()
    saved = Path("t.txt").read_text()
    assert "city_mpg> ^C" in saved
    assert max(map(len, saved.splitlines())) == 110
    assert launch("--check", "t.txt", LC_ALL="C", COLUMNS="60")[0] == 0


def test_paste_without_colour_or_a_place_for_history():
    write("in the way", "user")
    terminal = Terminal(NO_COLOR="1")
    terminal.type("\x1b[200~cars\r\n150\t27\r\n5\r\n/wh\x1b[201~", "hp> /wh")
    terminal.see("Verdict: likely gasoline")
    assert terminal.colours() == {"default"}
    terminal.type(CTRL_C, "hp>")
    terminal.leave()


def test_a_tall_reply_is_paged():
    terminal = Terminal("cars")
    terminal.child.send("/rows 100\r")
    terminal.see("Space shows more")
    assert "hp> /rows 100" in terminal.text
    terminal.child.send(" ")
    terminal.until(lambda: "\n  70  " in terminal.text and "Space shows more" in terminal.text)
    terminal.type("q", "hp>")
    assert "\n 100  " not in terminal.text
    terminal.child.send("/rows 100\r")
    terminal.see("Space shows more")
    terminal.type("150", "hp> 150")  # typing goes on to the next prompt
    assert "\n 100  " in terminal.text
    terminal.type("\x15", "hp>")
    terminal.leave()


def test_a_pasted_table_with_its_empty_line_replays():
    terminal = Terminal()
    pasted = "/table label=c\nx\tc\n1\tA\n2\tB\n\n1\n\n/save t.txt\n"
    terminal.type(f"\x1b[200~{pasted}\x1b[201~", "x>")
    terminal.see("Wrote t.txt")
    assert "^I" not in terminal.text
    terminal.leave()
    assert "{'A': 1}" in Path("t.txt").read_text()
    assert not check_file(Path("t.txt")).problems


def test_fresh_practice_survives_ctrl_c_and_replays():
    terminal = Terminal("cars")
    terminal.type("/practice distance\r", "answer>")
    terminal.type("/skip\r", "Press Enter>")
    terminal.type("\r", "answer>")
    terminal.type(CTRL_C, "answer>")
    terminal.child.send("/save t.txt\r")
    terminal.see("Wrote t.txt")
    terminal.until(lambda: terminal.at("answer>"))
    terminal.leave()
    assert "# seed: " in Path("t.txt").read_text(encoding="utf-8")
    assert not check_file(Path("t.txt")).problems


def test_the_single_votes_typed(outside):
    terminal = Terminal(columns=200)
    for load, rule, query, k, votes in SINGLE_VOTES:
        terminal.child.send("\x0c")
        terminal.until(lambda: "{" not in terminal.text)
        terminal.child.send(
            "\r".join(
                [f"/load {outside}/{load}", f"/set equidistant {rule}", *query.split(), str(k), ""]
            )
        )
        terminal.see(str(votes))
        terminal.until(
            lambda: any(map(terminal.at, ["hp>", "miles>", "k [5]>", "k [4]>", "k [6]>", "k [7]>"]))
        )
    terminal.leave()


def test_the_live_query_crosses_a_boundary():
    terminal = Terminal(
        write("x,y,label\n0,0,left\n0,10,left\n10,0,right\n10,10,right\n") + " label=3"
    )
    terminal.child.send("4.8 5\r2\r/plot regions\r")
    terminal.see("Esc leave")
    assert "likely left" in terminal.text
    terminal.child.send(RIGHT * 2)
    terminal.see("Tie between left and right")
    terminal.child.send(RIGHT + "-m")
    terminal.see("k=1, scale minmax, manhattan")
    terminal.see("likely right")
    terminal.type("\r", "x>")
    terminal.see("Verdict: likely right (1 of 1 neighbour, for x 5.1 and y 5)")
    terminal.type("\x0c", "x>")  # the emulator has no second screen, so wipe the old view
    terminal.child.send("/plot regions\r")
    terminal.see("Esc leave")
    terminal.type("\x1b", "x>")
    terminal.leave()


def test_a_long_job_shows_progress_and_stops_at_ctrl_c():
    rows = np.random.default_rng(0).integers(99, size=(20_000, 25))
    rows[:, -1] %= 3
    terminal = Terminal(table(rows, ",".join(f"f{n}" for n in range(25))) + " label=25")
    terminal.until(lambda: terminal.at("f0>"))
    terminal.type("7\r", "f1>")
    terminal.child.send("/tune all\r")
    terminal.see("Working:")
    terminal.type(CTRL_C, "f1>")
    assert "Stopped" in terminal.text
    terminal.leave()


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("/ev", ["/evaluate"]),
        ("/set s", ["scale", "seed"]),
        ("/set scale m", ["minmax"]),
        ("/load ca", ["cars", "cancer", "cars1985", "case="]),
        ("/load cars like=d", ["dating", "digits"]),
        ("/load my", ['"my data.csv"']),
        ("/load x features=sex,bill_l", ["bill_length_mm"]),
        ("/weight i", ["island"]),
        ("/evaluate l", ["last", "loo", "label="]),
        ("/lesson ti", ["ties"]),
        ("t", ["Torgersen"]),
    ],
)
def test_completion(chat, typed, offers):
    write("", "my data.csv")
    say(chat, "penguins", "/features island sex")
    found = ChatCompleter(chat.chat).get_completions(
        Document(typed), CompleteEvent(completion_requested=True)
    )
    assert [completion.text for completion in found] == offers
