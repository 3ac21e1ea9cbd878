"""The numbers under which trials are registered, as WHO's ICTRP and papers write them."""

import re
from urllib.parse import unquote

from citesieve.article import Article

_FORMS = (
    r"(?:NCT|ISRCTN|DRKS) ?\d{8}",
    r"ACTRN ?\d{14}p?",
    r"ChiCTR-?(?:[A-Z]{2,5}-)?\d{8,10}",
    r"EUCTR ?\d{4}-\d{6}-\d\d(?:-(?:Outside-EU/EEA|[A-Z0-9]{2,3}))?",
    r"CTIS ?\d{4}-\d{6}-\d\d-\d\d",
    r"CTRI/\d{4}/\d{2,3}/\d{6}",
    r"IRCT\d{8,16}N\d{1,3}",
    r"(?:JPRN-)?(?:UMIN ?\d{9}|jRCT[a-z\d]\d{9}|JapicCTI-\d{6}|JMA-IIA\d{5})",
    r"KCT\d{7}",
    r"NL-OMON\d{5}|NTR ?\d{2,4}",
    r"PACTR\d{15,16}",
    r"RBR-[a-z\d]{6,8}",
    r"(?:TCTR|ITMCTR)\d{10,11}",
    r"LBCTR\d{10}|RPCEC\d{8}|SLCTR/\d{4}/\d{3}|PER-\d{3}-\d\d",
)
_NUMBER = re.compile(rf"(?<![A-Z\d])(?:{'|'.join(_FORMS)})(?![A-Z\d])", re.IGNORECASE | re.ASCII)
_EUDRACT = re.compile(r"EudraCT\D{0,20}(\d{4}-\d{6}-\d\d)", re.IGNORECASE)
_COUNTRY = re.compile(r"(?<=^EUCTR\d{4}-\d{6}-\d\d)-.*")
_SPELLINGS = {"CHICTR": "ChiCTR", "JRCT": "jRCT", "JAPICCTI": "JapicCTI", "JPRN-": "", " ": ""}


def tidy(number: str) -> str:
    number = number.upper()
    for written, usual in _SPELLINGS.items():
        number = number.replace(written, usual)
    return number


def numbers_in(text: str) -> list[str]:
    found = _NUMBER.findall(unquote(text) if "%2" in text else text)
    found += [f"EUCTR{number}" for number in _EUDRACT.findall(text)]
    return list(dict.fromkeys(map(tidy, found)))


def number_alone(text: str) -> str:
    """The number, if the text is nothing else."""
    found = _NUMBER.fullmatch(text.strip(" ,.;")) if len(text) < 50 else None
    return tidy(found[0]) if found else ""


def trials_of(article: Article) -> set[str]:
    """Those that it registers or cites. The EU's entries for one trial differ only by country."""
    cited = numbers_in(f"{article.title} {article.abstract}")
    numbers = (article.registration, *article.trial_numbers, *cited)
    return {_COUNTRY.sub("", number) for number in numbers if number}
