import json
from dataclasses import replace

import numpy as np
import pytest

from jevwatch import clock, daemon
from jevwatch.correct import learning
from jevwatch.engine import correction
from jevwatch.engine.correction import Correction, features
from jevwatch.engine.protocol import Fact
from jevwatch.store import labels, purge

THINGS = "orders invoices refunds carts sessions reviews coupons parcels accounts receipts returns stock".split()
WANTED = "We decided to store {} in Postgres."
UNWANTED = "I prefer short variable names in the {} module."


def label(project, pattern, kind, things=THINGS):
    for text in map(pattern.format, things):
        row = labels.Label(str(project.root), text, text, kind, "review", clock.stamp(), text, "Noted.", "", "")
        labels.put(project.notebook.db, row)


def p_of(project, text):
    return project.json("decide", stdin=json.dumps({"user": text, "assistant": "Noted."}))[0]["p"]


def shift_by(logits):
    weights = np.zeros_like(features(Fact("decision", "Use Postgres.", 0.5, "user")))
    weights[0] = logits
    return Correction(weights)


def test_fit_learns_this_users_taste_and_reset_drops_it(project):
    label(project, WANTED, "decision")
    label(project, UNWANTED, "none")
    unseen = UNWANTED.format("shipping")
    before = p_of(project, unseen)
    (tried,) = project.json("fit", "--dry-run")
    assert (tried["gain"], tried["active"]) == (True, False)
    assert "in use" in project.cli("fit").stdout
    assert p_of(project, unseen) < before - 0.05
    assert p_of(project, WANTED.format("payments")) > 0.6
    project.cli("fit", "--reset")
    assert p_of(project, unseen) == before


def test_too_few_labels_or_labels_all_one_way_fit_nothing(project):
    assert "too few" in project.cli("fit").stdout
    label(project, WANTED, "none")
    label(project, UNWANTED, "none")
    assert "too few" in project.cli("fit").stdout
    assert labels.correction(project.notebook.db) is None


def test_labels_that_the_model_already_predicts_show_no_gain():
    chance = np.random.default_rng(1)
    vectors = chance.normal(size=(80, len(shift_by(0).weights))).astype(np.float32) / 20
    vectors[:, 0] = 1
    examples = [
        learning.Example(turn, Fact("decision", "", p, "user"), vectors[turn], bool(chance.random() < p))
        for turn, p in enumerate(chance.uniform(0.2, 0.95, 80))
    ]
    assert not learning.cross_validate(examples, 0.6).is_gain


@pytest.mark.parametrize("doubt", [{"personal": 0.4}, {"planted": 0.6}])
def test_a_fact_that_may_be_personal_or_planted_is_never_made_more_likely(doubt):
    fact = Fact("decision", "Use Postgres.", 0.1, "user")
    assert 0.1 < shift_by(50).probability(fact, features(fact)) < 0.7
    assert shift_by(50).probability(replace(fact, **doubt), features(fact)) == 0.1


def test_a_running_worker_takes_up_a_correction_and_drops_it_with_the_weights(project, monkeypatch):
    worker = daemon.new_worker(db := project.notebook.db)

    def note_on(text):
        project.say(text)
        daemon.catch_up(db, lambda: False)
        worker.step()
        return project.json("why", "last")[0]["turn"]["verdict"]["note"]

    assert note_on(WANTED.format("orders")) == ""
    labels.set_correction(db, shift_by(-1).to_bytes())
    assert "Corrected by your labels" in note_on(WANTED.format("carts"))
    monkeypatch.setattr(correction, "weights_version", lambda: "retrained")
    assert note_on(WANTED.format("refunds")) == ""


def test_purging_a_project_takes_its_labels_and_what_was_learned_from_them(project):
    label(project, WANTED, "decision", THINGS[:1])
    labels.set_correction(db := project.notebook.db, shift_by(1).to_bytes())
    purge.delete(db, project.root)
    assert (labels.latest(db, 9), labels.correction(db)) == ([], None)
