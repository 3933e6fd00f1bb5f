"""The words, in each language of the templates, by which labels and values are understood."""

from collections.abc import Mapping

from recognition.text import fold


def _by_word(**meanings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


def _by_phrase(**meanings: str) -> dict[str, str]:
    return {
        phrase.strip(): meaning
        for meaning, phrases in meanings.items()
        for phrase in phrases.split(",")
    }


def meaning_in(text: str, words: Mapping[str, str]) -> str:
    """That of the first word which has one."""
    return next((words[word] for word in fold(text).split() if word in words), "")


EVENTS = _by_word(
    birth="birth births born birthplace birthdate origin naissance naissances ne nee origine"
    " nacimiento nacimientos naturaleza natus nativitas",
    baptism="baptism baptisms baptised baptized christening christened bapteme baptemes baptise"
    " bautismo bautismos bautizo baptismus baptizatus",
    marriage="marriage marriages married wedding mariage mariages matrimonio matrimonios"
    " casamiento matrimonium",
    death="death deaths died deces decede defuncion defunciones muerte obitus",
    burial="burial burials buried sepulture sepultures inhumation entierro entierros sepultura",
    residence="residence abode address domicile demeure adresse domicilio residencia vecindad",
)
REGISTERS = {word: event for word, event in EVENTS.items() if event != "residence"} | _by_word(
    census="census recensement denombrement censo padron"
)
NATIONALITY = _by_word(
    other="nation nationality citizenship nationalite nacion nacionalidad ciudadania natio"
)
PARTNERS = _by_word(
    groom="groom bridegroom husband epoux mari esposo novio marido sponsus",
    bride="bride wife epouse femme esposa novia sponsa uxor",
)
RELATIVES = _by_word(
    father="father fathers pere padre pater",
    mother="mother mothers mere madre mater",
    spouse="spouse conjoint conyuge coniux",
    godfather="godfather parrain padrino patrinus",
    godmother="godmother marraine madrina matrina",
    godparent="godparent godparents sponsor sponsors parrains padrinos patrini",
    witness="witness witnesses temoin temoins testigo testigos testes",
    officiant="officiant minister priest whom cure pretre officier cura parroco parochus",
)
STRANGERS = _by_word(
    other="parent parents padres parentes informant declarant declarante enumerator registrar"
    " employer owner physician undertaker"
)
FACTS = _by_word(
    sex="sex gender sexe sexo sexus",
    occupation="occupation profession trade metier profesion ocupacion oficio",
    relationship="relation relationship parente parentesco",
    household="household family menage famille familia hogar",
)
SEXES = _by_phrase(
    M="m, male, man, boy, h, homme, masculin, garcon, hombre, varon, masculino, masc, masculus",
    F="f, female, woman, girl, femme, feminin, fille, mujer, hembra, femenino, fem, femina",
)
# To the head of a household. A step-child, a grandchild or an in-law is none of these.
RELATIONSHIPS = _by_phrase(
    head="head, head h, self, head of family, head of household, chef, chef de menage,"
    " chef de famille, jefe, jefa, jefe de familia, cabeza",
    wife="wife, wife h, femme, sa femme, epouse, son epouse, esposa, mujer, uxor",
    husband="husband, mari, son mari, epoux, esposo, marido",
    son="son, fils, son fils, leur fils, hijo, filius",
    daughter="daughter, dau, daur, daug, daugh, daught, fille, sa fille, leur fille, hija, filia",
    child="child, enfant, son enfant, leur enfant",
    father="father, pere, son pere, padre, pater",
    mother="mother, mere, sa mere, madre, mater",
)
OF_BOTH = "leur"  # “their”: the child of the head and of the head's spouse
NOT_STATED = _by_phrase(
    nothing="unknown, not known, don t know, dont know, not given, not stated, none, illegitimate,"
    " deceased, dead, inconnu, inconnue, pere inconnu, mere inconnue, non denomme, non denommee,"
    " anonyme, desconocido, desconocida, no conocido, se ignora, ignotus, ignota, n n,"
    " sans, sans profession, neant, ninguna, ninguno"
)
PARTICLES = frozenset(fold("de du des le la les del van von der den ten ter di da mac st").split())
SUFFIXES = frozenset(["jr", "sr", "junr", "senr", "ii", "iii"])
AGE_UNITS = _by_word(
    y="y yr yrs year years a an ans annee annees ano anos annorum annos",
    m="m mo mos month months mois mes meses mensium",
    w="w wk wks week weeks semaine semaines semana semanas",
    d="d day days j jour jours dia dias dierum",
)
