import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { client, collect, server, work } from "./rig.ts";

test("facts are heard, voted on and listed", async (t) => {
  const [bus, other] = [client(t), client(t)];
  const events = await other.watch({ fact_type_patterns: ["build.*"] });
  const ids = [await bus.publish("build.passed", { number: 1 }), await bus.publish("build.passed", { number: 1 })];
  for await (const { fact } of events) {
    assert.deepEqual([fact?.fact_id, fact?.payload], [ids[0], { number: 1 }]);
    break;
  }
  await other.corroborate(ids[0] ?? "");
  await other.contradict(ids[1] ?? "");
  const listed = await collect(bus.query({ fact_type: "build.*", limit: 1 }));
  assert.deepEqual(
    listed.map((fact) => fact.epistemic_state),
    ["contested", "corroborated"],
  );
});

test("a payload of any length comes back whole, and keeps its inputs", async (t) => {
  await work(t, (bus) => bus.worker("echo", ({ input, inputs }) => (inputs.length > 0 ? { input, inputs } : input)));
  const bus = client(t);
  for (const input of ["é".repeat(20_000), "🙂".repeat(40_000), "x".repeat(3 << 20), { list: Array(50_000).fill("ab") }]) {
    assert.deepEqual(await bus.ask("echo", input), input);
  }
  const long = "y".repeat(200_000);
  const before = await bus.submit("echo", long);
  assert.deepEqual(await bus.ask("echo", long, { after: [before.id] }), { input: long, inputs: [long] });
});

test("files travel both ways, and are checked", async (t) => {
  await work(t, (bus) =>
    bus.worker("reverse", async (task) => {
      for (const file of task.files) await task.attach((await buffer(task.read(file))).reverse(), { name: file.name });
    }),
  );
  const bus = client(t);
  const bytes = randomBytes(300_000);
  const files = [await bus.upload(Readable.from([bytes]), { name: "a/b.png" }), await bus.upload(new Uint8Array(), { name: "empty" })];
  const [image, empty] = await (await bus.submit("reverse", "", { files })).files();
  assert.ok(image && empty);
  assert.equal(image.media_type, "image/png");
  const folder = join(server.folder, "saved");
  await bus.download(image, join(folder, "image"));
  await bus.download(empty, join(folder, "empty"));
  assert.deepEqual(await readFile(join(folder, "image")), bytes.reverse());
  await assert.rejects(bus.download({ ...image, sha256: empty.sha256 }, join(folder, "damaged")), { code: "damaged" });
  assert.deepEqual(await readdir(folder), ["empty", "image"]);
});

test("a download goes on from where it broke", async (t) => {
  const bus = client(t);
  const bytes = randomBytes(32 << 20); // more than the socket's buffers hold
  const [file] = (await bus.get(await bus.publish("film", {}, { files: [await bus.upload(bytes, { name: "film" })] }))).files ?? [];
  assert.ok(file);
  const pieces: Uint8Array[] = [];
  for await (const piece of bus.read(file)) if (pieces.push(piece) === 1) await server.restart();
  assert.ok(Buffer.concat(pieces).equals(bytes));
});
