"""An archive of fetched pages, in the WARC format (ISO 28500)."""

import io
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from http.client import responses
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from opinion.files.output import writing

# The body is stored decoded, so the headers on its transfer no longer hold. A cookie may be a login.
_DROPPED = frozenset({"content-encoding", "transfer-encoding", "content-length", "set-cookie"})


class Archive:
    """Each page is appended by one write, so that workers can share a file and a kill loses at most one page."""

    def __init__(self, path: str | Path) -> None:
        self._path = Path(path)
        with writing(self._path):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self._path.open("ab", buffering=0)

    def write(
        self,
        url: str,
        status: int,
        headers: Mapping[str, str] | Iterable[tuple[str, str]],
        body: bytes,
        fetched: datetime,
    ) -> None:
        pairs = headers.items() if isinstance(headers, Mapping) else headers
        kept = [(name, " ".join(value.split())) for name, value in pairs if name.lower() not in _DROPPED]
        head = StatusAndHeaders(
            f"{status} {responses.get(status, 'Unknown')}", [*kept, ("Content-Length", str(len(body)))], "HTTP/1.1"
        )
        buffer = io.BytesIO()
        writer = WARCWriter(buffer, gzip=self._path.suffix.lower() == ".gz")
        date = {"WARC-Date": fetched.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")}
        writer.write_record(
            writer.create_warc_record(
                url, "response", io.BytesIO(body), len(body), http_headers=head, warc_headers_dict=date
            )
        )
        with writing(self._path):
            self._file.write(buffer.getvalue())

    def close(self) -> None:
        self._file.close()
