// The official JavaScript client against a bus: node client.cjs 1.0|0.3 streams|polls
const assert = require('node:assert/strict');
const { randomUUID } = require('node:crypto');
const { SendMessageRequest, ListTasksRequest, TaskState } = require('@a2a-js/sdk');
const { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } = require('@a2a-js/sdk/client');
const { LegacyJsonRpcTransport } = require('@a2a-js/sdk/compat/v0_3/client');

const [version, home] = process.argv.slice(2);
const { FACTBUS_URL: url, FACTBUS_KEY: key } = process.env;

function fetchImpl(address, init) {
  const headers = new Headers(init?.headers);
  headers.set('Authorization', `Bearer ${key}`);
  return fetch(address, { ...init, headers });
}

// A 1.0 client brings its key in a header, and a 0.3 client in the URL.
async function agent(path) {
  if (version === '1.0') {
    const factory = new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })], cardResolver: new DefaultAgentCardResolver({ fetchImpl }) });
    return factory.createFromUrl(`${url}${path}/`);
  }
  const card = await (await fetch(`${url}/k/${key}${path}/.well-known/agent-card.json`)).json();
  return new LegacyJsonRpcTransport({ endpoint: card.url });
}

const request = (parts, more = {}, configuration = {}) =>
  SendMessageRequest.fromJSON({ message: { messageId: randomUUID(), role: 'ROLE_USER', parts, ...more }, configuration });
const textOf = (task) => task.artifacts[0].parts[0].content.value;

async function main() {
  const [all, shout, sleep] = await Promise.all(['', '/a2a/shout', '/a2a/sleep'].map(agent));

  const hello = request([{ text: 'hello' }]);
  const done = await shout.sendMessage(hello);
  assert.equal(done.status.state, TaskState.TASK_STATE_COMPLETED);
  assert.equal(textOf(done), 'HELLO');
  assert.equal(textOf(await shout.getTask({ id: done.id })), 'HELLO');
  assert.equal((await shout.sendMessage(hello)).id, done.id);
  await assert.rejects(shout.cancelTask({ id: done.id }), /resolved/);
  await assert.rejects(shout.getTask({ id: 'none' }), /no task/);

  const mixed = request([{ text: 'a' }, { data: { n: 1 } }, { raw: 'AP8Q', filename: 'a.bin', mediaType: 'image/png' }], { metadata: { skill: 'echo' } });
  const contents = (parts) => parts.map((part) => [part.content, part.filename]);
  assert.deepEqual(contents((await all.sendMessage(mixed)).artifacts[0].parts), contents(mixed.message.parts));

  const long = await sleep.sendMessage(request([{ text: 'z' }], {}, { returnImmediately: true }));
  while ((await sleep.getTask({ id: long.id })).status.state !== TaskState.TASK_STATE_WORKING) await new Promise((go) => setTimeout(go, 100));
  assert.equal((await sleep.cancelTask({ id: long.id })).status.state, TaskState.TASK_STATE_CANCELED);

  const streamed = async (events) => (await Array.fromAsync(events)).map((event) => event.payload.$case);
  if (home === 'streams') {
    assert.deepEqual((await streamed(shout.sendMessageStream(request([{ text: 'a' }])))).slice(-2), ['artifactUpdate', 'statusUpdate']);
    await assert.rejects(streamed(shout.resubscribeTask({ id: done.id })), /has ended/);
  } else if (version === '0.3') {
    await assert.rejects(streamed(shout.sendMessageStream(request([{ text: 'a' }]))), /does not stream/);
  }

  if (version === '1.0') {
    const card = await all.getAgentCard();
    assert.deepEqual(card.skills.map((skill) => skill.id), ['echo', 'shout', 'sleep']);
    assert.equal(card.capabilities.streaming, home === 'streams');
    assert.equal(card.supportedInterfaces[0].url, `${url}/a2a`);
    const listed = await all.listTasks(ListTasksRequest.fromJSON({ contextId: done.contextId }));
    assert.deepEqual(listed.tasks.map((task) => task.id), [done.id]);
  }
  console.log('completed, fetched and cancelled');
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
