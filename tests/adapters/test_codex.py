"""Codex cases that the samples do not show."""

import json

from tests.ingest.support import World, answered, codex, codex_meta, codex_turn, pairs


def said(text: str) -> bytes:
    return codex("event_msg", type="user_message", message=text)


def test_blocking_question(world: World) -> None:
    """Answers to `request_user_input` become context."""
    arguments = json.dumps({"questions": [{"id": "q", "question": "Which queue?"}]})
    asked = codex("response_item", type="function_call", name="request_user_input", arguments=arguments)
    asked += codex("response_item", type="function_call_output", output='{"answers":{"q":{"answers":["SQS"]}}}')
    assert world.read(codex_meta() + codex_turn("one", during=asked), world.rollout)[0].context == "Which queue? -> SQS"


def test_same_words_without_turn_ids(world: World) -> None:
    """The same words typed twice are two turns, in one session or in two."""
    world.read(codex_meta("a") + said("yes") + said("yes"), world.rollout)
    assert len(world.read(codex_meta("b") + said("yes"), world.rollout.with_name("b.jsonl"))) == 3


def test_resume_elsewhere_without_turn_ids(world: World) -> None:
    """The folder is the one in which the message was sent."""
    context = [{"type": "input_text", "text": "<environment_context><cwd>/api</cwd></environment_context>"}]
    log = codex_meta() + said("one") + codex("response_item", type="message", role="user", content=context)
    assert [each.cwd for each in world.read(log + said("two"), world.rollout)] == ["/shop", "/api"]


def test_message_logged_both_ways(world: World) -> None:
    """An event and an item for one message give one turn."""
    item = {"type": "UserMessage", "content": [{"type": "text", "text": "one"}]}
    log = codex_meta() + codex_turn("one", during=codex("event_msg", type="item_completed", item=item))
    assert pairs(world.read(log, world.rollout)) == answered("one")


def test_work_without_a_prompt(world: World) -> None:
    """A goal round's reply belongs to no turn."""
    log = codex_meta() + codex_turn("one") + codex("event_msg", type="task_started", turn_id="goal")
    log += codex("event_msg", type="agent_message", message="progress")
    assert pairs(world.read(log, world.rollout)) == answered("one")
