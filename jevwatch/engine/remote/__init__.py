"""The opt-in engines, which send scrubbed text to a service: Jev, an LLM, or the user's own agent."""
