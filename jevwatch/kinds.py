"""The kinds of memory. The order is that of the model's outputs."""

KINDS = ("decision", "constraint", "preference", "bug", "architecture", "todo", "dead-end")
# What an agent's reply may contribute without the user having said it.
REPLY_KINDS = ("bug", "architecture", "todo", "dead-end")
