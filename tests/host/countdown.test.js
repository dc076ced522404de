// Tests countdowns and holds, using the host's real clock.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { readLog, postCall, connectReviewer } from '../support/protocol.js'

const buildMountConfig = (tool, countdown) => `[[protect]]\ntool = "${tool}"\ncountdown = { ${countdown} }\n`

test('each timeout action is explained to the agent, and only approve runs the call', async t => {
  const config = ['approve', 'reject', 'notify'].map(action => buildMountConfig(action, `seconds = 1, action = "${action}"`)).join('')
  const host = await startHost(t, { config })
  const unreviewedVerdict = (await postCall(host, { toolName: 'approve' })).json
  assert.deepEqual([unreviewedVerdict.run, unreviewedVerdict.code], [false, 'HITL_TIMEOUT'], 'with no reviewer connected, a timeout must not approve')

  await connectReviewer(t, host)
  const [approve, reject, notify] = await Promise.all(['approve', 'reject', 'notify'].map(async toolName => (await postCall(host, { toolName })).json))
  assert.deepEqual(approve, { ok: true, id: approve.id, run: true, outcome: 'timeout' })
  for (const verdict of [reject, notify]) assert.deepEqual([verdict.run, verdict.outcome, verdict.code], [false, 'timeout', 'HITL_TIMEOUT'])
  assert.match(reject.message, /^HITL: the "reject" call did not run \(HITL_TIMEOUT\).*within 1 second\b.*policy.*reject/)
  assert.match(notify.message, /within 1 second\b.*Report this to the user.*until they say so/)
  assert.equal((await readLog(host, '--outcome', 'timeout')).length, 4)
})

test('a hold freezes the remaining time until its last holder releases it', async t => {
  const host = await startHost(t, { config: buildMountConfig('tool', 'seconds = 3000000') + buildMountConfig('stiff', 'seconds = 600, freezeOnInteract = false') })
  const reviewer = await connectReviewer(t, host)
  postCall(host, {}).catch(() => {})
  const { id, countdown } = await reviewer.waitForRequest()
  assert.ok(countdown.remainingMs > 2 ** 31)

  const { json: first } = await reviewer.setHold(id, true, 'a')
  const holdAck = await reviewer.waitForFrame('holdAck')
  assert.deepEqual(first, { ok: true, accepted: true, held: true, expiresAt: holdAck.expiresAt })
  for (const [isHeld, holder] of [[true, 'a'], [true, undefined], [false, 'a']]) {
    await reviewer.setHold(id, isHeld, holder)
    assert.deepEqual(await reviewer.waitForFrame('holdAck'), holdAck)
  }
  assert.deepEqual((await reviewer.setHold(id, false)).json, { ok: true, accepted: true, held: false })
  assert.deepEqual(await reviewer.waitForFrame('holdAck'), { type: 'holdAck', id, held: false, remainingMs: holdAck.remainingMs, action: 'reject', version: 1 })

  for (const toolName of ['stiff', 'untimed']) {
    postCall(host, { toolName }).catch(() => {})
    assert.deepEqual((await reviewer.setHold((await reviewer.waitForRequest()).id, true)).json, { ok: true, accepted: true, held: false })
  }
})

test('a hold that expires is announced, cannot be renewed, and turns an approving countdown into a refusal', async t => {
  const host = await startHost(t, { config: `holdGraceMs = 100\n${buildMountConfig('tool', 'seconds = 5, action = "approve"')}` })
  const reviewer = await connectReviewer(t, host)
  const responsePromise = postCall(host, {})
  const { id } = await reviewer.waitForRequest()
  await reviewer.setHold(id, true)
  assert.deepEqual([(await reviewer.waitForFrame('holdAck')).held, (await reviewer.waitForFrame('holdAck')).held], [true, false])
  assert.equal((await reviewer.setHold(id, true)).json.held, false)
  const { json } = await responsePromise
  assert.deepEqual([json.run, json.code], [false, 'HITL_TIMEOUT'])
})

test('a reported draft cancels an approval, and the settled frame says whether the call ran', async t => {
  const host = await startHost(t, { config: buildMountConfig('tool', 'seconds = 4, action = "approve"') })
  const reviewer = await connectReviewer(t, host)
  const draftedCall = postCall(host, {})
  const { id } = await reviewer.waitForRequest()
  assert.deepEqual((await reviewer.sendUplink({ type: 'draft', id })).json, { ok: true, accepted: true })
  assert.equal((await reviewer.waitForFrame('holdAck')).action, 'notify')
  const untouchedCall = postCall(host, {})
  assert.deepEqual([(await draftedCall).json.run, (await untouchedCall).json.run], [false, true])
  assert.deepEqual([(await reviewer.waitForFrame('settled')).run, (await reviewer.waitForFrame('settled')).run], [false, true])
  assert.equal((await reviewer.sendUplink({ type: 'draft', id })).status, 409)
})

test("a detached call's cancelled approval survives a crash of the host", async t => {
  const host = await startHost(t, { config: buildMountConfig('tool', 'seconds = 600, action = "approve"') })
  const ids = []
  for (const key of ['drafted', 'untouched']) ids.push((await postCall(host, {}, { headers: { 'idempotency-key': key } })).json.id)
  await (await connectReviewer(t, host)).sendUplink({ type: 'draft', id: ids[0] })
  await host.restart('SIGKILL')
  const { snapshot } = await connectReviewer(t, host)
  assert.deepEqual(ids.map(id => snapshot.find(request => request.id === id).countdown.action), ['notify', 'approve'])
})

test('a request that replaces another takes its position, and is not approved by timeout', async t => {
  const host = await startHost(t, { config: buildMountConfig('tool', 'seconds = 600, action = "approve"') })
  const reviewer = await connectReviewer(t, host)
  const submitCall = call => {
    postCall(host, call).catch(() => {})
    return reviewer.waitForFrame('request')
  }
  const [first, second] = [(await submitCall({})).request, (await submitCall({})).request]
  await reviewer.decide(first.id, { kind: 'approve' })
  assert.equal((await submitCall({ replaces: first.id })).before, second.id)
  const { snapshot } = await connectReviewer(t, host)
  assert.deepEqual(snapshot.map(({ replaces, countdown }) => [replaces, countdown.action]), [[first.id, 'notify'], [undefined, 'approve']])
})
