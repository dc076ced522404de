// Tests which calls run without a prompt in DSH: standing rules and the edit check's thresholds.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import test from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { createSandbox } from '../support/host.js'
import { createBashCall, getCard, createFileScope, clickCardButton, startDsh, createWriteCall } from './support/dsh.js'

const config = { bashEnabled: true, bashAllow: ['pwd'], editMinDiffLines: 3, editIncludeCreate: false, editIncludeDelete: false }
const dsh = await startDsh(createFileScope(), { config })

/** Returns a function that runs a step and returns its outcome: `asks`, `passes` or `denied`. */
async function createOutcomeGetter(t) {
  const reviewer = await dsh.connectReviewer(t)
  return async (session, step) => {
    const initialRequestCount = reviewer.getRequests().length
    const readSteps = step[0] === 'write' && session.readFile(step[1].file_path) !== null ? [['read', { file_path: step[1].file_path }]] : []
    const script = await session.runSteps(...readSteps, step)
    const findRequest = () => reviewer.getRequests()[initialRequestCount]
    await waitUntil(() => findRequest() ?? script.toolResults.length > readSteps.length)
    if (findRequest()) await reviewer.decide(findRequest(), { kind: 'reject' })
    const toolResult = (await script.waitForEnd()).at(-1)
    return findRequest() ? 'asks' : /HITL_DENIED/.test(toolResult) ? 'denied' : /HITL/.test(toolResult) ? toolResult : 'passes'
  }
}

async function addRule(t, ...args) {
  const { code, stderr } = await createSandbox(t).startCli(['rules', 'add', ...args, '--state-dir', path.join(dsh.home, 'hitl')]).done
  assert.equal(code, 0, stderr)
}

test('"always allow" in the composer saves rules only for the commands that needed review, in the scope that was chosen', async t => {
  const [session, other] = [await dsh.createSession(), await dsh.createSession()]
  const page = await session.openPage(t)
  for (const [command, scope] of [['pwd && git log -3', 'This session'], ['bash --version', 'This project'], ["find . -name '*.rs'", 'Everywhere']]) {
    const script = await session.runSteps(createBashCall(command))
    await clickCardButton(page, 'Always allow…')
    await getCard(page).getByLabel(scope).check()
    await clickCardButton(page, 'Save and approve')
    await script.waitForEnd()
  }

  const getOutcome = await createOutcomeGetter(t)
  for (const [targetSession, command, expected] of [
    [session, 'git log -5', 'passes'], [session, 'git push', 'asks'], [session, 'git log --output=m', 'asks'], [other, 'git log -5', 'asks'],
    [session, 'bash --version', 'passes'], [session, "bash -c 'touch m'", 'asks'], [other, 'bash --version', 'asks'],
    [other, 'find . -type f', 'passes'], [session, 'find . -delete', 'asks'],
  ]) {
    assert.equal(await getOutcome(targetSession, createBashCall(command)), expected, command)
  }
  assert.equal(session.readFile('m'), null)
})

test('a rule expires, and a deny rule overrides an allow rule', async t => {
  const [session, getOutcome] = [await dsh.createSession(), await createOutcomeGetter(t)]
  await addRule(t, 'allow', '--command', 'touch', '--for', '1h')
  await addRule(t, 'deny', '--command', 'touch never')
  await addRule(t, 'allow', '--command', 'true', '--for', '1s')
  await waitUntil(async () => (await getOutcome(session, createBashCall('true'))) === 'asks')
  assert.deepEqual([await getOutcome(session, createBashCall('touch m')), await getOutcome(session, createBashCall('touch never'))], ['passes', 'denied'])
  assert.deepEqual(['m', 'never'].map(session.readFile), ['', null])
})

test('small edits, new files and emptied ones pass as configured, and changed line endings count', async t => {
  const getOutcome = await createOutcomeGetter(t)
  for (const [before, after, expected] of [
    ['a\nb\n', 'a\nB\n', 'passes'], ['a\nb\n', 'a\nB\nc\n', 'asks'], ['a\nb\n', 'a\r\nb\r\n', 'asks'], [null, 'a\nb\nc\n', 'passes'], ['a\nb\nc\n', '', 'passes'],
  ]) {
    const session = await dsh.createSession({ files: before === null ? {} : { f: before } })
    assert.equal(await getOutcome(session, createWriteCall('f', after)), expected, JSON.stringify(after))
    assert.equal(session.readFile('f'), expected === 'passes' ? after : before)
  }
})

test("no rule or threshold passes a write to .git, an agent's settings or DSH's home", async t => {
  const [session, getOutcome] = [await dsh.createSession(), await createOutcomeGetter(t)]
  await addRule(t, 'allow', '--tool', 'write', '--session', session.id)
  for (const file of ['.git/hooks/pre-commit', '.claude/settings.json', path.join(dsh.home, 'planted.yml')]) {
    assert.equal(await getOutcome(session, createWriteCall(file, 'x')), 'asks', file)
  }
  assert.deepEqual([await getOutcome(session, createWriteCall('plain', 'x')), session.readFile('plain')], ['passes', 'x'])
})

test('a deny path stops the read tools, and removes its matches from a search', async t => {
  await dsh.connectReviewer(t)
  const files = { 'secrets/key.txt': 'classified text\n', 'vault/key.txt': 'classified text\n', 'main.rs': 'public text\n' }
  const [session, control] = [await dsh.createSession({ files }), await dsh.createSession({ files })]
  fs.symlinkSync('secrets/key.txt', path.join(session.workDir, 'alias.txt'))
  fs.symlinkSync('vault', path.join(session.workDir, 'linked'))
  for (const glob of ['secrets', 'linked']) await addRule(t, 'deny', '--path', glob, '--session', session.id)

  const denied = [
    ...['secrets/key.txt', 'alias.txt', 'vault/key.txt'].map(file_path => ['read', { file_path }]),
    ['grep', { pattern: 'text', path: 'secrets' }], ['glob', { pattern: 'secrets/*' }],
  ]
  for (const toolResult of await (await session.runSteps(...denied)).waitForEnd()) assert.match(toolResult, /HITL_DENIED/)
  const searches = ['text', 'classified', 'absent'].map(pattern => ['grep', { pattern }])
  const [read, mixed, hidden, absent] = await (await session.runSteps(['read', { file_path: 'main.rs' }], ...searches)).waitForEnd()
  for (const toolResult of [read, mixed]) assert.match(toolResult, /public text/)
  assert.doesNotMatch(mixed, /classified|key\.txt/)
  assert.equal(hidden, absent)
  for (const toolResult of await (await control.runSteps(denied[0], searches[0])).waitForEnd()) assert.match(toolResult, /classified text/)
})

test('a denied edit gets the same message whether or not it applies, and its file is never read', async t => {
  const session = await dsh.createSession({ files: { '.env': 'MODE=test\n', plain: 'MODE=test\n' } })
  await addRule(t, 'deny', '--path', '.env', '--session', session.id)
  // With `relatime`, a read updates an access time that is older than the modification time.
  fs.utimesSync(path.join(session.workDir, '.env'), 1, 2)
  const createEditCall = (file_path, old_string) => ['edit', { file_path, old_string, new_string: 'x' }]
  const [matching, other, control] = await (await session.runSteps(createEditCall('.env', 'test'), createEditCall('.env', 'prod'), createEditCall('plain', 'prod'))).waitForEnd()
  assert.match(matching, /HITL_DENIED/)
  assert.equal(other, matching)
  assert.match(control, /HITL_WOULD_FAIL/)
  assert.equal(fs.statSync(path.join(session.workDir, '.env')).atimeMs, 1000)
})

test('a new deny rule stops a call that waits on a card', async t => {
  const [session, reviewer] = [await dsh.createSession(), await dsh.connectReviewer(t)]
  const script = await session.runSteps(createBashCall('mkdir a'), createBashCall('mkdir b'))
  await reviewer.waitForRequest()
  await addRule(t, 'deny', '--command', 'mkdir a', '--session', session.id)
  await reviewer.decideNext('approve')
  assert.match((await script.waitForEnd())[0], /HITL_DENIED/)
  assert.deepEqual(fs.readdirSync(session.workDir), ['b'])
})

test("a new deny rule stops a call that waits in DSH's own prompt", async t => {
  await dsh.waitForNoReviewers()
  const session = await dsh.createSession({ files: { f: 'old', g: 'old' } })
  await dsh.registerForTest(t, ({ ctx, state }) => ctx.on('approval/request', () => new Promise(resolve => (state.allow = resolve)), { prepend: true }))
  const text = '1\n2\n3\n'
  const script = await session.runSteps(...['f', 'g'].map(file_path => ['read', { file_path }]), createBashCall('mkdir a'), createWriteCall('f', text), createWriteCall('g', text))
  for (const condition of [['--command', 'mkdir'], ['--path', 'f'], ['--path', 'unrelated']]) {
    await waitUntil(() => dsh.evaluate(({ state }) => Boolean(state.allow)), "DSH's prompt")
    await addRule(t, 'deny', ...condition, '--session', session.id)
    await dsh.evaluate(({ state }) => {
      state.allow('allowed-once')
      delete state.allow
    })
  }
  assert.deepEqual((await script.waitForEnd()).slice(2).map(toolResult => /HITL_DENIED/.test(toolResult)), [true, true, false])
  assert.deepEqual([fs.readdirSync(session.workDir), session.readFile('f'), session.readFile('g')], [['f', 'g'], 'old', text])
})

test("a new deny rule stops a call that waits in DSH's prompt for a wider sandbox", async t => {
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  const createEscalatedCall = name => createBashCall(`mkdir ${name}`, { sandbox_permissions: 'danger-full-access', justification: `Create directory ${name}` })
  const script = await session.runSteps(createEscalatedCall('a'), createEscalatedCall('b'))
  for (const name of ['a', 'b']) {
    const prompt = page.locator('[data-approval-key]').filter({ hasText: `Create directory ${name}` })
    await prompt.waitFor()
    await addRule(t, 'deny', '--command', 'mkdir a', '--session', session.id)
    await prompt.getByRole('button', { name: 'Allow once' }).click()
  }
  assert.match((await script.waitForEnd())[0], /HITL_DENIED/)
  assert.deepEqual(fs.readdirSync(session.workDir), ['b'])
})
