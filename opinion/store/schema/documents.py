"""Documents and the stories that they form."""

from opinion.store.base import Table

# A row holds the fields of `Document`, with `published` as ISO text and `first_seen` as epoch seconds, and:
#   time      published, else first seen          day       the day of `time` in UTC+8, as YYYY-MM-DD
#   address   the canonical URL                   hidden    no longer passes the topic's filter
#   story     its story's id                      lead      it is the story's earliest copy
#   copies    on a lead: the story's size         pending   new or changed since the last analysis
#   event, section, sentiment, genre, places, rank, entities      written by the analysis, on every copy
DOCUMENTS = Table(
    "documents",
    columns=(
        *("topic", "address", "site", "source", "kind", "time", "day", "first_seen", "hidden", "score"),
        *("story", "lead", "copies", "pending", "event", "section", "sentiment", "genre", "rank"),
    ),
    indexes=(
        ("topic", "time"),
        ("topic", "first_seen"),
        ("topic", "section", "time"),
        ("topic", "pending"),
        ("address",),
        ("story",),
        ("event",),
    ),
    tags=("places", "watched"),
    text=("title", "body"),
)
