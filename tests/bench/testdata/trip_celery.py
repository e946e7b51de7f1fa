"""The trip through Celery: `worker SLOTS`, or `caller IN_FLIGHT SECONDS`, which prints the trips a second."""

import os
import sys
import time
from collections import deque

import celery

app = celery.Celery(broker=os.environ["REDIS_URL"], backend=os.environ["REDIS_URL"])
# Without a late acknowledgement, a killed worker's tasks are lost.
app.conf.update(task_acks_late=True, worker_prefetch_multiplier=0, worker_disable_rate_limits=True)


@app.task(name="echo")
def echo(text: str) -> str:
    return text


def rate(in_flight: int, seconds: float) -> float:
    """One thread keeps a window of tasks under way. A thread for each is no faster."""
    began, trips, window = time.monotonic(), 0, deque()
    while window or time.monotonic() < began + seconds:
        while len(window) < in_flight and time.monotonic() < began + seconds:
            text = f"{trips:0512}"
            window.append((text, echo.delay(text)))
        if window:
            text, result = window.popleft()
            assert result.get(timeout=30) == text
            trips += 1
    return trips / (time.monotonic() - began)


if sys.argv[1] == "worker":
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel", "error"]
    app.worker_main(["worker", "--concurrency", sys.argv[2], *quiet])
else:
    echo.delay("are you there?").get(timeout=30)
    rate(int(sys.argv[2]), 0.2)
    print(rate(int(sys.argv[2]), float(sys.argv[3])))
