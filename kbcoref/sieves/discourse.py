"""The discourse sieve: "I", "we" and "you" follow the speakers."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from kbcoref.clusters.agreement import clash, is_third_person_pronoun
from kbcoref.clusters.binding import subject_over
from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.groups import possible_groups
from kbcoref.dialogue.firms import is_speaking_firm
from kbcoref.dialogue.utterances import ACTION, CONTINUATION, LABEL, TAG, Utterance
from kbcoref.document import Evidence
from kbcoref.english.attributes import PLURAL, THIRD
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.mentions.relatives import owned_relatives
from kbcoref.parsing import deps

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
    yield from _namings(context)
    voices.separate_turns()
    yield from voices.plurals()
    yield from voices.addressees()
    voices.separate_speeches()
    yield from _reflexives(context)
    yield from _dislocations(context)
    _separate_groups(context)
    _separate_relatives(context)


def _separate_groups(context: Context) -> None:
    for mention, (one, other) in possible_groups(context):
        for pair in ((mention, one), (mention, other), (one, other)):
            context.clusters.keep_apart(
                *pair, only_pronouns=pair[0] is one and NAME in (one.kind, other.kind)
            )


def _separate_relatives(context: Context) -> None:
    """ "Her mother" is not "her", by however many steps."""
    for relative, owner in owned_relatives(context.mentions):
        context.clusters.keep_apart(relative, owner)


class _Voices:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.dialogue = context.dialogue
        self.pronouns: defaultdict[str, list[CandidateMention]] = defaultdict(list)
        for mention in context.mentions:
            self.pronouns[mention.base].append(mention)
        anchors = {voice: list(named) for voice, named in self.dialogue.named_by.items()}
        for candidate in self.pronouns["i"]:
            anchors.setdefault(candidate.voice, []).append(candidate)
        for utterance in self.dialogue.utterances:
            if utterance.speaker and _is_individual(utterance.speaker):
                anchors.setdefault(utterance.voice, []).append(utterance.speaker)
        # The mentions that stand for each voice, in the order of the text.
        self.anchors = {voice: sorted(found, key=_index) for voice, found in anchors.items()}

    def speakers(self) -> Iterator[Match]:
        """Link "I" to whoever says it."""
        latest: dict[int, CandidateMention] = {}
        narrated: dict[int, CandidateMention] = {}
        for mention in self.pronouns["i"]:
            utterance, before = self.dialogue.utterance(mention), latest.get(mention.voice)
            latest[mention.voice] = mention
            if utterance is None:
                # The "I" of a speech may be linked only to its tag, which is this one.
                if earlier := narrated.get(mention.voice, before):
                    yield _match(mention, earlier, "narrator", "the narrator says both")
                if mention.voice not in narrated and (writer := self.dialogue.signatures.get(mention.voice)):
                    yield _match(writer, mention, "signature", f"{_quote(writer)} signs the letter")
                narrated[mention.voice] = mention
            elif before and before.utterance == mention.utterance:
                yield _match(mention, before, "same-speech", f"{self._who(utterance)} says both")
            else:
                yield from self._first_of_speech(mention, utterance, before)

    def _first_of_speech(
        self, mention: CandidateMention, utterance: Utterance, before: CandidateMention | None
    ) -> Iterator[Match]:
        rule = _SPEAKER_RULES.get(utterance.basis, "alternating-speaker")
        speaker = utterance.speaker
        if speaker and _is_individual(speaker):
            direct = "acting-speaker" if utterance.basis == ACTION else "quoted-speaker"
            yield _match(mention, speaker, direct, f"{_quote(speaker)} is the speaker")
        if utterance.basis == LABEL:
            if before:
                yield _match(mention, before, rule, f"{self._who(utterance)} says both")
        elif speaker is None:
            anchors = self.anchors[mention.voice]
            later = bisect_left(anchors, utterance.last, key=lambda anchor: anchor.first)
            if anchors[0] is not mention or later < len(anchors):
                anchor = anchors[later] if anchors[0] is mention else _nearest(anchors, mention)
                yield _match(mention, anchor, rule, "it is the same speaker's turn")

    def names(self) -> Iterator[Match]:
        """Link a speaker whom the input names to that name in the text."""
        for voice, named in self.dialogue.named_by.items():
            name = self.dialogue.names[voice]
            labels = [mention for mention in named if self._is_label(mention)]
            for rule, mentions in (("speaker-label", labels), ("speaker-name", named)):
                for earlier, mention in pairwise(mentions):
                    yield _match(mention, earlier, rule, f"both name the speaker {name}")
            own = next((p for p in self.anchors[voice] if p.base == "i" and p.voice == voice), None)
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
            for mention in turn.mentions:
                if mention.base in _NOT_THE_SPEAKER:
                    keep_apart(own, mention)
            if previous and previous.basis == LABEL and previous.voice in self.anchors:
                keep_apart(own, self.anchors[previous.voice][0])

    def separate_speeches(self) -> None:
        """A quoted speaker is nobody else in their own words."""
        for speech in self.dialogue.utterances:
            if speech.basis == TAG and speech.speaker:
                for mention in speech.mentions:
                    if not mention.excluded and _is_someone_else(mention):
                        self.context.clusters.keep_apart(speech.speaker, mention, only_pronouns=True)

    def plurals(self) -> Iterator[Match]:
        """Link "we" to the last "we" of the same voice, or of the voice that it answers."""
        latest: dict[int | None, CandidateMention] = {}
        for mention in self.pronouns["we"]:
            before, other = latest.get(mention.voice), latest.get(self.dialogue.addressee(mention))
            latest[mention.voice] = mention
            if firm := self._speaking_firm(mention, before):
                yield _match(mention, firm, "speaking-firm", f"{_quote(firm)} is the speaker")
            elif before:
                rule = "nearby-we" if mention.sentence - before.sentence <= _NEAR else "distant-we"
                yield _match(mention, before, rule, "one speaker says both")
            elif other and mention.sentence - other.sentence <= _SHARED_WE:
                yield _match(mention, other, "shared-we", "the speakers are talking to each other")

    def _speaking_firm(
        self, we: CandidateMention, before: CandidateMention | None
    ) -> CandidateMention | None:
        """Only the first "we" near its name needs it."""
        first = max(we.sentence - 1, before.sentence + 1 if before else 0)
        names = (name for sentence in self.context.by_sentence[first : we.sentence + 1] for name in sentence)
        return next((name for name in names if is_speaking_firm(self.context.parse, name, we)), None)

    def addressees(self) -> Iterator[Match]:
        """Link "you" to whoever it is said to."""
        latest: dict[tuple[int, int | None], CandidateMention] = {}
        salutations = [mention for mention in self.pronouns[""] if _is_salutation(self.context, mention)]
        for mention in self.pronouns["you"]:
            utterance = self.dialogue.utterance(mention)
            direct = utterance is not None and self._is_direct(mention, utterance)
            pair = mention.voice, utterance.addressee if utterance and direct else None
            before, latest[pair] = latest.get(pair), mention
            if utterance and direct:
                yield from self._hearer(mention, utterance, before)
            elif utterance is None:
                yield from _reader(mention, before, salutations)
            elif before and mention.sentence - before.sentence <= _SAME_AUDIENCE:
                yield _match(mention, before, "audience", "one speaker says both to the audience")

    def _hearer(
        self, mention: CandidateMention, utterance: Utterance, before: CandidateMention | None
    ) -> Iterator[Match]:
        vocative = self._vocative(mention, utterance)
        if before and before.utterance == mention.utterance:
            called = self._vocative(before, utterance)
            if called is None or vocative is None or called.text == vocative.text:
                yield _match(mention, before, "same-hearer", "both are said to one hearer")
            if vocative and vocative is not called:
                yield _match(mention, vocative, "vocative", f"the hearer is called {_quote(vocative)}")
            return
        if vocative:
            yield _match(mention, vocative, "vocative", f"the hearer is called {_quote(vocative)}")
        if utterance.hearer:
            yield _match(
                mention, utterance.hearer, "told-hearer", f"it is said to {_quote(utterance.hearer)}"
            )
        elif utterance.addressee is not None and utterance.addressee in self.anchors:
            other = _nearest(self.anchors[utterance.addressee], mention)
            if vocative is None or not _differ(self.context, vocative, other):
                yield _match(mention, other, self._addressee_rule(utterance), "the two are talking together")
        elif before and (utterance.addressee is not None or not utterance.quoted):
            yield _match(mention, before, "same-addressee", "one speaker says both to one hearer")

    def _addressee_rule(self, utterance: Utterance) -> str:
        if utterance.quoted:
            return "quoted-addressee"
        return "addressee" if len(self.dialogue.names) == 2 else "last-speaker"

    def _vocative(self, mention: CandidateMention, utterance: Utterance) -> CandidateMention | None:
        """The one in its sentence, or else the nearest."""
        vocatives = utterance.vocatives
        place = bisect_left(vocatives, mention.index, key=_index)
        around = vocatives[max(0, place - 1) : place + 1]
        nearest = min(around, key=lambda other: abs(other.sentence - mention.sentence), default=None)
        in_reach = nearest and (utterance.quoted or abs(nearest.sentence - mention.sentence) <= _NEAR)
        return nearest if in_reach else None

    def _is_direct(self, mention: CandidateMention, utterance: Utterance) -> bool:
        """In a long turn, "you" mostly means the audience, or anyone at all."""
        if utterance.quoted or utterance.last - utterance.first <= _SHORT_TURN:
            return True
        ends_in_question = self.context.parse.tokens[utterance.last].text == "?"
        if ends_in_question and utterance.last - mention.last <= _SHORT_TURN:
            return True
        vocative = self._vocative(mention, utterance)
        return vocative is not None and vocative.sentence == mention.sentence

    def _is_label(self, mention: CandidateMention) -> bool:
        return self.context.parse.sentences[mention.sentence].is_speaker_label

    def _who(self, utterance: Utterance) -> str:
        return self.dialogue.names.get(utterance.voice, "one speaker")


def _reader(
    mention: CandidateMention, before: CandidateMention | None, salutations: list[CandidateMention]
) -> Iterator[Match]:
    """Outside speech, "you" is the reader, whom a letter may name."""
    greeted = _nearest(salutations, mention) if salutations else None
    if greeted and (before.index if before else -1) < greeted.index < mention.index:
        yield _match(mention, greeted, "salutation", f"the letter is to {_quote(greeted)}")
    elif before:
        yield _match(mention, before, "reader", "the narrator says both to the reader")


def _is_salutation(context: Context, mention: CandidateMention) -> bool:
    tokens, start = context.parse.tokens, context.parse.sentences[mention.sentence].first
    if mention.utterance is not None or mention.first > start + 1 or tokens[start].lower != "dear":
        return False
    return mention.last + 1 < len(tokens) and tokens[mention.last + 1].text in (",", ":")


def _namings(context: Context) -> Iterator[Match]:
    """ "My name is Ann Hill", "Her name was Ann"."""
    headed = {mention.head: mention for mention in context.mentions if not mention.members}
    for name in headed.values():
        verb = name.head.head
        if (
            name.person_name
            and name.head.dep == deps.PREDICATE_NOUN
            and verb
            and not verb.child(deps.NEGATION)
        ):
            noun = verb.child(deps.SUBJECT)
            owner = noun.child(deps.POSSESSOR) if noun and noun.lower == "name" else None
            if owner in headed and owner.index < name.first and headed[owner].base in ("i", "he", "she"):
                yield _match(name, headed[owner], "own-name", f"the text gives {_quote(name)} as the name")


def _reflexives(context: Context) -> Iterator[Match]:
    """A reflexive object is its verb's subject, and any other pronoun object is not."""
    headed = {mention.head: mention for mention in reversed(context.mentions)}
    for mention in context.mentions:
        pronoun, verb = mention.pronoun, mention.head.head
        if not pronoun or not verb or pronoun.person != THIRD:
            continue
        head = subject_over(mention.head)
        subject = headed.get(head) if head else None
        if subject is None:
            continue
        if not pronoun.reflexive:
            context.clusters.keep_apart(mention, subject, only_pronouns=True)
        elif not clash(context.clusters[mention], context.clusters[subject]):
            yield _match(mention, subject, "reflexive", f'{_quote(subject)} is the subject of "{verb.text}"')


def _dislocations(context: Context) -> Iterator[Match]:
    """ "The parcel I ordered, it never came" has one subject twice."""
    for pronoun in filter(is_third_person_pronoun, context.mentions):
        word, start = pronoun.head, context.parse.sentences[pronoun.sentence].first
        if (
            word.dep not in deps.SUBJECTS
            or word.index == start
            or context.parse.tokens[word.index - 1].text != ","
        ):
            continue
        for other in context.by_sentence[pronoun.sentence]:
            is_subject = (
                other.head.dep in deps.SUBJECTS and other.head.head is word.head and not other.pronoun
            )
            if (
                is_subject
                and other.first == start
                and not clash(context.clusters[pronoun], context.clusters[other])
            ):
                yield _match(
                    pronoun, other, "dislocation", f"{_quote(other)} is the subject of the same verb"
                )
                break


def _match(mention: CandidateMention, antecedent: CandidateMention, rule: str, fact: str) -> Match:
    return Match(mention, antecedent, rule, (Evidence("text", fact),))


def _quote(mention: CandidateMention) -> str:
    return f'"{mention.name or mention.head.text}"'


def _index(mention: CandidateMention) -> int:
    return mention.index


def _nearest(mentions: list[CandidateMention], to: CandidateMention) -> CandidateMention:
    """The last one before it, or else the first."""
    return mentions[max(0, bisect_left(mentions, to.index, key=_index) - 1)]


def _is_individual(mention: CandidateMention) -> bool:
    plural = mention.number is not None and mention.number.value == PLURAL
    return not mention.excluded and not plural and mention.base != "it"


def _differ(context: Context, vocative: CandidateMention, other: CandidateMention) -> bool:
    """Whether the one who is called cannot be the one who spoke last."""
    one, two = context.clusters[vocative], context.clusters[other]
    named = two.attributes.representative
    if vocative.kind == named.kind == NAME:
        return set(vocative.name.lower().split()).isdisjoint(named.name.lower().split())
    return clash(one, two) in ("gender", "number")


def _is_someone_else(mention: CandidateMention) -> bool:
    return mention.base in _NOT_THE_SPEAKER or (
        mention.kind == NAME and mention.head.dep not in _NAMING_ONESELF
    )
