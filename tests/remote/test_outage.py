from collections import Counter
from contextlib import closing

from freezegun import freeze_time

from jevwatch import clock, daemon
from jevwatch.config import user
from jevwatch.store import queue, spend
from jevwatch.store.db import connect, transaction
from tests.remote.fakes import Canned


def enqueue(db, project, texts):
    root = str(project.root)
    with transaction(db):
        for number, text in enumerate(texts):
            queue.add(
                db, queue.Queued(f"t{number}", root, root, "", "claude", "s", clock.stamp(), False, text, "", "", "")
            )


def work(worker):
    while worker.step():
        pass


def test_ten_thousand_turns_outlast_three_days_of_outage_and_are_decided_once(project, fake, use, plain_filter):
    """One turn in fifty passes the filter here, to keep the test short."""
    use("jev")
    fake.canned.append(Canned(503, when="questions"))
    texts = [f"run {number}" if number % 50 else f"Question {number}?" for number in range(10_000)]
    with closing(connect()) as db:
        enqueue(db, project, texts)
        worker = daemon.new_worker(db)
        with freeze_time(clock.when("3d")) as now:
            for _ in range(24):
                work(worker)
                assert queue.is_held(db)
                now.tick(3 * 3600)
            assert queue.counts(db) == {"seen": 10_000, "pending": 10_000, "decided": 0, "failed": 0}
        fake.canned.clear()
        fake.requests.clear()
        work(daemon.new_worker(db))
        assert queue.counts(db) == {"seen": 10_000, "pending": 0, "decided": 10_000, "failed": 0}
    assert Counter(request["state"]["user"] for request in fake.requests) == Counter(texts[::50])


def test_turns_over_the_cap_are_decided_the_next_day(project, fake, use, plain_filter):
    use("jev")
    user.set_value("cap.calls", 2)
    with closing(connect()) as db, freeze_time() as now:
        enqueue(db, project, ["One?", "Two?", "Three?"])
        work(worker := daemon.new_worker(db))
        assert queue.counts(db)["pending"] == 1
        now.tick(86400)
        work(worker)
        assert (queue.counts(db)["pending"], spend.today(db).calls, spend.total(db).calls) == (0, 1, 3)
