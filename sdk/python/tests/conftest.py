"""Each test has a space of its own, on one bus that is the built binary."""

import asyncio
import inspect
import os
import subprocess
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

import factbus


class Server:
    def __init__(self, data: Path) -> None:
        self.data, self.url = str(data), "http://127.0.0.1:0"
        self.start()

    def start(self) -> None:
        command = [os.environ["FACTBUS"], "serve", "--listen", self.url.removeprefix("http://"), "--data", self.data]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.url = next(line.split()[-1] for line in self.process.stdout or [] if "is running at" in line)

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def key(self, by: str, *flags: str) -> str:
        command = [os.environ["FACTBUS"], "keys", "create", uuid.uuid4().hex, *flags]
        env = os.environ | {"FACTBUS_URL": self.url, "FACTBUS_KEY": by}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout.strip()


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    server = Server(tmp_path_factory.mktemp("bus"))
    yield server
    server.kill()


@pytest.fixture(scope="session")
def root_key(server: Server) -> str:
    return server.key("", "--role", "admin")


@pytest.fixture
def bus(server: Server, root_key: str, monkeypatch: pytest.MonkeyPatch) -> factbus.Bus:
    monkeypatch.setenv("FACTBUS_URL", server.url)
    monkeypatch.setenv("FACTBUS_KEY", server.key(root_key, "--role", "admin", "--space", uuid.uuid4().hex))
    return factbus.connect()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    """Runs a test that is an `async def`."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
    asyncio.run(asyncio.wait_for(test(**arguments), 30))
    return True


@asynccontextmanager
async def serving(bus: factbus.Bus) -> AsyncIterator[None]:
    ready = asyncio.Event()
    async with asyncio.TaskGroup() as group:
        workers = group.create_task(bus.serve(grace=0, on_ready=ready.set))
        await ready.wait()
        try:
            yield
        finally:
            workers.cancel()


async def first_question(bus: factbus.Bus) -> str:
    while not (questions := await bus.inbox()):
        await asyncio.sleep(0.02)
    return questions[0]["fact_id"]
