"""MEDLINE's language codes and their English names."""

_TABLE = """
afr afrikaans   alb albanian    amh amharic     ara arabic      arm armenian    aze azerbaijani
ben bengali     bos bosnian     bul bulgarian   cat catalan     chi chinese     cze czech
dan danish      dut dutch       eng english     epo esperanto   est estonian    fin finnish
fre french      geo georgian    ger german      gla scottish_gaelic             gre greek
heb hebrew      hin hindi       hrv croatian    hun hungarian   ice icelandic   ind indonesian
ita italian     jpn japanese    kin kinyarwanda kor korean      lat latin       lav latvian
lit lithuanian  mac macedonian  mal malayalam   mao maori       may malay       nor norwegian
mul multiple_languages          per persian     pol polish      por portuguese  pus pushto
rum romanian    rus russian     san sanskrit    slo slovak      slv slovenian   spa spanish
srp serbian     swe swedish     tha thai        tur turkish     ukr ukrainian   urd urdu
und undetermined                vie vietnamese  wel welsh
"""
_CELLS = _TABLE.split()

# Both spellings of a language, under each of them: databases deliver either.
LANGUAGES = {
    spelling: pair for pair in zip(_CELLS[::2], _CELLS[1::2], strict=True) for spelling in pair
}
