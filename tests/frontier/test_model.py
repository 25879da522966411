"""Random operations on each back end, against a model that is too simple to be wrong."""

import random
from collections import Counter
from dataclasses import dataclass

import pytest

from opinion.frontier.base import MAX_EXPIRIES, Offer, Pace, Settlement, State

LONG = 1000


@dataclass
class Url:
    state: State
    claim: float = 0
    version: str = ""
    score: float = 0
    payload: str | None = None
    attempts: int = 0
    expiries: int = 0
    token: str | None = None
    expired: bool = False
    backing_off: bool = False


def host_of(key):
    return f"host{int(key) % 4}"


class Model:
    def __init__(self):
        self.urls = {}

    def admit(self, version, offers):
        applied = []
        for offer in offers:
            old = self.urls.get(offer.key)
            if old:
                is_open = old.state in (State.WAITING, State.DISCARDED)
                better = is_open and (offer.claim > old.claim or version != old.version)
                if not better and not (offer.again and old.state != State.PROCESSING):
                    continue
            state = State.WAITING if offer.payload else State.DISCARDED
            new = self.urls[offer.key] = Url(state, offer.claim, version, offer.score, offer.payload)
            if old and old.state == state == State.WAITING:
                new.attempts, new.expiries, new.backing_off = old.attempts, old.expiries, old.backing_off
            applied.append(offer.key)
        return applied

    def lease(self, token, count, seconds, per_host):
        for url in self.urls.values():
            if url.state == State.PROCESSING and url.expired:
                url.expiries, url.token = url.expiries + 1, None
                url.state = State.WAITING if url.expiries < MAX_EXPIRIES else State.ERROR
        queued = [key for key, url in self.urls.items() if url.state == State.WAITING and not url.backing_off]
        granted, taken = [], Counter()
        for key in sorted(queued, key=lambda key: -self.urls[key].score):
            if len(granted) < count and taken[host_of(key)] < per_host:
                taken[host_of(key)] += 1
                url = self.urls[key]
                url.state, url.token, url.expired = State.PROCESSING, token, seconds == 0
                granted.append((key, url.payload, url.attempts))
        return granted

    def settle(self, lease, state, after):
        url = self.urls.get(lease.key)
        if not url or url.token != lease.token:
            return False
        url.state, url.token, url.attempts = state, None, lease.attempts
        url.backing_off = state == State.WAITING and after > 0
        url.payload = None if state in (State.DONE, State.DISCARDED) else lease.payload
        return True

    def in_state(self, state):
        return [key for key, url in self.urls.items() if url.state == state]


@pytest.mark.parametrize("seed", range(3))
def test_random_operations_agree_with_the_model(frontier, seed):
    rng, model, leases = random.Random(seed), Model(), []

    def key():
        return str(rng.randrange(40))

    for step in range(800):
        action = rng.choices(["admit", "lease", "settle", "renew", "done", "retry", "forget"], [6, 6, 8, 1, 1, 1, 1])[0]
        if action == "admit":
            version = rng.choice("aaaaab")
            offers = [
                Offer(k, host_of(k), rng.random(), rng.random(), rng.choice([None, f"页{step}"]), rng.random() < 0.2)
                for k in [key() for _ in range(rng.randrange(6))]
            ]
            assert frontier.admit("t", version, offers) == model.admit(version, offers)
        elif action == "lease":
            count, seconds, per_host = rng.randrange(5), rng.choice([0, 0, LONG]), rng.randint(1, 3)
            result = frontier.lease("t", str(step), count, seconds, Pace(0, 0, per_host))
            expected = model.lease(str(step), count, seconds, per_host)
            assert [(lease.key, lease.payload, lease.attempts) for lease in result.granted] == expected
            assert result.processing == len(model.in_state(State.PROCESSING))
            leases += result.granted
        elif action == "settle":
            settlements = [
                Settlement(
                    leases.pop(rng.randrange(len(leases)))._replace(attempts=rng.randrange(3)),
                    rng.choice([s for s in State if s != State.PROCESSING]),
                    rng.choice([0, LONG]),
                )
                for _ in range(min(len(leases), rng.randrange(3)))
            ]
            assert frontier.settle("t", settlements) == [model.settle(*settlement) for settlement in settlements]
        elif action == "renew":
            frontier.renew("t", leases[-1:], LONG)
            for lease in leases[-1:]:
                if lease.key in model.urls and model.urls[lease.key].token == lease.token:
                    model.urls[lease.key].expired = False
        elif action == "done":
            frontier.mark_done("t", [done := key()])
            if done not in model.in_state(State.PROCESSING):
                model.urls[done] = Url(State.DONE)
        elif action == "retry":
            failed = [model.urls[k] for k in model.in_state(State.ERROR)]
            assert frontier.retry("t") == len(failed)
            for url in failed:
                url.state, url.attempts, url.expiries = State.WAITING, 0, 0
        elif action == "forget":
            state = rng.choice([s for s in State if s != State.PROCESSING])
            gone = [model.urls.pop(k) for k in model.in_state(state)]
            assert frontier.forget("t", {State.DONE: LONG} | {state: 0}) == len(gone)
        assert frontier.counts("t") == {state: len(model.in_state(state)) for state in State}
        url = model.urls.get(looked_at := key())
        assert frontier.entry("t", looked_at) == (url and (url.state, url.payload))
