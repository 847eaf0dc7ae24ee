"""Editors, shells, git and our own processes, all changing JEVMEM.md."""

import subprocess
import sys
import threading
from collections import Counter

import pytest

from jevwatch.memory import file
from jevwatch.memory.line import Memory
from tests.support import JEVWATCH

OURS = Memory("ours01", "decision", "Ours.", "2026-01-01T00:00:00.000Z")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells that a file is open for writing")


def save_in_place(path, text):
    path.write_text(text)


def save_by_rename(path, text):
    path.with_suffix(".swp").write_text(text)
    path.with_suffix(".swp").replace(path)


@pytest.mark.parametrize("save", [save_in_place, save_by_rename])
def test_a_save_made_while_we_prepare_ours_is_kept(project, save):
    saves = ["- [todo] Typed meanwhile.\n"]

    def change(document):
        if saves:
            save(project.file, saves.pop())
        document.add(OURS)

    file.edit(project.file, change)
    assert project.texts() == ["Typed meanwhile.", "Ours."]


@linux_only
@pytest.mark.parametrize("mode", ["w", "a"])
def test_a_program_that_has_opened_the_file_but_not_yet_written_loses_nothing(project, mode):
    def finish():
        with theirs:
            theirs.write("- [todo] Theirs.\n")

    theirs = project.file.open(mode)
    threading.Timer(0.05, finish).start()
    file.edit(project.file, lambda document: document.add(OURS))
    assert project.texts() == ["Theirs.", "Ours."]


@linux_only
def test_a_write_to_the_file_that_we_have_just_replaced_is_carried_over(project):
    opened = []

    def finish():
        with opened[0] as replaced, project.file.open("a") as current:
            current.write("- [todo] To the new file.\n")
            replaced.write("- [todo] To the old file.\n")

    def change(document):
        if not opened:
            opened.append(project.file.open("a"))
            threading.Timer(0.1, finish).start()
        if not document.get(OURS.id):
            document.add(OURS)

    file.edit(project.file, change)
    assert sorted(project.texts()) == ["Ours.", "To the new file.", "To the old file."]


@linux_only
def test_the_worker_commands_and_a_shell_at_once_lose_nothing_and_show_no_half_file(project, decide_all):
    for number in range(40):
        project.say(f"decision: Said {number}.")
    loop = 'for n in $(seq 0 39); do echo "- [todo] Echoed $n." >> JEVMEM.md; sleep 0.01; done'
    others = [subprocess.Popen([*JEVWATCH, "add", "bug", f"Added {number}."]) for number in range(4)]
    others.append(subprocess.Popen(["bash", "-c", loop]))
    worker = threading.Thread(target=decide_all)
    worker.start()
    while worker.is_alive():
        seen = project.file.read_text()
        assert seen.startswith("# JEVMEM.md") and seen.endswith("\n")
        worker.join(0.001)
    assert [other.wait() for other in others] == [0] * 5
    wanted = [f"{how} {n}." for how, most in (("Said", 40), ("Echoed", 40), ("Added", 4)) for n in range(most)]
    assert Counter(project.texts()) == Counter(wanted)
    assert project.file.read_text().count("\n- [") == len(wanted)


def test_nothing_is_written_until_conflict_markers_are_gone(project, decide_all):
    project.file.write_text(conflict := "<<<<<<< HEAD\n- [todo] Mine.\n=======\n- [todo] Theirs.\n>>>>>>> other\n")
    project.say("decision: Later.")
    decide_all()
    assert "conflict marker on line 1" in project.cli("add", "todo", "More.", status=1).output
    assert "conflict marker" in project.json("status")[0]["stuck"][0]
    assert project.file.read_text() == conflict
    project.file.write_text("- [todo] Mine.\n")
    decide_all()
    assert project.texts() == ["Mine.", "Later."]
