"""Claude Code's session logs, from 1.0 on."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from jevwatch_adapters.claude_text import as_typed, machine_signal, message_text, rejection_feedback
from jevwatch_adapters.events import Answer, Event, Identity, Prompt, Reply, Signal
from jevwatch_adapters.fields import choice, digest, mapping, mappings, string, timestamp
from jevwatch_adapters.homes import claude_home
from jevwatch_adapters.protocol import Record, State
from jevwatch_adapters.search import holds

_KEEPS_UUIDS = (1, 0, 128)  # Before this, a resume copied the history under new uuids.
_LOGS_STEERING = (2, 1, 100)  # Before this, a steered message may show only in the queue's records.
_REMEMBERED_RECORDS = 2000

# Starts of lines as the client writes them. Any other key order or spacing goes to the parser.
_BOOKKEEPING = rb'\{"type":"(?:api-request|file-history-|last-prompt")'
_HEAD = rb'\{"parentUuid":[^,]*+,"isSidechain":'
_UNUSED = rb'true|false,"attachment":\{"type":"(?!queued_command)'
# A result that speaks of the user may carry their words: a refusal, or an answer to a question.
_TOOL_RESULT = (
    rb'false,(?:"\w++":"[^"]*+",)*+"message":\{"role":"user","content":\[\{(?:"tool_use_id":"[^"]*+",)?'
    rb'"type":"tool_result","content":(?P<result>)(?!"(?:The user|User |Your ))'
)
_TOOL_CALL = rb'false,"message":\{(?:"\w++":"[^"]*+",)*+"content":\[\{"type":"(?:tool_use|thinking)"'
_NOISE = re.compile(b"%b|%b(?:%b|%b)" % (_BOOKKEEPING, _HEAD, _UNUSED, _TOOL_RESULT))
_NOISE_OR_CALL = re.compile(b"%b|%b(?:%b|%b|%b)" % (_BOOKKEEPING, _HEAD, _UNUSED, _TOOL_RESULT, _TOOL_CALL))


class ClaudeAdapter:
    tool = "claude"
    depth = 1

    def roots(self) -> Sequence[Path]:
        return [claude_home() / "projects"]

    def wants(self, name: str) -> bool:
        return not name.startswith("agent-")

    def recognises(self, record: Record) -> bool:
        return "type" in record and ("sessionId" in record or "parentUuid" in record)

    def parser(self, state: State) -> "ClaudeParser":
        return ClaudeParser(state)


class ClaudeParser:
    def __init__(self, state: State) -> None:
        self._state = state
        self._queue: deque[str] = deque(maxlen=100)
        self._dequeued = False
        self._seen: dict[int, None] = {}
        self._replied_at: str | None = None

    def ignores(self, chunk: bytes, start: int, end: int) -> bool:
        # A tool call matters only when there is a reply for it to cancel.
        match = (_NOISE_OR_CALL if self._replied_at is None else _NOISE).match(chunk, start, end)
        if match is None:
            return False
        if match.lastgroup:  # The wording above may change, so look for the fields too. They come near the end.
            tail = max(start, end - 2048)
            if chunk.rfind(b'userFeedback":', tail, end) >= 0 or chunk.rfind(b'answers":{', tail, end) >= 0:
                return False
        # A record cut short can have a whole one after it.
        return not holds(chunk, b'{"parentUuid":', match.end(), end)

    def events(self, record: Record) -> Iterable[Event]:
        if record.get("isSidechain") is True:
            self._state["unattended"] = True
            return ()
        if not self._state.get("started"):
            self._state["started"] = timestamp(record.get("timestamp"))
        match record.get("type"):
            case "assistant":
                return self._assistant(record)
            case "user":
                return self._user(record)
            case "attachment":
                return self._attachment(record)
            case "queue-operation":
                return self._queue_operation(record)
            case "system" if record.get("subtype") == "turn_duration":
                return (Signal.END,)
        return ()

    def _assistant(self, record: Record) -> Iterator[Event]:
        message = mapping(record.get("message"))
        content = message.get("content")
        if record.get("isApiErrorMessage") is True or message.get("model") == "<synthetic>":
            yield Signal.END
        elif not isinstance(content, list | str):
            yield Signal.MALFORMED
        elif not self._is_repeat(record):
            if self._older_than(_KEEPS_UUIDS):
                yield from self._identify(string(message.get("id")))
            blocks = mappings(content) if isinstance(content, list) else [{"type": "text", "text": content}]
            yield from self._blocks(blocks, string(record.get("timestamp")), message.get("stop_reason"))

    def _blocks(self, blocks: list[Record], ts: str, stop_reason: object) -> Iterator[Event]:
        texts: list[str] = []
        for block in blocks:
            kind = block.get("type")
            if kind == "text" and string(block.get("text")).strip():
                texts.append(block["text"])
            elif kind in ("tool_use", "server_tool_use"):
                texts.clear()
                # A call older than the reply is a repeat of one that was skipped unparsed.
                if not ts or ts >= (self._replied_at or ""):
                    self._replied_at = None
                    yield Signal.TOOL_CALL
        if texts and stop_reason != "tool_use":
            self._replied_at = ts
            yield Reply("\n".join(texts))
            if stop_reason in ("end_turn", "stop_sequence", "refusal"):
                yield Signal.END

    def _user(self, record: Record) -> Iterator[Event]:
        if record.get("isCompactSummary") is True:
            self._state["unattended"] = True  # A log can begin with this, in the middle of a long turn.
            return
        if self._is_repeat(record):
            return
        content = mapping(record.get("message")).get("content")
        results = [block for block in mappings(content) if block.get("type") == "tool_result"]
        if results:
            yield from self._tool_result(record, results[0])
        elif (text := message_text(content)) is None:
            yield Signal.MALFORMED
        elif record.get("isMeta") is True:
            yield Signal.RESUME if machine_signal(text) is Signal.RESUME else Signal.GAP
        elif signal := machine_signal(text) or (None if _from_human(record) else Signal.ASIDE):
            self._state["unattended"] = True
            yield signal
        else:
            if self._queue and not self._dequeued:  # Typed afresh, so a crash took the queue with it.
                self._queue.clear()
                self._state["holding"] = False
            self._dequeued = False
            yield self._prompt(record, text) if text else Signal.GAP

    def _tool_result(self, record: Record, result: Record) -> Iterator[Event]:
        outcome = mapping(record.get("toolUseResult"))
        if "questions" in outcome:
            for question, answer in mapping(outcome.get("answers")).items():
                yield Answer(question, choice(answer))
        feedback = string(record.get("userFeedback"))
        if not feedback and result.get("is_error") is True:
            feedback = rejection_feedback(string(result.get("content")))
        if feedback.strip():
            yield self._prompt(record, feedback)

    def _attachment(self, record: Record) -> Iterator[Event]:
        attachment = mapping(record.get("attachment"))
        if attachment.get("type") != "queued_command" or attachment.get("commandMode", "prompt") != "prompt":
            return
        text = message_text(attachment.get("prompt"))
        if not text or machine_signal(text) or attachment.get("isMeta") or not _from_human(attachment):
            return
        if self._state.pop("steered", "") != digest(text) and not self._is_repeat(record):
            yield self._prompt(record, text)

    def _queue_operation(self, record: Record) -> Iterator[Event]:
        if not self._older_than(_LOGS_STEERING):
            return
        operation = record.get("operation")
        self._dequeued = operation == "dequeue"
        if operation == "enqueue":
            self._queue.append(message_text(record.get("content")) or "")
        elif operation == "popAll":
            self._queue.clear()
        elif operation in ("dequeue", "remove") and self._queue:
            text = self._queue.popleft()
            if operation == "remove" and text and not machine_signal(text):
                yield self._prompt(record, text)
                self._state["steered"] = digest(text)  # Some versions log it as an attachment too.
        self._state["holding"] = bool(self._queue)

    def _prompt(self, record: Record, text: str) -> Prompt:
        state, ts, text = self._state, string(record.get("timestamp")), as_typed(text)
        for key, field in (("session", "sessionId"), ("cwd", "cwd"), ("version", "version")):
            state[key] = string(record.get(field)) or state.get(key, "")
        state.pop("steered", None)
        self._replied_at = None
        turn_id = string(record.get("uuid")) or digest(state["session"], ts, text)
        if self._older_than(_KEEPS_UUIDS):
            # Only the ids of the model's messages survive a copy, so the turn is named after the nearest one.
            if "after" in state:
                turn_id = state["after"] = digest(state["after"], text)
            else:
                state["unnamed"] = True
        return Prompt(id=turn_id, ts=ts, session=str(state["session"]), cwd=str(state["cwd"]), text=text)

    def _identify(self, message_id: str) -> Iterator[Event]:
        if message_id:
            self._state["after"] = message_id
            if self._state.pop("unnamed", False):
                yield Identity(message_id)

    def _older_than(self, version: tuple[int, ...]) -> bool:
        return () < _version(self._state.get("version", "")) < version

    def _is_repeat(self, record: Record) -> bool:
        """Compaction can log earlier records again. Those too old to be known here still get their first id."""
        if not (uuid := string(record.get("uuid"))):
            return False
        if hash(uuid) in self._seen:
            return True
        self._seen[hash(uuid)] = None
        if len(self._seen) > 2 * _REMEMBERED_RECORDS:
            self._seen = dict.fromkeys(list(self._seen)[_REMEMBERED_RECORDS:])
        return False


def _from_human(record: Record) -> bool:
    return bool(mapping(record.get("origin")).get("kind", "human") == "human")


@lru_cache(maxsize=64)
def _version(text: str) -> tuple[int, ...]:
    match = re.match(r"(\d{1,6})\.(\d{1,6})\.(\d{1,6})", text)
    return tuple(map(int, match.groups())) if match else ()
