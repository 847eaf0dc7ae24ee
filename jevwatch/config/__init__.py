"""The user's settings and opt-ins, and the little that a repository may add to them."""
