"""A real SMTP server with TLS, and a stand-in for the robots' services, both on loopback."""

import email
import email.policy
import ipaddress
import json
import ssl
import threading
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.servers import free_port

USER, PASSWORD = "desk@example.org", "synthetic-authorisation-code"


def write_certificate(path):
    """A self-signed certificate for 127.0.0.1, with its key, in one PEM file."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    return path


class MailServer:
    def __init__(self, certificate, security="tls"):
        self.raw, self.logins, self.refused = [], 0, {}
        self.port = free_port()
        self.settings = {
            "OPINION_SMTP_HOST": "127.0.0.1",
            "OPINION_SMTP_PORT": str(self.port),
            "OPINION_SMTP_SECURITY": security,
            "OPINION_SMTP_USER": USER,
            "OPINION_SMTP_PASSWORD": PASSWORD,
            "OPINION_SMTP_CA_FILE": str(certificate),
        }
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(certificate)
        self._options = {
            "tls": {"ssl_context": context, "auth_require_tls": False},
            "starttls": {"tls_context": context, "require_starttls": True},
            "none": {"auth_require_tls": False},
        }[security]

    def __enter__(self):
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="test", authenticator=self._log_in, **self._options
        )
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    def _log_in(self, server, session, envelope, mechanism, data):
        self.logins += 1
        return AuthResult(success=(data.login.decode(), data.password.decode()) == (USER, PASSWORD), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refused.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.raw.append(envelope.content)
        return "250 OK"

    @property
    def mails(self):
        return [email.message_from_bytes(raw, policy=email.policy.default) for raw in self.raw]


def body_of(mail, kind="plain"):
    return mail.get_body([kind]).get_content()


@dataclass
class Post:
    path: str
    query: dict
    headers: dict
    body: bytes
    time: float

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        """As WeCom, DingTalk or Feishu would show it."""
        return self.json["content"]["text"] if "content" in self.json else self.json["text"]["content"]


class RobotServer(HTTPServer):
    """Takes every post, unless `script` holds a (status, body, headers) for it; None there takes one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.taken, self.refused, self.script = [], [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def text(self):
        return "\n".join(post.text for post in self.taken)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        target, body = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"]))
        scripted = self.server.script.pop(0) if self.server.script else None
        post = Post(target.path, dict(parse_qsl(target.query)), dict(self.headers), body, time.monotonic())
        (self.server.refused if scripted else self.server.taken).append(post)
        status, reply, headers = scripted or (200, {"code": 0} if "msg_type" in post.json else {"errcode": 0}, {})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass
