"""The classes of Mulberry's one-word English labels. These lists are model-labelled, and serve only the counts."""

_LISTS = {
    "adjectives": """
    absent awake bad bendy black blind blue bright broken brown bumpy busy closed cloudy correct crooked crunchy
    curly dead deep dirty dry empty even extra fancy fast fat favourite flat full fuzzy good great green handsome
    hard healthy heavy high highest hollow hot hungry large last left little long lost loud lowest lucky magnetic
    married mauve near next noisy non-permeable opaque open opposite oval permeable pink pointed pretty purple quiet
    ready red retired risen salty same scary shallow sharp shiny short slippery smooth soft sour spicy spotty sticky
    straight striped strong sweet tall thick thin thirsty transparent ugly waterproof wavy wet white whole wrinkled
    yellow young yucky yummy
    """,
    "adverbs": """
    ahead away backwards down forward forwards how more most now off out outside today tomorrow up when where why
    yesterday
    """,
    "prepositions": """
    above across after against around before behind below beside between in on over through under
    """,
}
_CLASSES = {word: name for name, words in _LISTS.items() for word in words.split()}


def class_of(label: str) -> str:
    """Whatever is in no list counts as a noun, phrases and numerals included."""
    return _CLASSES.get(label, "nouns")
