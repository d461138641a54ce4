"""A description suggestion is a patch, applied to the description as it stands when accepted."""

from knowledge.changes.echoes import rewritten
from prose.sameness import new_sentences


def patched(description: str, text: str, replaces: str) -> str:
    """If what `text` was to replace has been edited since, the edit stays and `text` is added."""
    if replaces and replaces in description:
        return description.replace(replaces, text, 1)
    if not description.strip():
        return text
    last_line = description.rstrip().rpartition("\n")[2]
    is_plain_sentence = last_line[-1] in '.!?。”"' and last_line[0].isalnum()
    return description.rstrip() + (" " if is_plain_sentence else "\n\n") + text


def news_in(text: str, replaces: str) -> str:
    """A patch may be a whole new description, most of which was there before."""
    return " ".join(new_sentences(text, replaces)) if replaces else text


def patched_with_news(description: str, text: str, replaces: str) -> str:
    """As `patched`, for another version than the patch was made for: it gets only the news."""
    news = news_in(text, replaces)
    if gone := [it for it in new_sentences(replaces, text) if it in description]:
        return rewritten(description, gone, news)
    return patched(description, news, "") if new_sentences(news, description) else description


def corrected(value: str, text: str, replaces: str) -> str:
    return rewritten(value, [replaces], text)
