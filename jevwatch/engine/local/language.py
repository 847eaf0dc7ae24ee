"""Notice text that the model, which knows English only, would be guessing at."""

import re

_ENGLISH = frozenset(
    "the a an and or but to of in on at for with from is are was were be it its this that we you i our not no "
    "don't dont do does should must can will use using never always when if because so as all only have has "
    "let's lets please".split()
)
# Common words of other languages in Latin script that are not also English words or programmers' shorthand.
_OTHER = frozenset(
    "der das und nicht wir ist ein eine für mit auf immer nie niemals bitte auch oder werden wird keine kein "
    "nur soll von zu den dem ich ab statt darf muss le les des est et nous pas pour avec une dans jamais "
    "toujours sur que qui du au ne il sont doit à el los las para con por una nunca siempre usamos vamos "
    "porque del se en de la y lo es debe más não uma sempre em na da são mais di che gli della mai sono è "
    "usiamo het een niet wij voor geen nooit altijd van się jest nigdy zawsze na że tylko och att inte är vi "
    "för ikke og bir için değil asla yerine bu yang dan tidak untuk kita dengan jangan selalu không và của "
    "dùng nahi hai karo mein ke".split()
)
_WORD = re.compile(r"(?<![\w/.`-])[^\W\d_]+(?:'[a-z]+)?(?![\w/`-])")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_DENSE_SCRIPT = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")


def is_foreign(text: str) -> bool:
    text = re.sub(r'"[^"\n]{0,200}"|`[^`\n]{0,200}`', " ", text[:4000])  # English may quote a label in any language.
    words = _WORD.findall(text.lower())
    english = sum(word in _ENGLISH for word in words)
    if len(_OTHER_SCRIPT.findall(text)) > 1 + 3 * english:
        return True
    other = sum(word in _OTHER or not word.isascii() for word in words)
    return other >= 2 and other > english


def may_matter(text: str) -> bool:
    """Whether foreign text is long enough to state something, unlike a go-ahead."""
    return len(text) + 2 * len(_DENSE_SCRIPT.findall(text)) >= 24 and not text.rstrip().endswith(("?", "？"))
