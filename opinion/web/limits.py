"""How much one request may bring."""

from flask import abort, request

from opinion.web.language import _

MEGABYTE = 2**20
MOST_UPLOAD_BYTES = 5 * MEGABYTE
MOST_FORM_BYTES = MEGABYTE  # Over 100,000 Chinese characters.
MOST_FIELD_CHARACTERS = 50_000
MOST_ADDRESS_BYTES = 32_000  # Room for the longest URL that is stored, quoted, in /crawl?url=.


def limit_request() -> None:
    """Before anything is read. Flask refuses a longer body when it is asked for."""
    is_upload = request.mimetype == "multipart/form-data"
    request.max_content_length = MOST_UPLOAD_BYTES if is_upload else MOST_FORM_BYTES
    request.max_form_memory_size = MOST_FORM_BYTES
    if len(request.full_path) > MOST_ADDRESS_BYTES:
        abort(414, _("The address is longer than {n:,} characters. Shorten it.", n=MOST_ADDRESS_BYTES))


def limit_fields() -> None:
    for name, value in request.form.items(multi=True):
        if len(value) > MOST_FIELD_CHARACTERS:
            refusal = _(
                "{name} is longer than {n:,} characters. Go back and shorten it.",
                name=name[:40],
                n=MOST_FIELD_CHARACTERS,
            )
            abort(413, refusal)


def too_large() -> str:
    sizes = {"upload": MOST_UPLOAD_BYTES // MEGABYTE, "form": MOST_FORM_BYTES // MEGABYTE}
    return _("That is too much. A file may have {upload} MB, and a form {form} MB.", **sizes)
