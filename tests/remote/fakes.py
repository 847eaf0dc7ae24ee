"""Loopback stand-ins for the services. Each checks our requests, and answers from a table of what turns mean."""

import json
import re
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "right-key-1"


@dataclass
class Meaning:
    """What a service makes of the turn that holds `text`."""

    kind: str = "decision"
    p: float = 0.95
    line: str = ""
    """What an LLM writes, if not the text itself."""
    source: str = "user"
    reverses: str = ""
    restates: str = ""
    reason: str = ""
    topic: str = "data"


@dataclass
class Canned:
    status: int
    body: object = ""
    headers: tuple = ()
    when: str = ""
    """With this, it answers every request that holds the text. Without, it answers the next one."""


class Fake:
    def __init__(self):
        self.meanings, self.canned, self.requests, self.faults = {}, deque(), [], []
        self.key = KEY
        self.tamper = lambda answer: answer
        self.on_request = lambda: None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self._server.handle_error = lambda *_: None  # A client that timed out has hung up.
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def received(self):
        return json.dumps(self.requests, ensure_ascii=False)

    def respond(self, path, headers, body):
        self.requests.append(body)
        self.headers = headers
        self.on_request()
        for canned in self.canned:
            if canned.when in json.dumps(body):
                if not canned.when:
                    self.canned.remove(canned)
                return canned
        given = headers.get("x-api-key") or headers.get("Authorization", "").removeprefix("Bearer ")
        if path != "/agent" and given != self.key:
            return Canned(401, {"error": {"message": f"Incorrect API key provided: {given}"}})
        routes = {"/v1/systemone": self._jev, "/v1/chat/completions": self._openai, "/v1/messages": self._anthropic}
        try:
            return Canned(200, (routes | {"/agent": self._agent})[path](body))
        except Exception as error:
            self.faults.append(repr(error))
            return Canned(422, {"detail": [{"msg": repr(error)}]})

    def _jev(self, body):
        from typesafe_sdk._schemas.models import SystemOneRequest

        SystemOneRequest.model_validate(body)
        assert body.keys() <= {"model", "state", "questions", "provider", "providerOptions"}
        state, sizes = len(json.dumps(body["state"])), [len(json.dumps(q)) for q in body["questions"].values()]
        assert state + sum(sizes) < 3.8 * 64_000 and state + max(sizes) < 3.8 * 32_000
        answers = {name: self._answer(name, question, body["state"]) for name, question in body["questions"].items()}
        return {
            "model": "jev-1.14.0",
            "usage": {"input_tokens": 1000, "output_tokens": 60},
            "answers": self.tamper(answers),
        }

    def _answer(self, name, question, state):
        side, _, asked = name.partition("_")
        seen = str({"said": state.get("user"), "found": state.get("reply")}.get(side, state.get(name)))
        text, meaning = next(((t, m) for t, m in self.meanings.items() if t in seen), ("", Meaning(p=0.02)))
        if asked and (side == "found") != (meaning.source == "reply"):
            meaning = Meaning(p=0.02)
        if question["type"] == "noul":
            return {"type": "noul", "noul": meaning.p if asked in ("lasting", "") else 0.01}
        options = question["criteria"]
        assert 1 <= len(options) <= 255
        wanted = text if asked == "fact" else getattr(meaning, asked, "")
        found = (option for option, says in options.items() if wanted and (wanted == option or wanted in (says or "")))
        picked = next(found, next(iter(options)))
        chances = dict.fromkeys(options, 0.0) | {picked: 0.96}
        return {"type": "choice", "choice": picked, "confidence": 0.9, "probabilities": chances}

    def _openai(self, body):
        system, user = body["messages"]
        asked = body["response_format"]["json_schema"]
        assert (system["role"], user["role"], asked["strict"]) == ("system", "user", True) and body["model"]
        text = self._written(system["content"], user["content"], asked["schema"])
        message = {"role": "assistant", "content": text, "refusal": None}
        usage = {"prompt_tokens": 1000, "completion_tokens": 60}
        return {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}

    def _anthropic(self, body):
        assert self.headers["anthropic-version"] and body["max_tokens"] and body["model"]
        (user,) = body["messages"]
        text = self._written(body["system"], user["content"], body["output_config"]["format"]["schema"])
        usage = {"input_tokens": 1000, "output_tokens": 60}
        return {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn", "usage": usage}

    def _agent(self, body):
        """What stand_in.py prints in place of `claude`."""
        instructions, _, schema = body["argv"][body["argv"].index("--system-prompt") + 1].partition("The JSON Schema: ")
        text = f"```json\n{self._written(instructions, body['stdin'], json.loads(schema))}\n```"
        usage = {"input_tokens": 1000, "output_tokens": 60}
        return {"is_error": False, "result": text, "usage": usage, "total_cost_usd": 0.002}

    def _written(self, instructions, content, schema):
        _check_strict(schema)
        assert not any(text in instructions for text in self.meanings if len(text) > 20)
        data = json.loads(content)
        if "drafts" in data:
            meaning = next(m for text, m in self.meanings.items() if text in data["turn"]["user"])
            lines = [{"text": meaning.line or draft["text"], "topic": meaning.topic} for draft in data["drafts"]]
            return json.dumps(self.tamper({"lines": lines}))
        lines, turns = {line["text"]: line["id"] for line in data["saved"]}, []
        for turn in data["turns"]:
            meant = [(text, m) for text, m in self.meanings.items() if text in turn["user"] or text in turn["reply"]]
            turns.append({"id": turn["id"], "facts": [_fact(text, meaning, lines) for text, meaning in meant]})
            lines |= {fact["text"]: f"{turn['id']}.{n}" for n, fact in enumerate(turns[-1]["facts"], 1)}
        return json.dumps(self.tamper({"turns": turns}))


def _fact(text, meaning, lines):
    line = lines.get(meaning.reverses or meaning.restates, "")
    return {
        "text": meaning.line or f"{text} {meaning.reason}".strip(),
        "relation": "new" if not line else "reverses" if meaning.reverses else "restates",
        "line": line,
        **{key: getattr(meaning, key) for key in ("kind", "p", "source", "topic")},
        **dict.fromkeys(("always", "personal", "planted"), False),
    }


def _check_strict(schema):
    """The subset of JSON Schema that both makers' structured output takes."""
    assert schema.keys() <= {"type", "enum", "items", "properties", "required", "additionalProperties"}
    if schema["type"] == "object":
        assert schema["additionalProperties"] is False and schema["required"] == list(schema["properties"])
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        _check_strict(inner)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        canned = self.server.fake.respond(re.sub("^/typesafe", "", self.path), self.headers, body)
        data = (canned.body if isinstance(canned.body, str) else json.dumps(canned.body)).encode()
        self.send_response(canned.status)
        for name, value in (*canned.headers, ("Content-Length", len(data))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)
