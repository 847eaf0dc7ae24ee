"""Each command's module and summary, so that `--help` imports none of them."""

SECTIONS = {
    "Start": {
        "demo": ("demo", "See it work on bundled logs."),
        "setup": ("setup", "Enable this project, start the service and replay its past."),
        "enable": ("projects", "Opt a project in."),
        "disable": ("projects", "Opt a project out."),
        "run": ("run", "Run the daemon in the foreground, or replay past turns."),
    },
    "Memory": {
        "list": ("memories", "List the lines."),
        "search": ("search", "Find lines by meaning and by words."),
        "add": ("memories", "Add a line by hand."),
        "forget": ("memories", "Retire a line."),
        "always": ("memories", "Give a line to the agent at every start."),
        "trust": ("memories", "Vouch for a line that the gate withholds."),
        "move": ("move", "Move a line to your personal memory."),
        "import": ("importing", "Take lines from CLAUDE.md, AGENTS.md and Cursor rules."),
        "audit": ("audit", "Find stale lines, or planted ones."),
        "mcp": ("mcp", "Serve the memory to an MCP client."),
    },
    "See and correct": {
        "ui": ("ui", "Open the live dashboard."),
        "why": ("why", "Explain a line or a turn, or list the last turns."),
        "review": ("review", "Go through the lines that wait for your word."),
        "right": ("feedback", "Label a decision as right."),
        "wrong": ("feedback", "Put a decision right, and label it."),
        "missed": ("feedback", "Add a line that should have been saved."),
        "restore": ("feedback", "Bring back a forgotten or vanished line."),
        "fit": ("fit", "Adapt the local engine to your labels."),
        "guard": ("guard", "Try the guard, read its verdicts, let a call through."),
        "turns": ("turns", "Print the turns found in logs."),
        "decide": ("decide", "Show what would be done with given turns."),
    },
    "Keep it running": {
        "service": ("service", "Install and control the user service."),
        "status": ("status", "Show the daemon, the queue and anything stuck."),
        "doctor": ("doctor", "Check each link from log to hook."),
        "stats": ("stats", "Count turns, saves and recalls."),
        "log": ("stats", "Show what happened lately."),
        "pause": ("pause", "Stop taking this project's turns."),
        "resume": ("pause", "End the pause."),
        "retry": ("status", "Make waiting and failed turns due now."),
        "config": ("config", "Show and change settings."),
        "key": ("key", "Store the API key of a remote engine."),
        "completion": ("completion", "Print a shell's completion script."),
        "purge": ("removal", "Delete all that is stored about a project."),
        "uninstall": ("removal", "Remove everything but the memory files."),
    },
}

COMMANDS = {name: entry for commands in SECTIONS.values() for name, entry in commands.items()}
