"""Formats numbers, lists and times for messages."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(words: list[str], comma: str = "") -> str:
    """Join words as "a, b and c". `comma` is put before the "and"."""
    return f"{', '.join(words[:-1])}{comma} and {words[-1]}" if len(words) > 1 else "".join(words)


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey and a page would hide."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def seconds_in_words(seconds: float) -> str:
    return f"{seconds:,.{3 if seconds < 10 else 1}f} s"


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def duration(seconds: float) -> str:
    """Describe a length of time roughly, as in "3 hours"."""
    for unit, size in (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s"


def rounded(number: int) -> str:
    """Describe a large count roughly, as in "1.2 billion"."""
    for unit, size in (("billion", 10**9), ("million", 10**6)):
        if number >= size:
            return f"{number / size:,.1f} {unit}"
    return f"{number:,}"


def signed(margin: int) -> str:
    return f"{margin:+}" if margin else "0"


def shortened(message: str, most: int = 1000) -> str:
    """Cut out the middle of a message that has more than `most` characters."""
    return message if len(message) <= most else f"{message[: most // 4]} ... {message[-most // 4 :]}"
