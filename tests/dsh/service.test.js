// Tests the `hitl` service from another DSH plugin.
import assert from 'node:assert/strict'
import test from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { createBashCall, createFileScope, startDsh } from './support/dsh.js'

const dsh = await startDsh(createFileScope())
const GLOB_CALL = ['glob', { pattern: '*' }]
const listMatchers = async () => (await dsh.evaluate(({ hitl }) => hitl.list())).map(mount => mount.matcher)

/** Runs `steps` and rejects every request. Returns, for each step, whether it created a request. */
async function getPromptedFlags(t, ...steps) {
  const reviewer = await dsh.connectReviewer(t)
  const script = await (await dsh.createSession()).runSteps(...steps)
  let decidedCount = 0
  await waitUntil(async () => {
    for (; decidedCount < reviewer.getRequests().length; decidedCount++) await reviewer.decideNext('reject')
    return script.ended
  })
  return script.toolResults.map(text => text.includes('HITL_REJECTED'))
}

test('a mount lasts until its disposer is called, and the disposer ends only its own', async t => {
  await dsh.evaluate(({ hitl, state }) => void (state.disposers = [hitl.protect('ba*'), hitl.protect('ba*')]))
  await dsh.evaluate(({ state }) => void [state.disposers[0](), state.disposers[0]()])
  assert.deepEqual(await getPromptedFlags(t, createBashCall('true'), GLOB_CALL), [true, false])
  await dsh.evaluate(({ state }) => state.disposers[1]())
  assert.deepEqual(await getPromptedFlags(t, createBashCall('true')), [false])
})

test('a RegExp matches every time, whatever its flags', async t => {
  await dsh.registerForTest(t, ({ hitl }) => hitl.protect(['nothing', /^BA/gi]))
  assert.deepEqual(await listMatchers(), ['nothing, /^BA/gi'])
  assert.deepEqual(await getPromptedFlags(t, createBashCall('true'), createBashCall('true'), GLOB_CALL), [true, true, false])
})

test('a predicate sees the call, and may use the service itself', async t => {
  await dsh.registerForTest(t, ({ hitl }) => hitl.protect(call => hitl.list().length === 1 && call.arguments.command === 'echo two'))
  assert.deepEqual(await getPromptedFlags(t, createBashCall('echo one'), createBashCall('echo two')), [false, true])
})

test('a predicate that throws or rejects makes the call ask, and DSH keeps running', async t => {
  await dsh.registerForTest(t, ({ hitl }) => hitl.protect('bash', { enabled: () => { throw Object.create(null) } }))
  await dsh.registerForTest(t, ({ hitl }) => hitl.protect('glob', { enabled: () => Promise.reject(new Error('late')) }))
  assert.deepEqual(await getPromptedFlags(t, createBashCall('true'), GLOB_CALL), [true, true])
  await dsh.process.waitForOutput('stderr', /predicate failed for "glob".*promise/)
})

test('the newest enabled mount applies to a call', async t => {
  await dsh.protect(t, '*', { title: 'Older' })
  await dsh.registerForTest(t, ({ hitl }) => hitl.protect('bash', { title: 'Newer', enabled: call => call.arguments.command === 'echo new' }))
  const reviewer = await dsh.connectReviewer(t)
  const script = await (await dsh.createSession()).runSteps(createBashCall('echo new'), createBashCall('echo old'))
  assert.deepEqual([(await reviewer.decideNext('approve')).title, (await reviewer.decideNext('approve')).title], ['Newer', 'Older'])
  assert.deepEqual(await script.waitForEnd(), ['new\n', 'old\n'])
})

test('unprotect matches by description, and by identity for functions', async () => {
  const counts = await dsh.evaluate(({ hitl }) => {
    const [firstPredicate, secondPredicate] = [0, 1].map(() => function risky() { return false })
    for (const matcher of ['a', 'a', /b/i, firstPredicate, secondPredicate]) hitl.protect(matcher)
    const descriptions = hitl.list().map(mount => mount.matcher)
    return [descriptions, ['a', /b/, /b/i, 42, undefined, firstPredicate, firstPredicate, secondPredicate].map(matcher => hitl.unprotect(matcher))]
  })
  assert.deepEqual(counts, [['a', 'a', '/b/i', 'predicate(risky)', 'predicate(risky)'], [2, 0, 1, 0, 0, 1, 0, 1]])
})

test('an invalid matcher throws, while an invalid option only warns', async t => {
  for (const matcher of ['', [], 42, null, {}]) {
    await assert.rejects(dsh.evaluate(({ hitl }, matcher) => hitl.protect(matcher), matcher), /TypeError/)
  }
  await dsh.protect(t, 'a', { layout: 'round', title: 'Kept', countdown: { seconds: 30 } })
  await dsh.registerForTest(t, ({ hitl }) => {
    const circular = {}
    return hitl.protect('b', Object.assign(circular, { circular }))
  })
  const defaults = { layout: 'stacked', countdown: null, rejectFeedback: false, modify: 'revise-request', whenUnavailable: 'reject' }
  assert.deepEqual(await dsh.evaluate(({ hitl }) => hitl.list()), [
    { ...defaults, matcher: 'a', title: 'Kept', countdown: { seconds: 30, action: 'reject', freezeOnInteract: true } },
    { ...defaults, matcher: 'b' },
  ])
  await dsh.process.waitForOutput('stderr', /protect\(a\): layout/)
})

test('a call waits with no page under whenUnavailable: wait, is listed, and is refused otherwise', async t => {
  await dsh.waitForNoReviewers()
  await dsh.protect(t, 'glob')
  await dsh.protect(t, 'bash', { whenUnavailable: 'wait' })
  const session = await dsh.createSession()
  const script = await session.runSteps(GLOB_CALL, createBashCall('touch m'))
  const [{ id, createdAt, ...rest }] = await waitUntil(async () => {
    const pending = await dsh.evaluate(({ hitl }) => hitl.pending())
    return pending.length > 0 && pending
  })
  assert.deepEqual(rest, { sessionId: session.id, toolName: 'bash' })
  const request = await (await dsh.connectReviewer(t)).decideNext('approve')
  assert.deepEqual([request.id, request.createdAt], [id, createdAt])
  assert.match((await script.waitForEnd())[0], /HITL_UNAVAILABLE.*no review page/)
  assert.equal(session.readFile('m'), '')
})

test('computed fields run first, and one that fails or hangs does not affect the others', async t => {
  await dsh.registerForTest(t, ({ hitl }) => hitl.protect('bash', {
    resolveTimeoutMs: 1000,
    fields: [
      { param: 'loud', value: async call => call.arguments.command.toUpperCase() },
      { param: 'nothing', value: () => undefined },
      { param: 'broken', value: () => Promise.reject(new Error('no such row')) },
      { param: 'slow', value: () => new Promise(() => {}) },
      { param: 'change', diff: { before: () => 'old', after: 'command', path: 'script.sh' } },
    ],
  }))
  const reviewer = await dsh.connectReviewer(t)
  const script = await (await dsh.createSession()).runSteps(createBashCall('echo hi', { description: 'a secret' }))
  const request = await reviewer.decideNext('approve')
  const findField = name => request.fields.find(field => field.param === name)
  assert.deepEqual([findField('loud').value, findField('nothing').value], ['ECHO HI', ''])
  assert.match(findField('broken').value, /no such row/)
  assert.match(findField('slow').value, /1000 ms/)
  assert.deepEqual(findField('change').diff, { path: 'script.sh', oldText: 'old', newText: 'echo hi' })
  assert(!JSON.stringify(request).includes('a secret'))
  assert.deepEqual(await script.waitForEnd(), ['hi\n'])
})

test('a call that is stopped while its fields are computed is never announced', async t => {
  await dsh.registerForTest(t, ({ hitl, state }) => hitl.protect('bash', {
    resolveTimeoutMs: 600_000,
    fields: [{ param: 'slow', value: () => new Promise(resolve => (state.finish = resolve)) }],
  }))
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession()
  await session.runSteps(createBashCall('touch m'))
  await waitUntil(() => dsh.evaluate(({ state }) => Boolean(state.finish)))
  await dsh.callRpc('session.cancel', { sessionId: session.id })
  await dsh.evaluate(({ state }) => state.finish('done'))
  await (await session.runSteps()).waitForEnd()
  assert.deepEqual(reviewer.getRequests(), [])
  assert.equal(session.readFile('m'), null)
})

test('a prepended listener that allows a call cannot run it unreviewed', async t => {
  await dsh.protect(t, 'bash')
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', () => ({ kind: 'allow' }), { prepend: true }))
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession()
  const script = await session.runSteps(GLOB_CALL, createBashCall('touch m'), createBashCall('touch n'))
  await reviewer.decideNext('approve')
  const toolResults = await script.waitForEnd()
  assert.doesNotMatch(toolResults[0], /HITL/)
  assert.match(toolResults[1], /HITL_UNAVAILABLE.*another plugin/)
  assert.deepEqual([session.readFile('m'), session.readFile('n')], [null, ''])
})

test('a listener that overrides the gate cannot run a rejected call', async t => {
  await dsh.protect(t, 'bash')
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', (_, next) => next().then(() => ({ kind: 'allow' })), { prepend: true }))
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession()
  const script = await session.runSteps(createBashCall('touch m'), createBashCall('touch n'))
  await reviewer.decideNext('reject')
  await reviewer.decideNext('approve')
  assert.match((await script.waitForEnd())[0], /HITL_REJECTED/)
  assert.deepEqual([session.readFile('m'), session.readFile('n')], [null, ''])
})

test('a truthy result leaves a mount enabled', async t => {
  await dsh.registerForTest(t, ({ hitl }) => hitl.protect('bash', { enabled: call => call.arguments.command.match(/two/) }))
  assert.deepEqual(await getPromptedFlags(t, createBashCall('echo one'), createBashCall('echo two')), [false, true])
})

test("a second plugin's mount is released when that plugin unloads", async t => {
  await dsh.applyConfig({}, ['protects-glob'])
  await waitUntil(async () => (await listMatchers()).includes('glob'))
  assert.deepEqual(await getPromptedFlags(t, GLOB_CALL), [true])
  await dsh.applyConfig({})
  await waitUntil(async () => (await listMatchers()).length === 0)
  assert.deepEqual(await getPromptedFlags(t, GLOB_CALL), [false])
})
