"""Stands in for `claude`: hands its arguments and input to the fake, and prints the answer as the client would."""

import json
import os
import socket
import sys

body = json.dumps({"argv": sys.argv[2:], "stdin": sys.stdin.read(), "cwd": os.getcwd(), "pid": os.getpid()}).encode()
with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as connection:
    connection.sendall(b"POST /agent HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
    head, _, answer = connection.makefile().read().partition("\n\n")
status = head.split()[1]
print(answer if status == "200" else json.dumps({"is_error": True, "result": f"API Error: {status} {answer}"}))
