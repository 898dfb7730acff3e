"""What the words around a quotation say about who speaks it, and to whom."""

from __future__ import annotations

from dataclasses import dataclass

from kbcoref.dialogue.quotations import Quotation, ending
from kbcoref.english.attributes import ANIMATE
from kbcoref.mentions.candidate import NAME, NOUN, PRONOUN, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_REPORTING_VERBS = frozenset(
    """accuse acknowledge add admit advise affirm agree announce answer apologise apologize argue ask assent
    assert assure bark beg begin bellow blurt boast breathe call caution chuckle claim command comment
    complain concede conclude confess confide confirm continue counter cry declare demand describe drawl echo
    ejaculate emphasise emphasize enquire entreat exclaim explain falter gasp greet groan growl grumble grunt
    hiss holler implore inform inquire insist interject interpose interrupt joke lament laugh maintain mention
    moan mumble murmur muse mutter note object observe offer order persist plead post pray proclaim promise
    protest pursue quip quoth reassure recall recount reflect rejoin remark remind repeat reply report respond
    resume retort return roar say scold scream shout shriek sigh snap snarl sneer sob speak stammer state
    stress suggest tease tell testify think tweet urge venture vow wail warn whimper whisper wonder write
    yell""".split()
)
_VERBS_WITH_HEARER = frozenset(
    "advise answer ask assure beg greet implore inform promise reassure remind tell urge warn".split()
)
_SHARE_A_SUBJECT = frozenset(
    {deps.CONJUNCT, deps.OPEN_CLAUSE, deps.ADVERBIAL_CLAUSE, deps.PREPOSITION_CLAUSE, deps.PREPOSITION}
)
BREAKS = frozenset({",", ".", "!", "?", ";", ":", '"', "'", "-", "--", "—", "–", "...", "…"})
_LONGEST_TAG = 12
_LONGEST_LEAD_IN = 40


@dataclass(frozen=True, slots=True)
class Attribution:
    """The mentions that stand for a quotation's speaker and hearer."""

    speaker: CandidateMention
    hearer: CandidateMention | None = None


class Attributor:
    """Reads tags such as "said Ann" by word order first, because parsers often misread inverted ones."""

    def __init__(
        self, parse: Parse, mentions: list[CandidateMention], quoted: list[Quotation | None]
    ) -> None:
        self._parse = parse
        self._tokens = parse.tokens
        self._quoted = quoted
        self._headed: dict[int, CandidateMention] = {}
        self._starting: dict[int, CandidateMention] = {}
        for mention in sorted(mentions, key=lambda mention: mention.excluded is not None):
            self._headed.setdefault(mention.head.index, mention)
            self._starting.setdefault(mention.first, mention)

    def tag(self, quotation: Quotation) -> Attribution | None:
        """From a reporting clause beside the quotation."""
        return self._tag_after(quotation) or self._lead_in(quotation)

    def actor(self, sentence: int, quotation: Quotation) -> CandidateMention | None:
        """The person who acts in a sentence of narration: 'Ann stood up. "I am going."'"""
        for root in self._parse.sentences[sentence].roots:
            subject = self._subject(root, quotation)
            if subject and can_speak(subject):
                return subject
        return None

    def _tag_after(self, quotation: Quotation) -> Attribution | None:
        words = self._narration(quotation, range(quotation.last + 1, quotation.last + 1 + _LONGEST_TAG))
        end = ending(self._parse, quotation.last)[-1]
        while words and words[0].text in BREAKS and words[0].text not in ".;:":
            end = "," if words.pop(0).text == "," else end
        if not words or self._paragraph(words[0].index) != self._paragraph(quotation.last):
            return None
        words = [word for word in words if word.sentence == words[0].sentence]
        runs_on = end == "," or (words[0].text.islower() and end in "?!-—….")
        if end == "." and not runs_on:
            return None
        if words[0].lower == "according":
            return self._attribute(self._starting.get(words[0].index + 2), words[0], quotation)
        for position, word in enumerate(words):
            if word.lower in ("and", "but", "which", "that", ";", ".") and position == 0:
                break
            if position == 0 and (
                reports(word) or (runs_on and (word.tag == "VBD" or word.lower.endswith("ed")))
            ):
                speaker = self._inverted_subject(word) or self._subject(word, quotation)
                return self._attribute(speaker, word, quotation)
            if reports(word) or (runs_on and word.tag in ("VBD", "VBZ") and word.lemma != "be"):
                speaker = self._subject(word, quotation) or self._starting.get(words[0].index)
                if not runs_on and _has_own_report(word, quotation):
                    return None
                if speaker and speaker.first == words[0].index and (reports(word) or can_speak(speaker)):
                    return self._attribute(speaker, word, quotation)
        return None

    def _lead_in(self, quotation: Quotation) -> Attribution | None:
        places = range(quotation.first - 1, quotation.first - 1 - _LONGEST_LEAD_IN, -1)
        words = self._narration(quotation, places)
        if not words or words[0].text in (".", "!", "?"):
            return None
        words = [word for word in words if word.sentence == words[0].sentence]
        introduces = words[0].text in (",", ":", "--", "—")
        if not introduces and words[0].sentence != self._tokens[quotation.first].sentence:
            return None
        for word in words:
            if reports(word):
                inverted = word is words[-1] and self._inverted_subject(word)
                if found := self._attribute(inverted or self._subject(word, quotation), word, quotation):
                    return found
            elif word.lower == "according" and (source := self._starting.get(word.index + 2)):
                return self._attribute(source, word, quotation)
        actor = self.actor(words[0].sentence, quotation) if introduces else None
        return Attribution(actor) if actor else None

    def _narration(self, quotation: Quotation, places: range) -> list[Token]:
        words = []
        for index in places:
            if not 0 <= index < len(self._tokens) or self._quoted[index] is not quotation.parent:
                break
            words.append(self._tokens[index])
        return words

    def _inverted_subject(self, verb: Token) -> CandidateMention | None:
        mention = self._starting.get(verb.index + 1)
        if mention is None:
            return None
        # In "said company president Ann Lee" the parser may have cut the role from the name.
        name = self._starting.get(mention.last + 1)
        return name if name and name.kind == NAME and mention.kind == NOUN else mention

    def _subject(self, verb: Token, quotation: Quotation) -> CandidateMention | None:
        for _ in range(4):
            subject = verb.child(*deps.SUBJECTS)
            if subject is not None and subject.tag in ("WP", "WDT") and verb.head:
                subject = verb.head
            if subject is not None:
                outside = self._quoted[subject.index] is quotation.parent
                return self._headed.get(subject.index) if outside else None
            if verb.head is None or verb.dep not in _SHARE_A_SUBJECT:
                break
            verb = verb.head
        return None

    def _attribute(
        self, speaker: CandidateMention | None, verb: Token, quotation: Quotation
    ) -> Attribution | None:
        if speaker is None or self._quoted[speaker.head.index] is not quotation.parent:
            return None
        speaker = self._owner_of_voice(speaker)
        hearer = self._hearer(verb)
        if verb.child(deps.PASSIVE_SUBJECT) and verb.lemma in _VERBS_WITH_HEARER:
            return None
        usable = hearer and hearer is not speaker and self._quoted[hearer.head.index] is quotation.parent
        return Attribution(speaker, hearer if usable else None)

    def _owner_of_voice(self, speaker: CandidateMention) -> CandidateMention:
        """Ann, in "said Ann's voice" and "said the voice of Ann"."""
        if speaker.head.lemma != "voice":
            return speaker
        of = speaker.head.child(deps.PREPOSITION)
        owner = speaker.head.child(deps.POSSESSOR) or (
            of and of.lower == "of" and of.child(deps.PREPOSITION_OBJECT)
        )
        return self._headed.get(owner.index, speaker) if owner else speaker

    def _hearer(self, verb: Token) -> CandidateMention | None:
        for child in verb.children:
            head = None
            if child.lower == "to":
                head = child.child(deps.PREPOSITION_OBJECT)
            elif child.dep in (deps.OBJECT, deps.INDIRECT_OBJECT) and verb.lemma in _VERBS_WITH_HEARER:
                head = child
            if head and (mention := self._headed.get(head.index)) and can_speak(mention):
                return mention
        return None

    def _paragraph(self, token: int) -> int:
        return self._parse.sentences[self._tokens[token].sentence].paragraph


def reports(word: Token) -> bool:
    return word.lemma in _REPORTING_VERBS and word.tag.startswith("VB")


def _has_own_report(verb: Token, quotation: Quotation) -> bool:
    """In '"Why?" Ann said that she did not know', Ann answers the quotation."""
    clause = verb.child(deps.COMPLEMENT_CLAUSE)
    return clause is not None and clause.index > max(verb.index, quotation.last)


def can_speak(mention: CandidateMention) -> bool:
    if mention.kind == PRONOUN:
        return mention.pronoun is not None and mention.pronoun.base in ("i", "we", "he", "she", "they")
    if mention.animacy:
        return mention.animacy.value == ANIMATE
    return mention.is_person if mention.entity_type else mention.kind == NAME
