// An agent served by the official JavaScript SDK: node agent.cjs streams|polls
// It answers "analysed" and what it was sent, in two chunks. "forever" waits for a cancel, and "fail" fails.
const express = require('express');
const { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } = require('@a2a-js/sdk');
const { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } = require('@a2a-js/sdk/server');
const { UserBuilder, agentCardHandler, jsonRpcHandler } = require('@a2a-js/sdk/server/express');

const cancels = new Map();

const executor = {
  async execute({ taskId, contextId, userMessage }, events) {
    const text = userMessage.parts[0].content.value;
    const status = (state, note) => {
      const message = note && { messageId: note, role: 'ROLE_AGENT', parts: [{ text: note }] };
      events.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state, message } })));
    };
    const chunk = (text, append) =>
      events.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, append, artifact: { artifactId: 'a', parts: [{ text }] } })));

    console.error('got a task');
    events.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } })));
    status('TASK_STATE_WORKING', 'thinking hard');
    await new Promise((go) => (text === 'forever' ? cancels.set(taskId, go) : setTimeout(go, 400)));
    if (text === 'forever') return status('TASK_STATE_CANCELED');
    if (text === 'fail') return status('TASK_STATE_FAILED', 'no data');
    chunk('analy', false);
    chunk(`sed ${[...text.matchAll(/<input .*\n(.*)/g)].map((match) => match[1]).join(' at ') || text}`, true);
    status('TASK_STATE_COMPLETED');
  },
  async cancelTask(taskId) {
    console.error('got a cancel');
    cancels.get(taskId)();
  },
};

const app = express();
const server = app.listen(0, '127.0.0.1', () => {
  const url = `http://127.0.0.1:${server.address().port}`;
  const card = AgentCard.fromJSON({
    name: 'Analyst',
    supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: process.argv[2] === 'streams' },
    skills: [{ id: 'analyse', name: 'Analyse', description: 'Compares things' }],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
  app.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  console.error(`${url} is listening`);
});
