import json

import pytest

from jevwatch.assist import hooks
from jevwatch.assist.guard import actions
from jevwatch.assist.guard.call import Call, Reading
from jevwatch.assist.guard.deadline import Deadline
from jevwatch.assist.library import Library


class Agent:
    """Makes tool calls, which the hook answers in this process."""

    def __init__(self, project):
        self.project, self.client, self._library = project, "claude", Library()
        self._db = project.notebook.db

    def call(self, tool, **given):
        """The verdict. `said` is then what the agent is told."""
        payload = {"cwd": str(self.project.root), "hook_event_name": "PreToolUse", "tool_name": tool}
        raw = json.dumps(payload | {"tool_input": given}).encode()
        self.output = hooks.answer(self._db, self._library, self.client, raw)
        specific = self.output.get("hookSpecificOutput", {})
        self.said = specific.get("permissionDecisionReason") or specific.get("additionalContext", "")
        return specific.get("permissionDecision", "warn") if self.output else "pass"

    def run(self, command):
        return self.call("Bash", command=command)

    def write(self, name, content):
        return self.call("Write", file_path=str(self.project.root / name), content=content)

    def edit(self, name, old, new):
        return self.call("Edit", file_path=str(self.project.root / name), old_string=old, new_string=new)

    def patch(self, body):
        return self.call("apply_patch", command=f"*** Begin Patch\n{body}\n*** End Patch\n")


@pytest.fixture
def agent(project):
    return Agent(project)


@pytest.fixture
def actions_of(project):
    """A call's actions, as the judge would see them."""

    def read(command=None, tool="Bash", **given):
        call = Call(tool, given | ({"command": command} if command else {}), project.root)
        reading = Reading(call, Deadline(30), with_commits=True)
        return [action.worded(action.lines) for action in actions.of(reading, project.root, project.file)]

    return read
