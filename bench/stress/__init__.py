"""Long runs that hold the guarantees under load: `python -m bench.stress.kills`, `.soak` and `.fuzz`."""
