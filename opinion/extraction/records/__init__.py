"""The steps of finding a page's list of records, which `lists.py` puts together."""
