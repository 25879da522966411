"""The kinds of pager, among which `paging.py` chooses."""
