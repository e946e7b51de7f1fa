"""Checks what S3 checks and moto does not: a presigned URL's signature and age, and an upload's length and SHA-256.

It also sets the headers that a download's URL asks for.
"""

import base64
import calendar
import hashlib
import hmac
import tempfile
import time
from urllib.parse import quote

from moto.server import create_backend_app
from werkzeug.exceptions import ClientDisconnected
from werkzeug.wrappers import Request, Response

s3 = create_backend_app("s3")
SECRET = b"local"


def signature(request):
    """Signature Version 4, as AWS documents it for a query string."""
    args = request.args
    names, scope = args["X-Amz-SignedHeaders"], args["X-Amz-Credential"].split("/", 1)[1]
    query = sorted((quote(k, safe=""), quote(v, safe="")) for k, v in args.items() if k != "X-Amz-Signature")
    headers = "".join(f"{name}:{request.headers.get(name, '')}\n" for name in names.split(";"))
    canonical = "\n".join(
        [request.method, quote(request.path), "&".join(map("=".join, query)), headers, names, "UNSIGNED-PAYLOAD"]
    )
    key = b"AWS4" + SECRET
    for part in scope.split("/"):
        key = hmac.digest(key, part.encode(), "sha256")
    signed = "\n".join(["AWS4-HMAC-SHA256", args["X-Amz-Date"], scope, hashlib.sha256(canonical.encode()).hexdigest()])
    return hmac.digest(key, signed.encode(), "sha256").hex()


def fault_of_url(request):
    args, authorized = request.args, "Authorization" in request.headers
    if "X-Amz-Signature" not in args:
        return None if authorized else (403, "AccessDenied", "Access Denied")
    if authorized:
        return 400, "InvalidArgument", "Only one auth mechanism allowed"
    if time.time() > calendar.timegm(time.strptime(args["X-Amz-Date"], "%Y%m%dT%H%M%SZ")) + int(args["X-Amz-Expires"]):
        return 403, "AccessDenied", "Request has expired"
    if any(
        name.lower().startswith("x-amz-") and name.lower() not in args["X-Amz-SignedHeaders"].split(";")
        for name in request.headers.keys()  # noqa: SIM118 - it is no dict
    ):
        return 403, "AccessDenied", "There were headers present in the request which were not signed"
    if signature(request) != args["X-Amz-Signature"]:
        return 403, "SignatureDoesNotMatch", "The request signature we calculated does not match the signature you provided"
    return None


def fault_of_body(request, body):
    """Copies the body, since it is read to the end even of a request that is refused."""
    digest = hashlib.sha256()
    try:
        while piece := request.stream.read(1 << 20):
            digest.update(piece)
            body.write(piece)
    except (ClientDisconnected, OSError):
        return 400, "IncompleteBody", "You did not provide the number of bytes specified by the Content-Length HTTP header"
    body.seek(0)
    if request.method == "PUT" and request.content_length is None:
        return 411, "MissingContentLength", "You must provide the Content-Length HTTP header"
    if request.headers.get("x-amz-checksum-sha256") not in (None, base64.b64encode(digest.digest()).decode()):
        return 400, "BadDigest", "The SHA256 you specified did not match the calculated checksum"
    return None


def strict_s3(environ, start_response):
    request = Request(environ)
    with tempfile.TemporaryFile() as body:
        of_body = fault_of_body(request, body)
        if fault := fault_of_url(request) or of_body:
            status, code, message = fault
            return Response(
                f"<Error><Code>{code}</Code><Message>{message}</Message></Error>", status, mimetype="application/xml"
            )(environ, start_response)
        response = Response.from_app(s3, {**environ, "wsgi.input": body}, buffered=True)
    for name in ("Content-Type", "Content-Disposition"):
        if override := request.args.get("response-" + name.lower()):
            response.headers[name] = override
    start_response(response.status, response.headers.to_wsgi_list())
    return response.response
