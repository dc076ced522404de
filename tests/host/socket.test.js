// Tests the page's WebSocket protocol.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { postCall, connectReviewer, connectSocket, getStatus } from '../support/protocol.js'

test('a socket receives no frames and is not counted as a reviewer before its hello', async t => {
  const host = await startHost(t, { config: '[[protect]]\ntool = "*"\nwhenUnavailable = "reject"' })
  const unauthenticatedSocket = await connectSocket(t, host, { token: null })
  const { json } = await postCall(host, {})
  assert.deepEqual([json.run, json.code], [false, 'HITL_UNAVAILABLE'])
  assert.match(json.message, /no review page is connected/)

  const page = await connectSocket(t, host)
  const responsePromise = postCall(host, {})
  const { id } = (await page.waitForFrame('request')).request
  assert.deepEqual([unauthenticatedSocket.frames, (await getStatus(host)).clients], [[], 1])
  assert.equal((await unauthenticatedSocket.sendMessage({ type: 'decide', id, decision: { kind: 'approve' } })).code, 'unauthorized')
  await unauthenticatedSocket.closed

  assert.equal(await page.sendMessage({ type: 'decide', id, decision: { kind: 'approve' } }), undefined)
  assert.equal((await responsePromise).json.run, true)
})

test('the socket sends summaries, and a body with full values on request', async t => {
  const host = await startHost(t)
  const page = await connectSocket(t, host)
  const text = 'word '.repeat(10_000)
  const responsePromise = postCall(host, { agent: 'tester', arguments: { text } })
  const { id, createdAt, ...summary } = (await page.waitForFrame('request')).request
  assert.deepEqual(summary, { sessionId: 'test-session', toolName: 'tool', kind: 'call', headline: `${text.slice(0, 160)}…`, countdown: null, agent: 'tester' })
  assert.deepEqual((await (await connectSocket(t, host)).waitForFrame('snapshot')).requests, [{ id, createdAt, ...summary }])

  await page.sendMessage({ type: 'open', id })
  assert.equal((await page.waitForFrame('body')).request.fields[0].whole, text)

  assert.equal((await page.sendMessage({ type: 'nonsense' })).code, 'bad-payload')
  assert.equal((await page.sendMessage({ type: 'open', id: 'hitl:0' })).code, 'unknown-request')
  await page.sendMessage({ type: 'decide', id, decision: { kind: 'reject' } })
  assert.equal((await responsePromise).json.code, 'HITL_REJECTED')
})

test('a socket that closes releases its own holds only', async t => {
  const host = await startHost(t, { config: '[[protect]]\ntool = "*"\ncountdown = { seconds = 600 }' })
  const [reviewer, firstPage, secondPage] = [await connectReviewer(t, host), await connectSocket(t, host), await connectSocket(t, host)]
  postCall(host, {}).catch(() => {})
  const { id } = await reviewer.waitForRequest()
  const waitForHoldState = async () => (await reviewer.waitForFrame('holdAck')).held
  for (const page of [firstPage, secondPage]) await page.sendMessage({ type: 'hold', id, held: true })
  assert.deepEqual([await waitForHoldState(), await waitForHoldState()], [true, true])
  firstPage.ws.close()
  assert.equal(await waitForHoldState(), true)
  secondPage.ws.close()
  assert.equal(await waitForHoldState(), false)
})

test('a subscriber that stops reading is disconnected, and the others continue', async t => {
  const host = await startHost(t, { config: '[[protect]]\ntool = "*"\nmaxFieldChars = 100000000' })
  const [stalledReviewer, page] = [await connectReviewer(t, host), await connectSocket(t, host)]
  stalledReviewer.response.pause()
  let callCount = 0
  while ((await getStatus(host)).clients === 2) {
    assert.ok(++callCount < 20, 'it is dropped within 160 MiB')
    const responsePromise = postCall(host, { arguments: { text: 'x'.repeat(8 << 20) } })
    await page.sendMessage({ type: 'decide', id: (await page.waitForFrame('request')).request.id, decision: { kind: 'approve' } })
    assert.equal((await responsePromise).json.run, true)
  }
  assert.ok(callCount > 8, 'it may fall 64 MiB behind')
})
