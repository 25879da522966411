"""The website's logins."""

from opinion.store.base import Table

# The key is the login name in lower case. `password` and `token` are hashes; `stamp` changes to end every session.
ACCOUNTS = Table("accounts", columns=("role", "token"), indexes=(("token",),))
