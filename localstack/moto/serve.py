"""Serves moto's DynamoDB, Streams and S3 on a free loopback port, and prints the URL. It runs after strict_s3.py.

It mends three faults of moto 5.1, each described below. It ends when its
standard input closes, so it cannot outlive its parent.
"""

import base64
import logging
import sys
import threading

from moto.dynamodb.models import DynamoDBBackend
from moto.dynamodb.models.table import StreamRecord, Table
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

moto = DomainDispatcherApplication(create_backend_app)
one_at_a_time = threading.Lock()
transact = DynamoDBBackend.transact_write_items


def atomic(environ, start_response):
    """moto checks a condition and then writes, so two requests at once could both win."""
    if "HTTP_X_AMZ_TARGET" not in environ:
        return strict_s3(environ, start_response)  # noqa: F821 - strict_s3.py is put in front of this file
    with one_at_a_time:
        return list(moto(environ, start_response))


def transact_in_place(backend, items):
    """moto rolls back by swapping in a deep copy of the table. That is slow, and leaves
    the stream's readers on the old table, where they see the failed writes and no later ones."""
    before = [(t, t.items.copy(), len(t.stream_shard.items) if t.stream_shard else 0) for t in backend.tables.values()]
    try:
        transact(backend, items)
    except Exception:
        for table, table_items, stream_length in before:
            table.items = table_items
            if table.stream_shard:
                del table.stream_shard.items[stream_length:]
        raise


def with_raw_binary(value):
    """moto encodes a binary attribute in base64 twice on its way into the stream."""
    if not isinstance(value, dict):
        return value
    return {k: base64.b64decode(v) if k == "B" else with_raw_binary(v) for k, v in value.items()}


Table.__deepcopy__ = lambda table, _: table
DynamoDBBackend.transact_write_items = transact_in_place
StreamRecord.to_json = lambda record: with_raw_binary(record.record)

logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = make_server("127.0.0.1", 0, atomic, threaded=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"http://127.0.0.1:{server.server_port}", flush=True)
sys.stdin.read()
