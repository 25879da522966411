"""The values that the analysis writes, and what readers call them."""

SENTIMENTS = ("positive", "neutral", "negative")
GENRES = ("incident", "inspection", "policy", "rebuttal", "promotion", "other")
ALERT_KINDS = ("serious", "surge", "watchlist", "top_site")
SEVERITIES = ("low", "medium", "high")

_LABELS = {
    "positive": ("正面", "Positive"),
    "neutral": ("中性", "Neutral"),
    "negative": ("负面", "Negative"),
    "incident": ("突发事件", "Incident"),
    "inspection": ("抽检与召回", "Inspection or recall"),
    "policy": ("政策法规", "Policy"),
    "rebuttal": ("辟谣", "Rumour rebuttal"),
    "promotion": ("宣传推广", "Promotion"),
    "other": ("其他", "Other"),
    "serious": ("严重事件", "Serious event"),
    "surge": ("热度激增", "Surge"),
    "watchlist": ("涉及关注对象", "Names the watchlist"),
    "top_site": ("重点网站报道", "Reached a top site"),
    "low": ("一般", "Low"),
    "medium": ("较重", "Medium"),
    "high": ("严重", "High"),
    "hazards": ("风险因素", "Hazards"),
    "products": ("产品", "Products"),
    "organisations": ("机构", "Organisations"),
    "places": ("地区", "Places"),
    "relevance": ("相关度", "Relevance"),
    "spread": ("传播", "Spread"),
    "timeliness": ("时效", "Timeliness"),
    "time": ("时间", "Time"),
    "reposts": ("转发", "Reposts"),
    "comments": ("评论", "Comments"),
}


def label(value: str, language: str) -> str:
    chinese, english = _LABELS.get(value, (value, value))
    return chinese if language == "zh" else english
