"""A description suggestion is a patch, applied to the description as it stands when accepted."""


def patched(description: str, text: str, replaces: str) -> str:
    """If what `text` was to replace has been edited since, the edit stays and `text` is added."""
    if replaces and replaces in description:
        return description.replace(replaces, text, 1)
    if not description.strip():
        return text
    last_line = description.rstrip().rpartition("\n")[2]
    is_plain_sentence = last_line[-1] in '.!?。”"' and last_line[0].isalnum()
    return description.rstrip() + (" " if is_plain_sentence else "\n\n") + text
