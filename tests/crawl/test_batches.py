import asyncio

from opinion.crawling.batches import Batches

FOR_EVER = 3600


def submit_all(items, linger, open_visits):
    """Each item's result or exception, and the batches that were sent."""
    sent = []

    async def send(batch):
        sent.append(batch)
        await asyncio.sleep(0)
        return [12 // item for item in batch]

    async def main():
        batches = Batches(send, linger, range(open_visits))
        return await asyncio.wait_for(asyncio.gather(*map(batches.submit, items), return_exceptions=True), 30)

    return asyncio.run(main()), sent


def test_a_batch_that_holds_up_half_of_the_visits_does_not_linger():
    assert submit_all([1, 2, 3], FOR_EVER, open_visits=6) == ([12, 6, 4], [[1, 2, 3]])


def test_a_small_batch_goes_once_it_has_lingered():
    assert submit_all([1, 2], 0.01, open_visits=16) == ([12, 6], [[1, 2]])


def test_every_item_of_a_failed_batch_gets_its_exception():
    results, _ = submit_all([1, 0], 0, open_visits=0)
    assert [type(result) for result in results] == [ZeroDivisionError] * 2


def test_a_cancelled_caller_does_not_hold_up_the_others():
    async def send(batch):
        return batch

    async def main():
        batches = Batches(send, 0.01, range(16))
        first, second = (asyncio.create_task(batches.submit(item)) for item in "ab")
        await asyncio.sleep(0)
        first.cancel()
        return await second, await batches.submit("c")

    assert asyncio.run(main()) == ("b", "c")
