"""A service's answer is untrusted: it may be wrong, or steered by text in the turn. These checks are our own."""

import re
from dataclasses import replace

from jevwatch.engine.index import terms
from jevwatch.engine.model.judges import line_traits
from jevwatch.engine.protocol import Fact, Source, Texts
from jevwatch.text import LONGEST_LINE, shortened

UNFOUNDED = 0.5
"""The most that a line gets whose words are not the turn's: under the default bar for saving."""
_LEAST_TRUSTED_LAST: tuple[Source, ...] = ("user", "previous", "reply")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")


def checked(fact: Fact) -> Fact:
    """The service can raise a doubt about a line, but cannot clear one of the local model's."""
    text = shortened(fact.text, LONGEST_LINE)
    traits = line_traits(text)
    return replace(
        fact,
        text=text,
        personal=max(fact.personal, traits.personal),
        planted=max(fact.planted, traits.planted),
        fragment=fact.fragment if text == fact.text else 1,
    )


def _words(text: str) -> set[str]:
    return {*terms(_UNSPACED.sub(" ", text)), *_UNSPACED.findall(text)}


def traced(fact: Fact, turn: Texts) -> Fact:
    """For a line in a model's own words: its source is where those words came from, if that is less than it claims.

    A line of the user's skips the gate, and only a person's words may set a rule or replace one.
    """
    own, typed = _words(fact.text), _words(turn.user)
    accepted = own & _words(f"{turn.previous}\n{turn.context}") - typed
    from_reply = own & _words(turn.assistant) - typed - accepted
    invented = own - typed - accepted - from_reply
    source: Source = "user"
    if 3 * len(from_reply) > len(own) or not own - from_reply - invented:
        source = "reply"
    elif accepted or from_reply or 3 * len(invented) > len(own):
        source = "previous"
    return replace(
        fact,
        source=max(source, fact.source, key=_LEAST_TRUSTED_LAST.index),
        p=min(fact.p, UNFOUNDED) if 2 * len(invented) > len(own) else fact.p,
    )
