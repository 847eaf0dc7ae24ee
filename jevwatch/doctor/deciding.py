"""Check that turns can be decided, and are."""

from contextlib import nullcontext

from jevwatch import clock
from jevwatch.config import user
from jevwatch.doctor.finding import Finding, Findings
from jevwatch.engine.model import files
from jevwatch.engine.remote import plan
from jevwatch.notebook import Notebook
from jevwatch.process import presence
from jevwatch.service import launch, manager
from jevwatch.store import queue


def model(_: Notebook) -> Findings:
    if not files.is_ready():
        yield Finding(
            "fail",
            "The base model is not downloaded yet, so turns wait and recall is off.",
            "The daemon gets it by itself, and so does `jevwatch demo`. Without a network, put "
            f"{' and '.join(files.SHA256)} of {files.REPO} in a folder and run `jevwatch config set model_dir FOLDER`.",
        )
        return
    from jevwatch.engine.index import QUERY, embed

    try:
        embed("Does the model run?", QUERY)
    except Exception as error:  # onnxruntime's errors share no other base.
        fix = f"Delete {files.backbone_dir()} and restart the daemon, which gets it again."
        yield Finding("fail", f"It does not run: {error}", fix)
    else:
        yield Finding("ok", f"{files.backbone_dir()} loads and runs.")


def engine(_: Notebook) -> Findings:
    """No call is made. A key that a service turns down holds the queue, and shows among the project's findings."""
    settings, ours = user.load().settings, manager()
    if not plan.services(settings):
        yield Finding("ok", "Turns are decided on this machine, with no key.")
        return
    is_served = ours.serves_this_home()
    with launch.seen_with(ours.installed_environment()) if is_served else nullcontext():
        obstacles, names = plan.obstacles(settings), [use.service.name for use in plan.services(settings)]
    fix = "Or go back to `jevwatch config set engine local`, with `writer` at none."
    if is_served:
        fix = "The service gets no key from your shell, and the rest only at `jevwatch service install`."
    yield from (Finding("fail", obstacle, fix) for obstacle in obstacles)
    if not obstacles:
        yield Finding("ok", f"Nothing is missing for {' and '.join(names)}.")


def progress(notebook: Notebook) -> Findings:
    db, projects, lately = notebook.db, user.load().projects, clock.when("5m")
    last = max(filter(None, (queue.last_progress(db, project) for project in projects)), default="")
    text = f"The last turn was decided at {clock.local(last)}" if last else "No turn has been decided yet"
    text += f"; {queue.counts(db)['pending']} pending."
    if last < lately and any(turn.ts < lately for turn in queue.due(db, projects, 1)):
        if presence.is_running():
            fix = "If the daemon or a replay has just started, wait. Otherwise see `jevwatch service logs`."
        else:
            fix = "Start the daemon, or run `jevwatch run --once`."
        yield Finding("fail", text, fix)
    else:
        yield Finding("ok", text)
