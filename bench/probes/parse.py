"""The plain way to read logs: orjson on every line of the files named."""

import sys

import orjson

for path in sys.argv[1:]:
    with open(path, "rb", buffering=1 << 18) as file:
        for line in file:
            orjson.loads(line)
