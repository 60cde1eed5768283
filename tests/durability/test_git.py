"""Log edits, grades and git on two clones, against a model of whose reviews are whose."""

import json
import random
import subprocess
from collections import defaultdict

import pytest

import kb

SUBJECTS = """Brier score,Cox model,Dropout,Krebs cycle,French verbs,Attention heads,Neap tides,
Simpson's paradox,Calvin cycle,Ridge regression,Lasso regression,Grimm's law""".replace(
    "\n", ""
).split(",")
WORDINGS = ("{}", "{} in practice", "{}, an example", "The {}")


def subject_of(title):
    (subject,) = (name for name in SUBJECTS if name.lower() in title.lower())
    return subject


class Clone:
    def __init__(self, root, world):
        self.root, self.world, self.random = root, world, world.random
        self.base = kb.open(root)

    def git(self, *arguments):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        command = ["git", *who, "-c", "core.editor=true", *map(str, arguments)]
        return subprocess.run(command, cwd=self.root, capture_output=True).returncode == 0

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "work")

    def lines(self):
        """The log's titles, in order. A merge may have left one subject twice."""
        lines = (self.root / "log.md").read_text().splitlines()[1:]
        titles = (line.partition(": ")[2] for line in lines)
        return list({subject_of(title): title for title in titles}.values())

    def revise(self):
        titles, choose = self.lines(), self.random
        for _ in range(choose.randint(1, 4)):
            at, edit = choose.randrange(len(titles)), choose.choice("idmr")
            unused = sorted(set(SUBJECTS) - set(map(subject_of, titles)))
            if edit == "i" and unused:
                titles.insert(at, choose.choice(unused))
            elif edit == "d" and len(titles) > 2:
                del titles[at]
            elif edit == "m":
                titles.insert(choose.randrange(len(titles)), titles.pop(at))
            elif titles[at] in SUBJECTS and titles[at] in self.lines():
                titles[at] = choose.choice(WORDINGS).format(titles[at])
        lines = "".join(f"- {number}: {title}\n" for number, title in enumerate(titles, 1))
        (self.root / "log.md").write_text(f"## Cards\n{lines}")
        report = self.base.import_files(self.root / "log.md")
        if self.world.untouched_by_git:
            assert not report.failed
            assert [self.base.get(n).title for n in range(1, len(titles) + 1)] == titles

    def grade(self):
        card = self.random.choice(self.base.query("type:card"))
        self.base.grade(card.id, "good")
        self.world.subjects[self.base.history(card.id)[-1].id] = subject_of(card.title)

    def pull(self, how):
        for clone in self.world.clones:
            clone.commit()
        (other,) = set(self.world.clones) - {self}
        if not self.git("pull", how, "--no-edit", other.root, "main"):
            self.settle("rebase" if how == "--rebase" else "merge")

    def settle(self, operation):
        """Give up on a conflict, or take one side of each file that has one."""
        side = self.random.choice(["--ours", "--theirs", None])
        status = subprocess.check_output(["git", "status", "-s"], cwd=self.root, text=True)
        for line in status.splitlines() if side else ():
            if "U" in line[:2] or line[:2] == "AA":
                self.git("checkout", side, line[3:]) or self.git("rm", "-f", line[3:])
        if not (side and self.git("add", "-A") and self.git(operation, "--continue")):
            self.git(operation, "--abort")

    def merge(self):
        self.pull("--no-rebase")

    def rebase(self):
        self.pull("--rebase")

    def stash(self):
        self.git("stash")
        if self.random.random() < 0.5:
            self.check()
            self.git("stash", "pop") or self.git("reset", "--hard")

    def revert(self):
        self.commit()
        commit = f"HEAD~{self.random.randrange(3)}"
        if self.git("rev-parse", f"{commit}~") and not self.git("revert", "--no-edit", commit):
            self.settle("revert")

    def check(self):
        """Each review that this clone holds is on one card of its subject, if that has any.

        A conflict that was settled file by file can leave a subject with two cards.
        """
        files = self.root.glob("reviews/*.jsonl")
        held = {json.loads(line)["id"] for file in files for line in file.read_text().splitlines()}
        found = defaultdict(list)
        for card in self.base.query("type:card"):
            history = self.base.history(card.id)
            assert card.reviews == len(history)
            assert not (self.world.untouched_by_git and subject_of(card.title) in found)
            found[subject_of(card.title)] += [event.id for event in history]
        for subject, events in found.items():
            assert sorted(events) == sorted(e for e in held if self.world.subjects[e] == subject)


class World:
    def __init__(self, desk, seed):
        self.random, self.subjects, self.untouched_by_git = random.Random(seed), {}, True
        desk.base.import_files(desk.write("log.md", "## Cards\n- 1: Dropout\n- 2: Cox model\n"))
        first = Clone(desk.root, self)
        first.git("init", "-b", "main")
        first.commit()
        first.git("clone", ".", "../laptop")
        self.clones = [first, Clone(desk.root.with_name("laptop"), self)]


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 30))]
)
def test_reviews_stay_with_their_subject(desk, seed):
    world = World(desk, seed)
    own = ["revise", "revise", "grade", "grade", "grade", "commit"]
    for step in range(60):
        clone = world.random.choice(world.clones)
        action = world.random.choice(own + ["merge", "rebase", "stash", "revert"] * (step > 15))
        world.untouched_by_git &= action in own
        getattr(clone, action)()
        clone.check()
    assert len(world.subjects) > 5
