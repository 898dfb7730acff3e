"""The discourse sieve: "I", "we" and "you" follow the speakers."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from kbcoref.document import Evidence
from kbcoref.mentions.phrase import NAME, PLURAL, PRONOUN, THIRD, Phrase
from kbcoref.mentions.utterances import ACTION, CONTINUATION, LABEL, TAG, Utterance
from kbcoref.parsing import deps
from kbcoref.sieves.agreement import clash
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context

_SPEAKER_RULES = {
    LABEL: "same-speaker",
    TAG: "quoted-speaker",
    ACTION: "acting-speaker",
    CONTINUATION: "continuing-speaker",
}
_NOT_THE_SPEAKER = ("you", "he", "she")
_NAMING_ONESELF = (deps.PREDICATE_NOUN, deps.APPOSITIVE, deps.OBJECT_PREDICATE)
# In sentences.
_NEAR, _SHARED_WE, _SAME_AUDIENCE = 1, 6, 25
# In tokens.
_SHORT_TURN = 60


def discourse(context: Context) -> Iterator[Match]:
    voices = _Voices(context)
    yield from voices.speakers()
    yield from voices.names()
    voices.separate_turns()
    yield from voices.groups()
    yield from voices.addressees()
    voices.separate_speeches()
    yield from _reflexives(context)


class _Voices:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.dialogue = context.dialogue
        self.pronouns: defaultdict[str, list[Phrase]] = defaultdict(list)
        for mention in context.mentions:
            self.pronouns[_base(mention)].append(mention)
        anchors = {voice: list(named) for voice, named in self.dialogue.named_by.items()}
        for phrase in self.pronouns["i"]:
            anchors.setdefault(phrase.voice, []).append(phrase)
        for utterance in self.dialogue.utterances:
            if utterance.speaker and _is_individual(utterance.speaker):
                anchors.setdefault(utterance.voice, []).append(utterance.speaker)
        # The phrases that stand for each voice, in the order of the text.
        self.anchors = {voice: sorted(found, key=_index) for voice, found in anchors.items()}

    def speakers(self) -> Iterator[Match]:
        """Link "I" to whoever says it."""
        latest: dict[int, Phrase] = {}
        for phrase in self.pronouns["i"]:
            utterance, before = self.dialogue.utterance(phrase), latest.get(phrase.voice)
            latest[phrase.voice] = phrase
            if utterance is None:
                if before:
                    yield _match(phrase, before, "narrator", "the narrator says both")
            elif before and before.utterance == phrase.utterance:
                yield _match(phrase, before, "same-speech", f"{self._who(utterance)} says both")
            else:
                yield from self._first_of_speech(phrase, utterance, before)

    def _first_of_speech(
        self, phrase: Phrase, utterance: Utterance, before: Phrase | None
    ) -> Iterator[Match]:
        rule = _SPEAKER_RULES.get(utterance.basis, "alternating-speaker")
        speaker = utterance.speaker
        if speaker and _is_individual(speaker):
            direct = "acting-speaker" if utterance.basis == ACTION else "quoted-speaker"
            yield _match(phrase, speaker, direct, f"{_quote(speaker)} is the speaker")
        if utterance.basis == LABEL:
            if before:
                yield _match(phrase, before, rule, f"{self._who(utterance)} says both")
        elif speaker is None:
            anchors = self.anchors[phrase.voice]
            later = bisect_left(anchors, utterance.last, key=lambda anchor: anchor.first)
            if anchors[0] is not phrase or later < len(anchors):
                anchor = anchors[later] if anchors[0] is phrase else _nearest(anchors, phrase)
                yield _match(phrase, anchor, rule, "it is the same speaker's turn")

    def names(self) -> Iterator[Match]:
        """Link a speaker whom the input names to that name in the text."""
        for voice, named in self.dialogue.named_by.items():
            name = self.dialogue.names[voice]
            labels = [phrase for phrase in named if self._is_label(phrase)]
            for rule, phrases in (("speaker-label", labels), ("speaker-name", named)):
                for earlier, phrase in pairwise(phrases):
                    yield _match(phrase, earlier, rule, f"both name the speaker {name}")
            own = next((p for p in self.anchors[voice] if _base(p) == "i" and p.voice == voice), None)
            if own:
                rule = "labelled-speaker" if labels else "named-speaker"
                yield _match(own, _nearest(labels or named, own), rule, f"{name} is the speaker")

    def separate_turns(self) -> None:
        """Two speakers whom the input tells apart stay apart, and neither is their own "you"."""
        keep_apart = self.context.clusters.keep_apart
        for turn in self.dialogue.utterances:
            if turn.basis != LABEL or turn.voice not in self.anchors:
                continue
            own, previous = self.anchors[turn.voice][0], turn.previous
            for phrase in turn.phrases:
                if _base(phrase) in _NOT_THE_SPEAKER:
                    keep_apart(own, phrase)
            if previous and previous.basis == LABEL and previous.voice in self.anchors:
                keep_apart(own, self.anchors[previous.voice][0])

    def separate_speeches(self) -> None:
        """A quoted speaker is nobody else in their own words."""
        for speech in self.dialogue.utterances:
            if speech.basis == TAG and speech.speaker:
                for phrase in speech.phrases:
                    if not phrase.excluded and _is_someone_else(phrase):
                        _keep_pronoun_apart(self.context, speech.speaker, phrase)

    def groups(self) -> Iterator[Match]:
        """Link "we" to the last "we" of the same voice, or of the voice that it answers."""
        latest: dict[int | None, Phrase] = {}
        for phrase in self.pronouns["we"]:
            before, other = latest.get(phrase.voice), latest.get(self.dialogue.addressee(phrase))
            latest[phrase.voice] = phrase
            if before:
                rule = "nearby-we" if phrase.sentence - before.sentence <= _NEAR else "distant-we"
                yield _match(phrase, before, rule, "one speaker says both")
            elif other and phrase.sentence - other.sentence <= _SHARED_WE:
                yield _match(phrase, other, "shared-we", "the speakers are talking to each other")

    def addressees(self) -> Iterator[Match]:
        """Link "you" to whoever it is said to."""
        latest: dict[tuple[int, int | None], Phrase] = {}
        salutations = [phrase for phrase in self.pronouns[""] if _is_salutation(self.context, phrase)]
        for phrase in self.pronouns["you"]:
            utterance = self.dialogue.utterance(phrase)
            direct = utterance is not None and self._is_direct(phrase, utterance)
            pair = phrase.voice, utterance.addressee if utterance and direct else None
            before, latest[pair] = latest.get(pair), phrase
            if utterance and direct:
                yield from self._hearer(phrase, utterance, before)
            elif utterance is None:
                yield from _reader(phrase, before, salutations)
            elif before and phrase.sentence - before.sentence <= _SAME_AUDIENCE:
                yield _match(phrase, before, "audience", "one speaker says both to the audience")

    def _hearer(self, phrase: Phrase, utterance: Utterance, before: Phrase | None) -> Iterator[Match]:
        vocative = self._vocative(phrase, utterance)
        if before and before.utterance == phrase.utterance:
            called = self._vocative(before, utterance)
            if called is None or vocative is None or called.text == vocative.text:
                yield _match(phrase, before, "same-hearer", "both are said to one hearer")
            if vocative and vocative is not called:
                yield _match(phrase, vocative, "vocative", f"the hearer is called {_quote(vocative)}")
            return
        if vocative:
            yield _match(phrase, vocative, "vocative", f"the hearer is called {_quote(vocative)}")
        if utterance.hearer:
            yield _match(phrase, utterance.hearer, "told-hearer", f"it is said to {_quote(utterance.hearer)}")
        elif utterance.addressee is not None and utterance.addressee in self.anchors:
            other = _nearest(self.anchors[utterance.addressee], phrase)
            if vocative is None or not _differ(self.context, vocative, other):
                yield _match(phrase, other, self._addressee_rule(utterance), "the two are talking together")
        elif before and (utterance.addressee is not None or not utterance.quoted):
            yield _match(phrase, before, "same-addressee", "one speaker says both to one hearer")

    def _addressee_rule(self, utterance: Utterance) -> str:
        if utterance.quoted:
            return "quoted-addressee"
        return "addressee" if len(self.dialogue.names) == 2 else "last-speaker"

    def _vocative(self, phrase: Phrase, utterance: Utterance) -> Phrase | None:
        """The one in its sentence, or else the nearest."""
        vocatives = utterance.vocatives
        place = bisect_left(vocatives, phrase.index, key=_index)
        around = vocatives[max(0, place - 1) : place + 1]
        nearest = min(around, key=lambda other: abs(other.sentence - phrase.sentence), default=None)
        in_reach = nearest and (utterance.quoted or abs(nearest.sentence - phrase.sentence) <= _NEAR)
        return nearest if in_reach else None

    def _is_direct(self, phrase: Phrase, utterance: Utterance) -> bool:
        """In a long turn, "you" mostly means the audience, or anyone at all."""
        if utterance.quoted or utterance.last - utterance.first <= _SHORT_TURN:
            return True
        ends_in_question = self.context.parse.tokens[utterance.last].text == "?"
        if ends_in_question and utterance.last - phrase.last <= _SHORT_TURN:
            return True
        vocative = self._vocative(phrase, utterance)
        return vocative is not None and vocative.sentence == phrase.sentence

    def _is_label(self, phrase: Phrase) -> bool:
        return self.context.parse.sentences[phrase.sentence].is_speaker_label

    def _who(self, utterance: Utterance) -> str:
        return self.dialogue.names.get(utterance.voice, "one speaker")


def _reader(phrase: Phrase, before: Phrase | None, salutations: list[Phrase]) -> Iterator[Match]:
    """Outside speech, "you" is the reader, whom a letter may name."""
    greeted = _nearest(salutations, phrase) if salutations else None
    if greeted and (before.index if before else -1) < greeted.index < phrase.index:
        yield _match(phrase, greeted, "salutation", f"the letter is to {_quote(greeted)}")
    elif before:
        yield _match(phrase, before, "reader", "the narrator says both to the reader")


def _is_salutation(context: Context, phrase: Phrase) -> bool:
    tokens, start = context.parse.tokens, context.parse.sentences[phrase.sentence].first
    if phrase.utterance is not None or phrase.first > start + 1 or tokens[start].lower != "dear":
        return False
    return phrase.last + 1 < len(tokens) and tokens[phrase.last + 1].text in (",", ":")


def _reflexives(context: Context) -> Iterator[Match]:
    """A reflexive object is its verb's subject, and any other pronoun object is not."""
    headed = {mention.head: mention for mention in reversed(context.mentions)}
    for phrase in context.mentions:
        pronoun, verb = phrase.pronoun, phrase.head.head
        if not pronoun or not verb or pronoun.person != THIRD:
            continue
        head = verb.child(deps.SUBJECT) if phrase.head.dep in (deps.OBJECT, deps.INDIRECT_OBJECT) else None
        subject = headed.get(head) if head else None
        if subject is None:
            continue
        if not pronoun.reflexive:
            _keep_pronoun_apart(context, phrase, subject)
        elif not clash(context.clusters[phrase], context.clusters[subject]):
            yield _match(phrase, subject, "reflexive", f'{_quote(subject)} is the subject of "{verb.text}"')


def _base(phrase: Phrase) -> str:
    """The subject form of a pronoun, and nothing for any other phrase."""
    return phrase.pronoun.base if phrase.pronoun else ""


def _match(phrase: Phrase, antecedent: Phrase, rule: str, fact: str) -> Match:
    return Match(phrase, antecedent, rule, (Evidence("text", fact),))


def _quote(phrase: Phrase) -> str:
    return f'"{phrase.name or phrase.head.text}"'


def _index(phrase: Phrase) -> int:
    return phrase.index


def _nearest(phrases: list[Phrase], to: Phrase) -> Phrase:
    """The last one before it, or else the first."""
    return phrases[max(0, bisect_left(phrases, to.index, key=_index) - 1)]


def _is_individual(phrase: Phrase) -> bool:
    plural = phrase.number is not None and phrase.number.value == PLURAL
    return not phrase.excluded and not plural and _base(phrase) != "it"


def _differ(context: Context, vocative: Phrase, other: Phrase) -> bool:
    """Whether the one who is called cannot be the one who spoke last."""
    one, two = context.clusters[vocative], context.clusters[other]
    named = two.profile.representative
    if vocative.kind == named.kind == NAME:
        return set(vocative.name.lower().split()).isdisjoint(named.name.lower().split())
    return clash(one, two) in ("gender", "number")


def _is_someone_else(phrase: Phrase) -> bool:
    return _base(phrase) in _NOT_THE_SPEAKER or (
        phrase.kind == NAME and phrase.head.dep not in _NAMING_ONESELF
    )


def _keep_pronoun_apart(context: Context, one: Phrase, other: Phrase) -> None:
    """Ban only what is still a bare pronoun: one wrong ban between two names would cut a chain in two."""
    clusters = context.clusters
    if any(clusters[p].profile.representative.kind == PRONOUN for p in (one, other)):
        clusters.keep_apart(one, other)
