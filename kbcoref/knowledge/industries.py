"""What newspapers call a firm of each industry. WordNet has no "chipmaker", and its "miner" is a person."""

from __future__ import annotations

import re
from collections.abc import Iterator

_NOUNS = {
    r"\bairlines?\b|\bairways\b|\bair lines\b": "airline carrier",
    r"automotive(?! (?:parts|retail|serv|repair))|automobiles?\b(?! (?:&|parts|deal|repair))|\bmotors?$"
    r"|\bcar (?:manufact|brand|maker)|auto & truck": "carmaker automaker manufacturer maker",
    r"aerospace|aircraft manufact": "planemaker manufacturer maker",
    r"\bretail(?:ers?|ing)?\b(?! (?:bank|reit))|\bstores?\b|e-commerce": "retailer chain",
    r"supermarket|grocery": "supermarket grocer retailer chain",
    r"restaurants?\b|fast.food|coffeehouse|\bhotels?\b(?! &)": "chain",
    r"\bbank(?:s|ing)?\b(?! &)": "bank lender",
    r"\binsur|reinsur": "insurer",
    r"pharmaceutic": "drugmaker manufacturer maker",
    r"semiconductor": "chipmaker manufacturer maker",
    r"software|video game": "developer maker vendor",
    r"electronics|manufactur|machinery|chemicals?\b|\bfoods?$|food processing": "manufacturer maker producer",
    r"\bsteel\b": "steelmaker producer maker",
    r"\bmining\b": "miner producer",
    r"\boil\b(?! & gas equip)|petroleum": "producer",
    r"brew": "brewer brewery",
    r"telecom|mobile network|wireless": "carrier operator provider",
    r"\butilit|electric power": "utility supplier provider",
    r"broadcast|television": "broadcaster network",
    r"publishing": "publisher",
    r"railway|railroad": "operator",
    r"homebuild|housebuild|home construction": "builder housebuilder homebuilder",
}
_PATTERNS = [(re.compile(pattern), nouns.split()) for pattern, nouns in _NOUNS.items()]

# These fit any firm that is large enough to be known.
NOUNS_OF_A_KNOWN_FIRM = ("giant", "group", "multinational", "brand")


def nouns_of_industry(words: str) -> Iterator[str]:
    """From an industry's name, or any phrase that holds one: "German automotive company"."""
    words = words.lower()
    return (noun for pattern, nouns in _PATTERNS if pattern.search(words) for noun in nouns)
