"""Check that turns can be decided, and are."""

from jevwatch import clock, presence
from jevwatch.config import user
from jevwatch.doctor.finding import Finding, Findings
from jevwatch.engine.model import files
from jevwatch.notebook import Notebook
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
