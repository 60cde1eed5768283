"""Each question is read as a user would read it, and worked again in fractions."""

import re
from fractions import Fraction
from itertools import permutations
from math import prod

import pytest

from kb.methods.catalog import drills, methods
from kb.review.drills import draw, read_number, verdict
from kb_cli.render.markdown import render
from kb_cli.terminal import console


def subjects(question):
    rows = re.findall(r"\| (\d+)(\+?) \| ([\d.]+) \|", question)
    return [(int(day), not plus, Fraction(value)) for day, plus, value in rows]


def km(question, careless=False):
    listed = re.findall(r"(\d+)(\+?)", re.search("for (.*) days", question)[1])
    days = [(int(day), not plus) for day, plus in listed if not (careless and plus)]
    t = int(re.search(r"S\((\d+)\)", question)[1])
    at_risk = [sum(other >= day for other, _ in days) for day, died in days if died and day <= t]
    return prod(1 - Fraction(1, n) for n in at_risk)


def brier(question):
    rows, t = subjects(question), int(re.search(r"at day (\d+)", question)[1])
    assert {day > t for day, _, _ in rows} == {True, False}

    def uncensored(until):
        lost = [day for day, died, _ in rows if not died and day < until]
        return prod(1 - Fraction(1, sum(row[0] >= day for row in rows)) for day in lost)

    known = [(day, s) for day, died, s in rows if died or day > t]
    assert (len(known) < len(rows)) == ("censored" in question)
    return sum(((day > t) - s) ** 2 / uncensored(min(day, t)) for day, s in known) / len(rows)


def concordance(question):
    pairs = [(a[2], b[2]) for a, b in permutations(subjects(question), 2) if a[1] and a[0] < b[0]]
    assert 3 <= len(pairs) < 10
    return sum(Fraction(2 * (a > b) + (a == b), 2) for a, b in pairs) / len(pairs)


BY_HAND = {
    "kaplan_meier": km,
    "brier_uncensored": brier,
    "brier_censored": brier,
    "concordance": concordance,
}


@pytest.mark.parametrize("name", BY_HAND)
def test_the_answer_and_the_working_agree_with_fractions(name):
    exercises = [draw(name, seed) for seed in range(500)]
    for question, answer, working in exercises:
        expected = BY_HAND[name](question)
        assert answer == pytest.approx(float(expected), abs=1e-12)
        assert 0 < expected < 1
        _, sum_shown, result = working.splitlines()[-1].split(" = ")
        exact = re.sub(r"[\d.]+", r'F("\g<0>")', sum_shown).replace("×", "*")
        assert eval(exact, {"F": Fraction}) == expected
        assert read_number(result).is_right(answer)
        if name == "kaplan_meier":
            assert km(question, careless=True) != expected
    assert len({exercise.question for exercise in exercises}) > 490
    assert len({round(exercise.answer, 9) for exercise in exercises}) > 15


@pytest.mark.parametrize("name", drills())
def test_a_drill_is_repeatable_and_its_tables_fit_40_columns(name):
    assert sum(name in method.drills for method in methods().values()) == 1
    screen = console()
    screen.width = 40
    for seed in range(10):
        exercise = draw(name, seed)
        assert exercise == draw(name, seed)
        for text in (exercise.question, exercise.working):
            with screen.capture() as shown:
                screen.print(render(text))
            assert ("───" in shown.get()) == ("---" in text)


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (2 / 3, "0.67 .667 2/3 4/6 67% 66,7% 0,67 +0.6667", "1 0.7 70% 0.66 0.670 67 67/100 -0.67"),
        (0.5, "0.5 .50 1/2 50% 1.5/3", "0 1 0.51"),
        (0.125, "0.12 0.13 1/8", "0.1 0.120"),
        (0.052, "0.052 5.2%", "0.05 5%"),
        (-1.386, "-1.4 −1.39", "-1 1.4"),
        (12.3, "12 12.30", "10 13"),
        (0, "0 0.0 -0", "0.01"),
    ],
)
def test_what_is_right(answer, right, wrong):
    assert [text for text in right.split() if not read_number(text).is_right(answer)] == []
    assert [text for text in wrong.split() if read_number(text).is_right(answer)] == []


@pytest.mark.parametrize("text", ["", ".", "half", "1/0", "nan", "1 2", "1.2.3", "²", "9" * 999])
def test_what_is_no_number(text):
    assert read_number(text) is None


def test_a_rough_answer_is_told_from_a_wrong_one():
    assert "two significant digits" in verdict(read_number("0.7"), 2 / 3)
    assert verdict(read_number("0.6"), 2 / 3) == "Wrong: 0.6. The answer is 0.6667."


@pytest.mark.parametrize("name", ["os.system", "_table", "survival", "Random"])
def test_only_listed_names_are_drills(name):
    assert draw(name, 0) is None


def test_an_unknown_drill_is_a_problem_and_a_plain_card(desk):
    desk.card("a", "title: A\ndrill: kaplan-meyer")
    done = desk("check", "--no-run", status=1)
    assert re.search(r"cards/a.md:3: .*Did you mean kaplan_meier\?", done.stdout + done.stderr)
    assert "1 good" in desk("review", keys="\n3\n").stdout


def test_methods_name_their_drills(desk):
    listed = {method["id"]: method["drills"] for method in desk.json("methods")}
    assert listed["brier_score"] == ["brier_uncensored", "brier_censored"]
    assert "brier_censored" in desk("show", "brier_score").stdout
