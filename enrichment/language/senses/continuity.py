"""The senses that the conflict checks ask for."""

from enrichment.language.senses import Sense

LEAD = Sense("lead", 0.3)
CLAIM = Sense("claim", 0.5, "to {}")
CONDUCT = Sense("conduct", 0.35, "to {}")
SETTING = Sense("setting", 0.55)
RULING = Sense("ruling", 0.6)
SENSES = (LEAD, CLAIM, CONDUCT, SETTING, RULING)
