"""The journal, volume and pages that Embase and Ovid give in one line, called Source."""

import re

_ISSUE = r"(?P<issue>[^()]{1,40})"
_FORMS = tuple(
    re.compile(rf"(?P<journal>.{{2,400}}?)(?:\. Conference: .{{1,400}}?)?{form}")
    for form in (
        # Embase: Cancer (2004) 102:4 (253-258). Date of Publication: 25 Aug 2004
        r" \((?P<year>\d{4})\)(?: (?P<volume>\d[^ :.]*))?(?:[ :](?P<issue>[^().]{1,30}?))??"
        r"(?: \((?P<pages>[^()]{1,40})\)| Article Number: (?P<article_number>\S+?))?\. Date of Pub",
        # Ovid Embase: Cancer. 102 (4) (pp 253-258), 2004.
        rf"\. (?:(?P<volume>\d\w*) ?)?(?:\((?!pp |no pag){_ISSUE}\) ?)?"
        r"\((?:pp (?P<pages>[^()]{1,40})|no pagination)\), (?P<year>\d{4})",
        # Ovid PsycINFO: Cancer. Vol.102(4), Aug 2004, pp. 253-258.
        rf"\. Vol\. ?(?P<volume>\w+)(?:\({_ISSUE}\))?,? [^\d]{{0,20}}(?P<year>\d{{4}})"
        r"(?:, pp\. (?P<pages>[\w-]+))?",
        # Ovid MEDLINE: Cancer. 102(4):253-8, 2004 Aug 25.
        rf"\. (?P<volume>\d[\w ]{{0,15}})?(?:\({_ISSUE}\))?(?::(?P<pages>[^,]{{1,60}}))?, "
        r"[^\d]{0,20}(?:\d\d?, )?(?P<year>\d{4})",
        # Ovid CENTRAL: Cancer. Vol.102(4):253-258p, 2004.
        rf"\. Vol\. ?(?P<volume>\w+)(?:\({_ISSUE}\))?:(?P<pages>[\w-]+?)p?, (?P<year>\d{{4}})",
        # Ovid's dissertations: Dissertation Abstracts. Vol.80(1-B(E)),2019, pp. No Pagination
        r"\. Vol\. ?(?P<volume>\d+)\((?P<issue>[\w-]+\(E\))\), ?(?P<year>\d{4})",
        # Ahead of print: Cancer. 2004 Aug 25.
        r"\. (?P<year>(?:19|20)\d\d)(?: [A-Z][a-z]{2}(?: \d\d?)?)?\.?$",
    )
)
# Ovid PsycINFO: Roe, Kit [Ed]. (2004). A handbook. (pp. 253-258). xii, 500 pp.
_CHAPTER = re.compile(
    r".{0,400}?\((?P<year>\d{4})\)\. (?P<journal>.{2,300}?)\.? \(pp\. (?P<pages>[\w-]+)\)"
)


def source_parts(text: str) -> dict[str, str]:
    """By field; nothing if the line is no such citation."""
    found = next(filter(None, (form.match(text[:600]) for form in (*_FORMS, _CHAPTER))), None)
    parts = found.groupdict().items() if found else ()
    return {name: part.strip() for name, part in parts if part}
