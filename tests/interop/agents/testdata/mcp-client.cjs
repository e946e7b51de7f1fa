// Calls all nine tools with the official TypeScript client: as alice over HTTP, and as bob over HTTP or stdio.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { randomBytes } = require("node:crypto");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const { FACTBUS_URL: bus, FACTBUS_KEY: key } = process.env;
const called = new Set();

const http = (path) =>
  new StreamableHTTPClientTransport(new URL(`${bus}/mcp/${path}`), { requestInit: { headers: { Authorization: `Bearer ${key}` } } });
const stdio = (...args) => new StdioClientTransport({ command: "factbus", args: ["mcp", ...args], env: process.env });

async function connect(transport) {
  const client = new Client({ name: "interop", version: "1.0.0" });
  client.onerror = (error) => error.name === "AbortError" || assert.fail(error);
  await client.connect(transport);
  const call = async (tool, args) => {
    called.add(`fact_bus_${tool}`);
    const { isError, content } = await client.callTool({ name: `fact_bus_${tool}`, arguments: args });
    return isError ? { refused: content[0].text } : JSON.parse(content[0].text);
  };
  return Object.assign(call, { client });
}

async function main(transport) {
  const fact_type = `review.${transport}`;
  const alice = await connect(http("alice?capability_offer=code"));
  const bob = await connect(transport === "stdio" ? stdio("bob", "--capability", "review") : http("bob?capability_offer=review"));

  assert.deepEqual((await alice("get_schema", { fact_type })).schema.required, ["pr"]);
  assert.match((await alice("publish", { fact_type, payload: {} })).refused, /pr/);

  const sensing = bob("sense", { wait_seconds: 20 });
  const { fact_id } = await alice("publish", { fact_type, payload: { pr: 42 }, semantic_kind: "request", need_capabilities: ["review"] });
  const [offer] = (await sensing).events;
  assert.equal(offer.fact.fact_id, fact_id);
  assert.match(offer.action_hint, /fact_bus_claim/);

  assert.deepEqual((await bob("claim", { fact_id })).payload, { pr: 42 });
  assert.match((await alice("claim", { fact_id })).refused, /already claimed/);
  assert.equal((await bob("release", { fact_id })).state, "published");
  assert.equal((await bob("claim", { fact_id })).success, true);
  assert.equal((await bob("validate", { fact_id, action: "corroborate" })).epistemic_state, "corroborated");
  assert.equal((await bob("resolve", { fact_id, result_facts: [{ fact_type: "verdict", payload: { approved: true } }] })).state, "resolved");

  const [outcome] = (await alice("sense", { wait_seconds: 20 })).events;
  assert.equal(outcome.event_type, "fact_resolved");
  assert.deepEqual(outcome.fact.results[0].payload, { approved: true });
  assert.deepEqual((await alice("query", { fact_type, state: "resolved" })).facts.map((f) => f.fact_id), [fact_id]);

  const asked = await bob("ask_person", { text: "Ship it?", choices: ["now", "later"], wait_seconds: 0 });
  execFileSync("factbus", ["answer", asked.fact_id, "later"]);
  assert.equal((await bob("query", { fact_id: asked.fact_id, wait_seconds: 20 })).results[0].payload.text, "later");

  const blob = randomBytes(300_000).toString("base64");
  const sent = await alice("publish", { fact_type: "drawing", payload: {}, files: [{ name: "a.bin", blob }] });
  const [{ uri }] = (await bob("query", { fact_id: sent.fact_id })).files;
  assert.equal((await bob.client.readResource({ uri })).contents[0].blob, blob);

  assert.deepEqual(new Set((await bob.client.listTools()).tools.map((tool) => tool.name)), called);
  await Promise.all([alice.client.close(), bob.client.close()]);
  console.log(`called ${called.size} tools`);
}

main(process.argv[2]);
