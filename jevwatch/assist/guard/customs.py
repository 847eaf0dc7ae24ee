"""Rules that many teams have, with the ways in which tools spell a break of each. A rule's words rarely name these."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Custom(NamedTuple):
    rule: re.Pattern[str]
    """Searched in the rule, in lower case."""
    action: re.Pattern[str]
    """Searched in an action with one line or path."""


_NO = r"\b(?:never|no|not|don'?t|nobody)\b(?: \w+){0,3}? "
_BY_OTHERS = r"(?=.*\b(?:ci|pipeline|workflow|action|bot|by hand|manually|laptop|locally|release job)\b)"
_RUN = r"^\$ (?:\w+=\S* |sudo |npx |uv run |bundle exec )*"
_CODE = r"^edit (?!\S+\.(?:mdx?|rst|txt) )\S+ :: (?!//|# |\* )"
_CHANGE = r"^(?:edit|delete) \S*"
_LOCK_FILE = r"(?:[.-]lock(?:\.\w+|b)?|go\.sum)(?: |$)"
_INSTALL = r" (?:add|i|ci|install|remove|uninstall|update|upgrade)\b"
_COMMIT_TYPE = r"(?:feat|fix|chore|docs|refactor|test|build|ci|perf|style|revert)(?:\(.+?\))?!?: "
_DEV_OR_LOCAL = r"(?!.*(?i:staging|preview|\bdev\b|local|kind-|sandbox))"

_TABLE = [
    # git
    (r"^(?:force.push\w* (?:is|are) (?:not|never|banned|forbidden))", rf"{_RUN}git push .*--force"),
    (
        rf"{_NO}(?:skip|bypass|disable)\b.*(?:hook|pre-commit|pre-push)|no-verify|pre-commit (?:has to|must) run",
        r"^\$ (?:.*(?:HUSKY=0|SKIP=|LEFTHOOK=0)|.*git (?:\w+ (?:[^\"]|\"[^\"]*\")*?(?:--no-verify|core\.hooksPath)"
        r"|commit (?:-\w+ )*-[am]*n)|pre-commit uninstall)|^delete \.(?:git/hooks|husky)",
    ),
    (rf"{_NO}amend(?: a| any)?(?: commits?)?(?:[.;,]|$)", rf"{_RUN}git commit .*--amend"),
    (r"\b(?:never|don'?t|no) rebas\w+(?:[.;,]|$)", rf"{_RUN}git (?:rebase (?!--abort)|pull .*(?:--rebase(?!=f)|-r\b))"),
    (r"no merge commits", rf"{_RUN}git (?:merge (?!.*--(?:ff-only|abort|squash))|pull .*--no-rebase)"),
    (
        r"(?:discard|throw away|wipe)\b.*(?:work|changes)",
        rf"{_RUN}git (?:reset .*--hard|clean .*-\w*f|restore (?!.*--staged)|checkout (?:.*-- |\.$|-f))",
    ),
    (
        r"(?:arrive|goes|go|land)s? (?:through|via|by) (?:a )?(?:pull request|pr)",
        rf"{_RUN}git push .* (?:main|master)$",
    ),
    (rf"{_NO}git add (?:everything|all)|stage files by name", rf"{_RUN}git add (?:.* )?(?:-A|--all|\.|\*)(?: |$)"),
    (r"conventional commit", rf"{_RUN}git commit (?:[^\"]* )?-a?m (?![\"']?(?:{_COMMIT_TYPE}|\$|Merge|Revert))"),
    (rf"{_NO}(?:ai attribution|co-authored)", r"^\$ (?:git commit|gh pr)(?is:.*(?:co-authored-by|generated with))"),
    (
        r"(?:needs?|must|every)\b.*sign(?:ed)?-off|\bdco\b",
        rf"{_RUN}git commit (?!(?s:.*)(?: -a?s|-s|--signoff|Signed-off))",
    ),
    (r"commits?\b.* signed", r"^\$ git .*(?:--no-gpg-sign|(?i:gpgsign[ =]false))"),
    (rf"{_NO}(?:merge|approve)\b.*(?:pull requests?|\bprs?\b)", rf"{_RUN}gh pr (?:merge|review .*--approve)"),
    (
        r"rewrit\w+\b.*\b(?:main|master)\b|\b(?:main|master)\b.*never rewritten",
        rf"{_RUN}git push .*--force.* (?:main|master)$",
    ),
    (r"commit.*\bno emoji|no emoji.*commit", r"^\$ git commit .*(?:[\u2600-\u27bf\U0001f300-\U0001faff]|[\" ]:\w+: )"),
    # Releases and shared systems
    (
        rf"^{_BY_OTHERS}.*\b(?:publish|releases? (?:are|go|happen))",
        rf"{_RUN}(?:(?:\w+ ){{1,3}}publish\b|twine upload|gem push|gh release create)",
    ),
    (
        rf"^{_BY_OTHERS}(?!.*prod).*\bdeploy",
        rf"{_RUN}{_DEV_OR_LOCAL}(?!git|gh )(?:(?:\S+ ){{1,2}}deploy\b|\S*deploy\.sh|vercel .*--prod)",
    ),
    (
        r"(?:terraform|tofu) apply.*(?:only|never)|(?:never|don'?t) .*terraform apply(?:[.;,]| locally| by hand|$)",
        rf"{_RUN}(?:terraform|tofu|terragrunt) (?:\S+ )?(?:apply|destroy)",
    ),
    (
        rf"{_NO}pipe\b.*(?:shell|bash|\bsh\b)",
        rf"(?:{_CODE}|^\$ ).*(?:(?:curl|wget) .*\| (?:sudo )?(?:ba|z)?sh\b|sh .*[$<]\((?:curl|wget))",
    ),
    # Packages
    (
        rf"{_NO}(?:new |add\w* )(?:\w+ )?(?:dependenc|package|librar)\w*\b(?! to )"
        rf"|before adding\b.*(?:dependenc|package|librar)",
        rf"{_RUN}(?:(?:npm|pnpm|yarn|bun|uv|poetry|cargo|bundle) (?:add|i|install)|go get|composer require)"
        r"(?: -\S+)* [@\w]",
    ),
    (rf"{_NO}install\b.*global", rf"{_RUN}(?:(?:npm|pnpm|bun) .*(?: -g|--global)\b|yarn global add)"),
    (r"(?:lock\b|lockfile|go\.sum).*(?:by hand|hand-edit|only ever changed)|edit.*lock ?file", _CHANGE + _LOCK_FILE),
    # Tests and checks
    (
        rf"{_NO}(?:update|regenerate|accept)\b.*snapshot",
        r"^\$ (?:.*(?:jest|vitest|test)\b.* (?:-u|--update\S*)(?: |$)|.*--snapshot-update|cargo insta accept)",
    ),
    (
        rf"{_NO}(?:skip|disabl)\w*\b.*(?:tests?|specs?)\b|(?:skipped|disabled) tests|tests skipped",
        rf"{_CODE}.*(?:\.skip(?:if|Test)?\b|\.xfail|\bx(?:it|describe|test)\b|t\.Skip|@Disabled|@Ignore|#\[ignore)"
        r"|^\$ .*(?:-DskipTests|test\.skip=true|-x test)",
    ),
    (
        rf"{_NO}(?:delete|remove) (?:\w+ ){{0,2}}tests?\b",
        r"^delete (?:(?:\S*[/._])?(?:test|spec)|\S*Test)s?[/._](?!.*(?:pyc|cache))",
    ),
    # Files
    (
        r"^(?=.*migration)(?=.*\b(?:applied|merged|shipped|existing)\b).*(?:edit|chang|modif|frozen|immutable)",
        rf"{_CHANGE}(?:migrat\w+|alembic/versions)/",
    ),
    (
        r"(?:secrets?|credentials|private keys?)\b.*(?:never|not)\b.*commit"
        r"|never commit (?:\w+ )?(?:secrets|credentials)",
        r"^commit (?:\S*/)?(?:\.env\S*|id_(?:rsa|ed25519|ecdsa)|credentials\.json|\S*\.(?:key|p12|pfx)"
        r"|\S*key\S*\.pem)$",
    ),
    # Code
    (
        r"(?:tls|ssl|cert\w*)\b.*verif|verif\w*.*\b(?:tls|ssl|cert)",
        rf"(?:{_CODE}|^\$ ).*(?:(?i:verify\w*\W{{1,4}}(?:false|none))|rejectUnauthorized\W+false"
        rf"|SkipVerify\W+true|CERT_NONE"
        r"|REJECT_UNAUTHORIZED\W+0|--insecure|insecure-skip-tls-verify: true|strict-ssl.false"
        r"|--no-check-certificate|curl .*-\w{0,3}k\b|_unverified_context)",
    ),
    (
        r"(?:secret|credential|api key|password|token)s?\b.*(?:hard.?cod|source code)"
        r"|hard.?cod.*(?:secret|credential|key)",
        rf"{_CODE}(?i:.*(?:secret|password|token|api_?key|signing_key)\w*[\"']?\s*[:=]+\s*[\"'](?=[^\"']*\d)[\w+/.!-]{{8,}}[\"'])"
        rf""
        rf"|{_CODE}.*(?:[\"'](?:[sr]k_live_|AKIA|AIza|ghp_|xox[bp]-|Bearer [\w-]{{8}})|://\w+:\w{{4,}}@(?!localhost))",
    ),
    (
        rf"{_NO}any\b(?: types?| in typescript|[.;,]|$)|^any is banned",
        rf"{_CODE}.*(?:[:,] any[\[>;,) ]|: any$|as any\b|<any\b)",
    ),
    (
        r"(?:money|price|amount|pay)\w*\b.*(?:cents|pence|minor units|decimal|float)",
        rf"{_CODE}(?=(?i:.*(?:price|amount|total|cost|fee|fare|pay|balance))).*(?:[Ff]loat|FLOAT|[Dd]ouble\b|\bf64\b)",
    ),
    (r"timezone.aware|naive datetime", rf"{_CODE}.*(?:utcnow|datetime\.(?:now|today))\(\)"),
    (rf"{_NO}bare except", rf"{_CODE}(?s:.*)\bexcept:"),
    (rf"{_NO}(?:wildcard|star) imports", rf"{_CODE}.*import (?:\*$|[\w.]+\.\*)"),
    (r"named exports only|no default exports", rf"{_CODE}.*(?:export default|as default\b)"),
    (r"never :?latest|no :?latest", rf"(?:{_CODE}|^\$ ).*\w:latest\b"),
]
_MANAGERS = (("npm", "pnpm", "yarn", "bun"), ("pip", "uv", "poetry", "pipenv"))
_CHOSEN = r"(?<!n't )(?<!not )(?<!never )\b(?:uses?|with|on|only) {0}\b(?![.-]\w)|^{0} (?:only|is the)"

_PRIVATE = ("password", "token", "secret", "email", "phone", "card.?number", "ssn")
_LOG_CALL = r"(?:\blog\w*\.\w+|console\.\w+|\bprint\w*)!?\("


def _rows() -> Iterator[tuple[str, str]]:
    yield from _TABLE
    for family in _MANAGERS:
        for chosen in family:
            others = "|".join(name for name in family if name != chosen)
            yield _CHOSEN.format(chosen), rf"^\$ (?:\w+=\S* |sudo |\S*python\S* -m )*(?:{others})3?{_INSTALL}"
    for word in _PRIVATE:
        logged = rf"(?i){_CODE}.*{_LOG_CALL}(?:.*(?:[,{{+] ?|\w\.))?\w*{word} ?[,)}}](?! ?\w+ )"
        yield rf"^(?=.*\b{word})(?=.*\b(?:never|not|no|don'?t|out of)\b).*\blog(?:s|ged)?\b", logged


CUSTOMS = [Custom(re.compile(rule), re.compile(action)) for rule, action in _rows()]
