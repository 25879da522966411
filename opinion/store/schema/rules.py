"""The XPath rules of lists."""

from opinion.store.base import Table

# The key is the rule's scope. A row holds the fields of `StoredRule`, and `earlier`: the rules that it replaced.
RULES = Table("rules", columns=("version",))
