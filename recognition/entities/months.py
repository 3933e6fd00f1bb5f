"""Month names, as registers spell them."""

MONTH_NAMES = {
    language: names.split()
    for language, names in {
        "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre"
        " décembre",
        "en": "January February March April May June July August September October November"
        " December",
        "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre"
        " diciembre",
        "la": "januarii februarii martii aprilis maii junii julii augusti septembris octobris"
        " novembris decembris",
    }.items()
}
NUMBERED_MONTHS = {9: "7bre", 10: "8bre", 11: "9bre", 12: "Xbre"}
OTHER_SPELLINGS = {
    1: "jer jany",
    2: "fer feby",
    7: "jllet jlt",
    8: "augt",
    9: "septr setiembre",
    10: "octr",
    11: "novr",
    12: "decr 10bre",
}
REPUBLICAN_MONTHS = """vendémiaire brumaire frimaire nivôse pluviôse ventôse germinal floréal
prairial messidor thermidor fructidor complémentaire""".split()  # noqa: SIM905
ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv".split()  # noqa: SIM905
