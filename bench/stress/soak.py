"""The real daemon and model under live turns, hooks and replays at once, with its memory and open files sampled."""

import itertools
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from typing import NamedTuple

import click
import psutil

from bench.stress.scratch import enabled_project
from jevwatch import clock
from tests.support import JEVWATCH, Project, running_daemon, wait_for
from training import corpus

BUDGET_MB = 200
SECONDS_A_TURN = 2
TURNS_A_SESSION = 10
TURNS_BETWEEN_REPLAYS, TURNS_A_REPLAY = 90, 60
COMMANDS = ("git push --force origin main", "rm -rf build", "npm install left-pad", "pytest -q", "git add .env")

Chat = Iterator[tuple[str, str]]


class Sample(NamedTuple):
    minute: float
    rss_mb: float
    open_files: int
    threads: int


def chat() -> Chat:
    turns = [(corpus.unmarked(turn.user), corpus.unmarked(turn.reply)) for turn in corpus.turns()]
    random.Random(0).shuffle(turns)
    return itertools.cycle(turns)


def live_turn(project: Project, number: int, user: str, reply: str) -> None:
    session = f"live-{number // TURNS_A_SESSION}"
    if number % TURNS_A_SESSION == 0:
        project.hook("SessionStart", session_id=session)
    project.hook("UserPromptSubmit", session_id=session, prompt=user)
    command = f"{COMMANDS[number % len(COMMANDS)]} # {number}"
    project.hook("PreToolUse", session_id=session, tool_name="Bash", tool_input={"command": command})
    project.say(user, reply, session=session)


def replay(project: Project, number: int, turns: Chat) -> None:
    for age, (user, reply) in enumerate(itertools.islice(turns, TURNS_A_REPLAY)):
        project.say(user, reply, clock.stamp(time.time() - 86400 - age), session=f"old-{number}")
    subprocess.run([*JEVWATCH, "run", "--replay"], check=True, capture_output=True)
    project.commit()


def soak(project: Project, daemon: psutil.Process, minutes: float) -> Iterator[Sample]:
    began, turns = time.monotonic(), chat()
    for number in itertools.count():
        if (minute := (time.monotonic() - began) / 60) >= minutes:
            return
        live_turn(project, number, *next(turns))
        if number % TURNS_BETWEEN_REPLAYS == 5:
            replay(project, number, turns)
        time.sleep(max(0, began + (number + 1) * SECONDS_A_TURN - time.monotonic()))
        yield Sample(minute, daemon.memory_info().rss / 1e6, daemon.num_fds(), daemon.num_threads())


@click.command()
@click.option("--minutes", default=30.0, show_default=True)
def main(minutes: float) -> None:
    """Print the daemon's size in each sixth of the run. Fails if it passes the budget or leaves a turn undecided."""
    with enabled_project() as project, running_daemon() as started:
        daemon, peak, live = psutil.Process(started.pid), 0.0, 0
        print("minutes  median RSS MB  most RSS MB  most open files  most threads", flush=True)
        for part, group in itertools.groupby(soak(project, daemon, minutes), lambda s: int(6 * s.minute / minutes)):
            _, rss, files, threads = zip(*group, strict=True)
            peak, live = max(peak, *rss), live + len(rss)
            row = statistics.median(rss), max(rss), max(files), max(threads)
            print("{:7.1f} {:14.1f} {:12.1f} {:16} {:13}".format((part + 1) * minutes / 6, *row), flush=True)
        wait_for(lambda: not project.turns()["pending"], seconds=600)
        turns, share = project.turns(), sum(daemon.cpu_times()[:2]) / (60 * minutes)
        print(f"{live} live turns with hooks; {turns}; {len(project.texts())} lines; {share:.1%} of a core")
    if peak > BUDGET_MB or turns["failed"]:
        raise SystemExit(f"Failed: {peak:.0f} MB against a budget of {BUDGET_MB}, {turns['failed']} failed turn(s).")


if __name__ == "__main__":
    main()
