"""Transcripts, chats and captions. The texts are made up."""

import zipfile
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.readers import READERS
from colldb.readers.finding import find
from colldb.readers.piece import CLOSE
from colldb.readers.settings import Settings
from colldb.text import marks


def parts(name, content, **options):
    """Each turn's attributes and text, with | where a sentence must end."""
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with ExitStack() as stack:
        (file,) = find([name], Settings(**options), stack)
        whole = "".join(p.content for p in READERS[file.format](file, Settings(**options)))
    found = []
    for part in whole.removesuffix(CLOSE).split(marks.closing("turn")):
        opened = [mark.attributes for mark in marks.found_in(part) if mark.kind == "turn"]
        before, _, said = part.partition(marks.opening("turn", opened[0]) if opened else "\0")
        for attributes, text in (({}, before), (opened and opened[0], said)):
            if text := marks.without_marks(text).strip():
                found.append(
                    (attributes, "|".join(" ".join(s.split()) for s in text.split("\n\n")))
                )
    return found


def turns(name, content, **options):
    return [f"{who.get('speaker', '')}: {text}" for who, text in parts(name, content, **options)]


HEADERS = (
    "@UTF8\n@Begin\n@Participants:\tCHI Ada Target_Child,\n\tMOT Mother\n"
    "@ID:\teng|made|CHI|2;03.|female|||Target_Child|||\n@ID:\teng|made|MOT|31;||||Mother|||\n"
    "@Date:\t28-JUL-2001\n"
)
UTTERANCES = {
    "more &=laughs tea [!] ? \x1512_340\x15": "more tea?",
    "&-um &+te tea (.) xxx yyy www (1.5) &*MOT:mhm now .": "tea now.",
    "gonna [: going to] goed [: went] [* m] pear [:: peach] .": "going to went pear.",
    "(be)cause I do(n't) 0want no:: te^a .": "because I don't no tea.",
    "ice+cream Santa_Claus doggy@c hao@s:zho b@l run$v .": "ice-cream Santa_Claus doggy hao b run.",
    "+< [- eng] <more tea> [>] [= the pot] <not this> [e] +... [+ imit]": "more tea…",
    "<I want> [/] I want\n\ttea [//] milk +/?": "I want I want tea milk?",
    "⌈2 °↑soft° ⌉2 ↫t-t↫tea „ right ⇗": "soft tea, right",
    "&{l=X say “xxx” &}l=X now [^ a remark] .": "say “” now.",
}


@pytest.mark.parametrize(("line", "said"), UTTERANCES.items())
def test_chats_codes_are_no_words(line, said):
    written = f"{HEADERS}*CHI:\t{line}\n%com:\tpoints\n\tat it\n*MOT:\t0 [=! nods] .\n@End\n"
    assert turns("a.cha", written) == [f"CHI: {said}"]


def test_chat_describes_its_turns_and_marks_what_is_retraced():
    Path("a.cha").write_text(
        f"{HEADERS}*CHI:\t<more [/] more> [//] no tea .\n*CHI:\tmilk .\n*MOT:\tmore ?\n@End\n"
    )
    with colldb.open("a.cha") as corpus:

        def counts(condition):
            return {row[0]: row[1] for row in corpus.words(subcorpus=condition)}

        assert counts("turn.age = 2.25") == {"more": 2, "no": 1, "tea": 1, "milk": 1}
        assert counts("turn.age > 4 AND turn.role = 'Mother' AND year(date) = 2001") == {"more": 1}
        assert counts("turn.name = 'Ada' AND retraced IS NULL") == {"no": 1, "tea": 1, "milk": 1}
        found = corpus.sql("SELECT kind, position, length FROM regions WHERE kind <> 's'")
        assert sorted(map(tuple, found)) == [("retraced", 1, 2), ("turn", 1, 5), ("turn", 6, 1)]


def eaf(*tiers):
    """A tier is its attributes, and annotations: a start, an end and a text, or a parent and a text."""
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}000"/>' for n in range(12))
    written = f"<ANNOTATION_DOCUMENT>\n<TIME_ORDER>{slots}</TIME_ORDER>\n"
    for number, (attributes, *annotations) in enumerate(tiers):
        written += f"<TIER {attributes}>"
        for place, (*where, text) in enumerate(annotations):
            tag, link = "REF_ANNOTATION", f'ANNOTATION_REF="{where[0]}"'
            if len(where) == 2:
                tag = "ALIGNABLE_ANNOTATION"
                link = 'TIME_SLOT_REF1="t{}" TIME_SLOT_REF2="t{}"'.format(*where)
            written += (
                f'<ANNOTATION><{tag} ANNOTATION_ID="a{number}.{place}" {link}>'
                f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{tag}></ANNOTATION>\n"
            )
        written += "</TIER>"
    return written + "</ANNOTATION_DOCUMENT>"


def test_elan_gives_speech_in_the_order_of_time():
    written = eaf(
        ('TIER_ID="ref@MB" PARTICIPANT="MB"', (10, 11, "tea.2"), (1, 2, "tea.1")),
        ('TIER_ID="tx@MB" PARENT_REF="ref@MB"', ("a0.0", "no milk"), ("a0.1", "strong tea")),
        ('TIER_ID="ft@MB" PARENT_REF="ref@MB"', ("a0.0", "pas de lait")),
        ('TIER_ID="wd@MB" PARENT_REF="tx@MB"', ("a1.0", "no"), ("a1.0", "milk")),
        ('TIER_ID="B" PARTICIPANT="Bo"', (2, 3, "weak ((nods)) tea"), (4, 5, "[laughs] [or] so")),
        ('TIER_ID="B-x" PARENT_REF="B"', ("a4.0", "thé léger")),
        ('TIER_ID="R" LINGUISTIC_TYPE_REF="gestures"', (6, 7, "lifts the cup")),
        ('TIER_ID="Comments"', (7, 8, "a door shuts")),
    )
    wanted = ["MB: strong tea", "Bo: weak tea|[or] so", "MB: no milk"]
    assert turns("a.eaf", written) == turns("a.xml", written) == wanted
    assert turns("a.eaf", written, tiers="FT@*,B-x") == ["Bo: thé léger", "MB: pas de lait"]
    with pytest.raises(colldb.DataError, match=r"no tier of .*tea.*'ref@MB'"):
        turns("a.eaf", written, tiers="tea")


def grid(tiers, is_long=True):
    def line(name, value):
        return f"    {name} = {value} \n" if is_long else f"{value}\n"

    written = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
    ends = line("xmin", 0) + line("xmax", 9)
    written += ends + ("tiers? " * is_long) + "<exists>\n" + line("size", len(tiers))
    for name, items in tiers.items():
        kind = "IntervalTier" if len(items[0]) == 3 else "TextTier"
        written += "item [1]:\n" * is_long + line("class", f'"{kind}"') + line("name", f'"{name}"')
        written += ends + line("intervals: size", len(items))
        for *times, text in items:
            written += "intervals [1]:\n" * is_long + "".join(line("x", time) for time in times)
            written += line("text", '"' + text.replace('"', '""') + '"')
    return written


@pytest.mark.parametrize("is_long", [True, False])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_textgrid_in_each_form(is_long, encoding):
    tiers = {
        "Ada": [(0, 1, 'say "thé"\n2 times!'), (1, 3, ""), (3, 4, "no milk")],
        "Bo": [(1e-05, 3, "weak tea")],
        "phones": [(0, 1, "s eI")],
        "bell": [(2, "ding")],
    }
    assert turns("a.TextGrid", grid(tiers, is_long).encode(encoding)) == [
        'Ada: say "thé" 2 times!',
        "Bo: weak tea",
        "Ada: no milk",
    ]


def test_words_said_at_once_are_not_cut_into_each_other():
    tiers = {
        "Ada - words": [(0, 1, "strong"), (1, 2, "tea"), (2, 3, "sil"), (3, 4, "now")],
        "Ada - phones": [(0, 1, "s")],
        "Bo - words": [(0.5, 1.5, "hot"), (1.5, 2.5, "milk"), (2.5, 3, "<unk>")],
    }
    assert turns("a.TextGrid", grid(tiers)) == ["Ada: strong tea", "Bo: hot milk", "Ada: now"]


@pytest.mark.parametrize(
    ("names", "start"),
    [(("one", "two"), 0), (("Ada", "Ada-en"), 1), (("words", "Bo"), 5), (("text", "Old text"), 0)],
)
def test_unclear_tiers_are_named(names, start):
    written = grid({names[0]: [(0, 2, "strong tea")], names[1]: [(start, start + 2, "thé fort")]})
    with pytest.raises(colldb.DataError, match=f"'{names[0]}', '{names[1]}'.*tiers"):
        turns("a.TextGrid", written)
    assert len(turns("a.TextGrid", written, tiers=names[0])) == 1


GRID = grid({"Ada": [(0, 1, "strong tea"), (1, 2, "no milk")]}, is_long=False)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.cha", HEADERS + "more tea\n", "line 8: a line of CHAT"),
        ("a.cha", HEADERS + "*CHI:\ttea [= the pot .\n", "line 8: a . lacks"),
        ("a.cha", HEADERS.replace("2;03.", "two"), "line 5: 'two' is no age"),
        ("a.eaf", eaf(('TIER_ID="A"', (1, 99, "tea"))), "line 3: there is no time slot 't99'"),
        ("a.eaf", eaf(('TIER_ID="A"', ("x", "tea"))), "line 3: there is no annotation 'x'"),
        ("a.eaf", eaf()[:-5], "line 3: unclosed"),
        ("a.TextGrid", GRID[:-10], "line 17: the TextGrid is cut short"),
        ("a.TextGrid", GRID.replace("strong", 'a "strong"'), "line 15: a . within"),
        ("a.TextGrid", GRID.replace("9\n2\n", "9\n1\n"), "line 16: there are more"),
        ("a.TextGrid", "ooBinaryFile\x08TextGrid\0", "binary TextGrid"),
    ],
)
def test_bad_input_names_its_place(name, content, problem):
    with pytest.raises(colldb.DataError, match=f"{name}.*{problem}"):
        turns(name, content)


STAMPS = [
    "%d/%m/%Y, %H:%M - ",
    "%m/%d/%y, %I:%M\u202f%p - ",
    "%d.%m.%y, %H:%M - ",
    "%d/%m/%Y à %H:%M - ",
    "%d.%m.%Y klo %H.%M - ",
    "%Y-%m-%d %H:%M - ",
    "%Y. %m. %d. %p %I:%M - ",
    "[%d.%m.%y, %H:%M:00] ",
    "\u200e[%m/%d/%y, %I:%M:00\u202f%p] ",
    "[\u200f%d\u200f/%m\u200f/%Y، %H:%M:00] ",
    "%d/%m/%Y, %H:%M:00: ",
    "[%H:%M, %d/%m/%Y] ",
]


@pytest.mark.parametrize("stamp", STAMPS)
@settings(max_examples=10)
@given(st.datetimes(datetime(2010, 1, 1), datetime(2030, 1, 1)))
def test_a_chats_dates_and_times(stamp, first):
    times = [first + timedelta(hours=hours) for hours in (0, 13, 24 * 13, 24 * 26)]
    found = parts("a.txt", "".join(f"{time:{stamp}}Bo Ek: Tea: yes\n" for time in times))
    assert [(who["speaker"], who["date"], who["time"][:5], text) for who, text in found] == [
        ("Bo Ek", f"{time:%Y-%m-%d}", f"{time:%H:%M}", "Tea: yes") for time in times
    ]


def test_a_date_in_doubt_stays_as_written(caplog):
    chat = "01/02/2024, 9:05 p. m. - Ada: Tea\n"
    assert parts("a.txt", chat)[0][0] == {"speaker": "Ada", "date": "01/02/2024", "time": "21:05"}
    assert "date_order" in caplog.text
    assert parts("a.txt", chat, date_order="mdy")[0][0]["date"] == "2024-01-02"
    assert parts("a.txt", chat + "02/01/2024, 9:05 - Bo: No\n")[0][0]["date"] == "2024-01-02"


ANDROID, IPHONE = "31/12/2023, 21:05 - ", "[31/12/2023, 21:05:00] "


@pytest.mark.parametrize(
    ("message", "typed"),
    [
        (ANDROID + 'Bo changed the subject from "Tea" to "Tea: hot"\nand more', ""),
        (ANDROID + "Bo: <Medien ausgeschlossen>\nLook", "Look"),
        (ANDROID + "Bo: Ce message a été supprimé", ""),
        (
            ANDROID + "Bo: This message was deleted by mistake",
            "This message was deleted by mistake",
        ),
        (ANDROID + "Bo: Milk <This message was edited>", "Milk"),
        (ANDROID + "Bo: IMG-20231231-WA0001.jpg (soubor byl přiložen)\nLook", "Look"),
        (ANDROID + "Bo: Menu.pdf (file attached)\nMenu.pdf", ""),
        (ANDROID + "Bo: see menu.pdf (the new one)", "see menu.pdf (the new one)"),
        (ANDROID + "Bo: location: https://maps.google.com/?q=51.5,-0.1", ""),
        (ANDROID + "Bo: POLL:\nMilk?\nOPTION: Yes (2 votes)", "Milk? Yes"),
        (
            ANDROID + "Bo: @447700900123 @\u2068Ada L\u2069 milk\n\n1/1/24 is fine",
            "milk|1/1/24 is fine",
        ),
        (IPHONE + "Tea club: \u200eAda added Bo", ""),
        (IPHONE + "Bo: \u200eobrázek vynechán", ""),
        (IPHONE + "Bo: Look \u200eimage omitted", "Look"),
        (IPHONE + "Bo: Look \u200e<attached: 0001-PHOTO.jpg>", "Look"),
        (IPHONE + "Bo: Menu.pdf • \u200e2 pages \u200edocument manquant", ""),
        (IPHONE + "~\u202fBo: Milk \u200e<Diese Nachricht wurde bearbeitet.>", "Milk"),
    ],
)
def test_whatsapps_own_words_are_left_out(message, typed):
    first = (IPHONE if message.startswith("[") else ANDROID) + "Ada: Tea\n"
    assert turns("a.txt", first + message) == ["Ada: Tea", *([f"Bo: {typed}"] if typed else [])]


def test_what_was_sent_in_a_chat_is_no_document():
    with zipfile.ZipFile("chat.zip", "w") as archive:
        archive.writestr(
            "_chat.txt", f"{IPHONE}Ada: Tea\n{IPHONE}Bo: \u200e<attached: 1-menu.txt>\n"
        )
        for name in ("1-menu.txt", "2-PHOTO.jpg", "other.txt"):
            archive.writestr(name, "Milk")
    with ExitStack() as stack:
        assert [f.name for f in find(["chat.zip"], Settings(), stack)] == ["_chat.txt", "other.txt"]


@pytest.mark.parametrize(
    ("cues", "wanted"),
    [
        (["<v Ada>Strong", "<v Ada>tea.", "<v.loud Bo>No."], ["Ada: Strong tea.", "Bo: No."]),
        (["<v Ada>Ask Mr.", "Ek."], ["Ada: Ask Mr. Ek."]),
        (["<v Ada>Strong", "tea.", "Who knows?"], ["Ada: Strong tea.", ": Who knows?"]),
        (
            ["Ada L: Tea.", "Hot.", "Bo: No.", "Ada L: Oh."],
            ["Ada L: Tea. Hot.", "Bo: No.", "Ada L: Oh."],
        ),
        (["So.", "- ADA: Tea?\n- No.", "Well."], [": So.", "ADA: Tea?", ": - No. Well."]),
    ],
)
def test_a_voice_in_captions_is_a_turn(cues, wanted):
    written = "".join(f"\n00:01.000 --> 00:02.000\n{cue}\n" for cue in cues)
    assert turns("a.vtt", f"WEBVTT\n{written}") == wanted
