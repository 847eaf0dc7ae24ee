"""The hook: pass stdin to the daemon and its answer to stdout. Usage: python -I -S relay.py STATE_DIR CLIENT

It runs on every prompt and tool call, so it imports only modules built into Python, and it always exits 0.
"""

import _socket
import os
import sys
import time

DEADLINE = 2.0
DOWN = (
    "jevwatch is not running, so nothing is recalled or guarded. Turns are saved once it runs. See `jevwatch doctor`."
)
SLOW = "jevwatch did not answer in time, so this went on without recall or the guard. See `jevwatch doctor`."
STALLED = "stalled"
"""While this file is fresh, the daemon gets almost no time: it has just failed to answer."""


def ask(request: bytes) -> bytes:
    is_stalled = os.path.exists(STALLED) and 0 <= time.time() - os.stat(STALLED).st_mtime < 60
    deadline = time.monotonic() + (0.2 if is_stalled else DEADLINE)
    link = _socket.socket(_socket.AF_UNIX)
    link.settimeout(deadline - time.monotonic())
    link.connect("daemon.sock")
    link.sendall(request)
    link.shutdown(_socket.SHUT_WR)
    answer = b""
    while True:
        link.settimeout(max(0.001, deadline - time.monotonic()))
        if not (more := link.recv(1 << 16)):
            break
        answer += more
    if is_stalled:
        os.unlink(STALLED)
    return answer if answer.endswith(b"\n") else b""


def once(message: str, payload: bytes) -> bytes:
    """The message, unless this session has had it. The daemon clears the list when it starts."""
    session = payload.partition(b'"session_id"')[2].split(b'"', 2)[1:2] or [b"unknown"]
    with open("told", "a+b") as told:
        told.seek(0)
        if session[0][:100] in told.read().split(b"\n"):
            return b""
        told.write(session[0][:100] + b"\n")
    return b'{"systemMessage": "%s"}\n' % message.encode()


def relay(state_dir: str, client: str) -> bytes:
    payload = sys.stdin.buffer.read()
    os.umask(0o077)
    os.chdir(state_dir)  # A socket's full path may be longer than the system allows.
    try:
        return ask(client.encode() + b"\n" + payload)
    except TimeoutError:
        open(STALLED, "wb").close()
        return once(SLOW, payload)
    except OSError:
        return once(DOWN, payload)


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(relay(*sys.argv[1:3]))
        sys.stdout.flush()
    finally:
        os._exit(0)  # Any other status shows the user an error, and 2 would block their prompt.
