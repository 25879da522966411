"""One way to cut and to send a message, whatever its channel."""

from datetime import datetime

from opinion.config import Config
from opinion.delivery.mail import HTML_LIMIT, Mailer, html_text
from opinion.delivery.message import Message, split
from opinion.delivery.posting import post
from opinion.delivery.robots import ROBOTS, chat_size
from opinion.delivery.subscription import Subscription


def parts_for(channel: str, message: Message) -> list[Message]:
    if channel == "mail":
        return split(message, lambda part: len(html_text(part).encode()), HTML_LIMIT)
    return split(message, chat_size, ROBOTS[channel].limit)


class Courier:
    """Close it when the round is over."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._mailer = Mailer(config)

    def send(self, subscription: Subscription, part: Message, name: str, now: datetime) -> None:
        """Raises `SendFailed` unless the other side has taken the part."""
        if subscription.channel == "mail":
            self._mailer.send(subscription, part, name, now)
        else:
            post(self._config, subscription, part, name, now)

    def close(self) -> None:
        self._mailer.close()
