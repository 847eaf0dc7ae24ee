"""Tells what a human typed from what Codex wrote under the role `user`."""

from collections.abc import Iterator

import orjson

from jevwatch_adapters.events import Answer
from jevwatch_adapters.fields import between, choice, mapping, mappings, string

_INJECTED = (
    "# AGENTS.md instructions",
    "<codex_internal_context",
    "<environment_context>",
    "<hook_prompt",
    "<skill>",
    "<subagent_notification>",
    "<turn_aborted>",
    "<user_action>",
    "<user_instructions>",
    "<user_shell_command>",
)
_QUESTION_REPLY = "send_user_message_question_reply"
_REQUEST_MARKER = "## My request for Codex:"


def content_text(content: object) -> str | None:
    """The text blocks of a message, or None if `content` is not a list of blocks."""
    texts = [block["text"] for block in mappings(content) if "text" in block]
    if not isinstance(content, list) or not all(isinstance(text, str) for text in texts):
        return None
    return "\n".join(texts)


def is_injected(text: str) -> bool:
    return text.startswith(_INJECTED)


def is_canned(text: str) -> bool:
    """Whether a menu or a command sent this in the human's name. Nothing but the words marks it."""
    return text.startswith("Generate a file named AGENTS.md that serves as") or text == "Implement the plan."


def as_typed(text: str) -> str:
    """Drop the open files and selections that an editor puts first."""
    return text.rpartition(_REQUEST_MARKER)[2].strip() if text.startswith("# ") else text


def environment_cwd(text: str) -> str:
    return between(text, "cwd") if text.startswith("<environment_context>") else ""


def question_replies(text: str) -> list[Answer] | None:
    """The answers in a message, or None if it is an ordinary one."""
    if not text.startswith(f"<{_QUESTION_REPLY}>"):
        return None
    replies = mappings(_embedded(between(text, _QUESTION_REPLY)))
    return [Answer(string(reply.get("question")), choice(reply.get("answer"))) for reply in replies]


def tool_questions(arguments: object) -> dict[str, str]:
    """The questions of a `request_user_input` call, by id."""
    questions = mappings(mapping(_embedded(arguments)).get("questions"))
    return {string(question.get("id")): string(question.get("question")) for question in questions}


def tool_answers(questions: dict[str, str], output: object) -> Iterator[Answer]:
    for key, answer in mapping(mapping(_embedded(output)).get("answers")).items():
        if key in questions:
            yield Answer(questions[key], choice(mapping(answer).get("answers")))


def _embedded(value: object) -> object:
    try:
        return orjson.loads(string(value))
    except orjson.JSONDecodeError:
        return None
