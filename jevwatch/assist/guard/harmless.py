"""Commands that only look. They can break only a rule about looking."""

from jevwatch.assist.guard.changes import edits_in_place
from jevwatch.assist.guard.command import Command, has_flag, operands

READERS = frozenset(
    "ack ag awk base64 basename bat cat cmp column comm cut date df diff dirname du egrep env fd fgrep file find free "
    "grep head hexdump hostname id jq less ls lsof md5sum more nl od pgrep printenv ps readlink realpath rg sed "
    "sha256sum shasum sort stat strings tac tail tee tr tree uname uniq uptime wc whoami xxd yq".split()
)
"""What these write, by redirect or as `tee`, is checked as an edit."""
_INERT = frozenset(
    ": [ break cd command continue echo exit false popd printf pushd pwd read return set shift sleep test trap true "
    "type wait which".split()
)
_TOOLS = frozenset(
    "apt aws az brew bun bundle cargo composer conda docker dotnet fly flyctl gcloud gem gh go helm heroku kubectl "
    "npm pip pip3 pnpm podman poetry systemctl terraform tofu uv yarn".split()
)
_LOOKING = frozenset(
    "checks describe diff explain freeze get history images info inspect list logs ls outdated plan ps search show "
    "status top tree validate view whoami why".split()
)
_DOING = frozenset("add apply create delete exec i install remove rm run set uninstall".split())
_GIT_LOOKING = frozenset(
    "blame cat-file check-ignore describe diff diff-tree for-each-ref grep help log ls-files ls-remote ls-tree "
    "merge-base range-diff rev-list rev-parse shortlog show show-ref status version".split()
)
_GIT_LISTING = ("--list", "--get", "--get-all", "--get-regexp", "--show-current", "--contains", "--merged")


def is_inert(command: Command) -> bool:
    """It neither changes nor shows anything of the project's."""
    return not command.words or (command.program in _INERT and not command.lead and "$" not in command.text)


def is_harmless(command: Command) -> bool:
    program, arguments = command.program, command.arguments
    if program in READERS or program in _INERT:
        is_acting = program in ("find", "fd") and has_flag(
            arguments, "", "-delete", "-exec", "-execdir", "--exec", "-x"
        )
        return not is_acting and not edits_in_place(command)
    if arguments[-1:] in (["--help"], ["--version"]) and len(arguments) < 4:
        return True
    if has_flag(arguments, "", "--dry-run", "--dryrun") and not {"--dry-run=false", "--dry-run=none"} & {*arguments}:
        return True
    if program == "git":
        return _git_only_looks(arguments)
    if program in _TOOLS:
        verbs = operands(arguments, ["-n", "--namespace", "--context", "--profile", "-f"])[:2]
        return not _LOOKING.isdisjoint(verbs) and _DOING.isdisjoint(verbs[:1]) and "go get" not in command.text
    return program == "make" and has_flag(arguments, "n", "--just-print")


def _git_only_looks(arguments: list[str]) -> bool:
    verb, *rest = arguments or ["help"]
    names = operands(rest)
    if verb in ("branch", "tag", "remote", "reflog", "config") and (
        has_flag(rest, "l", *_GIT_LISTING) or (not names and not has_flag(rest, "dDmMe"))
    ):
        return True
    if verb in ("stash", "worktree", "remote", "submodule", "lfs", "reflog"):
        return bool(names) and names[0] in ("list", "show", "status", "ls-files", "get-url")
    if verb == "config":
        return len(names) == 1 and not has_flag(rest, "", "--unset", "--unset-all", "--remove-section")
    return verb in _GIT_LOOKING or (verb in ("add", "clean", "push", "rm") and has_flag(rest, "n"))
