"""Month names, as registers spell them."""

MONTH_NAMES = {
    language: names.split()
    for language, names in {
        "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "en": "January February March April May June July August September October November"
        " December",
        "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre"
        " diciembre",
        "la": "januarii februarii martii aprilis maii junii julii augusti septembris octobris"
        " novembris decembris",
    }.items()
}
