// Tests detached calls, which have no waiting connection.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { readLog, postCall, connectReviewer, sendRequest, getStatus } from '../support/protocol.js'

const postDetached = (host, key, call = {}) => postCall(host, call, { headers: { 'idempotency-key': key } })
const requestCallRoute = (host, routeSuffix, options) => sendRequest(`${host.endpoint}/calls/${routeSuffix}`, { token: host.readAgentToken(), ...options })

test('an idempotency key returns an id immediately, identifies one call, and returns its verdict repeatedly', async t => {
  const host = await startHost(t)
  const call = { canEdit: true, arguments: { a: 'x', b: 1 } }
  const firstResponse = await postDetached(host, 'k', call)
  const { id } = firstResponse.json
  assert.deepEqual([firstResponse.status, firstResponse.json], [202, { ok: true, id, pending: true }])
  assert.deepEqual((await postDetached(host, 'k', { ...call, arguments: { b: 1, a: 'x' } })).json, firstResponse.json)
  const conflict = await postDetached(host, 'k', { ...call, arguments: { a: 'y', b: 1 } })
  assert.deepEqual([conflict.status, conflict.json.code], [409, 'key-reused'])

  const postAmount = digits => postDetached(host, 'big', `{"sessionId":"s","toolName":"pay","arguments":{"wei":100000000000000000${digits}}}`)
  const largeNumberResponse = await postAmount('001')
  assert.deepEqual([largeNumberResponse.status, (await postAmount('999')).status], [202, 409])
  await requestCallRoute(host, largeNumberResponse.json.id, { method: 'DELETE' })

  await host.restart()
  assert.equal((await requestCallRoute(host, id)).status, 202)
  const responsePromise = requestCallRoute(host, `${id}?wait`)
  const reviewer = await connectReviewer(t, host)
  assert.deepEqual(reviewer.snapshot.map(request => request.id), [id])
  await reviewer.decide(id, { kind: 'modify', fields: [{ param: 'a', text: 'edited' }] })
  const { json: verdict } = await responsePromise
  assert.deepEqual([verdict.run, verdict.arguments], [true, { a: 'edited', b: 1 }])

  await host.restart('SIGKILL')
  assert.deepEqual([(await requestCallRoute(host, id)).json, (await postDetached(host, 'k', call)).json], [verdict, verdict])
  assert.deepEqual([(await requestCallRoute(host, 'hitl:0')).status, (await requestCallRoute(host, id, { token: host.token })).status], [404, 401])
  assert.equal((await readLog(host)).length, 2)
})

test('a rule settles a detached call at once, and its client can withdraw one', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "read" }]' })
  const allowedResponse = await postDetached(host, 'a', { toolName: 'read' })
  assert.deepEqual([allowedResponse.status, allowedResponse.json.run], [200, true])
  assert.deepEqual((await postDetached(host, 'a', { toolName: 'read' })).json, allowedResponse.json)

  const { id } = (await postDetached(host, 'b')).json
  assert.deepEqual([(await requestCallRoute(host, id, { method: 'DELETE' })).status, (await requestCallRoute(host, id, { method: 'DELETE' })).status], [200, 409])
  const { json } = await requestCallRoute(host, id)
  assert.deepEqual([json.run, json.outcome], [false, 'abort'])
})

test('a countdown continues across a restart', async t => {
  const host = await startHost(t, { config: 'protect = [{ tool = "long", countdown = { seconds = 600 } }, { tool = "short", countdown = { seconds = 2, action = "approve" } }]' })
  await postDetached(host, 'a', { toolName: 'long' })
  const { id } = (await postDetached(host, 'b', { toolName: 'short' })).json
  const getRemainingMs = async () => (await getStatus(host)).pending[0].remainingMs
  await waitUntil(async () => (await getRemainingMs()) < 599_000)
  await host.restart('SIGKILL')
  const remainingMs = await getRemainingMs()
  assert.ok(remainingMs > 300_000 && remainingMs < 599_100, String(remainingMs))
  const { json } = await requestCallRoute(host, `${id}?wait`)
  assert.deepEqual([json.run, json.outcome], [false, 'timeout'])
})

test('after kill -9 under load, each acknowledged decision is logged and each call is pending or settled, exactly once', async t => {
  const host = await startHost(t)
  const [submittedKeys, acknowledgedDecisions] = [new Set(), new Map()]
  let keyCount = 0
  const runWorker = async () => {
    for (;;) {
      const { id } = (await postDetached(host, `key-${keyCount++}`)).json
      submittedKeys.add(id)
      if (submittedKeys.size % 4 === 0) continue
      const kind = submittedKeys.size % 2 ? 'approve' : 'reject'
      const { json } = await sendRequest(`${host.endpoint}/decide`, { token: host.token, body: { type: 'decide', id, decision: { kind } } })
      if (json.ok) acknowledgedDecisions.set(id, kind)
    }
  }
  for (const callCount of [5, 40, 13, 77, 29]) {
    const target = submittedKeys.size + callCount
    const workers = Promise.allSettled(Array.from({ length: 8 }, runWorker))
    await waitUntil(() => submittedKeys.size >= target)
    await host.stop('SIGKILL')
    await workers
    await host.start()
  }

  const logEntries = await readLog(host)
  const knownIds = [...logEntries, ...(await getStatus(host)).pending].map(call => call.id)
  assert.equal(new Set(knownIds).size, knownIds.length)
  for (const id of submittedKeys) assert.ok(knownIds.includes(id), id)
  assert.ok(acknowledgedDecisions.size > 50)
  for (const [id, kind] of acknowledgedDecisions) {
    assert.equal(logEntries.find(entry => entry.id === id)?.decision.kind, kind)
    assert.equal((await requestCallRoute(host, id)).json.run, kind === 'approve')
  }
})
