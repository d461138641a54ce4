"""The English words by which the rules tell a GM's decisions from the rest of their talk."""

import re


def any_of(phrases: str, *, at_start: bool = False) -> re.Pattern[str]:
    """A pattern for whole words, from alternatives parted by `|` or by lines."""
    choices = "|".join(line.strip() for line in phrases.strip().splitlines())
    return re.compile(rf"{'^' if at_start else ''}(?<!\w)(?:{choices})(?![\w'])", re.I)


FILLER = re.compile(
    r"^(?:(?:ok(?:ay)?|so|well|yeah|yes|yep|right|alright|oh|ah|hm+|um+|and|but|also|now|then"
    r"|actually|anyway|btw|great|cool|nice|perfect|please|hey|wait|just|lol)\b[\s,:!-]*)+",
    re.I,
)

# What is not worth capturing.
QUESTION = any_of(
    r"""(?:who|what|where|when|why|how|which)(?:'s|'re| is| are| was| were| do| does| did| if)
    (?:who|what|where|why|how|which|whose)(?! I\b| we\b) \w+
    is|are|was|were|does|did|do (?:you|we|I|they|the)|can|could|should|would
    (?:will|have|has) (?:you|we|I|they|the)|any|anything|got any""",
    at_start=True,
)
REQUEST = any_of(
    r"""give|tell|write|list|describe|explain|help|show|suggest|summari[sz]e|remind|generate|draft
    create|come up|brainstorm|walk me|find|search|look up|check|try|rewrite|expand|continue|invent
    name (?:a|an|some|the|\w+ \w+s)|make (?:it|that|me|up|a|an|some)|roll (?:me|up)|flesh|ignore
    let me|never ?mind|I need|I(?: want|'d like) (?:you|to (?:hear|know|see|ask|talk)|some|more)
    let'?s (?:see|talk|think|brainstorm|try|take a|look|discuss|move on|start over|work on|stop)""",
    at_start=True,
)
HEDGE = any_of(
    r"""maybe|perhaps|possibly|probably|might|(?:I|we) could|what if
    not (?:so |really |quite )?(?:sure|certain|sold|decided)|unsure|undecided|no idea|dunno
    (?:I|we)(?: \w+)? (?:don't|do not|can't|cannot) (?:know|remember|recall|decide|think)
    (?:I|we) (?:haven't|have not|forgot|forget|wonder|guess|suppose|used to)|I(?:'ll| will) think
    I'm (?:\w+ )?(?:thinking|considering|wondering|torn|tempted|leaning|debating)|toying|mulling
    ^(?:suppose|imagine|thinking|say)|hypothetically|one (?:option|idea|possibility)|either way
    whether|back and forth|we'll see|at some point|just kidding|joking"""
)
# Too common in settled statements to overrule a model, but enough to hold the rules back.
CONDITIONAL = any_of(r"could|would(?! like| love| prefer| rather)")
# Unlike the rest of OUT_OF_GAME, this is sure enough to overrule a model.
_DAILY_LIFE = r"""pizza|snacks?|takeaway|running late|can't make it|order(?:ed|ing)? \w+ food
    my (?:friend|wife|husband|partner|kids?|son|daughter|cat|dog|boss|job|mum|mom|dad)(?:'s)?"""
DAILY_LIFE = any_of(_DAILY_LIFE)
PLEASANTRY = any_of(
    r"""thanks?(?: you)?(?: a lot| (?:so|very) much)?|cheers|sorry|(?:hello|hi|hey)(?: there)?
    (?:good)?bye|good (?:morning|afternoon|evening|night)|see you(?: \w+)?|(?:ha)+|lol|ok(?:ay)?
    (?:(?:that|this|it)(?:'s| is| was| sounds) )?(?:so |really )?(?:great|cool|nice|helpful)"""
)
OUT_OF_GAME = any_of(
    _DAILY_LIFE
    + r"""|my notes
    (?:mon|tues|wednes|thurs|fri|satur|sun)days?|today|tomorrow|tonight|yesterday|weekend
    coffee|lunch|laptop|computer|keyboard|phone|wifi|internet|battery|car
    pdf|upload\w*|download\w*|app|video|podcast|youtube|reddit|discord|e-?mail|canon|shards?
    (?:at|from|after) work|weather here
    I (?:read|watched|saw|heard)|(?:some|other) (?:tables|gms|dms|people)|first time"""
)
ABOUT_THE_CHAT = any_of(
    r"""thanks?|thank you|cheers|sorry|hello|^hi|good (?:morning|evening|night)|^your?
    when you|answers?(?! to|:)|repl(?:y|ies)|responses?|suggestions?|ideas"""
)

# A sentence that says outright what it is.
HOUSE_RULE = any_of(
    r"""house[- ]?rul\w+|(?:new|table|homebrew|optional|variant) rule|my ruling
    I(?:'m)? rul(?:e|ing)"""
)
AT_THE_TABLE = any_of(
    r"""(?:at|in|for) (?:my|our|this) (?:table|games?|campaigns?)|from now on|going forward
    ^we(?:'re|'ll| are| will)? (?:don't |never |always )?(?:use|using|roll|track|play with)
    ^I(?:'m|'ll)? (?:don't |never |always |won't )?(?:allow|ban|banning|let|track|use|require)"""
)
DECISION = any_of(
    r"""let'?s (?:go with|have|make|do|say|use|run|kill|set|put|add|open|start with|end|keep)
    (?:I|we)(?:'ve| have)? (?:decided|settled on|chosen|chose|picked)|final answer
    (?:I|we)(?:'m|'re| am| are|'ll| will) (?:going with|go with|killing|making|make|have|having)
    (?:I|we)(?:'m|'re| am| are) (?:going to|gonna) (?:have|make|kill|run|use|reveal|open|end)
    (?:I|we)(?:'ll| will) (?:open|start|end|run|kill|reveal|introduce)
    (?:it|that)(?:'s| is) (?:settled|decided|official|final)|locked in|change of plans?|^scrap"""
)
MY_WORLD = any_of(
    r"""(?:in|on|of) (?:my|this|our) (?:world|setting|homebrew|universe|realm|continent|lore)
    for the record"""
)
TASTE = any_of(
    r"""(?:I|we)(?: really| don'?t| do not)? (?:want|like|love|prefer|enjoy|hate)
    (?:I|we)(?:'d| would) (?:like|love|prefer|rather)|^keep (?:it|things|the)|^(?:avoid|no)
    (?:I|we)(?:'m|'re| am| are) (?:planning|running|aiming|going for|after)
    (?:my|the|our) (?:players|group|table) (?:\w+ )?(?:loves?|likes?|enjoys?|hates?|prefers?|wants?)
    (?:this|it|campaign|game|story)(?: is|'s| should| will)"""
)

# What a sentence is about.
TONE = any_of(
    r"""(?:the|main|core|central|overall|its) (?:themes?|tone|mood|vibe|atmosphere|genre|feel)
    themes? of|hard lines?|lines and veils|off[- ]limits|(?:to|should) feel"""
)
GENRE = any_of(
    r"""horror|gothic|noir|myster(?:y|ies)|intrigue|comedy|traged(?:y|ies)|romance|western|heist
    fantasy|sci-fi|\w+punk|survival|sandbox|swashbuckling|pulp\w*|grim\w*|gritty|dark|bleak|epic
    light(?:-?hearted)?|silly|serious|hopeful|heroic|cos[yz]y?|whimsical|spooky|scary|dread|gore
    morally gr[ae]y|(?:low|high)[- ]magic|slow[- ]burn|vibes?|themes?|tone|mood|graphic|torture
    role-?play\w*|combat|puzzles|exploration|politic\w+|dungeon crawl\w*|campaign"""
)
MECHANICS = any_of(
    r"""crit(?:ical)?s?|nat(?:ural)? (?:1|20|one|twenty)s?|\d*d(?:4|6|8|10|12|20|100)s?|dice|a die
    (?:re-?)?roll(?:s|ed|ing)?|(?:bonus|free|an) actions?|(?:dis)?advantage|initiative|damage
    hit points?|hp|xp|dc|ac|(?:death|saving) (?:saves?|throws?)|(?:long|short) rests?|exhaustion
    spell slots?|cantrips?|feats?|multi-?class\w*|level(?:l?ing| up| \d+)|encumbrance|flanking
    inspiration|(?:skill|ability) (?:checks?|scores?)|modifiers?|proficiency|stats|point buy
    (?:opportunity|sneak) attacks?|attacks? of opportunity|concentration|\+\d"""
)
PLOT = any_of(
    r"""villain|big bad|bbeg|antagonist|traitor|killer|murderer|culprit|mastermind|twist|finale
    (?:final|last|main) (?:boss|battle|fight)
    climax|plot|storyline|arc|act (?:\d|one|two|three)|(?:next|this|last) session|session \d+
    secretly|in disguise|turns? out|(?:is|are) (?:actually|really) (?:an?|the)|betrays?|all along
    the (?:party|players|pcs|heroes)|(?:campaign|story|adventure) (?:ends|opens|begins|starts)"""
)
PLAYED = any_of(
    r"""last (?:night|session|time|week)
    ^the (?:party|players|pcs|heroes) (?:\w+ed|found|met|took|stole|left|won|lost|chose|made)"""
)
WORLD = any_of(
    r"""cit(?:y|ies)|(?:town|village|kingdom|empire|realm|capital|continent|island|mountain)s?
    (?:forest|river|swamp|desert|sea|moon|temple|tavern|inn|castle|tower|palace|ruin|port)s?
    (?:king|queen|emperor|duke|baron|lord|mayor|priest|wizard|mage|cleric|noble|god|goddess)s?
    (?:guild|cult|church|clan|tribe|faction|council|dynasty|religion|festival|currency)s?
    elves|dwarves|(?:orc|goblin|dragon|giant|gnome|halfling|demon|vampire|spirit)s?|undead|fey
    magic|necromancy|sorcery|worships?|forbid(?:s|den)?|outlawed|(?:years|centuries) ago"""
)
# Two capitals together, or one inside a sentence.
NAME = re.compile(r"^(?!The |An? |My )[A-Z][a-z]+ [A-Z][a-z]|(?<=[a-z,] )[A-Z][a-z]{2}")
SPEAKER = any_of(r"I|I'm|I'll|I've|I'd|me|we|we're|we'll|let'?s|you|^that|^that's|^this|^it|^it's")
# Speech rather than a statement of fact: exclaimed, broken off, an order, or about "him".
REMARK = re.compile(
    r"!|--|[()]|^\w+,|^\d|\b(?:my|our|you're|you've)\b"
    r"|^(?:he|she|they|look|watch|stay|go|get|come|see|as|like|when)\b",
    re.I,
)
CONTINUATION = any_of(
    r"(?:he|she|they|it)(?:'s|'re|'ll)?|his|her|their|its|those|there|but|because|except|only",
    at_start=True,
)
