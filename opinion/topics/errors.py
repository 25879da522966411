"""Faults in a topic's files."""

from opinion.model import OpinionError


class TopicError(OpinionError):
    """Its message has a line for each fault: the file, the place, what was found and the remedy."""
