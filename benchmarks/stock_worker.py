"""A stock scrapy-redis worker, for the fault benchmark: it fetches a list of URLs and notes each that it finishes."""

import os
from pathlib import Path

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess


class Stock(Spider):
    name = "stock"

    async def start(self):
        for url in Path(os.environ["URLS"]).read_text().split():
            yield Request(url)

    def parse(self, response):
        with Path(os.environ["FINISHED"]).open("a") as file:
            file.write(response.url + "\n")


if __name__ == "__main__":
    process = CrawlerProcess(
        {
            "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
            "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
            "SCHEDULER_PERSIST": True,
            "REDIS_URL": os.environ["REDIS_URL"],
            "DOWNLOAD_TIMEOUT": 3,
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
            "LOG_ENABLED": False,
        }
    )
    process.crawl(Stock)
    process.start()
