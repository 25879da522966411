"""The keys that this project puts in a request's meta."""

VISIT = "opinion_visit"  # The `Visit` of a leased request.
SEED = "opinion_seed"  # An address that the operator gave, which may be private.
TURN = "opinion_turn"  # While the request has its host's turn: the host's delay.
LEAST_DELAY = "opinion_least_delay"  # A service's own limit, over DOWNLOAD_DELAY.
UNCHECKED = "opinion_robots_unchecked"  # The one host whose robots.txt does not apply, or "*" for robots.txt itself.
WAKE_UP = "opinion_wake_up"  # It only wakes the engine, and is never sent.
