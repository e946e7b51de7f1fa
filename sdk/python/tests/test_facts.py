import asyncio
import io
from pathlib import Path

import pytest

import factbus
from factbus import Bus


async def test_facts_events_and_votes(bus: Bus) -> None:
    async with bus.watch(fact_type_patterns=["site.*"]) as events:
        fact = await bus.publish({"up": True}, fact_type="site.status", mode="broadcast")
        assert (await anext(events))["fact"]["payload"] == {"up": True}
    assert (await factbus.connect().corroborate(fact["fact_id"]))["epistemic_state"] == "corroborated"
    assert (await factbus.connect().contradict(fact["fact_id"]))["epistemic_state"] == "contested"
    assert (await bus.get(fact["fact_id"])).read() == {"up": True}


async def test_files_come_back_checked(bus: Bus, tmp_path: Path) -> None:
    (tmp_path / "a.txt").write_text("é")
    sent = [await bus.upload(io.BytesIO(b"\xff" * 3_000_000), "b.bin"), await bus.upload(b"", "empty")]
    handle = await bus.submit("nobody", "", files=[tmp_path / "a.txt", *sent])
    text, binary, empty = (await bus.get(handle.id)).fact["files"]
    assert (text["media_type"], await bus.read(text), await bus.read(empty)) == ("text/plain; charset=utf-8", "é".encode(), b"")
    await bus.download(binary, tmp_path / "out/b.bin")
    with pytest.raises(factbus.Error, match="sha256"):
        await bus.download({**text, "sha256": "0" * 64}, tmp_path / "out/b.bin")
    assert [(path.name, path.stat().st_size) for path in (tmp_path / "out").iterdir()] == [("b.bin", 3_000_000)]


def test_a_bus_serves_one_loop_after_another(bus: Bus) -> None:
    ids = {asyncio.run(bus.submit("nobody", "x")).id for _ in range(2)}
    assert len(ids) == 2
