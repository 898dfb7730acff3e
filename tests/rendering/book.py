"""A story that is long enough to count as a book, from a few dozen frames."""

import random

# The full name, the short one, and the pronouns.
PEOPLE = [
    ("Anne Harding", "Anne", "she", "her", "her"),
    ("Miss Clara Finch", "Clara", "she", "her", "her"),
    ("Mrs. Dalton", "Mrs. Dalton", "she", "her", "her"),
    ("Mr. Robert Lane", "Mr. Lane", "he", "him", "his"),
    ("Captain Henry Moss", "Henry", "he", "him", "his"),
    ("Mr. Wick", "Mr. Wick", "he", "him", "his"),
]
NARRATION = [
    "{Full} came down the lane, and {he} stopped at the gate.",
    "{A} opened the letter. {He} read it twice, and put it in {his} pocket.",
    "{His} mother had died long ago, and {he} hardly remembered her.",
    "{A} thought of {his} sister. The sister had married, and her husband was a lawyer.",
    "{A} saw {B} in the garden, and {he} waved.",
    "The maid brought the tea. She set it down, and the maid left.",
    "A stranger stood by the church. He seemed tired, and nobody knew him.",
    "{B} told {A} about the ball, and {he} laughed.",
    "The house was cold, for its windows faced north.",
    "{A} and {B} walked to Ashby. They liked the village.",
    "{His} father was asleep, so {A} did not wake him.",
    "The doctor called on {A}. He advised {him} to rest.",
    "{A} blamed {him}self, though {he} said nothing.",
    "{A} lost {his} gloves, and {B} found them.",
    "The carriage arrived late. It was covered in mud.",
]
WORDS = [
    "I have not seen you for a week",
    "You know that I cannot stay",
    "I told my father everything",
    "My dear, you must not be angry with me",
    "I hope that your journey was easy",
    "It will rain before the evening",
    "Nobody could be kinder than you",
    "I think that {C} will come, for I asked",
    "You are mistaken, {B}",
    "That is a great pity",
    "I shall go to Ashby myself",
    "We must not keep the horses waiting",
]
TAGGED = ["“{words},” said {A}.", "“{words},” {he} said, and took {his} hat.", "{A} smiled. “{words}.”"]
PASSING = ["“Take care,” cried a porter.", "“I want my fare,” said a coachman.", "“Who is there?”"]


def book(words=6600):
    chance, paragraphs = random.Random(0), []

    def filled(frame, one, other):
        full, short, he, him, his = one
        third = chance.choice([person for person in PEOPLE if person not in (one, other)])
        slots = {"he": he, "him": him, "his": his, "He": he.title(), "His": his.title()}
        return frame.format(Full=full, A=short, B=other[1], C=third[1], **slots)

    while sum(paragraph.count(" ") + 1 for paragraph in paragraphs) < words:
        pair = chance.sample(PEOPLE, 2)
        for one, other in (pair, pair[::-1]):
            frames = [NARRATION[0], *chance.sample(NARRATION[1:], 3)]
            paragraphs.append(" ".join(filled(frame, one, other) for frame in frames))
        for turn in range(chance.randrange(3, 9)):
            frame = chance.choice(TAGGED) if turn == 0 or chance.random() < 0.2 else "“{words}.”"
            frame = frame.replace("{words}", chance.choice(WORDS))
            paragraphs.append(filled(frame, pair[turn % 2], pair[1 - turn % 2]))
        if chance.random() < 0.2:
            paragraphs += ["The street was noisy.", chance.choice(PASSING)]
    return "\n\n".join(paragraphs)
