{% import "parts.html" as parts %}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ home }}{{ page }}</id>
  <title>{{ topic_title(visit.topic_name) }}{% if query %}: {{ query }}{% endif %}</title>
  <link href="{{ home }}{{ page }}"/>
  <link rel="self" href="{{ home }}{{ request.full_path.rstrip('?') }}"/>
  <updated>{{ iso(updated) }}</updated>
  <author><name>opinion</name></author>
  {% for row in rows %}
  {% set saved = home ~ url_for("documents.page", key=row.key) %}
  <entry>
    <id>urn:opinion:{{ visit.store.identity }}:{{ row.story }}</id>
    <title type="text">{{ parts.headline(row) }}</title>
    <link href="{{ row.url | outside or saved }}"/>
    <link rel="related" href="{{ saved }}"/>
    {% if row.published %}<published>{{ iso(row.time) }}</published>{% endif %}
    <updated>{{ iso(row.first_seen) }}</updated>
    {% if row.site %}<author><name>{{ row.site }}</name></author>{% endif %}
    {% if row.section %}<category term="{{ row.section }}"/>{% endif %}
    <summary type="text">{{ row.body | truncate(400, true, "…") }}</summary>
  </entry>
  {% endfor %}
</feed>
