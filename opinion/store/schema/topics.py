"""Topics as users have changed them."""

from opinion.store.base import Table

# By name. `files` maps each part (definition, ontology, model) to its row in TOPIC_FILES, `own` lists the parts that
# users wrote, `seen` the files already taken in, and `edits` what was changed on top. Each change raises `version`.
TOPICS = Table("topics", columns=("version", "enabled"))

# By the digest of `text`, with the `place` that it was read from.
TOPIC_FILES = Table("topic_files")

# The `title` and `body` of each text that was marked, and whether it is `relevant`.
MARKS = Table("marks", columns=("topic", "order"), indexes=(("topic", "order"),), bulky=("body",))

# By topic: what was learned from its marks, as JSON `text`.
LEARNED = Table("learned")

# Proposed terms with their evidence. `state` is open, accepted or rejected.
PROPOSALS = Table("proposals", columns=("topic", "state", "weight"), indexes=(("topic", "state"),))
