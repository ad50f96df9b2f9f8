"""Every command fits 100 columns, and a long step says how long it has left."""

import re
import shlex

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from helpers import PLAIN_C, SMALL_PRIME, limbench
from limbench.cli import app
from limbench.harness.catalog import lookup
from limbench.harness.support import progress


def widest(text):
    return max(map(len, text.splitlines()), default=0)


def shown(*arguments):
    done = CliRunner().invoke(app, arguments)
    assert done.exit_code == 0, done.output
    return done.output


def test_help_groups_every_command_by_its_job_and_cuts_no_summary():
    text = shown("--help")
    assert "\nMeasure:\n  bench " in text
    assert not re.search(r"\w\.\.\.$", text, re.MULTILINE)
    for name in get_command(app).commands:
        assert f"\n  {name} " in text
        assert widest(shown(name, "--help")) <= 100


def test_list_has_a_line_for_each_variant_and_details_by_name():
    _, *lines = shown("list").splitlines()
    assert [line.split()[0] for line in lines] == list(lookup.directories())
    assert not any(line.endswith("...") for line in lines)
    details = shown("list", *lookup.directories())
    assert "  lanes=1|2|4|8|16|32\n    threads that share one number\n" in details
    assert widest(re.sub(r"  directory .*", "", "\n".join([*lines, details]))) <= 100


def test_a_long_modulus_is_folded_and_whole():
    text = shown("list", "--params", "p521")
    assert int("".join(text.split()[5:]), 16) == 2**521 - 1
    assert widest(shown("list", "--params")) <= 100


@pytest.mark.parametrize(
    "words",
    [
        ["doctor"],
        ["run", "--all", "--dry-run"],
        ["bench", f"{PLAIN_C}:fault=none", "--params", SMALL_PRIME, "--batch", "8", "--energy"],
        ["sass", "schoolbook", "sos", "madc", "--op", "mul", "--params", "sm2", "--diff"],
        ["sass", "sos", "--op", "mul", "--params", "rand256", "--listing"],
    ],
    ids=lambda words: words[0],
)
def test_commands_fit(workdir, words):
    done = limbench(*words)
    assert widest(done.stdout) <= 100
    assert all(widest(progress.wrapped(line)) <= 100 for line in done.stderr.splitlines())


def test_a_message_is_wrapped_on_a_terminal_but_not_within_a_command(monkeypatch, capsys):
    message = "word " * 17 + "and so: limbench bench sos madc"
    progress.say(message)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    progress.say(message)
    lines = capsys.readouterr().err.splitlines()
    assert lines == [message, "word " * 17 + "and so:", "limbench bench sos madc"]


def test_a_wrapped_command_is_still_that_command(monkeypatch, capsys):
    words = ["limbench", "check", "a b", *["--params", "rand256"] * 12]
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    progress.say_command("Try:", shlex.join(words))
    said = capsys.readouterr().err
    assert widest(said) <= 100
    assert shlex.split(said.replace("\\\n", "")) == ["Try:", *words]


def test_a_log_has_the_time_that_is_left(monkeypatch, capsys):
    clock = iter([0, 60, 60])
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    with progress.bar("Building", 40) as advance:
        advance(10)
    monkeypatch.undo()
    assert capsys.readouterr().err == "Building: 10 of 40, 3 min left\n"
