"""Delay to discovery on a seeded simulation of 200 sources, each policy making the same number of requests.

python -m benchmarks.revisits [--seeds 1 2 3] [--spread 1.8]
"""

import argparse
import math
from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.common import print_table
from opinion.sources.plan import DAY, HOUR, Limits, Plan

SOURCES = 200
WARM_UP, END = 7 * DAY, 21 * DAY
STEP = 300  # The true rates are constant for this many seconds.
LIMITS = Limits()


@dataclass
class SimulatedSource:
    rates: np.ndarray  # Items a second, for each step.
    items: list


def simulate_source(random, spread):
    """A median of 4 items a day; office hours, a newsroom's day or round the clock; a burst about once a week."""
    times = np.arange(0, END + DAY, STEP)
    hours = (times / HOUR + random.normal(0, 1) + (12 if random.random() < 0.1 else 0)) % 24
    habit = random.choice(["office", "newsroom", "wire"], p=[0.5, 0.35, 0.15])
    if habit == "office":
        at_work = ((hours > 8.5) & (hours < 12)) | ((hours > 14) & (hours < 18))
        rhythm = np.where(at_work, 1, 0.03) * np.where(times // DAY % 7 >= 5, 0.15, 1)
    elif habit == "newsroom":
        rhythm = np.where((hours > 7) & (hours < 22), 1, 0.08)
    else:
        rhythm = 1 + 0.5 * np.sin((hours - 8) * math.pi / 12)
    usual = min(4 * random.lognormal(0, spread), 1000) / DAY
    rates = usual * rhythm / rhythm.mean()
    for start in random.choice(times, random.poisson(END / DAY / 7), p=rhythm / rhythm.sum()):
        since = np.maximum(times - start, 0)
        rates += (times >= start) * usual * random.uniform(5, 30) * np.exp(-since / random.uniform(HOUR, 4 * HOUR))
    starts = np.repeat(times, random.poisson(rates * STEP))
    return SimulatedSource(rates, sorted(starts + random.uniform(0, STEP, len(starts))))


def fixed(interval):
    return np.arange(0, END + DAY, interval)


def run(source, wait):
    """The times of the polls, given how long to wait after one that found so many items."""
    polls, seen = [0.0, LIMITS.floor], 0
    while polls[-1] < END:
        found = bisect_right(source.items, polls[-1]) - seen
        seen += found
        polls.append(polls[-1] + min(max(wait(found, *polls[-2:]), LIMITS.floor), LIMITS.cap))
    return np.array(polls)


def ours(source, pace):
    plan, limits = Plan(), replace(LIMITS, pace=pace)

    def wait(found, since, now):
        plan.learn(found, since, now)
        return plan.schedule(now, limits) - now

    return run(source, wait)


def plain_t_and_k(source, growth, gain=2.0):
    """Changed, T is divided by K; unchanged, T grows. The growth sets how many requests it makes."""
    return run(source, lambda found, since, now: (now - since) / gain if found else (now - since) * (1 + growth))


def oracle(source, pace):
    """The square-root rule with the true rate known, bursts included, under the same floor and cap."""
    frequency = np.clip(np.sqrt(source.rates * HOUR) / pace, 1 / LIMITS.cap, 1 / LIMITS.floor)
    owed = np.concatenate([[0], np.cumsum(frequency * STEP)])
    return np.interp(np.arange(0, owed[-1]), owed, np.arange(len(owed)) * STEP)


def requests_made(schedules):
    return sum(int(((polls >= WARM_UP) & (polls < END)).sum()) for polls in schedules)


def matched(policy, sources, requests, low, high):
    """Search for the setting at which the policy makes as many requests, and no fewer."""
    for _ in range(12):
        middle = math.sqrt(low * high)
        enough = requests_made([policy(source, middle) for source in sources]) >= requests
        low, high = (middle, high) if enough else (low, middle)
    return [policy(source, low) for source in sources]


def delays(source, polls):
    items = np.array([time for time in source.items if WARM_UP <= time < END - LIMITS.cap])
    return (polls[np.searchsorted(polls, items)] - items) / 60


def compare(seed, spread, count=SOURCES):
    """For each policy: requests, then in minutes the mean and 95th percentile delay, and the mean source's mean."""
    random = np.random.default_rng(seed)
    sources = [simulate_source(random, spread) for _ in range(count)]
    planned = [ours(source, LIMITS.pace) for source in sources]
    requests = requests_made(planned)
    policies = {
        "fixed interval": [fixed(count * (END - WARM_UP) / requests)] * count,
        "plain T and K": matched(plain_t_and_k, sources, requests, 0.005, 2),
        "opinion": planned,
        "true rates known": matched(oracle, sources, requests, 200, 2000),
    }
    results = {}
    for name, schedules in policies.items():
        each = [found for found in map(delays, sources, schedules) if len(found)]
        every = np.concatenate(each)
        by_source = np.mean([found.mean() for found in each])
        results[name] = (requests_made(schedules), every.mean(), np.percentile(every, 95), by_source)
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--spread", type=float, default=1.8, help="standard deviation of the log of sources' rates")
    arguments = parser.parse_args()
    rows = []
    for seed in arguments.seeds:
        results = compare(seed, arguments.spread)
        baseline = results["fixed interval"][1]
        rows += [(seed, name, *figures, figures[1] / baseline) for name, figures in results.items()]
    print_table(["seed", "policy", "requests", "mean delay, min", "95th", "mean of sources", "ratio to fixed"], rows)


if __name__ == "__main__":
    main()
