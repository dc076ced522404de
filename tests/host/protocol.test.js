// Tests protocol v1 as a third-party reviewer uses it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { postCall, connectReviewer, sendRequest, getStatus } from '../support/protocol.js'

const MIB = 1 << 20

test('a client of a few lines decides a call', async t => {
  const host = await startHost(t)
  const run = host.startRun(['touch', 'm'])
  await run.waitForOutput('stderr', /waiting/)

  const events = await fetch(`${host.endpoint}/events?token=${host.token}`)
  const { value } = await events.body.pipeThrough(new TextDecoderStream()).getReader().read()
  const [{ id }] = JSON.parse(value.slice('data: '.length)).requests
  await fetch(`${host.endpoint}/decide?token=${host.token}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ type: 'decide', id, decision: { kind: 'approve' } }),
  })

  assert.equal((await run.done).code, 0)
  assert.equal(host.readFile('m'), '')
})

test('the stream carries a snapshot, each request and each settlement, in their exact shapes', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const { 'content-type': type, 'cache-control': cache, connection, 'x-accel-buffering': buffering } = reviewer.response.headers
  assert.deepEqual([type, cache, connection, buffering], ['text/event-stream; charset=utf-8', 'no-cache, no-transform', 'keep-alive', 'no'])
  assert.deepEqual(reviewer.frames[0], { type: 'snapshot', requests: [], version: 1 })

  const responsePromise = postCall(host, { callId: 'c1', arguments: { text: 'hello' } })
  const { id, createdAt, suggestedRules, ...request } = await reviewer.waitForRequest()
  assert.match(id, /^hitl:[0-9a-f]{32}$/)
  assert.ok(Math.abs(createdAt - Date.now()) < 600_000)
  assert.deepEqual(suggestedRules, [{ action: 'allow', tool: 'tool' }])
  assert.deepEqual(request, {
    sessionId: 'test-session', toolName: 'tool', callId: 'c1', layout: 'stacked', labels: [], countdown: null, modify: 'revise-request',
    fields: [{ param: 'text', title: 'text', render: 'markdown', editable: true, labels: [], value: 'hello', truncated: false, literal: true }],
    buttons: { feedback: { enabled: true, required: false } },
  })

  const second = postCall(host, { callId: 'c1' })
  const { id: secondId } = await reviewer.waitForRequest()
  assert.deepEqual((await connectReviewer(t, host)).snapshot.map(pendingRequest => pendingRequest.id), [id, secondId])

  const reply = await reviewer.sendUplink({ type: 'decide', id, decision: { kind: 'approve', unknown: 1 }, unknown: 2 })
  assert.deepEqual([reply.json, reply.headers['content-type']], [{ ok: true, accepted: true }, 'application/json; charset=utf-8'])
  assert.deepEqual(await reviewer.waitForFrame('settled'), { type: 'settled', id, outcome: 'user', version: 1 })
  assert.deepEqual((await responsePromise).json, { ok: true, id, run: true, outcome: 'user' })
  await reviewer.decide(secondId, { kind: 'reject' })
  assert.equal((await second).json.run, false)
})

test('each invalid request gets a specific status and code, and affects no pending call', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const { request: settled } = await reviewer.reviewCall({})
  const responsePromise = postCall(host, { arguments: { text: 'a' } })
  const { id } = await reviewer.waitForRequest()
  const { token } = host
  const buildDecideOptions = decision => ({ token, body: { type: 'decide', id, decision } })

  for (const [path, options, expected, code, cause] of [
    ['/nowhere', {}, 404, 'bad-payload', /unknown route/],
    ['/events', { method: 'POST' }, 405, 'bad-payload', /method/],
    ['/socket', { method: 'POST' }, 405, 'bad-payload', /GET/],
    ['/decide', {}, 405, 'bad-payload', /method/],
    ['/status', { method: 'POST', token }, 401, 'unauthorized', /GET/],
    ['/decide', { body: 'not json' }, 401, 'unauthorized', /missing/],
    ['/decide', { token, body: '{}', headers: { 'content-type': 'text/plain' } }, 400, 'bad-payload', /content-type/],
    ['/decide', { token, body: Buffer.alloc(16 * MIB + 1, ' ') }, 413, 'bad-payload', /16 MiB/],
    ['/decide', { token, body: Buffer.alloc(17 * MIB, ' '), headers: { 'transfer-encoding': 'chunked' } }, 413, 'bad-payload', /16 MiB/],
    ['/decide', { token, body: '{"type":' }, 400, 'bad-payload', /EOF/],
    ['/decide', { token, body: { type: 'hold', id: '', held: true } }, 400, 'bad-payload', /empty/],
    ['/decide', { token, body: { type: 'hold', id, held: 'yes' } }, 400, 'bad-payload', /boolean/],
    ['/decide', { token, body: { type: 'listRules' } }, 400, 'bad-payload', /decide, hold or draft/],
    ['/decide', buildDecideOptions({ kind: 'maybe' }), 400, 'bad-payload', /maybe/],
    ['/decide', buildDecideOptions({ kind: 'modify', fields: [{ param: '', text: 'x' }] }), 400, 'bad-payload', /needs a field/],
    ['/decide', buildDecideOptions({ kind: 'modify', fields: [{ param: 'other', text: 'x' }] }), 400, 'bad-payload', /not an editable field/],
    ['/decide', buildDecideOptions({ kind: 'approve', files: [{ path: 'a', text: 'x' }] }), 400, 'bad-payload', /not a previewed file/],
    ['/decide', { token, body: { type: 'hold', id: 'hitl:0', held: true } }, 404, 'unknown-request', /no request/],
    ['/decide', { token, body: { type: 'hold', id: settled.id, held: true } }, 409, 'already-settled', /settled/],
    ['/decide', { token, body: { type: 'decide', id: settled.id, decision: { kind: 'approve' } } }, 409, 'already-settled', /settled/],
  ]) {
    const { status: actualStatus, json } = await sendRequest(host.endpoint + path, options)
    assert.deepEqual([actualStatus, json.ok, json.code], [expected, false, code], `${path}: ${json.message}`)
    assert.match(json.message, cause)
  }

  const reason = 'x'.repeat(15 * MIB)
  await reviewer.decide(id, { kind: 'reject', feedback: `  ${reason}\n` })
  assert.ok((await responsePromise).json.message.endsWith(`\n${reason}`), 'the feedback is not truncated')
})

test('an invalid call is refused with its cause, and one with a BOM is accepted', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const buildCallJson = json => `{"sessionId":"s","toolName":"tool","arguments":${json}}`
  for (const [call, expected, cause] of [
    ['{"toolName":', 400, /EOF/],
    ['{"sessionId":"s","arguments":{}}', 400, /toolName/],
    [buildCallJson('{"a":1,"a":2}'), 400, /"a" occurs twice/],
    [buildCallJson('{"a":"\\ud800"}'), 400, /lone surrogate/],
    [buildCallJson('{"a":"\\udc00"}'), 400, /lone surrogate/],
    [buildCallJson('{"$serde_json::private::Number":"1"}'), 400, /reserved/],
    [buildCallJson('{"a":{"\\u0024serde_json::private::RawValue":"{}"}}'), 400, /RawValue/],
    [{ action: { files: [] } }, 400, /at least one file/],
    [{ arguments: { text: 'x'.repeat(32 * MIB) } }, 413, /32 MiB/],
  ]) {
    const { status: actualStatus, json } = await postCall(host, call)
    assert.deepEqual([actualStatus, json.code], [expected, 'bad-payload'])
    assert.match(json.message, cause)
  }
  assert.deepEqual((await getStatus(host)).pending, [])

  assert.equal((await reviewer.reviewCall(`\ufeff${buildCallJson('{}')}\r\n`, { kind: 'approve' })).verdict.run, true)
})

test('a call with no session is refused before any card', async t => {
  const host = await startHost(t)
  const { json } = await postCall(host, { sessionId: '' })
  assert.deepEqual([json.run, json.code], [false, 'HITL_UNAVAILABLE'])
  assert.match(json.message, /no agent id/)
})

test('closing the connection withdraws a call', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const abortController = new AbortController()
  const responsePromise = postCall(host, {}, { signal: abortController.signal })
  const { id } = await reviewer.waitForRequest()
  abortController.abort()
  await assert.rejects(responsePromise)
  assert.equal((await reviewer.waitForFrame('settled')).outcome, 'abort')
  assert.equal((await reviewer.decide(id, { kind: 'approve' })).status, 409)
})

test('of many concurrent decisions, exactly one is accepted', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const responsePromise = postCall(host, {})
  const { id } = await reviewer.waitForRequest()
  const replies = await Promise.all(Array.from({ length: 20 }, (_, index) => reviewer.decide(id, { kind: 'reject', feedback: `answer ${index}` })))
  const acceptedIndexes = replies.flatMap((reply, index) => (reply.status === 200 ? [index] : []))
  assert.equal(acceptedIndexes.length, 1)
  assert.ok((await responsePromise).json.message.endsWith(`answer ${acceptedIndexes[0]}`))
})

test('the status counts reviewers, lists mounts, and names ids only for a reviewer', async t => {
  const host = await startHost(t, { config: '[[protect]]\ntool = ["a*", "tool"]\ntitle = "T"\ncountdown = { seconds = 600 }' })
  const reviewer = await connectReviewer(t, host)
  const responsePromise = postCall(host, { arguments: { password: 'hunter2' } })
  const { id, createdAt } = await reviewer.waitForRequest()

  const { pending: [{ remainingMs, ...pending }], ...rest } = await getStatus(host)
  assert.ok(remainingMs > 0 && remainingMs <= 600_000)
  assert.deepEqual(pending, { id, sessionId: 'test-session', toolName: 'tool', createdAt, held: false })
  assert.deepEqual(rest, {
    ok: true, clients: 1, tokens: 1,
    protecting: [{
      matcher: 'a*, tool', layout: 'stacked', title: 'T', rejectFeedback: false, modify: 'revise-request', whenUnavailable: 'wait',
      countdown: { seconds: 600, action: 'reject', freezeOnInteract: true },
    }],
  })
  const anonymous = await sendRequest(`${host.endpoint}/status`)
  assert.deepEqual(Object.keys(anonymous.json.pending[0]), ['toolName', 'createdAt', 'remainingMs', 'held'])

  reviewer.response.destroy()
  await waitUntil(async () => (await getStatus(host)).clients === 0)
  assert.equal((await reviewer.decide(id, { kind: 'approve' })).status, 200, 'a stream that closes settles nothing')
  assert.equal((await responsePromise).json.run, true)
})

test('the routes and the page follow a configured endpoint', async t => {
  const host = await startHost(t, { config: 'endpoint = "gate/v1/"' })
  assert.equal((await sendRequest(`${host.endpoint}/status`)).status, 404)
  host.endpoint = `${host.origin}/gate/v1`
  const reviewer = await connectReviewer(t, host)
  const run = host.startRun(['true'])
  await reviewer.decide((await reviewer.waitForRequest()).id, { kind: 'approve' })
  assert.equal((await run.done).code, 0)
  assert.match((await sendRequest(`${host.origin}/`)).text, /endpoint="\/gate\/v1"/)
  assert.equal((await sendRequest(host.endpoint)).headers.location, 'v1/')
})
