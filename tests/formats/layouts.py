"""What librarians send, written here from invented papers in each source's layout."""

import io
import json
import zipfile

from citesieve.article import Article

PAPER = Article(
    "Footbaths at sea",
    "Crews slept.",
    ("Quill, Ada", "Roe, Kit"),
    "Harbour Medicine",
    2021,
    doi="10.5555/hm.7",
    volume="4",
    issue="2",
    pages="10-19",
)


def each(template, between="", head="", foot="", authors=("", "; ", "")):
    def write(papers):
        records = (
            template.format(
                a=a,
                n=number,
                authors=authors[0] + authors[1].join(a.authors) + authors[2],
                source=f"{a.journal}. {a.volume}({a.issue}):{a.pages}, {a.year} Jan.",
            )
            for number, a in enumerate(papers, 1)
        )
        return head + between.join(records) + foot

    return write


def as_csl(papers):
    return json.dumps(
        [
            {
                "type": "article-journal",
                "title": a.title,
                "abstract": a.abstract,
                "author": [
                    dict(zip(("family", "given"), n.split(", "), strict=True)) for n in a.authors
                ],
                "container-title": a.journal,
                "issued": {"date-parts": [[a.year, 3]]},
                "DOI": a.doi,
                "volume": int(a.volume),
                "issue": a.issue,
                "page": a.pages,
            }
            for a in papers
        ]
    )


WRITERS = {
    "refworks": each(
        "RT Journal Article\nSR 1\nA1 {authors}\nT1 {a.title}\nJF {a.journal}\nYR {a.year}\n"
        "IS {a.issue}\nvo {a.volume}\nOP {a.pages}\nAB {a.abstract}\nDO {a.doi}\n\n"
    ),
    "cochrane": each(
        "Record #{n} of 9\nID: CN-0990000{n}\n{authors}TI: {a.title}\nSO: {a.journal}\n"
        "YR: {a.year}\nVL: {a.volume}\nNO: {a.issue}\nPG: {a.pages}\nDOI: {a.doi}\n"
        "AB: {a.abstract}\n",
        authors=("AU: ", "\nAU: ", "\n"),
    ),
    "ovid-tagged": each(
        "<{n}. >\nVN  - Ovid Technologies\nDB  - Embase\nUI  - 60000000{n}\n{authors}"
        "TI  - {a.title}\nSO  - {source}\nAB  - {a.abstract}\nDO  - https://dx.doi.org/{a.doi}\n\n",
        authors=("AU  - ", " [Author]\nAU  - ", "\n"),
    ),
    "ovid-labelled": each(
        "<{n}>\nAuthor\n  {authors} 2\nTitle\n  {a.title}\nSource\n  {source}\nAbstract\n"
        "  {a.abstract}\nDOI Number\n  {a.doi}\n\n",
        authors=("", " 1;  ", ""),
    ),
    "cnki": each(
        "SrcDatabase-来源库: 期刊\nTitle-题名: {a.title}\nAuthor-作者: {authors};\n"
        "Source-文献来源: {a.journal}\nSummary-摘要: {a.abstract}\nYear-年: {a.year}\n"
        "Volume-卷: {a.volume}\nPeriod-期: {a.issue}\nPageCount-页码: {a.pages}\n"
        "DOI-DOI: {a.doi}\n\n"
    ),
    "ebsco": each(
        '<rec resultID="{n}"><header shortDbName="ccm" uiTerm="1400000{n}"><controlInfo><jinfo>'
        '<jtl>{a.journal}</jtl></jinfo><pubinfo><dt year="{a.year}">Jan</dt><vid>{a.volume}</vid>'
        '<iid>{a.issue}</iid></pubinfo><artinfo><ui type="doi">{a.doi}</ui><pages>{a.pages}</pages>'
        "<tig><atl>{a.title}</atl></tig><aug>{authors}</aug><ab>{a.abstract}</ab></artinfo>"
        "</controlInfo></header></rec>",
        head="<records>",
        foot="</records>",
        authors=("<au>", "</au><au>", "</au>"),
    ),
    "embase-source": each(
        '"{a.title}","{authors}","{a.journal} ({a.year}) {a.volume}:{a.issue} ({a.pages}). '
        'Date of Publication: 1 Jan {a.year}","{a.abstract}",{a.doi}\n',
        head="Title,Author Names,Source,Abstract,DOI\n",
    ),
    "html-table": each(
        "<tr><td>{a.title}<td>{authors}</td><td>{source}</td><td>{a.abstract}</td>"
        "<td>{a.doi}</td></tr>",
        head="<html><table><tr><th>Title</th><th>Author</th><th>Source</th>"
        "<th>Summary</th><th>DOI</th></tr>",
        foot="</table></html>",
    ),
    "csl": as_csl,
}
TRIALS = {
    "ictrp": "<?xml version='1.0'?><Trials_downloaded_from_ICTRP><Trial><TrialID>NCT09900001"
    "</TrialID><Public_title>Two tablets</Public_title><Condition>Cramp</Condition></Trial>"
    "</Trials_downloaded_from_ICTRP>",
    "gov": "NCT Number,Study Title,Conditions,Sponsor\nNCT09900001,Two tablets,Cramp,Salt Trust\n",
    "central": "TY  - JOUR\nAN  - CN-09900001\nAU  - Nct\nTI  - Two tablets\n"
    "JA  - https://clinicaltrials.gov/show/NCT09900001\nER  -\n",
    "who-link": "TY  - JOUR\nTI  - Two tablets\n"
    "JO  - https://trialsearch.who.int/Trial2.aspx?TrialID=NCT09900001\nER  -\n",
}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
