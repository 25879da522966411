"""The steps of reading an article or a thread, which `article.py` puts together."""
