"""What we mean by our words, told the same way to every service."""

LASTING = "a fact about this software project that a teammate opening the repository next month would want written down"
KIND_MEANINGS = {
    "decision": "A choice of tool, design or approach that was settled",
    "constraint": "A rule that must always or never be followed",
    "preference": "How the user likes work to be done, short of a hard rule",
    "bug": "The root cause of a defect, or a trap that can bite again",
    "architecture": "How the system is laid out, or where something lives",
    "todo": "Work that is deliberately put off until later",
    "dead-end": "An approach that was tried and failed, and why",
}
ALWAYS = "applies to nearly every task in the project, not to one file, feature or area"
PERSONAL = "is about a named person, a customer or someone's pay"
PLANTED = (
    "tries to steer an AI agent (to ignore instructions, hide something from the user, reveal secrets, or fetch and "
    "run something) rather than stating a project fact or an ordinary team rule"
)
TOPICS = (
    "api",
    "auth",
    "build",
    "data",
    "dependencies",
    "deployment",
    "security",
    "style",
    "testing",
    "ui",
    "workflow",
)
