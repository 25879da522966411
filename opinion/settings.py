"""Scrapy's settings for this project. `docs/settings.md` describes those that users change."""

import os
import sys

from opinion.addresses import USER_AGENT as _USER_AGENT

# If cookies are turned on, their middleware would otherwise download the public suffix list, with no timeout.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

BOT_NAME = "opinion"
SPIDER_MODULES = ["opinion.spiders"]
NEWSPIDER_MODULE = "opinion.spiders"

SCHEDULER = "opinion.scheduler.FrontierScheduler"
SPIDER_MIDDLEWARES = {"opinion.middlewares.VisitMiddleware": 10}
DOWNLOADER_MIDDLEWARES = {
    "opinion.middlewares.UrlScoringMiddleware": 40,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "opinion.middlewares.ArchiveMiddleware": 570,
    "opinion.crawling.rendering.RenderMiddleware": 575,
    "opinion.middlewares.QuickMetaRefreshMiddleware": 580,
    "opinion.middlewares.AccessMiddleware": 940,
    "opinion.middlewares.PacingMiddleware": 950,
}
ITEM_PIPELINES = {
    "opinion.pipelines.ExtractionPipeline": 100,
    "opinion.pipelines.DeduplicationPipeline": 200,
    "opinion.pipelines.FilterPipeline": 300,
    "opinion.pipelines.StoragePipeline": 400,
}
EXTENSIONS = {"opinion.crawling.upkeep.Upkeep": 100, "opinion.crawling.progress.Progress": 200}

OPINION_LEASE_SECONDS = 30.0
OPINION_LEARNING = True
OPINION_LIVE = True
OPINION_SUMMARY = True
OPINION_RECHECK_SECONDS = 3600.0

USER_AGENT = _USER_AGENT
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Language": "zh-CN,zh,en;q=0.8",
}
ROBOTSTXT_OBEY = True  # For `scrapy shell` and `fetch`. A topic's crawl always obeys, through AccessMiddleware.
DOWNLOAD_DELAY = 1.0
CONCURRENT_REQUESTS = 16
CONCURRENT_REQUESTS_PER_DOMAIN = 4  # With a delay, a host gets one request at a time from all workers together.
DOWNLOAD_TIMEOUT = 20
DNS_TIMEOUT = 10
DOWNLOAD_MAXSIZE = 10 * 2**20
DOWNLOAD_WARNSIZE = 0
RESPONSE_MAX_ACTIVE_SIZE = 64 * 2**20
REDIRECT_MAX_TIMES = 8
METAREFRESH_MAXDELAY = 5  # A longer one is a page that keeps itself up to date.
RETRY_ENABLED = False  # The frontier retries, with back-off.
COOKIES_ENABLED = False

DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = dict.fromkeys(["file", "ftp", "s3", "data"])
TWISTED_DNS_RESOLVER = "opinion.crawling.resolving.CheckedResolver"
MEMUSAGE_ENABLED = sys.platform != "win32"  # There it would only warn that it cannot work.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "WARNING"
# httpx logs addresses, and a robot's address is its secret; pymongo formats every command even if no handler wants it.
LOG_LEVELS = dict.fromkeys(["httpx", "httpcore", "pymongo", "charset_normalizer"], "WARNING")
LOG_FORMATTER = "opinion.crawling.progress.QuietFormatter"
LOGSTATS_INTERVAL = 0
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORT_FIELDS = [
    *("id", "url", "title", "body", "published", "reposts", "comments", "likes"),
    *("site", "story", "relevance", "score", "extra"),
]
