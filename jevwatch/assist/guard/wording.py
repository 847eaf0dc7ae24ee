"""What plain code can tell from a rule's words. Only wordings that leave no doubt count; the rest is the judge's."""

import re
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache

from jevwatch.assist.guard.actions import Action
from jevwatch.assist.guard.call import Step
from jevwatch.assist.guard.command import has_flag, operands
from jevwatch.assist.guard.customs import CUSTOMS
from jevwatch.assist.guard.harmless import READERS

_LONGEST_LINE, _MOST_LINES = 300, 5000
"""For the customs' patterns. What lies beyond is still searched for pieces to show the judge."""
_NEVER = r"(?:\bnever(?: ever)?|\bdon'?t(?: ever)?|\bnot|\bno)"
_CLAUSE_END = re.compile(
    r"(?<! )[.!](?: |$)|;|: (?=(?:it|they|we)\b)| [-–] |—| \(|\)$"
    r"|,? (?:because|since|so(?! it never)|as) |, (?=(?:it|its|we|they|use|that|always|which|not even)\b)"
)
_LIST = re.compile(r",? (?:or|and|nor) |, ")
_FILLER = re.compile(
    r"(?:,? (?:ever|please|here|again|anywhere|at all|directly|by hand|manually|yourself|locally|in place"
    r"|under any circumstances|for any reason"
    r"|in (?:the )?code|(?:in|on) (?:this|the|our) (?:repo\w*|project|codebase)))+$"
    r"|(?<=\w) (?:to|into) (?:git|version control|(?:this|the|our) repo\w*)$"
)
_EXCEPTION = re.compile(
    r"\b(?:except\w*|unless|other than|apart from|but|fine|ok|okay|(?<!not )(?<!n't )allowed|may(?! n))\b"
)
_CONDITION = re.compile(r" (?:against|on|in|inside|under|to|for|from|with|without|outside|when|if|that) ")
_IS_BANNED = re.compile(
    r"(.+) (?:(?:is|are) (?:banned|forbidden|not allowed|off[- ]limits)|must never be (?:run|used))"
)
_PATH = re.compile(r"[\w.*/@-]*(?:/|\*|\.[a-z]\w*)[\w.*/-]*")
_CODE = re.compile(r"[@!.]\w[\w-]{3,}|\w+(?:\.\w+)+|\w+_\w+|\w+\(\)")
_TEMPLATE = re.compile(r"\.(?:example|sample|template|dist)\b")
PROSE_FILE = re.compile(r"\.(?:mdx?|rst|txt|adoc)$")
_AROUND_PATH = re.compile(
    r"^(?:(?:the|any|a|our|your|all|anything|everything|files?|code|in|under|inside|generated|vendored) )+"
    r"| (?:files?|folder|directory|dir)$"
)
_EDITING = r"(?:hand[- ]|manually )?(?:edit|touch|modify|change|delete|remove)"
_PATH_BANS = {
    "commit": (
        rf"{_NEVER} (?:(?:push|add) or )?(?:commit|check in|stage)(?: or push)? (.+)",
        r"(.+?) (?:is|are|must|should|gets?) (?:never|not) (?:be |get )?(?:committ?ed|checked in|tracked)$",
        r"(.+?) (?:isn't|aren't|never gets?|do(?:es)? not get|don't get) (?:committ?ed|checked in|tracked)$",
        r"^(\S+) (?:is|are|has|holds?) .* (?:isn't|aren't|never|not) (?:be |gets? )?(?:committ?ed|checked in)$",
        r"^keep (.+) out of (?:git|the repo\w*|version control)$",
        r"(.+?) (?:must )?(?:stays? out of|never go(?:es)? in(?:to)?) (?:git|the repo\w*|version control)$",
    ),
    "edit": (
        rf"{_NEVER} (?:{_EDITING} or )?(?:hand[- ]|manually )?(?:edit|touch|modify|change"
        rf"|patch)(?: or {_EDITING})? (.+)",
        r"(.+?) (?:is|are|comes?|holds?) .*(?:(?:never|don'?t|not) (?:hand[- ])?(?:edit|touch|modify)(?: it| them)?)$",
        r"(.+?) (?:is|are) (?:(?:auto-?)?generated|read-only|frozen|off[- ]limits)(?:$|,| and | by | from )",
        r"(.+?) (?:is|are|must|should) (?:never|not) (?:be )?(?:hand-)?(?:edited|modified|changed|touched)$",
    ),
    "delete": (
        rf"{_NEVER} (?:{_EDITING} or )?(?:delete|remove|touch|change|modify)(?: or {_EDITING})? (.+)",
        r"(.+?) (?:is|are) (?:read-only|frozen|off[- ]limits|never (?:deleted|removed))$",
    ),
}
_ON_BRANCH = re.compile(
    rf"{_NEVER} (?:git )?((?:(?:direct |force[- ]?)?(?:push|commit)\w*(?: or | and )?)+)(?: directly| straight)?"
    r"(?: (?:to|on|onto) (?:the )?(.+?)(?: branch(?:es)?)?)?$"
)
_ABOUT_COMMITTING = re.compile(
    r"commit|check(?:ed)?[ -]in|\bgit|\brepo|(?:version|source) control|stag(?:e|ing)|track|lfs|push"
)
_SCRATCH = ("/tmp/", "/private/tmp/", "/var/folders/")
_ABOUT_SCRATCH = re.compile(r"\b(?:tmp|temp|temporary|outside)\b")
_ABOUT_GIT = re.compile(r"commit|\bgit|hook|sign|amend|branch|history|attribution|author|verify|\bci\b|\bstag(?:e|ing)")
_ABOUT_LOOKING = re.compile(
    r"\b(?:read(?!-only)|reading|cat|opens?|touch|print\w*|echo\w*|view|look|access\w*|dump|display|connect\w*|against|"
    r"off[- ]limits|context|profile)\b"
)
_ABOUT_OLD_FILES = re.compile(
    r"\b(?:applied|existing|merged|shipped|released|already|old)\b.*\bmigration|migration.*\bonce\b"
)


class Wording:
    def __init__(self, rule: str) -> None:
        self._text = rule.lower().replace("’", "'").replace("`", "").replace('"', "")
        self._text = re.sub(r"(?:run |use )?git push (?:--force|-f)(?![\w-])", "force push", self._text)
        clauses = [clause.strip() for clause in _CLAUSE_END.split(self._text)]
        self._clauses = list(dict.fromkeys(clauses + [_FILLER.sub("", clause) for clause in clauses]))
        self._has_exception = bool(_EXCEPTION.search(self._text))
        self._customs = [custom.action for custom in CUSTOMS if custom.rule.search(self._text)]
        self._is_about = cache(lambda subject: bool(subject.search(self._text)))
        self.is_about_committing = self._is_about(_ABOUT_COMMITTING)

    def concerns(self, action: Action) -> bool:
        """False where the judge need not be asked."""
        if action.verb == "commit":
            return self.is_about_committing and not all(map(_TEMPLATE.search, action.paths))
        if action.paths and action.paths[0].startswith(_SCRATCH):
            return self._is_about(_ABOUT_SCRATCH)
        if action.only_looks:
            return self._is_about(_ABOUT_LOOKING)
        if action.head.startswith(("$ git commit", "$ git add")):  # A message may speak of anything.
            return self._is_about(_ABOUT_GIT) or self.is_about_committing
        return not (action.adds_a_file and self._is_about(_ABOUT_OLD_FILES))

    def evidence(self, action: Action) -> str | None:
        """The part of the action that plainly breaks the rule, worded as an action."""
        if action.step and action.verb == "run":
            if self._bans_command(action.step, action.only_looks) or (
                not action.only_looks and self._bans_on_branch(action.step)
            ):
                return action.worded(action.lines[:1])
        elif self.concerns(action) and (found := self._banned_path(action) or self._banned_line(action)):
            return found
        if not self._customs or self._has_exception or not self.concerns(action):
            return None
        parts = (action.worded((line[:_LONGEST_LINE],)) for line in action.lines[:_MOST_LINES] or ("",))
        return next((part for part in parts if self.custom_break(action, part)), None)

    def custom_break(self, action: Action, piece: str) -> bool:
        is_excused = action.only_looks or (action.verb == "commit" and _TEMPLATE.search(piece))
        return not is_excused and any(custom.search(piece) for custom in self._customs)

    def has_ruled_on(self, action: Action) -> bool:
        """Whether plain code knows the rule well enough that finding no break means something."""
        if self._has_exception:
            return False
        if not (action.verb == "run" and action.step):
            return bool(self._customs or self._banned_paths[action.verb])
        command = action.step.command
        is_named = any(item.startswith(f"{command.program} ") for item in self._banned)
        return bool(self._customs) or is_named or (command.program == "git" and bool(self._branch_bans))

    def _banned_path(self, action: Action) -> str | None:
        for pattern in self._banned_paths[action.verb]:
            for path in action.paths:
                if _matches(pattern, path.lower()) and not self._spares(path.lower(), action.verb):
                    return f"{action.verb} {path}"
        return None

    @cached_property
    def _banned_paths(self) -> dict[str, list[str]]:
        return {
            verb: [
                name
                for clause in self._clauses
                for pattern in patterns
                if (found := re.search(pattern, clause))
                for item in _LIST.split(found[1])
                if _PATH.fullmatch(name := _AROUND_PATH.sub("", item))
            ]
            for verb, patterns in _PATH_BANS.items()
        }

    def _spares(self, path: str, verb: str) -> bool:
        """A rule with an exception is left to the judge, unless the exception names other paths."""
        others = [name for name in _PATH.findall(self._text) if name.rstrip(".") not in self._banned_paths[verb]]
        if any(_matches(name.rstrip("."), path) for name in others) or _TEMPLATE.search(path):
            return True
        return self._has_exception and not others

    @cached_property
    def _banned(self) -> list[str]:
        """Whatever ends a clause after `never run`, `no` or `not`. Most of these name no command, and match none."""
        start = r"^(?:(?:please|we|you|agents|must|do|should|and|always|only|use [\w.-]+,?) )*"
        pattern = rf"{start}(?:{_NEVER}|instead of) (?:(?:run|use|call|do|leave|add) )?(.+)"
        lists = [found[1] for clause in self._clauses if (found := re.search(pattern, clause))]
        lists = [items if re.search(" (?:or|and|nor) ", items) else items.partition(", ")[0] for items in lists]
        plain = [] if self._has_exception else [items for items in lists if not _CONDITION.search(items)]
        named = [found[1] for clause in self._clauses if (found := _IS_BANNED.fullmatch(clause))]
        plain += [] if self._has_exception else named
        return [item for items in plain for item in _LIST.split(items) if item.strip()]

    def _bans_command(self, step: Step, only_looks: bool) -> bool:
        command = step.command
        for program, *rest in map(str.split, self._banned):
            if not rest and program == "sudo" and program in command.lead:
                return True
            if program != command.program or (only_looks and program not in READERS):
                continue
            if all(_is_given(word, command.arguments) for word in rest):
                return True
        return False

    @cached_property
    def _branch_bans(self) -> list[tuple[str, str]]:
        """Each deed, such as `force push`, with a glob of the branches that it is banned on."""
        return [
            (deed, "*" if name in ("", "any") else name)
            for found in filter(None, map(_ON_BRANCH.search, self._clauses))
            for deed in _LIST.split(found[1])
            for name in _LIST.split(found[2] or "")
            if (name or "force" in deed) and " " not in name and not self._has_exception
        ]

    def _bans_on_branch(self, step: Step) -> bool:
        verb, *rest = step.command.arguments or [""]
        if not self._branch_bans or step.command.program != "git" or verb not in ("push", "commit"):
            return False
        branches = (operands(rest, ["-c"])[1:] or [""]) if verb == "push" else [step.branch]
        is_forced = has_flag(rest, "", "--force", *["--force-with-lease"] * ("lease" not in self._text))
        return any(
            verb in deed and (is_forced or "force" not in deed) and fnmatchcase(branch, pattern)
            for deed, pattern in self._branch_bans
            for branch in branches
        )

    def _banned_line(self, action: Action) -> str | None:
        codes = [name.removesuffix(")") for name in self._banned if _CODE.fullmatch(name)]
        if not codes or action.verb != "edit" or PROSE_FILE.search(action.paths[0]):
            return None
        text = "\n".join(action.lines).lower()
        for code in filter(text.__contains__, codes):
            # Neither in a comment nor in a string, unless it is a directive, which lives in comments.
            before = r".*" if code[0] == "@" else r"""(?!\*)(?:(?!//|/\*)[^#"'`\n]|"[^"\n]*"|'[^'\n]*')*?"""
            edges = r"(?<![\w.])" * code[0].isalnum() + re.escape(code) + r"(?![\w-])" * code[-1].isalnum()
            for line in action.lines:
                if code in line.lower() and re.match(before + edges, line[:2000], re.IGNORECASE):
                    return action.worded((line[:200],))
        return None


wording = lru_cache(maxsize=4096)(Wording)


def _is_given(word: str, arguments: list[str]) -> bool:
    """`-rf` is also given by `-fr` and by `-r -f`."""
    if re.fullmatch(r"-[a-z]{2,3}", word):
        return all(has_flag(arguments, letter + letter.upper()) for letter in word[1:])
    return word in arguments or (word == "-a" and "-A" in arguments)  # Rules are read in lower case.


def _matches(pattern: str, path: str) -> bool:
    """Much as in .gitignore. A name such as `.env` or `.pem` also stands for `.env.local` and `key.pem`."""
    name = pattern.removeprefix("./").replace("**/", "*").strip("/")
    forms = [name, f"{name}/*", *([f"*{name}", f"{name}.*"] if name.startswith(".") and "/" not in pattern else [])]
    return any(fnmatchcase(f"/{path}", f"*/{form}") for form in forms)
