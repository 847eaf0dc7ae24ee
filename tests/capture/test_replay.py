MAY, JUNE = "2026-05-01T10:00:00.000Z", "2026-06-01T10:00:00.000Z"


def test_turns_from_before_enabling_are_taken_only_by_a_replay_and_oldest_first(project, decide_all):
    project.say("decision: Use SQLite. => Use Postgres.", ts=JUNE, session="a")
    project.say("decision: Use SQLite.", ts=MAY, session="b")
    decide_all()
    assert project.turns()["seen"] == 0
    decide_all("")
    assert [(row["kind"], row["text"]) for row in project.json("list", "--all")] == [
        ("superseded", "Use SQLite."),
        ("decision", "Use Postgres."),
    ]


def test_a_second_replay_changes_nothing(project, engine, decide_all):
    project.say("todo: Paint it.", ts=MAY)
    decide_all("")
    first = project.file.read_bytes(), project.turns()
    decide_all("")
    assert (project.file.read_bytes(), project.turns()) == first
    assert len(engine.judged) == 1


def test_since_leaves_older_turns_out(project, decide_all):
    project.say("todo: Paint it.", ts=MAY)
    project.say("todo: Oil it.", ts=JUNE)
    decide_all("2026-05-15T00:00:00.000Z")
    assert project.texts() == ["Oil it."]


def test_a_replay_revives_no_forgotten_line_but_saying_it_again_does(project, decide_all):
    project.cli("forget", project.add("todo", "Paint it."))
    project.say("todo: Paint it.", ts=MAY)
    decide_all("")
    assert project.texts() == []
    project.say("todo: Paint it.")
    decide_all()
    assert project.texts() == ["Paint it."]


def test_an_old_turn_never_supersedes_a_newer_line(project, decide_all):
    project.add("decision", "Use Postgres.")
    project.say("decision: Use Postgres. => Use SQLite.", ts=MAY)
    decide_all("")
    assert project.texts() == ["Use Postgres."]


def test_a_dry_run_prints_the_lines_and_changes_nothing(project):
    project.say("Never log customer email addresses.", ts=MAY)
    before = project.file.read_bytes(), project.turns()
    assert "- [constraint] Never log customer email addresses." in project.cli("run", "--replay", "--dry-run").stdout
    assert (project.file.read_bytes(), project.turns()) == before
    assert "1 saved" in project.cli("run", "--replay", "--once").stderr
