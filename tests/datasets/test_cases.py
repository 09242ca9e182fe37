"""Small files that are easy to misread, each with its right reading."""

import gzip
import io
import json
import shutil
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from knn_repl import language
from knn_repl.datasets.dataset import load
from knn_repl.datasets.guesses import label_candidates
from knn_repl.datasets.new_rows import read_new_rows
from knn_repl.datasets.options import read_options
from knn_repl.datasets.reading import tokens
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.inputs import ENCODINGS, Frame, Typed
from knn_repl.datasets.spelling import find, word_codes
from knn_repl.language import Term
from knn_repl.refusal import Refusal
from tests.helpers import flat, loaded, refusal, say, tables, verdict, workbook, write

CASES = Path(__file__).parent / "cases"
SIX = (CASES / "six.csv").read_bytes()


@pytest.fixture(autouse=True)
def _cases(_own_folder):
    shutil.copytree(CASES, ".", dirs_exist_ok=True)


def read(content, **options):
    return DataFile(Path(write(content)), read_options(options))


def case(name, options=""):
    return loaded((CASES / name).read_bytes(), options)


def summary(name, options=""):
    return case(name, options).loading.data["dataset"]


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_valid_utf8_is_always_utf8():
    assert summary("utf8-russian.csv")["classes"] == {"да": 2, "нет": 2}
    chat = case("utf8-minus.csv")
    assert verdict(chat, "/set scale none", "0 0 0", "1")["votes"] == {"Green": 1}
    for word in ("été", "≤50K", "是", "ß"):
        file = read(f"x,y\n1,{word}\n")
        assert (file.columns[1].words, file.notes()) == ([word], [])


@pytest.mark.parametrize("name", ENCODINGS)
def test_every_encoding_that_is_shown_can_be_given(name):
    assert read("x,y\n1,a\n".encode(ENCODINGS[name][0]), encoding=name).names == ["x", "y"]


def test_euc_kr_includes_the_letters_that_windows_adds():
    assert set(summary("cp949-rare.csv", "encoding=EUC-KR")["classes"]) == {"똠양", "합격"}


def test_every_command_names_a_guessed_encoding():
    chat = case("cp949-rare.csv")
    others = [say(chat, f"{line} cp949-rare.csv k=1") for line in ("/predict", "/evaluate file")]
    for response in (chat.loading, *others):
        assert "read as EUC-KR. If its words look wrong, give encoding=" in flat(response)


@pytest.mark.parametrize(
    ("code", "encoding", "words"), [("zh", "gbk", "女男"), ("ko", "cp949", "남여")]
)
def test_the_language_gives_the_likely_code_page(monkeypatch, code, encoding, words):
    monkeypatch.setattr("knn_repl.datasets.reading.inputs.current_language", lambda: code)
    file = read(f"x,y\n1,{words[0]}\n2,{words[1]}\n".encode(encoding))
    assert file.columns[1].words == list(words)


def test_legacy_bytes_in_readable_text_are_not_called_binary():
    with pytest.raises(Refusal, match="is unknown"):
        read(b"x,label\n1,caf\x8d \xff\n2,th\x8f \x81\n")


def test_a_cell_in_another_column_changes_nothing():
    assert load("stray-comma.csv", label="label").rows[:2, 0].tolist() == [1.125, 2.25]
    for other in ("1,5", "1.5", "abc"):
        file = read(f'x,y,label\n1.125,"{other}",a\n2.250,"{other}",b\n')
        assert file.columns[0].values.tolist() == [1.125, 2.25]
    assert read("x\ty\n1.125\t1,5\n2.250\t\n").columns[0].values.tolist() == [1.125, 2.25]


@pytest.mark.parametrize("content", ["x;y\n1.125;1,5\n2.250;\n", "x\ty\n1.125\t1,5\n2.250\t2,5\n"])
def test_a_column_that_stays_unclear_is_refused(chat, content):
    assert "'1.125' can be read in two ways" in refusal(chat, write(content))


def test_a_comma_in_dollars_separates_thousands():
    file = DataFile(Typed("table", "Age Loan Default\n25 $40,000 N\n48 $142,000 Y"))
    assert file.columns[1].values.tolist() == [40000, 142000]


def test_one_stray_cell_does_not_multiply_its_own_column():
    column = read('x,label\n1.125,a\n2.250,a\n"1,2",b\n3.375,b\n').columns[0]
    assert (column.values[0], column.typos) == (1.125, ((2, "1,2"),))


def test_a_doubtful_cell_far_down_a_column_is_not_guessed():
    with pytest.raises(Refusal, match=r"line 302: '1\.200' can be read in two ways"):
        _ = read("x;label\n" + "".join(f"{n};a\n" for n in range(300)) + "1.200;b\n").columns


def test_a_decimal_mark_far_down_a_column_counts():
    values = read("x;label\n" + "7;a\n" * 300 + "1,5;b\n1.200;b\n").columns[0].values
    assert values[-3:].tolist() == [7, 1.5, 1200]


@pytest.mark.parametrize("last", ["average,5,7", "average,5,5", "Mean,4.5,2.5", "Average,NA,9"])
def test_a_last_class_called_average_is_kept(last):
    assert not read(f"grade,x,y\ngood,9,8\ngood,8,8\npoor,1,2\npoor,2,1\n{last}\n").broken


@pytest.mark.parametrize(
    "last", ["Total,20,19", "Summe,20,19", "총합계,20,19", "Average,5.0,4.8", "Average,,4.75"]
)
def test_a_real_total_is_left_out(last):
    file = read(f"grade,x,y\ngood,9,8\ngood,8,8\npoor,1,2\npoor,2,1\n{last}\n")
    assert (list(file.broken), file.columns[0].words) == ([6], ["good", "poor"])


@pytest.mark.parametrize("last", ["25,36,Average", "101,142,Total\nSource: the office,,"])
def test_a_total_may_be_rounded_or_stand_above_a_footer(last):
    assert list(read(f"x,y,label\n10,20,a\n20,30,b\n30,42,a\n41,50,b\n{last}\n").broken) == [6]


@pytest.mark.parametrize("cell", ["空", "未", "남", "👍", "\U00100000", "\U000e0100"])
def test_no_letter_is_taken_for_a_digit(cell):
    rows = "".join(f"{n},{cell if n == 30 else n},{n},{'ab'[n % 2]}\n" for n in range(40))
    assert read("w,x,y,label\n" + rows).columns[1].typos == ((30, cell),)


@pytest.mark.parametrize("header", ['"hair\ncolour",eyes,label', 'hair colour,"eyes\n",label'])
def test_a_name_may_hold_a_line_break(header):
    file = read(f"{header}\n" + "red,blue,a\nblack,brown,b\n" * 2)
    assert (file.names, file.lines.tolist()) == (["hair colour", "eyes", "label"], [3, 4, 5, 6])


def test_a_stray_quote_in_the_header_costs_no_row():
    file = read('x,"y,label\n1,2,a\n3,4,b\n')
    assert (file.names, file.lines.tolist()) == (["x", "y", "label"], [2, 3])


def test_a_space_may_follow_a_cell_with_a_line_break():
    file = read('x,note,label\n1,one,a\n2,"two\nlines" ,b\n3,three,a\n')
    assert file.verbatim([1]) == [["one", "two\nlines", "three"]]


def test_apostrophes_enclose_a_cell_only_at_both_of_its_ends():
    written = ["'Salem'", "'Til Death", "Jaws", "Rockin'", "'O'Brien'", "'it''s'", "'a,b'"]
    file = read("title,x\n" + "".join(f"{title},{n}\n" for n, title in enumerate(written)))
    titles = ["Salem", "'Til Death", "Jaws", "Rockin'", "O'Brien", "it's", "a,b"]
    assert (file.verbatim([0]), file.broken) == ([titles], {})


def test_quotes_between_wide_commas():
    assert read('x，y，label\n1，2，"cat"\n3，4，"dog"\n').columns[2].words == ["cat", "dog"]


def test_lines_after_an_open_quote_are_read_only_twice(monkeypatch):
    data, seen = b'#","\n' * 300, []

    class Counted(io.BytesIO):
        def __next__(self):
            seen.append(self.tell())
            return super().__next__()

    monkeypatch.setattr(tokens.io, "BytesIO", Counted)
    assert len(list(tokens.tokenise(data, tokens.Dialect(","), 0, 1))) == 300
    assert 300 <= len(seen) <= 600


def test_a_column_keeps_the_mark_that_it_shows_only_far_down():
    rows = "".join(f"{n},5;{n}{',5' * (n > 150)};a\n" for n in range(200))
    assert read("x;y;label\n" + rows).columns[1].mark == ","


def test_a_total_changes_no_guess():
    rows = "".join(f"{n},7,{n * 3 % 5}.5,{'ab'[n % 2]}\n" for n in range(1, 7))
    plain, total = (
        loaded(f"Obs,site,x,label\n{rows}{end}").loading.data["dataset"]
        for end in ("", "Total,42,16,\n")
    )
    assert plain["ignored"] == total["ignored"] == {"Obs": "row numbers", "site": "constant"}


def test_classes_that_differ_only_in_form_are_one():
    assert summary("zero-point-zero.csv")["classes"] == {"0": 3, "1": 3}
    assert read("x,y\n1,2.1\n2,2.10\n").as_words(1).words == ["2.1", "2.10"]
    chat = case("dot-train.csv")
    response = say(chat, "/evaluate file dot-test.csv k=1")
    assert response.data["evaluation"]["right"] == 2
    assert "'low.' counts as the class 'low'" in flat(response)
    write("x,pay\n1,small\n9,big\n", "other.csv")
    assert "holds big, small" in refusal(chat, "/evaluate file other.csv k=1")


@pytest.mark.parametrize("word", ["<NA>", "#NV", "#NULL!", "\\N"])
def test_what_other_programs_write_for_a_missing_value_is_no_class(word):
    numbers, words = read(f"x,y\n1,a\n{word},{word}\n2,b\n").columns
    assert (numbers.has_missing, numbers.typos, words.words) == (True, (), ["a", "b"])


def test_na_can_be_a_class():
    assert "keep=NA" in flat(case("na-class.csv").loading)
    assert summary("na-class.csv", "keep=NA")["classes"] == {"NA": 3, "AS": 2, "EU": 2}


def test_a_column_that_gives_the_class_away_is_no_feature():
    found = summary("subtype.csv", "label=kind")
    assert found["ignored"] == {"variety": "each value has only one class"}


@pytest.mark.parametrize(("name", "features"), [("Obs", 1), ("No.", 1), ("Obs.", 1), ("x", 2)])
def test_a_column_that_counts_six_rows(name, features):
    rows = "".join(f"{n},{n * 3 % 5},{'ab'[n % 2]}\n" for n in range(1, 7))
    assert len(load(write(f"{name},z,label\n{rows}"), label="label").features) == features


def test_a_column_of_many_tiny_classes_is_not_the_first_choice_of_label():
    rows = "".join(f"{'ab'[n % 2]},{n}.5,make {n % 12}\n" for n in range(30))
    assert label_candidates(read("fuel,hp,make\n" + rows)) == [0, 2]


def test_single_quotes():
    file = DataFile(Path("single-quotes.csv"))
    assert (file.columns[2].words, file.columns[1].values.tolist()) == (["no", "yes"], [3, 1, 2, 1])


@pytest.mark.parametrize("sep", "'.+n→")
def test_any_character_can_separate(sep):
    file = read("-x-y-\n-1--\n-2-ab-\n-3-ab-\n'z'\n".replace("-", sep), sep=sep, encoding="utf-8")
    assert (file.columns[0].values[:3].tolist(), file.columns[1].words) == ([1, 2, 3], ["ab"])


def test_a_header_that_is_one_name_short():
    response = case("short-header.csv").loading
    assert response.data["dataset"]["classes"] == {"high": 2, "low": 2}
    assert "has no name, so it is called col3" in flat(response)


@pytest.mark.parametrize("name", ["weights.arff", "comment.arff"])
def test_arff_weights_and_comments(name):
    response = case(name).loading
    assert response.data["dataset"]["classes"] == {"a": 4, "b": 4}
    assert ("weights, which are not used" in flat(response)) == (name == "weights.arff")


def test_the_rest_of_arff():
    file = read(
        "@relation r\n   @attribute 'x one' numeric % cm\n\t@ATTRIBUTE bag relational\n"
        "@attribute inner real\n@end bag\n@attribute when date 'yyyy-MM-dd'\n"
        "@attribute c{NA, 'a\\tb', 'it\\'s', '?', n, N}\n@data\n"
        "1,'1\\n2',2024-01-01,'a\\tb'\n{1 '3', 2 2024-01-02}, {5}\n{0 2, 3 'it\\'s'}\n"
        "?, ?, ?, '?'\n3 '4' ? n\n4,'4',?,N\n5,'4',?,?\n{9 1}\n"
    )
    assert file.names == ["x one", "bag", "when", "c"]
    assert file.verbatim([0])[0][:7] == ["1", "0", "2", "?", "3", "4", "5"]
    assert file.columns[3].words == ["'?'", "N", "NA", "a\tb", "it's", "n"]
    assert (file.lines.tolist(), list(file.broken)) == (list(range(9, 17)), [16])


def test_orange_types_and_roles_are_not_rows():
    content = "kind\tsize\tcode\tnote\nd\tc\td\tc\nclass\t\t\tmeta\n"
    content += "".join(f"{'ab'[n % 2]}\t{n}.5\t{n % 3}\t{n * n}\n" for n in range(6))
    found = loaded(content).loading.data["dataset"]
    assert (found["label"], found["rows"], found["text_features"]) == ("kind", 6, ["code"])
    assert list(found["ignored"]) == ["note"]


def test_rows_of_single_letters_are_not_an_orange_header():
    assert read("x\ty\nd\tc\nc\tm\nd\td\n").lines.tolist() == [2, 3, 4]


@pytest.mark.parametrize("rows", ["1,2,a\n3,4,b\n5,2,a\n", "red,big,a\nblue,big,b\nred,big,a\n"])
def test_a_repeated_header_is_passed_over(rows):
    file = read(f"x,y,kind\n{rows}" * 2)
    assert (file.names, file.columns[2].words) == (["x", "y", "kind"], ["a", "b"])
    assert (file.lines.tolist(), file.passed_over) == ([2, 3, 4, 6, 7, 8], [5])


@pytest.mark.parametrize(
    ("content", "has_header"),
    [
        ("Country,Code,Series,1960,1961,1962\nAruba,ABW,x,4.8,4.6,\nChad,TCD,x,6.2,6.3,6\n", True),
        ("region,2020,2020,2021\nnorth,5,0.3,7\nsouth,6,0.2,8\n", True),
        ("town,1990,2000,2010\nAa,5,6,7.5\nBb,6,2,8\n", True),
        ("1,2,3,4,class\n5,3,1,2,0\n4,3,1,7,1\n", True),
        ("1,2,3,a\n4,1,3,b\n2,2,5,b\n", False),
        ("2000,2050,a\n1500,3000,b\n900,2500,a\n", False),
        (",0,1,2\n0,5.1,3.5,0\n1,4.9,3.0,1\n", True),
        ("Ann,2019,2020,2021\nBo,2001,2001,2002\nCy,1990,1999,2004\n", False),
        ("0,1,2,a\n4,1,3,b\n2,2,5,a\n", False),
    ],
)
def test_numbers_as_column_names(content, has_header):
    assert read(content).has_header == has_header


@pytest.mark.parametrize(
    "rows", ["sky,1,2.5\nsky,3,0.25\nsea,2,1.5\n", "".join(f"{3 * n},1,a\n" for n in range(12))]
)
def test_the_column_without_a_name_may_be_the_first(rows):
    assert read("x,y\n" + rows).names == ["col1", "x", "y"]


@pytest.mark.parametrize("cells", [" 1.200,50 € ; -   € ", " $1,200.50 ; $-   "])
def test_a_dash_with_a_currency_is_zero(cells):
    file = read("cost;kind\n{};a\n{};b\n".format(*cells.split(";")))
    assert file.columns[0].values.tolist() == [1200.5, 0]


def test_a_row_may_look_like_the_header():
    assert read("a,b\na,a\na,b\nb,b\n", header="yes").lines.tolist() == [2, 3, 4]


def test_a_separator_at_the_end_of_each_row_hides_no_unit():
    assert read("x,label\n3 kg,a,\n4 kg,b,\n").unit(0) == "kg"


def test_a_separator_at_the_end_makes_no_row_a_comment():
    assert read("id,x,label\n#1,3,a,\n#2,4,b,\n#3,5,b\n#4,5,b\n").lines.tolist() == [2, 3, 4, 5]


def test_a_broken_row_does_not_fill_an_empty_margin():
    assert read(",x,label\n,1,a\n2,b\n,3,a\n,4,b\n,5,b\n").names == ["x", "label"]


def test_a_line_break_inside_a_number_is_a_typo():
    assert read('x,label\n1.5,a\n"2\n5",b\n3,a\n4,b\n').columns[0].typos == ((1, "2\n5"),)


def test_styled_empty_cells_do_not_count():
    assert summary("styled-empty-cells.xlsx")["rows"] == 12


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ((CASES / "libsvm.txt").read_bytes(), "LIBSVM"),
        ((CASES / "records.json").read_bytes(), "JSON"),
        (gzip.compress(json.dumps({"x": [1, 2]}).encode()), "JSON"),
        ('{"x": 1, "y": 2}\n{"x": 3, "y": 4}\n'.encode("utf-16"), "JSON"),
        (b"<!DOCTYPE html>\n<html>1,2\n3,4", "HTML"),
        (b"PAR1\x15\x04" + bytes(50), "Parquet"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
    ],
    ids=range(7),
)
def test_other_formats_are_refused_by_name(chat, content, kind):
    assert f"the {kind} format" in refusal(chat, write(content))


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(SIX),
        zipped({"a/six.csv": SIX, "README.txt": "Six rows", "__MACOSX/._six.csv": "", "b.pdf": ""}),
        zipped({"six.csv.gz": gzip.compress(SIX)}),
        zipped({"six.xlsx": workbook([line.split(",") for line in SIX.decode().split()])}),
    ],
    ids=range(4),
)
def test_packed_tables(content):
    assert load(write(content), label="label").rows[:, 0].tolist() == [1, 2, 1, 8, 9, 8]


def test_a_zip_of_several_tables_asks_which(chat):
    write(zipped({"train.csv": SIX, "test.csv": "x,label\n1,a\n"}), "both.zip")
    assert "member=: train.csv, test.csv" in refusal(chat, "both.zip")
    assert say(chat, "both.zip member=train.csv label=3").data["dataset"]["rows"] == 6
    assert "damaged" in refusal(chat, "/load " + write(gzip.compress(SIX)[:-9], "cut.gz"))


def test_a_workbook_library_that_does_not_start_is_not_called_missing(chat, monkeypatch):
    write('raise ImportError("DLL load failed")', "python_calamine.py")
    monkeypatch.syspath_prepend(".")
    monkeypatch.delitem(sys.modules, "python_calamine", raising=False)
    assert "does not start: DLL load failed" in refusal(chat, "styled-empty-cells.xlsx")


@pytest.mark.parametrize("classes", [["+", "-"], ["+ve", "-ve"], ["=1+1", "@home"]])
def test_classes_that_look_like_formulas_come_back_from_predict(classes):
    chat = loaded("x,label\n1,{}\n9,{}\n".format(*classes), "label=2")
    say(chat, "/predict data.csv k=1 to=out.csv")
    assert load("out.csv", label="prediction").classes == classes


@pytest.mark.parametrize(
    "text",
    [
        "| Film | Kicks | Kisses | Type |\n|:--|--:|---|:-:|\n| Big Sky | 3 | −1 | love |\n"
        "| Duel | 9 | 2 | **war** |\n| A Long Day | 1 | 8 | love |",
        "Film Kicks Kisses Type\nBig Sky 3 −1 love\nDuel 9 2 war\nA Long Day 1 8 love",
        "Film\tKicks\tKisses\tType\nBig Sky\t3\t-1\tlove\nDuel\t9\t2\twar\nA Long Day\t1\t8\tlove",
        "Film，Kicks，Kisses，Type\nBig Sky，３，－１,love\nDuel, 9, 2, war\nA Long Day,1,8,love",
        "Film        Kicks  Kisses  Type\nBig Sky     3      -1      love\n"
        "Duel        9      2       war\nA Long Day  1      8       love",
    ],
    ids=["markdown", "pdf", "spreadsheet", "typed", "aligned"],
)
def test_pasted_tables(text):
    file = DataFile(Typed("table", text))
    assert file.verbatim([0]) == [["Big Sky", "Duel", "A Long Day"]]
    assert file.matrix([1, 2]).tolist() == [[3, -1], [9, 2], [1, 8]]
    assert (file.names[3], file.columns[3].words, file.broken) == ("Type", ["love", "war"], {})


def test_a_short_first_line_of_a_typed_table_is_a_broken_row():
    assert list(DataFile(Typed("table", "A\nB 1 2 x\nC 3 4 y\nD 5 6 y")).broken) == [1]


def test_dataframes():
    frame = pd.DataFrame({0: [0.1 + 0.2, None, 3], "id": ["007", "008", "x,y"], "c": [1, 2, 1]})
    file = DataFile(Frame("df", frame.astype({"c": "category"}).iloc[[2, 0, 1]]))
    assert (file.names, file.lines.tolist()) == (["0", "id", "c"], [2, 3, 4])
    assert file.columns[0].values[:2].tolist() == [3, 0.1 + 0.2]
    assert (file.verbatim([1]), file.columns[2].words) == ([["x,y", "007", "008"]], ["1", "2"])
    assert DataFile(Frame("df", frame.set_index("id"))).names == ["id", "0", "c"]


def test_names_are_found_in_either_language_and_at_full_width(monkeypatch):
    monkeypatch.setattr(language, "_", {"hp": "마력", "diesel": "디젤"}.__getitem__)
    names = ["x", Term("hp")]
    assert [find(name, names) for name in ("hp", "마력", "ＨＰ", "２")] == [1] * 4
    assert word_codes(["디젤", "Diesel", "gas"], [Term("diesel")]) == [0, 0, None]


@pytest.mark.parametrize(
    ("content", "statuses"),
    [
        ("stray-comma-new.csv", "aa"),
        ("new-words-first.csv", "-aba"),
        ("new-hash.csv", "aabb"),
        ("new-extra-cell.csv", "a-b"),
        ("x\ty\tnote\n1\t1\tok\n2\t\t3\t4\n8\t8\tok\n", "a-b"),
        ("x,y\n,\n1,1\n?,?\n", "-a-"),
        (",\nNA,NA\n1,1\n8,8\n", "--ab"),
        ("#1,1,1\n#2,8,8\n", "ab"),
    ],
)
def test_predict_answers_every_row(content, statuses):
    name = content if content.endswith(".csv") else write(content, "new.csv")
    rows = tables(say(case("six.csv"), f"/predict {name} k=3"))["predictions"]
    assert "".join(row["prediction"] or "-" for row in rows) == statuses


def test_an_empty_cell_in_a_file_of_one_column_is_a_row():
    write('x\n""\n1\n""\n9\n', "new.csv")
    rows = tables(say(case("dot-train.csv"), "/predict new.csv k=1"))["predictions"]
    assert [row["line"] for row in rows] == [2, 3, 4, 5]


@pytest.mark.parametrize("first", ["", "7\n" * 200], ids=["at once", "far down"])
def test_new_rows_take_the_decimal_mark_of_their_own_column(first):
    dataset = load(write('x,label\n"1.200,5",a\n"3,5",b\n'), label="label")
    new = read_new_rows(Path(write(f"x\n{first}1.250\n", "new.csv")), dataset, {}, False, print)
    assert new.queries[-1].tolist() == [1250]


def test_one_column_does_not_feed_two_features():
    chat = loaded("A,a,label\n1,2,p\n3,1,q\n", "label=3")
    write("A,b\n1,2\n", "new.csv")
    assert "has no column a;" in refusal(chat, "/predict new.csv")
