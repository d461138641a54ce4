"""What Canonkeep stores for a fixed set of notes, asked for by the paths of release 0.1.0.

`stored.json` is what that release gave. It changes only together with a migration.
"""

import zipfile

from enrichment.text.sentences import PassageText, sentences_of
from shards.cutting.passages import cut
from shards.readers.sniffing import read_file
from shards.search.terms import WORD
from shards.text import cut_hash, plain_text
from transfer.formats.reading import read_bundle
from transfer.imports.ledger import content_hash

RAMBLE = " ".join(
    f'Dr. Voss counted {n} bells... and left. "Who rang?" asked St. Orla. Nobody knew! 鐘が鳴った。'
    for n in range(20)
)
NOTE = f"""# The *Drowned* [[Bell|Bell]] {{#bell}} ##

**Ser Hale’s ship sank.** He blames [[People/Wren#Past|the diver]], [[Orla]] and [[Guilds#Ropers]].
It lies 1.5 miles out, under -3 fathoms of ==black== water &amp; ~~mud~~ silt. ^wreck
See [the chart. Its back](maps/old chart.md), <https://example.org/a> or https://example.org/b.

![A chart](chart.png) ![[Orla]] The `snake_case` <b>rune</b> is _cold_ and<br>\\*wet\\*. ⚓

> [!tip] For the ferry
> Pay the ferryman, who
> never speaks.

## Cargo

1. Salted eels
2. A crown. It is cursed.
   - [x] Café tables
     - [ ] Ключ от ворот

| Who | Owes |
| --- | ---: |
| [[Wren\\|the diver]] | 15 gp |

```ad-note
title: Tides
The **tide** turns at dusk.
```

## The night watch

{RAMBLE}
"""
VAULT = {
    "Places/Bell.md": NOTE,
    "People/Wren.md": (
        '---\ntype: npc\naliases: ["**Eel**"]\nhome: "[[Bell]]"\n---\n# Wren\n\n'
        "A diver from [[Bell#Cargo]]. [ally:: [[Orla|the saint]]] Lives in `= [[Wren]].home`.\n\n"
        "**Rival:** [[Orla]]\n"
    ),
    "People/Orla.md": "A saint, who knows [[Wren|Eel]].\n",
}
SPEECH = f"WEBVTT\n\n00:00:01.000 --> 00:09:00.000\n<v Mara>{RAMBLE}\n"


def stored_values(folder):
    texts = [passage.text for passage in cut(read_file(NOTE.encode(), "Bell.md"))]
    sentences = sentences_of(PassageText(0, text) for text in texts)
    with zipfile.ZipFile(folder / "vault.zip", "w") as vault:
        for path, text in VAULT.items():
            vault.writestr(path, text)
    (folder / "talk.vtt").write_text(SPEECH, "utf-8")
    bundles = [read_bundle(folder / name, name) for name in ("vault.zip", "talk.vtt")]
    notes = [note for bundle in bundles for note in bundle.notes]
    # The release also indexed an entity's own letters, such as "amp". Nobody searches for those.
    plain = [plain_text(text.replace("&amp;", "&")) for text in texts]
    return {
        "passage hashes": [cut_hash(text) for text in texts],
        "indexed words": [" ".join(WORD.findall(text))[:500] for text in plain],
        "sentences seen by sub-agents": [it.words for it in sentences][:30],
        "quotes of suggestions": [it.raw for it in sentences][:30],
        "hashes of conflicts' sides": [cut_hash(it.text) for it in sentences][:30],
        "imported hashes": [content_hash(note.title, note.text) for note in notes],
        "imported fields": [f"{it.label}: {it.value}" for note in notes for it in note.fields],
    }
