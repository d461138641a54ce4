"""The English that the rules know: nouns by the kind of thing they name, and verbs by weight."""

from prose.stems import stem
from prose.words import IRREGULAR_PAST, word_set

TITLES = word_set(
    "lord lady sir dame king queen prince princess duke duchess baron baroness count countess "
    "earl emperor empress captain commander general admiral sergeant lieutenant marshal mayor "
    "master mistress madam madame father mother brother sister aunt uncle granny doctor dr mr "
    "mrs ms miss professor abbot abbess bishop elder chief warden sheriff inspector constable "
    "magister magistrate archmage governor chancellor judge saint old squire widow agent"
)
ANCESTRIES = word_set(
    "human elf dwarf halfling gnome orc tiefling dragonborn genasi kenku tabaxi drow aasimar "
    "goliath firbolg half-elf half-orc elves dwarves elven dwarven elvish dwarvish warforged"
)
NOUNS_BY_KIND = {
    "character": (TITLES - {"old"})
    | ANCESTRIES
    | word_set(
        "male female man woman boy girl child lad lass maiden "
        "son daughter wife husband cousin nephew niece "
        "friend ally enemy rival leader boss owner keeper guard knight soldier mercenary thug "
        "assassin thief spy smuggler pirate bandit merchant trader noble heir priest priestess "
        "cleric monk nun druid ranger paladin rogue bard wizard witch mage sorcerer sorceress "
        "warlock necromancer alchemist healer herbalist scholar sage scribe librarian clerk "
        "apprentice mentor servant maid butler steward farmer hunter sailor miller baker cook "
        "barmaid bartender fence informant investigator detective worker representative envoy "
        "negotiator guide scout pilot engineer hacker fixer medic officer hermit orphan stranger "
        "warrior fighter cultist acolyte chieftain ruler bodyguard tailor jeweller peasant "
        "sibling parent member patron proprietor oracle seer ghost poltergeist vampire lich"
    ),
    "location": word_set(
        "city town village hamlet ward district quarter street road lane alley way avenue square "
        "market bridge gate tower keep castle fort fortress citadel palace manor hall guildhall "
        "inn tavern pub alehouse shop store bakery smithy forge mill farm temple shrine church "
        "chapel abbey monastery cathedral library academy university prison dungeon crypt tomb "
        "cave cavern caves mine mines ruin ruins forest wood woods grove swamp marsh fen moor "
        "desert valley vale hill hills mountain mountains mount peak pass river lake sea bay "
        "coast island isle isles harbor harbour port docks kingdom realm province land lands "
        "warehouse lighthouse station outpost camp hideout lair planet moon hollow crossing "
        "falls cove reach sewers catacombs estate mansion yard barrow spire plains wastes hotel"
    ),
    "faction": word_set(
        "guild order cult gang clan tribe family company band crew brotherhood sisterhood "
        "fellowship society circle council court league alliance syndicate cartel legion army "
        "watch sisters brothers knights faction organisation organization network coven empire "
        "corporation consortium covenant conclave house union militia ring"
    )
    - {"ring"},
    "item": word_set(
        "sword blade dagger axe hammer spear bow staff wand shield armor armour helm crown ring "
        "amulet pendant necklace locket cloak orb gem jewel stone crystal key lantern mirror "
        "chalice idol relic artifact artefact potion horn compass ship vessel mask scepter "
        "sceptre longsword greatsword weapon talisman"
    ),
    "creature": word_set(
        "dragon wyrm troll ogre giant demon devil beast monster serpent wolf hound dog cat horse "
        "raven owl rat spider goblin kobold hag golem beholder kraken elemental familiar bear"
    ),
    "document": word_set("book tome letter journal diary ledger map scroll codex treaty charter"),
    "event": word_set("battle war siege festival feast fair ball tournament massacre rebellion"),
}
KIND_OF_NOUN = {noun: kind for kind, nouns in NOUNS_BY_KIND.items() for noun in nouns}
KIND_OF_FOLDER = {
    folder: kind
    for kind, folders in {
        "character": "npc npcs pcs characters people",
        "location": "places locations regions settlements",
        "faction": "factions groups organisations organizations",
        "item": "items",
        "creature": "creatures monsters bestiary",
    }.items()
    for folder in folders.split()
}
TRADE_ENDINGS = ("smith", "keeper", "master", "maker", "monger", "wright", "mancer", "woman")

# Capitalised at the table, yet no part of the world.
NOT_NAMES = ANCESTRIES | word_set(
    "strength dexterity constitution intelligence wisdom charisma insight perception persuasion "
    "intimidation deception stealth athletics acrobatics arcana investigation survival medicine "
    "performance initiative rest session chapter scene encounter recap summary note notes level "
    "loot xp gp hp dc npc npcs pc pcs gm dm party players lawful chaotic neutral "
    "good evil attack points god heaven "
    "monday tuesday wednesday thursday friday saturday sunday january february march april june "
    "july august september october november december north south east west majesty highness"
)
OPENERS = word_set(
    "yesterday today tonight tomorrow later meanwhile afterwards next last perhaps maybe whenever "
    "wherever whatever however thus therefore instead alas oh yes well dear rumour rumor"
)

# Deeds that change the story, which a GM wants on a timeline even from a long write-up.
TURNING_POINTS = frozenset(
    map(
        stem,
        word_set(
            "kill slay slew murder assassinate die perish drown execute defeat destroy burn "
            "burnt sink sank attack ambush raid invade besiege stab shoot shot poison wound "
            "knock fight fought duel betray steal stole rob kidnap abduct capture "
            "arrest imprison rescue free save heal cure resurrect curse banish summon escape "
            "flee fled vanish disappear hire recruit join marry swear swore vow promise "
            "reveal confess admit discover learn learnt uncover warn threaten blackmail bribe "
            "accuse give gave sell sold buy bought pay paid deliver receive inherit win won "
            "meet met surrender crown appoint exile beg"
        ),
    )
)
# Deeds that matter in a terse note, where every line was worth writing down.
DEEDS = frozenset(
    map(
        stem,
        word_set(
            "arrive leave left return travel go went come came reach enter visit sail ride rode "
            "find found take took bring brought send sent tell told ask offer refuse accept "
            "show hand open close lock break broke hide hid lead led follow chase catch caught "
            "help lose lost fall fell run ran write wrote sign seal order demand trade search "
            "question interrogate convince persuade trick lie cast build built become became "
            "throw threw strike struck set seize smuggle plant announce declare agree "
            "identify repair lend lent borrow carry cut drink drank wake woke sneak slip"
        ),
    )
)
# Verbs that say what someone is like, rather than what they did.
TRAIT_VERBS = word_set(
    "fears hates loves wants seeks owes wears carries speaks worships distrusts despises "
    "collects hides keeps suffers limps believes dreams specializes specialises sells"
)
PRESENT_STATES = word_set("works lives owns knows rules serves commands employs belongs lies")
STATES = word_set(
    "dead alive missing blind deaf mute cursed undead immortal pregnant wanted imprisoned exiled "
    "haunted abandoned ruined destroyed sealed besieged bankrupt poisoned possessed crippled "
    "honest loyal cruel greedy paranoid ambitious cowardly ruthless devout wealthy famous "
    "notorious afraid terrified obsessed allergic addicted immune sentient magical forged"
)
# What follows one of these was not stated as a fact.
HEDGES = word_set(
    "if unless whether might may could would should will maybe perhaps possibly probably "
    "supposedly allegedly rumor rumour rumors rumours rumored rumoured suspect suspects "
    "suspected wonder wonders wondered claims claimed pretends pretended lied thinks thought "
    "hopes hoped plans planned wants wanted dreamed dreamt denies denied doubts doubted todo"
)


def kind_of_noun(noun: str) -> str | None:
    noun = noun.lower()
    kind = KIND_OF_NOUN.get(noun) or KIND_OF_NOUN.get(noun.rpartition("-")[2])
    return kind or ("character" if noun.endswith(TRADE_ENDINGS) else None)


def is_past(word: str) -> bool:
    return word in IRREGULAR_PAST or (word.endswith("ed") and len(word) > 3 and word.islower())


def is_verb(word: str) -> bool:
    """Whether a word that follows a name is likely to be what the name does."""
    if is_past(word) or word in TRAIT_VERBS or word in ("is", "was", "has", "had", "says"):
        return True
    is_present = word.endswith("s") and word.islower()
    return is_present and (stem(word) in TURNING_POINTS | DEEDS or word in PRESENT_STATES)
