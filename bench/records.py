"""One session's records as each client writes them, with its order of keys and its bookkeeping."""

import random
from typing import Any

import orjson

from jevwatch import clock

_TOKENS = {"input_tokens": 7, "cache_creation_input_tokens": 435, "cache_read_input_tokens": 15854, "output_tokens": 96}
_CACHE = {"cache_creation": {"ephemeral_5m_input_tokens": 435, "ephemeral_1h_input_tokens": 0}}
_CODEX_TOKENS = ("input_tokens", "cached_input_tokens", "output_tokens", "reasoning_output_tokens", "total_tokens")
_LIMITS = {name: {"used_percent": 4.0, "window_minutes": 300, "resets_at": 1785754136} for name in ("a", "b", "c")}


class Session:
    def __init__(self, cwd: str, began: float, draw: random.Random) -> None:
        self.cwd, self.now, self._draw = cwd, began, draw
        self.id = self._last = self._uuid()

    def _uuid(self) -> str:
        digits = self._noise(32)
        return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-{digits[16:20]}-{digits[20:]}"

    def _noise(self, length: int) -> str:
        return self._draw.randbytes(length // 2).hex()

    def _stamp(self) -> str:
        self.now += 0.002
        return clock.stamp(self.now)


def _line(record: dict[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


class Claude(Session):
    @property
    def path(self) -> str:
        return f".claude/projects/-work-{self.id[:2]}/{self.id}.jsonl"

    def start(self) -> bytes:
        return self._record({"attachment": {"type": "skill_listing", "content": "- a skill: what it does\n" * 30}})

    def prompt(self, text: str) -> bytes:
        return self._record({"promptId": self._uuid(), "type": "user", "message": {"role": "user", "content": text}})

    def work(self, command: str, remark: str) -> bytes:
        """What leads up to one tool's output."""
        records = [
            self._assistant({"type": "tool_use", "id": self._last, "name": "Bash", "input": {"command": command}})
        ]
        if remark:
            records.insert(0, self._assistant({"type": "text", "text": remark}))
        if self._draw.random() < 0.35:
            records.insert(0, self._assistant({"type": "thinking", "thinking": "", "signature": self._noise(2400)}))
        if self._draw.random() < 0.35:
            reminder = {"attachment": {"type": "task_reminder", "content": self._noise(2000)}, "type": "attachment"}
            records.insert(0, self._record(reminder))
        return b"".join(records)

    def output(self, text: str) -> bytes:
        """The client logs the output twice, so each place gets half."""
        text = text[: len(text) // 2]
        result = {"tool_use_id": self._last, "type": "tool_result", "content": text, "is_error": False}
        fields = {"promptId": self.id, "type": "user", "message": {"role": "user", "content": [result]}}
        return self._record(fields, toolUseResult={"stdout": text, "stderr": "", "interrupted": False})

    def reply(self, text: str) -> bytes:
        ending = {"type": "system", "subtype": "turn_duration", "durationMs": 5210}
        return self._assistant({"type": "text", "text": text}, "end_turn") + self._record(ending)

    def _assistant(self, block: dict[str, Any], stop: str = "tool_use") -> bytes:
        message = {"model": "claude-sonnet-4-5", "id": f"msg_{self._noise(24)}", "type": "message", "role": "assistant"}
        message |= {"content": [block], "stop_reason": stop, "stop_sequence": None, "usage": _TOKENS | _CACHE}
        return self._record({"message": message, "requestId": f"req_{self._noise(24)}", "type": "assistant"})

    def _record(self, fields: dict[str, Any], **later: Any) -> bytes:
        parent, self._last = self._last, self._uuid()
        own = {"uuid": self._last, "timestamp": self._stamp(), **later, "userType": "external", "entrypoint": "cli"}
        place = {"cwd": self.cwd, "sessionId": self.id, "version": "2.1.217", "gitBranch": "main"}
        return _line({"parentUuid": parent, "isSidechain": False, **fields, **own, **place})


class Codex(Session):
    _spent = 0

    @property
    def path(self) -> str:
        return f".codex/sessions/2026/01/{int(self.id[:2], 16) % 31 + 1:02}/rollout-2026-01-05T09-00-00-{self.id}.jsonl"

    def start(self) -> bytes:
        meta = {"id": self.id, "timestamp": self._stamp(), "cwd": self.cwd, "cli_version": "0.144.5", "source": "cli"}
        return self._record("session_meta", meta)

    def prompt(self, text: str) -> bytes:
        self._last = self._uuid()
        return b"".join(
            [
                self._event("task_started", turn_id=self._last),
                self._record("turn_context", {"turn_id": self._last, "cwd": self.cwd, "model": "gpt-5"}),
                self._item("message", role="user", content=[{"type": "input_text", "text": text}]),
                self._event("user_message", message=text, images=[]),
            ]
        )

    def work(self, command: str, remark: str) -> bytes:
        self._spent += 900
        usage = {"total_token_usage": self._spent, "last_token_usage": 900}
        info = {name: dict.fromkeys(_CODEX_TOKENS, count) for name, count in usage.items()}
        return b"".join(
            [
                self._event("token_count", info=info, rate_limits=_LIMITS),
                self._item("reasoning", summary=[], encrypted_content=self._noise(1200)),
                self._said(remark, "commentary") if remark else b"",
                self._item("custom_tool_call", status="completed", call_id=self._noise(24), name="exec", input=command),
            ]
        )

    def output(self, text: str) -> bytes:
        return self._item("custom_tool_call_output", call_id=self._noise(24), output=text)

    def reply(self, text: str) -> bytes:
        ending = {"turn_id": self._last, "last_agent_message": text}
        return self._said(text, "final_answer") + self._event("task_complete", **ending)

    def _said(self, text: str, phase: str) -> bytes:
        content = [{"type": "output_text", "text": text}]
        event = self._event("agent_message", message=text, phase=phase)
        return event + self._item("message", role="assistant", content=content, phase=phase)

    def _event(self, kind: str, **fields: Any) -> bytes:
        return self._record("event_msg", {"type": kind, **fields})

    def _item(self, kind: str, **fields: Any) -> bytes:
        return self._record("response_item", {"type": kind, **fields})

    def _record(self, kind: str, payload: dict[str, Any]) -> bytes:
        return _line({"timestamp": self._stamp(), "type": kind, "payload": payload})
