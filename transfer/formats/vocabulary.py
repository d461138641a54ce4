"""The words that GMs use for kinds, fields and parts of a session, in the commoner languages."""

import re
import unicodedata


def fold(text: str) -> str:
    """Lower case, without accents or punctuation: `02_Non-Player` is `02 non player`."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain)))


def bare(label: str) -> str:
    """A folder, heading or label without the number that sorts it."""
    return re.sub(r"^(?:\d+ ?|z{1,2} )+", "", fold(label))


def words(listed: str) -> frozenset[str]:
    return frozenset(fold(word) for word in listed.split(","))


def table(**meanings: str) -> dict[str, str]:
    return {word: meaning for meaning, listed in meanings.items() for word in words(listed)}


def look_up(meanings: dict[str, str], label: str) -> str:
    """What a whole label means, singular or plural."""
    word = bare(label)
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((meanings[form] for form in forms if form in meanings), "")


KINDS = table(
    character="character, npc, pc, person, people, player character, non player character, player,"
    "party, the party, cast, villain, deity, god, dramatis personae, personnage, pnj, pj, nsc,"
    "charakter, charaktere, personen, figuren, personaje, personaggio, personaggi, png,"
    "personagem, personagens, postacie, персонаж, персонажи, нпс, 人物, キャラクター, 角色",
    location="location, place, area, region, settlement, city, town, village, building, shop,"
    "tavern, inn, dungeon, landmark, continent, country, kingdom, nation, district, plane, poi,"
    "point of interest, points of interest, geography, atlas, lieu, lieux, ville, ort, orte,"
    "stadt, städte, lugar, ciudad, luogo, luoghi, local, locais, miejsca, место, места, локация,"
    "локации, город, города, 場所, 地点",
    faction="faction, group, organisation, organization, org, guild, family, clan, cult,"
    "religion, groupe, guilde, fraktion, fraktionen, gruppe, gruppen, organisationen, facción,"
    "organización, fazione, fazioni, facção, facções, фракция, фракции, организации, 組織, 勢力",
    item="item, magic item, artifact, artefact, object, weapon, equipment, vehicle, objet,"
    "gegenstand, gegenstände, objeto, oggetto, oggetti, itens, предмет, предметы, アイテム, 物品",
    creature="creature, monster, bestiary, beast, race, species, monstre, bestiaire, kreatur,"
    "kreaturen, bestiarium, criatura, monstruo, mostri, существо, существа, монстры, モンスター",
    clue="clue, indice, hinweis, hinweise, pista, улика, улики",
    event="event, événement, ereignis, ereignisse, evento, eventi, событие, события",
    document="document, handout, letter, dokument, dokumente, documento, документ, документы",
    other="quest, quête, misión, квест, квесты",
    session="session, session note, session log, session journal, session recap, session report,"
    "session prep, session summary, game log, play log, recap, séance, sitzung, sitzungen,"
    "spielabend, spielabende, sesión, sessione, sessioni, sessão, sessões, sesja, sesje, сессия,"
    "сессии, セッション",
)
ENTITY_KINDS = frozenset(KINDS.values()) - {"session"}

STANDINGS = table(
    reference="rule, house rule, homebrew, table, random table, roll table, compendium, srd,"
    "reference, mechanic, spell, generator, règle, regeln, tabellen, regla, regole, правила",
    planned="encounter, prep, plan, plot, idea, adventure, module, hook, plot hook, draft,"
    "scénario, abenteuer, aventura, aventure, планы",
)
TEMPLATE_FOLDERS = words("template, templates, templater, modèles, vorlagen, plantillas, шаблоны")

# Properties that say what a note is, rather than something about its subject.
PROPERTIES = table(
    name="name, full name, title, nom, titre, titel, nombre, nome, imię, имя, название, 名前",
    aliases="alias, aka, a k a, also known as, known as, nickname, other name, surnom,"
    "spitzname, apodo, soprannome, псевдоним, прозвище, 別名",
    tags="tag, étiquette, etiqueta, теги",
    kind="type, kind, category, note type, notetype, fileclass, entity type, typ, tipo, art,"
    "catégorie, kategorie, тип",
    description="description, desc, summary, bio, about, beschreibung, descripción, descrizione,"
    "descrição, résumé, описание, 説明",
    image="image, img, portrait, cover, banner, picture, avatar, bild, imagen",
    date="date, session date, sessiondate, played, real date, datum, fecha, data, дата",
    session="session, session number, sessionnum, session num, session no, number, séance,"
    "sitzung, sesión, сессия",
    publish="publish, published, dg publish, public, share, player visible",
    visibility="visibility, access, audience",
    technical="cssclass, obsidianuimode, obsidianeditingmode, permalink, id, uid, uuid, created,"
    "modified, updated, date created, date modified, icon, noteicon, sticker, layout, position,"
    "fc calendar, statblock, statblock link, banner x, banner y, template, dg home",
)
STATUS_LABELS = words("status, statut, estado, stato, zustand, статус, condition, vitality")
TRAIT_LABELS = words("trait, ideal, bond, flaw, motivation, goal, quirk, alignment, voice")
# What anyone who meets a character or sees a place could tell.
EVIDENT_LABELS = STATUS_LABELS | words(
    "race, species, ancestry, class, occupation, profession, job, role, age, gender, sex,"
    "pronouns, appearance, population, size, level, beruf, volk, alter, métier, classe, raza"
)

CONNECTION_HEADINGS = words(
    "relationships, relations, connections, contacts, ties, beziehungen, relaciones, relazioni,"
    "relações, liens, связи, отношения, 関係"
)
# A label on a note, as a built-in relationship type. `_by` types run from target to note.
RELATIONSHIPS = table(
    owns="owns, owner of, possession",
    owns_by="owner, owned by, proprietor, propriétaire, besitzer, dueño, владелец",
    employs="employs, employee, staff",
    works_for="works for, employer, employed by, employeur, arbeitgeber",
    reports_to="reports to, superior, boss",
    parent_of="parent of, father of, mother of, child, children, son, daughter",
    parent_of_by="parent, father, mother, child of, son of, daughter of, père, mère, vater,"
    "mutter, padre, madre, отец, мать",
    located_at="location, located at, located in, current location, place, region, city, town,"
    "home, residence, lives in, part of, lieu, ort, wohnort, lugar, ubicación, luogo, место,"
    "локация",
    located_at_by="resident, inhabitant",
    member_of="member of, faction, group, guild, organisation, organization, affiliation,"
    "organization or faction, fraktion, facción, fazione, фракция",
    member_of_by="member, membre, mitglieder, miembro",
    created="creator of, made",
    created_by="creator, created by, founder, founded by, made by, author",
    rules="rules, leads, leader of, ruler of",
    rules_by="ruler, leader, ruled by, led by, chef, anführer, líder, лидер, правитель",
    headquartered_at="headquarters, headquartered at, hq, base",
    knows="knows, acquaintance, contact, connaît, kennt",
    friend_of="friend, friend of, friends with, best friend, ami, amie, freund, freunde, amigo,"
    "друг, друзья",
    enemy_of="enemy, enemy of, foe, nemesis, ennemi, feind, feinde, enemigo, nemico, враг, враги",
    allied_with="ally, allied with, ally of, allié, verbündet, verbündete, verbündeter, aliado,"
    "alleato, союзник, союзники",
)
# What a relationship's other end must be, where the bundle has no note about it.
TARGET_KINDS = {
    "located_at": "location",
    "headquartered_at": "location",
    "member_of": "faction",
    **dict.fromkeys(("owns_by", "parent_of", "parent_of_by", "rules_by"), "character"),
    **dict.fromkeys(("employs", "member_of_by", "knows", "friend_of"), "character"),
}

# These headings settle a section's part at any depth.
SESSION_PARTS = table(
    setup="setup, set up, prep, session prep, preparation, plan, planning, potential scene,"
    "possible scene, planned scene, scene idea, potential encounter, possible encounter,"
    "strong start, secrets and clues, secrets clues, vorbereitung, mögliche szenen,"
    "scènes possibles, preparación, preparazione, подготовка, план",
    play="play, log, session log, play log, log details, what happened, session notes, live notes,"
    "actual play, during the session, during play, session events, déroulement, protokoll,"
    "verlauf, spielbericht, ход игры",
    wrap_up="wrap up, wrapup, summary, session summary, aftermath, outcome, debrief, résumé,"
    "post session, after the session, compte rendu, nachbereitung, bilan, zusammenfassung,"
    "resumen, riassunto, resumo, итоги",
)
# These only suggest one, and only as a note's main headings.
SESSION_HINTS = table(
    setup="housekeeping, to do, todo, agenda, idea, hook, encounter, monster, fantastic location,"
    "previously, ideen, idée, идеи",
    play="event, notes, scene, ereignisse, notizen, événement, notas, события",
    wrap_up="loot, reward, xp, experience, loose end, open thread, beute, belohnung, butin,"
    "récompense, botín, bottino, добыча",
)
# These mean the same inside a longer heading, such as "Ideas for next time".
SESSION_PHRASES = table(
    setup="prep, next session, next time, next week, future session, future sessions,"
    "nächste sitzung, nächstes mal, nächste mal, prochaine séance, prochaine session,"
    "prochaine fois, próxima sesión, prossima sessione, próxima sessão, следующая сессия,"
    "следующую сессию, следующий раз",
    play="what happened, what actually happened, what really happened, was geschah,"
    "was ist passiert, was passiert ist, was passierte, ce qui s'est passé, lo que pasó, qué pasó,"
    "cosa è successo, o que aconteceu, что произошло, что случилось",
)
RECAP_HEADINGS = words("recap, session recap, récap, rückblick")
