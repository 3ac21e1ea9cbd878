"""What kind of publication a reference is: RIS's code, from any format's word for it."""

from citesieve.formats.labels import column_key

# As EndNote, Zotero, RefWorks, BibTeX, CSL and the databases call them.
_WORDS = {
    "": "jour journalarticle article articlejournal journal review",
    "BOOK": "book bookwhole wholebook monograph booklet mvbook",
    "EDBOOK": "editedbook bookedited collection",
    "CHAP": "booksection bookchapter chapter incollection inbook",
    "CPAPER": "conferencepaper paperconference inproceedings conference proceedingsarticle "
    "proceedingspaper conferenceproceedingsarticle",
    "CONF": "conferenceproceedings conferenceproceeding proceedings",
    "THES": "thesis dissertation dissertationthesis phdthesis mastersthesis "
    "dissertationthesisunpublished",
    "RPRT": "report techreport",
    "ELEC": "webpage online electronic www postweblog blogpost",
    "UNPB": "unpublished unpublishedwork unpublishedmaterial manuscript preprint postedcontent",
    "NEWS": "newspaperarticle articlenewspaper",
    "MGZN": "magazinearticle articlemagazine",
    "PAT": "patent",
    "DATA": "dataset",
    "COMP": "computerprogram software",
    "GOVDOC": "governmentdocument",
    "STAND": "standard",
    "GEN": "generic misc document",
}
_CODES = {word: code for code, words in _WORDS.items() for word in words.split()}


def reference_type(word: str) -> str:
    """Empty for a journal article, and for a word that is not known."""
    return _CODES.get(column_key(word[:60]), "")


def from_ris(code: str) -> str:
    """RIS has some fifty codes, and any of them is kept."""
    code = code.strip().upper()
    is_code = code.isascii() and code.isalpha() and len(code) <= 7
    return _CODES.get(column_key(code[:60]), code if is_code else "")
