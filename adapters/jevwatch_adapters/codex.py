"""Codex's rollouts, in all four formats. The records decide which: one file can hold several."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from jevwatch_adapters import codex_text
from jevwatch_adapters.events import Event, Prompt, Reply, Signal
from jevwatch_adapters.fields import digest, mapping, string, timestamp
from jevwatch_adapters.homes import codex_home
from jevwatch_adapters.protocol import Record, State
from jevwatch_adapters.search import holds

_TOOL_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call", "tool_search_call")
_UUID7 = re.compile(r"(0[0-9a-f]{7})-([0-9a-f]{4})-7")

# Starts of lines as the client writes them. Any other key order or spacing goes to the parser.
_HEAD = rb'\{"timestamp":"[^"]*+",(?:"ordinal":\d++,)?"type":"'
_BOOKKEEPING = rb'(?:compacted|world_state|token_usage_record)"'
_EVENT = (
    rb'event_msg","payload":\{"type":"(?:token_count|agent_reasoning|thread_settings_applied|\w+_end"|'
    rb'item_completed",(?:"\w++":"[^"]*+",)*+"item":\{"type":"(?:CommandExecution|Reasoning|FileChange|McpToolCall)")'
)
_ITEM = rb'response_item","payload":\{"type":"'
_OUTPUT = rb'\w+_output"|reasoning"|message",(?:"id":"[^"]*+",)?"role":"(?:assistant|developer)"'
_CALL = rb'custom_tool_call"|function_call",(?:"id":"[^"]*+",)?"name":"(?!request_user_input")'
_NOISE = re.compile(b"%b(?:%b(?:%b)|%b|%b)" % (_HEAD, _ITEM, _OUTPUT, _EVENT, _BOOKKEEPING))
_NOISE_OR_CALL = re.compile(b"%b(?:%b(?:%b|%b)|%b|%b)" % (_HEAD, _ITEM, _CALL, _OUTPUT, _EVENT, _BOOKKEEPING))


class CodexAdapter:
    tool = "codex"
    depth = 3

    def roots(self) -> Sequence[Path]:
        return [codex_home() / "sessions", codex_home() / "archived_sessions"]

    def wants(self, name: str) -> bool:
        return True

    def recognises(self, record: Record) -> bool:
        if "payload" in record:
            return "type" in record and "timestamp" in record
        return _is_bare_header(record) or record.get("type") in ("message", "function_call")

    def parser(self, state: State) -> "CodexParser":
        return CodexParser(state)


class CodexParser:
    def __init__(self, state: State) -> None:
        self._state = state
        self._said = ""
        self._has_reply = False
        self._reply_is_final = False
        self._questions: dict[str, str] = {}

    def ignores(self, chunk: bytes, start: int, end: int) -> bool:
        # A tool call matters only when there is a reply for it to cancel.
        match = (_NOISE if self._has_reply else _NOISE_OR_CALL).match(chunk, start, end)
        # A record cut short can have a whole one after it.
        return match is not None and not self._questions and not holds(chunk, b'{"timestamp":', match.end(), end)

    def events(self, record: Record) -> Iterable[Event]:
        if "subagent" in self._state:
            return ()
        payload = mapping(record.get("payload"))
        match record.get("type"):
            case "event_msg":
                return self._event(payload, string(record.get("timestamp"))) if payload else (Signal.MALFORMED,)
            case "response_item":
                return self._model_item(payload)
            case "turn_context":
                self._state["cwd"] = string(payload.get("cwd")) or self._state.get("cwd", "")
                self._state.pop("review", None)
            case "session_meta":
                self._meta(payload, record.get("timestamp"))
            case None if _is_bare_header(record):
                self._meta(record, record["timestamp"])
                self._state["bare"] = True
            case _ if "bare" in self._state:
                return self._bare_item(record)
        return ()

    def _meta(self, meta: Record, ts: object) -> None:
        state = self._state
        if "root" not in state:  # The first one names the session. The rest are its ancestors, or itself again.
            state["session"] = string(meta.get("id")) or state["session"]
            state["cwd"] = string(meta.get("cwd"))
            state["started"] = timestamp(meta.get("timestamp")) or timestamp(ts)
            if mapping(meta.get("source")).keys() & {"subagent", "internal"}:
                state["subagent"] = state["unattended"] = True
        if "history" not in state:
            state["root"] = string(meta.get("id")) or state["session"]

    def _event(self, event: Record, ts: str) -> Iterable[Event]:
        match event.get("type"):
            case "item_completed":
                return self._item(mapping(event.get("item")), string(event.get("turn_id")), ts)
            case "user_message":
                return self._user(event.get("message"), ts, form="event")
            case "agent_message":
                return self._agent(event.get("message"), event)
            case "task_started" | "turn_started":
                return self._enter(string(event.get("turn_id")))
            case "task_complete" | "turn_complete" | "turn_aborted":
                return self._finish(event)
            case "entered_review_mode" | "exited_review_mode" as kind:
                return self._review(entered=kind == "entered_review_mode")
            case "thread_goal_updated":
                self._state["unattended"] = True
        return ()

    def _item(self, item: Record, turn_id: str, ts: str) -> Iterator[Event]:
        kind = item.get("type")
        if kind == "UserMessage":
            if turn_id:
                yield from self._enter(turn_id)
            yield from self._user(codex_text.content_text(item.get("content")), ts, form="item")
        elif kind == "AgentMessage" and self._is_current(turn_id):
            yield from self._agent(codex_text.content_text(item.get("content")), item)
        elif kind in ("EnteredReviewMode", "ExitedReviewMode"):
            yield from self._review(entered=kind == "EnteredReviewMode")

    def _model_item(self, item: Record) -> Iterator[Event]:
        """What went to and from the model. Its user messages include injected context, so they are not prompts."""
        kind = item.get("type")
        if kind in _TOOL_CALLS:
            asks = item.get("name") == "request_user_input"
            self._questions = codex_text.tool_questions(item.get("arguments")) if asks else {}
            self._has_reply = False
            yield Signal.TOOL_CALL
        elif kind == "function_call_output" and self._questions:
            yield from codex_text.tool_answers(self._questions, item.get("output"))
        elif kind == "message" and item.get("role") == "user" and "turn" not in self._state:
            # Formats without turn ids give the folder here first, and in `turn_context` only after the prompt.
            text = codex_text.content_text(item.get("content")) or ""
            self._state["cwd"] = codex_text.environment_cwd(text) or self._cwd

    def _bare_item(self, item: Record) -> Iterator[Event]:
        yield from self._model_item(item)
        if item.get("type") == "message":
            text = codex_text.content_text(item.get("content"))
            if item.get("role") == "user":
                yield from self._user(text, "", form="bare")
            elif item.get("role") == "assistant":
                yield from self._agent(text, item)

    def _enter(self, turn_id: str) -> Iterator[Event]:
        if self._state.get("turn") != turn_id:
            self._state.update(turn=turn_id, nth=0)
            yield Signal.ASIDE

    def _finish(self, event: Record) -> Iterator[Event]:
        self._state.pop("review", None)
        if not self._is_current(string(event.get("turn_id"))):
            return
        last = string(event.get("last_agent_message")).strip()
        if last and last != self._said:  # The reply's own record was lost.
            yield Reply(last)
        elif event["type"] == "turn_aborted" and not self._reply_is_final:
            yield Reply("")
        self._state.pop("turn", None)
        yield Signal.END
        yield Signal.GAP

    def _review(self, *, entered: bool) -> Iterator[Event]:
        self._state.update(review=entered, unattended=True)
        yield Signal.ASIDE

    def _agent(self, text: object, message: Record) -> Iterator[Event]:
        if not isinstance(text, str):
            yield Signal.MALFORMED
            return
        self._said = text.strip()
        if self._said == "Compact task completed":
            yield Signal.ASIDE
        elif self._said and message.get("phase") != "commentary" and message.get("delivery") != "async":
            self._has_reply, self._reply_is_final = True, message.get("phase") == "final_answer"
            yield Reply(text)

    def _user(self, message: object, ts: str, *, form: str) -> Iterator[Event]:
        if not isinstance(message, str):
            yield Signal.MALFORMED
            return
        text = message.strip()
        if (answers := codex_text.question_replies(text)) is not None:
            yield from answers
        elif self._state.get("review") or codex_text.is_canned(text):
            self._state["unattended"] = True
            yield Signal.ASIDE
        elif (text := codex_text.as_typed(text)) and not codex_text.is_injected(text):
            yield from self._prompt(text, ts, form)

    def _prompt(self, text: str, ts: str, form: str) -> Iterator[Event]:
        state, words = self._state, digest(text)
        if state.get("nth") and state.get("words") == words and state.get("form") != form:
            return  # One message, logged both as an event and as an item.
        turn, nth = str(state.get("turn", "")), int(state.get("nth", 0))
        history = digest(state.get("history") or state.get("root") or state["session"], words)
        state.update(history=history, words=words, form=form, nth=nth + 1)
        self._has_reply = self._reply_is_final = False
        self._questions = {}
        # Short turn ids are counters. Without a unique one, a copy is known by its oldest ancestor and its prompts.
        turn_id = f"{turn}:{nth}" if len(turn) >= 32 else history
        yield Prompt(id=turn_id, ts=self._sent(turn, ts), session=str(state["session"]), cwd=self._cwd, text=text)

    def _sent(self, turn_id: str, ts: str) -> str:
        """A fork stamps its copies with the time of the fork, but a turn's id tells when it really began."""
        state = self._state
        started = str(state.get("started", ""))
        if state.get("root", state["session"]) != state["session"] and (match := _UUID7.match(turn_id)):
            began = timestamp(datetime.fromtimestamp(int(match[1] + match[2], 16) / 1000, UTC).isoformat())
            if began < started:
                return began
        return ts or started

    @property
    def _cwd(self) -> str:
        return str(self._state.get("cwd", ""))

    def _is_current(self, turn_id: str) -> bool:
        return not turn_id or self._state.get("turn", turn_id) == turn_id


def _is_bare_header(record: Record) -> bool:
    return "id" in record and "timestamp" in record and "instructions" in record and "type" not in record
