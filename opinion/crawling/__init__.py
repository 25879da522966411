"""What the scheduler, middlewares, pipelines and spiders share while a crawl runs."""
