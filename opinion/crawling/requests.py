"""A user's request as JSON, so that any worker can make it again. Nothing is pickled."""

import uuid
from typing import Any

import orjson
from scrapy import Request, Spider
from scrapy.utils.request import request_from_dict
from xxhash import xxh3_64_hexdigest

from opinion.model import OpinionError
from opinion.scoring.leads import frontier_key

_OF_ONE_DOWNLOAD = ("_", "opinion_", "download_slot", "download_latency", "skip_dupefilter_once")
_EXACT = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_PASSTHROUGH_DATETIME


def request_key(request: Request) -> str:
    if request.dont_filter:
        return uuid.uuid4().hex[:16]
    if request.method == "GET" and not request.body:
        return frontier_key(request.url)
    return xxh3_64_hexdigest(f"{request.method} {frontier_key(request.url)} ".encode() + request.body)


def pack_request(request: Request, spider: Spider) -> dict[str, Any]:
    fields = request.to_dict(spider=spider)
    for name in ("_class", "id", "parent_id"):
        fields.pop(name, None)
    fields["body"] = request.body.decode("latin-1")
    fields["headers"] = {
        name.decode("latin-1"): [value.decode("latin-1") for value in values]
        for name, values in fields["headers"].items()
        if name.lower() != b"proxy-authorization"
    }
    fields["meta"] = {name: value for name, value in request.meta.items() if not name.startswith(_OF_ONE_DOWNLOAD)}
    fields = {name: value for name, value in fields.items() if name in Request.attributes}
    try:
        orjson.dumps(fields, option=_EXACT)
    except TypeError as error:
        raise OpinionError(
            f"The request for {request.url} cannot be shared with other workers ({error}). "
            "Put only JSON values in meta and cb_kwargs."
        ) from error
    return fields


def unpack_request(fields: dict[str, Any], spider: Spider) -> Request:
    headers = {name: [value.encode("latin-1") for value in values] for name, values in fields["headers"].items()}
    return request_from_dict(fields | {"body": fields["body"].encode("latin-1"), "headers": headers}, spider=spider)
