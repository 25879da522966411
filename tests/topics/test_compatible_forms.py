import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from opinion.text.normalise import normalise


@given(st.text("食品ae1。…％Ａ㈱ﬁ\u0301\u0327か\u3099ᄀ\u1161"))
def test_the_quick_way_gives_nfkc(text):
    assert normalise(text) == unicodedata.normalize("NFKC", text).lower()
