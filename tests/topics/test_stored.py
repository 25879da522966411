"""Topics in the store: seeding from files, edits, and workers that share them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from opinion.config import Config
from opinion.store import topic_edits as edits
from opinion.store import topics
from opinion.store.topics import current_topic, enable, enabled_topics, topic_names, topic_titles
from opinion.topics import files
from opinion.topics.definition import Watch
from opinion.topics.errors import TopicError
from opinion.topics.loading import load_topic
from opinion.topics.source import Source

pytestmark = pytest.mark.usefixtures("backend")


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Install a release that ships this definition."""

    def install(version, toml):
        (folder := tmp_path / version).mkdir(exist_ok=True)
        (folder / "ev.toml").write_text(toml, encoding="utf-8")
        monkeypatch.setattr(files, "shipped_folder", lambda: folder)

    return install


def keywords(store, config):
    return set(current_topic(store, "ev", config).keywords.alternative)


def test_a_new_release_brings_its_changes_and_undoes_no_edit(store, config, release):
    release("1", 'keywords = ["自燃", "起火"]\nbeta = 0.5')
    edits.set_keywords(store, "ev", config, alternative="自燃\n热失控")
    release("2", 'keywords = ["自燃", "起火", "短路"]\nbeta = 0.6')
    assert keywords(store, config) == {"自燃", "热失控", "短路"}
    assert current_topic(store, "ev", config).beta == 0.6
    release("1", 'keywords = ["自燃", "起火"]\nbeta = 0.5')  # A worker that still runs the old one.
    assert "短路" in keywords(store, config)


def test_editing_ones_own_file_takes_effect_and_keeps_other_edits(store, config, write):
    write("ev.toml", 'keywords = ["自燃"]\nwatchlist = ["小米"]')
    edits.watch(store, "ev", config, Watch(name="小米", aliases="雷军"))
    edits.set_keywords(store, "ev", config, excluded="招聘")
    write("ev.toml", 'keywords = ["起火"]\nwatchlist = [{name = "小米", aliases = "Xiaomi"}]')
    topic = current_topic(store, "ev", config)
    assert (topic.queries(), topic.keywords.excluded) == (["小米", "起火", "Xiaomi"], ("招聘",))
    write("ev.toml", 'keywords = ["自燃"]\nbeta = 0.5')
    assert keywords(store, config) == {"自燃"}


def test_a_worker_with_another_home_follows_the_store(store, config, write, release, tmp_path):
    elsewhere = Config(tmp_path / "elsewhere")
    write("ev.toml", 'title = "电车"\nkeywords = ["自燃"]')
    first = current_topic(store, "ev", config)
    assert current_topic(store, "ev", config) is first
    release("1", 'keywords = ["起火"]')
    assert keywords(store, elsewhere) == keywords(store, config) == {"自燃"}
    assert topic_titles(store, elsewhere) == {"ev": ("电车", "电车")}


def test_a_reset_goes_back_to_the_files_that_are_left(store, config, write, release):
    release("1", 'keywords = ["起火"]')
    own = write("ev.toml", 'keywords = ["自燃"]')
    edits.set_keywords(store, "ev", config, alternative="自燃、短路")
    own.unlink()
    assert keywords(store, config) == {"自燃", "短路"}
    topics.reset_topic(store, "ev", config)
    assert keywords(store, config) == {"起火"}


def test_a_slip_in_the_file_stops_a_new_run_but_not_a_running_one(store, config, write, caplog, monkeypatch):
    write("ev.toml", 'keywords = ["自燃"]')
    assert keywords(store, config) == {"自燃"}
    write("ev.toml", 'keywords = ["起火"')
    assert keywords(store, config) == keywords(store, config) == {"自燃"}
    assert caplog.text.count("not valid TOML") == 1
    monkeypatch.setattr(topics, "_built", {})
    with pytest.raises(TopicError, match="not valid TOML"):
        keywords(store, config)


def test_edits_made_at_once_all_last(store, config, write):
    write("ev.toml", 'keywords = ["自燃"]')
    names = [f"品牌{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: edits.watch(store, "ev", config, Watch(name=name)), names))
    topic = current_topic(store, "ev", config)
    assert ({entry.name for entry in topic.watchlist}, topic.version) == (set(names), 9)


def test_a_refused_edit_changes_nothing(store, config, write):
    write("ev.toml", 'keywords = ["自燃"]')
    with pytest.raises(TopicError, match="holds no word"):
        edits.set_keywords(store, "ev", config, alternative="起火", required="|")
    with pytest.raises(TopicError, match="not in the topic's sources"):
        edits.remove_source(store, "ev", config, "无")
    assert current_topic(store, "ev", config).version == 1


def test_a_topic_is_written_back_out_with_its_edits(store, config, tmp_path):
    edits.add_sources(store, "campus", config, [Source(name="a.b/$c", url="http://a.test/", urgent=True)])
    edits.remove_source(store, "campus", config, "教育部")
    edits.set_keywords(store, "campus", config, excluded=["广告"])
    edits.watch(store, "campus", config, Watch(name="某某大学", aliases="某大、MMU"))
    edits.export_topic(store, "campus", config, tmp_path / "out")
    stored, copy = current_topic(store, "campus", config), load_topic(tmp_path / "out" / "campus.toml")
    assert copy.definition == stored.definition and copy.ontology.terms == stored.ontology.terms
    assert copy.sources[-1].urgent and "教育部" not in {source.name for source in copy.sources}
    assert copy.judge("考研报名", "今起开始") == stored.judge("考研报名", "今起开始")


def test_creating_and_enabling(store, config):
    edits.create_topic(store, "电车", config, keywords="自燃、起火")
    enable(store, "campus", config)
    assert enabled_topics(store, config) == ["campus", "电车"]
    enable(store, "电车", config, enabled=False)
    assert enabled_topics(store, config) == ["campus"] and "电车" in topic_names(store, config)


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [("Campus", "a", "already a topic"), ("../ev", "a", "cannot name"), ("ev", " ，", "needs some terms")],
)
def test_a_topic_that_cannot_be_made_leaves_no_file(store, config, home, name, words, message):
    with pytest.raises(TopicError, match=message):
        edits.create_topic(store, name, config, keywords=words)
    assert not list(home.rglob("*.toml"))
