"""Files on their way in and out. `uploads.js` sends one as the whole body of a POST, with its
form's other fields, and its name as `file`, in the query string."""

import re
from collections.abc import Callable
from urllib.parse import quote as url_quote

from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from astragal.web.http import Call, endpoint


def upload_route(
    path: str,
    handler: Callable[[Call], Response],
    largest: int,
    allowed: Callable[[Call], object] = lambda call: call.seat,
) -> Route:
    """The handler finds the file in `call.body`, and answers with `show` or `go_to`."""
    return Route(path, endpoint(handler, largest, allowed), methods=["POST"])


def show(html: str) -> Response:
    """Inside the form, so a button in it sends the same file again, with its name and value."""
    return JSONResponse({"html": html})


def go_to(url: str) -> Response:
    return JSONResponse({"go": url})


def download(data: bytes, name: str, media_type: str) -> Response:
    name = re.sub(r"[^\w.-]+", "-", name).strip("-.")
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{url_quote(name)}"
    return Response(data, headers={"Content-Disposition": disposition}, media_type=media_type)
