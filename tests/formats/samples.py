"""One invented citation in each readable text format."""

TITLE = "Sea air for Zoë's cough: a trial"

SAMPLES = {
    "medline": f"""PMID- 99000011
STAT- MEDLINE
LR  - 20200929
IS  - 1234-567X (Print)
VI  - 7
IP  - 2
DP  - 2018 Mar-Apr
TI  - {TITLE[:17]}
      {TITLE[18:]}
PG  - 10-19
AB  - AIM: To test sea air. RESULTS: Coughs
      fell.
FAU - Brûlevent, Ida
AU  - Brûlevent I
FAU - Marrow, Tam
AU  - Marrow T
LA  - eng
PT  - Randomized Controlled Trial
DEP - 20180127
JT  - Harbour Medicine
RN  - 7647-14-5 (Sodium Chloride)
RIN - Harb Med. 2019;8:1. PMID: 99000012
MH  - Cough/etiology/*prevention &
      control
MH  - *Air
OT  - coast
AID - 10.5555/HM.7 [doi]
""",
    "pubmed-xml": f"""<?xml version="1.0"?>
<PubmedArticleSet><PubmedArticle><MedlineCitation Status="MEDLINE"><PMID>99000011</PMID>
<DateRevised><Year>2020</Year><Month>09</Month><Day>29</Day></DateRevised>
<Article><Journal><ISSN>1234-567X</ISSN><JournalIssue><Volume>7</Volume><Issue>2</Issue>
<PubDate><MedlineDate>2018 Mar-Apr</MedlineDate></PubDate></JournalIssue>
<Title>Harbour Medicine</Title></Journal>
<ArticleTitle><i>Sea</i> <b>air</b>{TITLE[7:]}</ArticleTitle>
<Pagination><MedlinePgn>10-19</MedlinePgn></Pagination>
<Abstract><AbstractText Label="AIM">To test sea air.</AbstractText>
<AbstractText Label="RESULTS">Coughs fell.</AbstractText></Abstract>
<AuthorList><Author><LastName>Brûlevent</LastName><ForeName>Ida</ForeName></Author>
<Author><LastName>Marrow</LastName><ForeName>Tam</ForeName></Author></AuthorList>
<Language>eng</Language><PublicationTypeList>
<PublicationType>Randomized Controlled Trial</PublicationType></PublicationTypeList>
<ArticleDate><Year>2018</Year><Month>01</Month><Day>27</Day></ArticleDate></Article>
<ChemicalList><Chemical><RegistryNumber>7647-14-5</RegistryNumber>
<NameOfSubstance>Sodium Chloride</NameOfSubstance></Chemical></ChemicalList>
<CommentsCorrectionsList><CommentsCorrections RefType="RetractionIn">
<RefSource>Harb Med. 2019;8:1.</RefSource><PMID>99000012</PMID></CommentsCorrections>
</CommentsCorrectionsList><MeshHeadingList><MeshHeading>
<DescriptorName UI="D003371" MajorTopicYN="N">Cough</DescriptorName>
<QualifierName UI="Q000209" MajorTopicYN="N">etiology</QualifierName>
<QualifierName UI="Q000517" MajorTopicYN="Y">prevention &amp; control</QualifierName></MeshHeading>
<MeshHeading><DescriptorName UI="D000388" MajorTopicYN="Y">Air</DescriptorName></MeshHeading>
</MeshHeadingList><KeywordList><Keyword>coast</Keyword></KeywordList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.5555/HM.7</ArticleId></ArticleIdList>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId>
</ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle></PubmedArticleSet>
""",
    "ris": f"""TY  - JOUR
T1  - {TITLE}
A1  - Brûlevent, Ida
A1  - Marrow, Tam
Y1  - 2018/03//
JF  - Harbour Medicine
VL  - 7
IS  - 2
SP  - 10
EP  - 19
N2  - AIM: To test sea air. RESULTS: Coughs
fell.
DO  - https://doi.org/10.5555%2FHM.7
AN  - 99000011
DP  - NLM
ER  -
""",
    "endnote-tagged": f"""%0 Journal Article
%T {TITLE}
%A Brûlevent, Ida
%A Marrow, Tam
%D 2018
%J Harbour Medicine
%V 7
%N 2
%P 10-19
%X AIM: To test sea air. RESULTS: Coughs fell.
%R 10.5555/hm.7
%U https://pubmed.ncbi.nlm.nih.gov/99000011/
""",
    "endnote-xml": f"""<xml><records><record><contributors><authors>
<author><style>Brûlevent, Ida</style></author><author>Marrow, Tam</author></authors>
<secondary-authors><author>Editor, An</author></secondary-authors></contributors>
<titles><title><style>Sea </style><style>{TITLE[4:]}</style></title>
<secondary-title>Harbour Medicine</secondary-title></titles><pages>10-19</pages>
<volume>7</volume><number>2</number><dates><year>2018</year></dates>
<accession-num>99000011</accession-num><remote-database-name>PubMed</remote-database-name>
<abstract>AIM: To test sea air.&#13;RESULTS: Coughs fell.</abstract>
<electronic-resource-num>10.5555/hm.7</electronic-resource-num></record></records></xml>
""",
    "bibtex": r"""@string{hm = "Harbour Medicine"}
@article{sea2018,
  title = {{Sea} \emph{air} for Zo{\"e}'s cough: a trial},
  author = {Br\^{u}levent, Ida and
     Marrow, Tam},
  journal = hm, year = 2018, volume = "7", number = {2}, pages = {10--19},
  abstract = {AIM: To test sea air. RESULTS: Coughs fell.},
  doi = {10.5555/hm.7}, pmid = {99000011}
}
""",
    "web-of-science": f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AF Brûlevent, Ida
   Marrow, Tam
TI {TITLE[:17]}
   {TITLE[18:]}
SO Harbour Medicine
AB AIM: To test sea air. RESULTS: Coughs fell.
PY 2018
VL 7
IS 2
BP 10
EP 19
DI 10.5555/hm.7
PM 99000011
ER

EF
""",
    "table": f"""PMID,Title,Authors,Year,Source title,Volume,Issue,Pages,DOI,Abstract
99000011,{TITLE},"Brûlevent, Ida; Marrow, Tam",2018,Harbour Medicine,7,2,10-19,10.5555/hm.7,\
AIM: To test sea air. RESULTS: Coughs fell.
""",
}
