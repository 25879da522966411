"""Mail: its form, and its way over SMTP."""

import smtplib
import ssl
from contextlib import suppress
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, parseaddr
from functools import cache, partial
from importlib.resources import files

from jinja2 import Template

from opinion.config import Config
from opinion.delivery.links import page_url
from opinion.delivery.message import UNTIL_MENDED, Message, SendFailed, one_line, plain_text
from opinion.delivery.subscription import MAIL_ADDRESS, Subscription
from opinion.delivery.wording import say

HTML_LIMIT = 95_000  # Gmail hides the rest of a mail, with its unsubscribe link, at about 100 KB.
TIMEOUT = 20


@cache
def _template() -> Template:
    source = files("opinion.delivery").joinpath("templates/mail.html").read_text(encoding="utf-8")
    template: Template = Template(source, autoescape=True, trim_blocks=True)
    return template


def html_text(message: Message, unsubscribe: str = "") -> str:
    return _template().render(message=message, unsubscribe=unsubscribe, say=partial(say, message.language))


def compose(message: Message, sender: str, to: str, unsubscribe: str, name: str, now: datetime) -> bytes:
    """`name` is the same on every try, so that a mailbox can drop a copy sent again after a crash."""
    mail = EmailMessage(SMTP)
    mail["Subject"] = one_line(message.subject).replace("=?", "= ?")  # Else it is decoded as an encoded word.
    mail["From"], mail["To"], mail["Date"] = sender, to, format_datetime(now)
    mail["Message-ID"] = f"<{name}@{_domain_of(sender)}>"
    mail["Auto-Submitted"] = "auto-generated"
    mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    footer = f"\n\n-- \n{say(message.language, 'unsubscribe')}: {unsubscribe}\n"
    mail.set_content(plain_text(message) + footer, cte="base64")
    mail.add_alternative(html_text(message, unsubscribe), subtype="html", cte="base64")
    # The email package would turn a long link into encoded words, which mailboxes do not read in this header.
    return f"List-Unsubscribe: <{unsubscribe}>\r\n".encode() + mail.as_bytes()


class Mailer:
    """Sends a round's mails over one connection, which is opened for the first of them."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._server: smtplib.SMTP | None = None

    def send(self, subscription: Subscription, message: Message, name: str, now: datetime) -> None:
        sender = self._sender()
        unsubscribe = page_url(self._config, "unsubscribe", subscription.unsubscribe_token)
        content = compose(message, sender, subscription.address, unsubscribe, name, now)
        try:
            server = self._server or self._connect(_domain_of(sender))
            server.sendmail(parseaddr(sender)[1], [subscription.address], content)
        except (OSError, UnicodeError) as error:  # All errors of smtplib and ssl, and a malformed host name.
            self.close()
            raise self._explain(error) from None

    def close(self) -> None:
        if server := self._server:
            self._server = None
            with suppress(OSError):  # What the server has accepted is sent, however it says goodbye.
                server.quit()
            server.close()

    def _sender(self) -> str:
        if not self._config.get("OPINION_SMTP_HOST"):
            raise _misconfigured("No mail server is set. Set OPINION_SMTP_HOST, _USER and _PASSWORD in the .env file.")
        sender = self._config.get("OPINION_MAIL_FROM") or self._config.get("OPINION_SMTP_USER") or ""
        if not MAIL_ADDRESS.fullmatch(parseaddr(sender)[1].lower()):
            raise _misconfigured("The sender is not a mail address. Set OPINION_MAIL_FROM.")
        return one_line(sender)

    def _connect(self, own_name: str) -> smtplib.SMTP:
        """smtplib would greet with this machine's name, which may be Chinese, and is nobody's business."""
        setting = self._config.get
        host, port = setting("OPINION_SMTP_HOST") or "", setting("OPINION_SMTP_PORT") or "465"
        if not (port.isdecimal() and int(port) < 65536):
            raise _misconfigured(f"OPINION_SMTP_PORT is {port!r}. Use a port number, such as 465 or 587.")
        security = (setting("OPINION_SMTP_SECURITY") or ("tls" if port in ("465", "994") else "starttls")).lower()
        if security not in ("tls", "starttls", "none"):
            raise _misconfigured(f"OPINION_SMTP_SECURITY is {security!r}. Use tls, starttls or none.")
        user, password = setting("OPINION_SMTP_USER") or "", setting("OPINION_SMTP_PASSWORD")
        if password and security == "none":
            raise _misconfigured("A password is never sent without TLS. Set OPINION_SMTP_SECURITY to tls or starttls.")
        if password and not (user + password).isascii():
            raise _misconfigured("OPINION_SMTP_USER or _PASSWORD has a character outside ASCII. Type it again.")
        try:
            context = ssl.create_default_context(cafile=setting("OPINION_SMTP_CA_FILE"))
        except OSError as error:
            raise _misconfigured(f"OPINION_SMTP_CA_FILE cannot be read ({error}). Name a PEM file.") from None
        connect = partial(smtplib.SMTP_SSL, context=context) if security == "tls" else smtplib.SMTP
        self._server = connect(host, int(port), local_hostname=own_name, timeout=TIMEOUT)
        if security == "starttls":
            self._server.starttls(context=context)
        if password:
            self._server.login(user, password)
        return self._server

    def _explain(self, error: Exception) -> SendFailed:
        if isinstance(error, smtplib.SMTPRecipientsRefused):
            code, reply = next(iter(error.recipients.values()))
            return _refused("the address", code, reply)
        if isinstance(error, smtplib.SMTPDataError):
            return _refused("the message", error.smtp_code, error.smtp_error)
        if isinstance(error, smtplib.SMTPAuthenticationError) and error.smtp_code >= 500:
            return _misconfigured(
                f"The mail server refused the login ({error.smtp_code}). Check OPINION_SMTP_USER and _PASSWORD;"
                " QQ and 163 mailboxes want the authorisation code (授权码)."
            )
        if isinstance(error, ssl.SSLCertVerificationError):
            return _misconfigured(
                f"The mail server's certificate is not trusted ({error.verify_message})."
                " Check OPINION_SMTP_HOST, or name your own authority in OPINION_SMTP_CA_FILE."
            )
        host = self._config.get("OPINION_SMTP_HOST")
        return SendFailed(
            f"Mail cannot be sent through {host} ({one_line(str(error), 200)})."
            " Check OPINION_SMTP_HOST, _PORT and _SECURITY.",
            outage=True,
        )


def _domain_of(sender: str) -> str:
    return parseaddr(sender)[1].partition("@")[2]


def _misconfigured(cause: str) -> SendFailed:
    return SendFailed(cause, wait=UNTIL_MENDED, outage=True)


def _refused(what: str, code: int, reply: bytes | str) -> SendFailed:
    text = one_line(reply.decode(errors="replace") if isinstance(reply, bytes) else reply, 200)
    return SendFailed(f"The mail server refused {what}: {code} {text}", wait=UNTIL_MENDED if code >= 500 else None)
