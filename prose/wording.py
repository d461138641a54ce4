"""What is left of the rough stemmer, for telling repeats in chat."""

import re

UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]+")
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
