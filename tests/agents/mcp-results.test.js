// Tests that `hitl mcp` delivers a reviewer's edit and note across retries, tasks and structured results.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { HITL, startHost } from '../support/host.js'
import { connectReviewer } from '../support/protocol.js'
import { AGENTS, setUpAgent } from './support/agents.js'
import { APPROVAL, runSteps, createRejection, createFieldEdit } from './support/steps.js'

const SERVER = [process.execPath, path.join(import.meta.dirname, 'support/mcp-server.js'), 'calls.jsonl']
const ORIGINAL = { to: 'everyone@' }
const EDIT = { ...createFieldEdit('to', 'me@'), note: 'Only to me.' }
const EDIT_MESSAGE = /edited by the user[^]*Only to me[^]*me@/

const readCalls = sandbox => (sandbox.readFile('calls.jsonl') ?? '').split('\n').filter(Boolean).map(line => JSON.parse(line))
const getValues = card => Object.fromEntries(card.fields.map(field => [field.param, field.value]))

/** Runs a real agent with the relay and no hook. Returns the calls that reached the server. */
async function runThroughRelay(t, name, steps) {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, name)
  await sandbox.startCli(['setup', name, '--remove', '--yes']).done
  await runSteps(host, sandbox, steps, { mcp: [HITL, 'mcp', '--state-dir', host.stateDir, '--name', 'mail', '--', ...SERVER] })
  return readCalls(sandbox)
}

for (const name of Object.keys(AGENTS)) {
  test(`${name}: the model is told of an edit and a note when the result has structuredContent`, async t => {
    // The MCP revision that Gemini CLI uses requires `structuredContent` to be an object.
    const tools = ['send', 'send_untyped', ...(name === 'gemini' ? [] : ['send_list'])]
    const steps = tools.map(tool => ({ call: AGENTS[name].createMcpCall(tool, ORIGINAL), decision: EDIT }))
    const control = { call: AGENTS[name].createMcpCall('send', ORIGINAL), decision: APPROVAL }
    const calls = await runThroughRelay(t, name, [...steps, control])
    assert.deepEqual(calls.map(call => call.arguments.to), [...tools.map(() => 'me@'), 'everyone@'])
    for (const { toolResult } of steps) {
      assert.match(toolResult, EDIT_MESSAGE)
      assert.match(toolResult, /(Sent to |"sentTo":")me@/)
    }
    assert.doesNotMatch(control.toolResult, /hitl/i)
    assert.equal(control.cards[0].agent, 'MCP mailer')
  })
}

for (const name of ['claude', 'codex']) {
  test(`${name}: an edit and a note survive an input_required retry, and only new input gets a second card`, async t => {
    const createTwoRoundDecision = second => card => ('(inputResponses)' in getValues(card) ? second : EDIT)
    const steps = {
      stateOnly: { call: AGENTS[name].createMcpCall('send_after_retry', ORIGINAL), decision: EDIT },
      confirmed: { call: AGENTS[name].createMcpCall('send_confirmed', ORIGINAL), decision: createTwoRoundDecision({ ...APPROVAL, note: 'Go on.' }) },
      rejected: { call: AGENTS[name].createMcpCall('send_confirmed', ORIGINAL), decision: createTwoRoundDecision(createRejection('Not with that answer.')) },
    }
    const calls = await runThroughRelay(t, name, steps)
    assert.deepEqual(calls.map(call => [call.name, call.arguments]), [['send_after_retry', { to: 'me@' }], ['send_confirmed', { to: 'me@' }]])
    assert.deepEqual(Object.values(steps).map(step => step.cards.length), [1, 2, 2])
    const [to, responses] = steps.confirmed.cards[1].fields
    assert.deepEqual([to.value, responses.description, JSON.parse(responses.value)], ['me@', 'priority: Which priority?', calls[1].inputResponses])
    assert.match(steps.stateOnly.toolResult, EDIT_MESSAGE)
    assert.match(steps.confirmed.toolResult, /Only to me[^]*Go on/)
    assert.match(steps.rejected.toolResult, /Not with that answer[^]*Only to me/)
  })
}

/** Starts the relay for a client that sends raw JSON-RPC. */
async function connectRawClient(t) {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const relay = host.startCli(['mcp', '--', ...SERVER], { input: null })
  let lastId = 0
  async function sendRequest(method, params) {
    const id = ++lastId
    relay.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`)
    return (await waitUntil(() => relay.stdout.split('\n').slice(0, -1).map(line => JSON.parse(line)).find(message => message.id === id))).result
  }
  async function reviewCall(params, decision) {
    const pendingResponse = sendRequest('tools/call', params)
    const card = await reviewer.waitForRequest()
    assert.equal((await reviewer.decide(card.id, decision)).json.ok, true)
    return { values: getValues(card), result: await pendingResponse }
  }
  return { host, sendRequest, reviewCall }
}

test('an approval covers one retry of the same call, and any other retry shows what it adds', async t => {
  const { host, sendRequest, reviewCall } = await connectRawClient(t)
  const firstCall = { name: 'send_after_retry', arguments: { ...ORIGINAL, subject: 'a' } }
  const retry = { ...firstCall, requestState: 'round-2' }
  await reviewCall(firstCall, EDIT)
  for (const [params, expected] of [
    [{ ...retry, requestState: 'other' }, { ...firstCall.arguments, '(requestState)': 'other' }],
    [{ ...retry, name: 'send' }, { ...firstCall.arguments, '(requestState)': 'round-2' }],
    [firstCall, firstCall.arguments],
  ]) assert.deepEqual((await reviewCall(params, createRejection())).values, expected)
  assert.match((await sendRequest('tools/call', retry)).content[1].text, EDIT_MESSAGE)
  assert.deepEqual((await reviewCall(retry, createRejection())).values, { ...firstCall.arguments, '(requestState)': 'round-2' })

  await reviewCall(firstCall, EDIT)
  const changedResult = await reviewCall({ ...retry, arguments: { ...ORIGINAL, subject: 'b' } }, APPROVAL)
  assert.deepEqual(changedResult.values, { to: 'me@', subject: 'b' })
  assert.match(changedResult.result.content[1].text, EDIT_MESSAGE)
  assert.deepEqual(readCalls(host).map(call => call.arguments), [{ to: 'me@', subject: 'a' }, { to: 'me@', subject: 'b' }])
})

test('a deny rule saved between two rounds stops the retry of an approved call', async t => {
  const { host, sendRequest, reviewCall } = await connectRawClient(t)
  const firstCall = { name: 'send_after_retry', arguments: ORIGINAL }
  for (const [deniedTool, expected] of [['mcp__*__send', /Sent to me@/], ['mcp__*__send_after_retry', /HITL_DENIED[^]*Only to me/]]) {
    await reviewCall(firstCall, EDIT)
    await host.startCli(['rules', 'add', 'deny', '--tool', deniedTool]).done
    assert.match((await sendRequest('tools/call', { ...firstCall, requestState: 'round-2' })).content[0].text, expected)
  }
  assert.equal(readCalls(host).length, 1)
})

test('edited inputResponses reach the server as inputResponses, and not as an argument', async t => {
  const { host, reviewCall } = await connectRawClient(t)
  const params = { name: 'send_confirmed', arguments: ORIGINAL, inputResponses: { priority: { action: 'accept' } } }
  await reviewCall(params, createFieldEdit('(inputResponses)', '{ "priority": { "action": "decline" } }'))
  assert.deepEqual(readCalls(host), [{ ...params, inputResponses: { priority: { action: 'decline' } } }])
})

test("for any other client, a note is added to structuredContent only if the tool's outputSchema allows it", async t => {
  const { sendRequest, reviewCall } = await connectRawClient(t)
  assert.equal((await sendRequest('tools/list', {})).tools[0].outputSchema.additionalProperties, false)
  const sendEdited = async name => (await reviewCall({ name, arguments: ORIGINAL }, EDIT)).result
  const [typedResult, untypedResult] = [await sendEdited('send'), await sendEdited('send_untyped')]
  assert.deepEqual(typedResult.structuredContent, { sentTo: 'me@' })
  assert.match(typedResult.content[1].text, EDIT_MESSAGE)
  assert.deepEqual(untypedResult.structuredContent, { hitlNote: untypedResult.content[1].text, sentTo: 'me@' })
})

test('a note on a call that runs as a task arrives with the result of the task', async t => {
  const { sendRequest, reviewCall } = await connectRawClient(t)
  const { result: { task } } = await reviewCall({ name: 'send_task', arguments: ORIGINAL, task: {} }, EDIT)
  assert.match(JSON.stringify((await sendRequest('tasks/result', { taskId: task.taskId })).content), EDIT_MESSAGE)
  const { result: { taskId } } = await reviewCall({ name: 'send_task', arguments: ORIGINAL }, EDIT)
  assert.match(JSON.stringify((await sendRequest('tasks/get', { taskId })).result.content), EDIT_MESSAGE)
})
