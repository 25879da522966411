"""A spider for each shipped topic."""

from opinion.spiders.topic import TopicSpider


class FoodSafetySpider(TopicSpider):
    name = topic = "food_safety"


class ClimateChangeSpider(TopicSpider):
    name = topic = "climate_change"


class CampusSpider(TopicSpider):
    name = topic = "campus"
