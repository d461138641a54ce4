"""What English words have in common, by the embedder. Ask `knows_meanings` first."""

from enrichment.language.meanings import PERSONS, meaning_of
from enrichment.language.pipelines import meaning_model
from enrichment.language.senses import TIE, vector_of
from enrichment.language.ties import MUTUAL
from prose.words import word_set

# Opposites are near each other too: "dead" and "alive" have a cosine of 0.72.
SYNONYMS = 0.75
# The embedder cannot be asked this: it puts a parent nearer to a woman than a father to a man.
MEN = word_set("father dad papa son brother husband uncle nephew grandfather grandson king lord")
WOMEN = word_set(
    "mother mom mum mama daughter sister wife aunt niece grandmother granddaughter queen lady"
)


def knows_meanings(language: str = "en") -> bool:
    return language == "en" and meaning_model().is_ready()


def likeness(word: str, other: str) -> float:
    """Their cosine, but none for a father and a mother."""
    word, other = word.lower(), other.lower()
    both = {word.removesuffix("s"), other.removesuffix("s")}
    if both & MEN and both & WOMEN:
        return 0
    return float(vector_of(word) @ vector_of(other))


def tie_of_role(role: str) -> str:
    """`parent_of` for a dad, `parent_of_back` for kids, and nothing for a ship or a job."""
    meaning = meaning_of(role)
    is_someone = meaning in (*PERSONS, "faction") or (not meaning and role.endswith("s"))
    return TIE.of(f"be {role.lower()} of") if is_someone else ""


def turned(tie: str) -> str:
    """The same tie, from its other end."""
    if not tie or tie in MUTUAL:
        return tie
    return tie.removesuffix("_back") if tie.endswith("_back") else f"{tie}_back"
