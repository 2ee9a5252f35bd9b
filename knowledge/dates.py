"""Dates as people write them."""

import re
from datetime import date
from typing import Final

_MONTHS: Final = "january february march april may june july august september october november december"
_MONTH_NUMBERS: Final = {
    written: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for written in (name, name[:3], name[:4] if number == 9 else name)
}
_MONTH: Final = rf"(?:{'|'.join(_MONTH_NUMBERS)})\.?"
_DAY: Final = r"\d{1,2}(?:st|nd|rd|th)?"
_WEEKDAY: Final = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_TIME: Final = r"(?:[T ]\d{1,2}:\d\d(?::\d\d(?:\.\d{1,9})?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?)?"
_FORMS: Final = (
    r"(?:19|2\d)\d\d[-/.]\d{1,2}[-/.]\d{1,2}",
    r"\d{4}年\d{1,2}月\d{1,2}日",
    r"20\d\d[01]\d[0-3]\d",
    r"\d{1,2}[-/.]\d{1,2}[-/.](?:19|2\d)\d\d",
    r"\d{1,2}/\d{1,2}/\d\d",
    rf"{_DAY}[ .-]{{1,2}}{_MONTH},?[ -]\d{{4}}",
    rf"{_MONTH} {_DAY},? \d{{4}}",
)
# Whatever is meant as a date, whether or not that day exists.
DATE: Final = rf"(?ai:{_WEEKDAY}(?:{'|'.join(_FORMS)}){_TIME})"


def read_date(text: str) -> str:
    """The ISO form of a date. Raises ValueError for one that is impossible or that could be two days."""
    if not re.fullmatch(DATE, text):
        raise ValueError(f"`{text}` is not a date; write it as YYYY-MM-DD")
    numbers = re.findall(r"\d+", text)
    words = [_MONTH_NUMBERS.get(word) for word in re.findall(r"[a-z]+", text.lower())]
    if month := next(filter(None, words), None):
        day, year = map(int, numbers[:2])
    elif len(numbers[0]) == 8:
        year, month, day = int(numbers[0][:4]), int(numbers[0][4:6]), int(numbers[0][6:])
    elif len(numbers[0]) == 4:
        year, month, day = map(int, numbers[:3])
    else:
        day, month, year = map(int, numbers[:3])
        if year < 100 or (day != month and max(day, month) <= 12):
            raise ValueError(f"the date `{text}` can be read in two ways; write it as YYYY-MM-DD")
        if month > 12:
            day, month = month, day
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        raise ValueError(f"`{text}` is an impossible date") from None
