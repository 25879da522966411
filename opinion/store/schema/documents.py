"""Documents, the stories that they form, and the index that searches them."""

from opinion.store.base import Table

# A row holds the fields of `Document` but its fingerprints, with `published` as ISO text and `first_seen` as epoch
# seconds, and:
#   time      published, else first seen          day       the day of `time` in UTC+8, as YYYY-MM-DD
#   address   the canonical URL                   hidden    no longer passes the topic's filter
#   story     the key of the earliest copy        lead      it is the story's earliest copy that is not hidden
#   copies    the story's size; 1 unless a lead   pending   new or changed since the last analysis
#   digest    a hash of the title and body        indexed   the search index covers this text
#   changed   when its text last changed          withdrawn when its page was found gone
#   event, section, sentiment, genre, places, rank, entities      written by the analysis, on every copy
#   (a rank is a part that grows with `time`, plus less than 1 for merit)
DOCUMENTS = Table(
    "documents",
    columns=(
        *("topic", "address", "site", "source", "kind", "time", "day", "first_seen", "hidden", "score"),
        *("story", "lead", "copies", "pending", "event", "section", "sentiment", "genre", "rank", "indexed"),
    ),
    indexes=(
        ("topic", "time", "hidden", "lead", "sentiment", "genre", "kind"),
        ("topic", "first_seen"),
        ("topic", "section", "time", "hidden", "lead", "sentiment", "genre"),
        ("topic", "site", "time"),
        ("topic", "source", "time"),
        ("topic", "rank", "hidden", "lead", "time", "section", "sentiment", "genre"),
        ("topic", "pending", "time"),
        ("topic", "indexed"),
        ("topic", "day", "hidden", "lead", "sentiment", "section"),
        ("address",),
        ("story",),
        ("event", "time"),
    ),
    counted=("topic", "hidden", "lead"),
    tags=("places", "watched"),
    bulky=("body",),
)

# An earlier text of a document: document, title, body, and the time it was replaced.
REVISIONS = Table("revisions", columns=("document", "time"), indexes=(("document",),), bulky=("body",))

# Under a document's key: its fingerprints, each made particular to the topic.
FINGERPRINTS = Table("fingerprints", tags=("prints",))

# Confirmed pairs of copies: `ends` holds the two documents' keys.
PAIRS = Table("pairs", tags=("ends",))

# The search index: each segment lists some documents, and its postings say which of them hold each token.
SEGMENTS = Table(
    "segments",
    columns=("topic", "size", "newest", "oldest", "seen"),
    indexes=(("topic",),),
    bulky=("members",),
    derived=True,
)
POSTINGS = Table("postings", bulky=("data",), derived=True)
