"""Pages that need scripts, through scrapy-playwright."""

RENDERED = {"download_handler": "render", "playwright": True}  # A request's meta.
