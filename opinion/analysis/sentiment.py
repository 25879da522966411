from opinion.analysis.passages import Passages
from opinion.analysis.wording import Wording


def sentiment_of(passages: Passages, wording: Wording) -> str:
    return wording.tone()
