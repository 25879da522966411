<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel>
<title>{{ site.title }}</title>
<link>{{ request.host_url }}</link>
<description>Synthetic feed: everything here is invented.</description>
{% for entry in entries %}<item><title>{{ entry.title }}</title><link>{{ request.host_url }}{{ entry.path[1:] }}</link><pubDate>{{ entry.published | mail_date }}</pubDate></item>
{% endfor %}</channel></rss>
