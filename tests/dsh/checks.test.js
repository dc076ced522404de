// Tests when the edit and command checks prompt in DSH, and the switches that enable them.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import test from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { createSandbox } from '../support/host.js'
import { createBashCall, bootDsh, getCard, createFileScope, openPluginSettings, clickCardButton, sendSlashCommand, startDsh, loadDshPage, createWriteCall } from './support/dsh.js'

const config = { bashEnabled: true, bashAllow: ['echo'], editTools: ['write', 'edit', 'todo_write'] }
/** Later DSH releases disable their own changed-file check by default. */
const dsh = await startDsh(createFileScope(), { config, rows: [{ id: 'fs-observation-policy', disabled: true }] })
const getBuiltInCard = page => page.locator('[data-approval-key]')
const ESCALATION = { sandbox_permissions: 'danger-full-access', justification: 'It needs more room' }

async function openSession(t, options) {
  const session = await dsh.createSession(options)
  return { session, page: await session.openPage(t) }
}

async function createLinkedSession() {
  const session = await dsh.createSession({ files: { 'a/keep': '', 'b/keep': '' } })
  const link = path.join(session.workDir, 'link')
  fs.symlinkSync('a', link)
  const moveLink = () => {
    fs.rmSync(link)
    fs.symlinkSync('b', link)
  }
  return { session, moveLink }
}

test('an approval is void if the file was saved meanwhile, and the card shows what would be lost', async t => {
  const { session, page } = await openSession(t, { files: { f: 'one\n' } })
  const script = await session.runSteps(['read', { file_path: 'f' }], createWriteCall('f', 'two\n'))
  await getCard(page).getByText('two').first().waitFor()
  session.writeFile('f', 'one\nmine\n')
  await clickCardButton(page, 'Approve')
  await getCard(page).getByText(/that approval is void/).waitFor()
  await getCard(page).getByText('mine').first().waitFor()
  await clickCardButton(page, 'Reject')
  assert.match((await script.waitForEnd())[1], /HITL_REJECTED/)
  assert.equal(session.readFile('f'), 'one\nmine\n')
})

test('an approval is void if a link has been moved meanwhile', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const { session, moveLink } = await createLinkedSession()
  const script = await session.runSteps(createWriteCall('link/f', 'new'))
  const first = await reviewer.waitForRequest()
  moveLink()
  await reviewer.decide(first, { kind: 'approve' })
  const second = await reviewer.decideNext('approve')
  assert.deepEqual([second.replaces, second.fields[0].file.resolvedPath], [first.id, path.join(session.workDir, 'b/f')])
  await script.waitForEnd()
  assert.deepEqual([session.readFile('a/f'), session.readFile('b/f')], [null, 'new'])
})

test("the user's version of a file goes back as a revision, and is recognised when the agent sends it", async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession()
  const script = await session.runSteps(createWriteCall('f', 'one\ntwo\n'), createWriteCall('f', 'one\n'))
  await reviewer.decide(await reviewer.waitForRequest(), { kind: 'modify', files: [{ path: 'f', text: 'one\n' }] })
  const retry = await reviewer.waitForRequest()
  assert.deepEqual([session.readFile('f'), retry.fields[0].file.ownVersion], [null, true])
  await reviewer.decide(retry, { kind: 'approve', note: 'Thank you' })
  assert.match((await script.waitForEnd())[0], /HITL_REVISED[^]*\+one/)
  assert(script.userMessages.some(text => text.endsWith('Thank you')))
  assert.equal(session.readFile('f'), 'one\n')
})

test('an allowed command and a write that changes nothing pass, and a chain asks', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession({ files: { f: 'same', 'sub/keep': '' } })
  const script = await session.runSteps(['read', { file_path: 'f' }], createWriteCall('f', 'same'), createBashCall('echo hi'), createBashCall('echo hi && touch m', { workdir: 'sub' }))
  const { command, fields } = await reviewer.decideNext('reject')
  assert.deepEqual([fields[0].param, fields[0].description], ['command', undefined])
  assert.deepEqual(command.commands, [{ text: 'echo hi', covered: true }, { text: 'touch m', covered: false }])
  assert.equal(command.cwd, path.join(session.workDir, 'sub'))
  assert.deepEqual((await script.waitForEnd()).map(text => text.includes('HITL')), [false, false, false, true])
  assert.equal(session.readFile('sub/m'), null)
})

test('a mounted edit gets one card, with the options of the mount and the preview', async t => {
  await dsh.protect(t, 'write', { title: 'Careful' })
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession()
  const script = await session.runSteps(createWriteCall('f', 'new'))
  const request = await reviewer.decideNext('approve')
  await script.waitForEnd()
  assert.deepEqual([request.title, request.fields[0].diff.newText, reviewer.getRequests().length], ['Careful', 'new', 1])
  assert.equal(session.readFile('f'), 'new')
})

test('a listed tool of unknown shape asks, with its arguments and no preview', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const script = await (await dsh.createSession()).runSteps(['todo_write', { todos: [] }])
  const { fields } = await reviewer.decideNext('reject')
  assert.deepEqual([fields[0].file.noPreview, fields[1].param], ['unpredictable', 'todos'])
  assert.match((await script.waitForEnd())[0], /HITL_REJECTED/)
})

test("a subagent's edit asks, though its own policy is never; with no page it is refused", async t => {
  const session = await dsh.createSession()
  const runSubagent = async file => {
    const child = dsh.createScript(createWriteCall(file, 'new'))
    await session.runSteps(['subagent', { description: 'Helper', prompt: child.prompt, run_in_background: false }])
    return child
  }
  await dsh.waitForNoReviewers()
  assert.match((await (await runSubagent('unseen')).waitForEnd())[0], /HITL_UNAVAILABLE/)
  const reviewer = await dsh.connectReviewer(t)
  const child = await runSubagent('seen')
  await reviewer.decideNext('approve')
  await child.waitForEnd()
  assert.deepEqual([session.readFile('unseen'), session.readFile('seen')], [null, 'new'])
})

test('under full access the checks are skipped, for subagents too, while a mount still asks', async t => {
  await dsh.protect(t, 'glob')
  const { session, page } = await openSession(t)
  await sendSlashCommand(page, '/permission danger-full-access')
  await page.getByText('Full access').first().waitFor()
  const child = dsh.createScript(createWriteCall('g', 'new'))
  const delegate = ['subagent', { description: 'Helper', prompt: child.prompt, run_in_background: false }]
  const script = await session.runSteps(createWriteCall('f', 'new'), createBashCall('touch m'), delegate, ['glob', { pattern: '*' }])
  await page.getByRole('dialog', { name: 'Approval request: glob' }).waitFor()
  await clickCardButton(page, 'Reject')
  assert.match((await script.waitForEnd())[3], /HITL_REJECTED/)
  assert.deepEqual(['f', 'm', 'g'].map(session.readFile), ['new', '', 'new'])
})

test("a sandbox escalation gets only DSH's own prompt, but one that widens nothing gets a card", async t => {
  const { session, page } = await openSession(t)
  const script = await session.runSteps(createBashCall('touch m', ESCALATION), createBashCall('touch n', { ...ESCALATION, sandbox_permissions: 'workspace-write' }))
  await getBuiltInCard(page).getByRole('button', { name: 'Allow once' }).click()
  await clickCardButton(page, 'Reject')
  assert.match((await script.waitForEnd())[1], /HITL_REJECTED/)
  assert.deepEqual(['m', 'n'].map(session.readFile), ['', null])
})

test('a shell without escalation support cannot use one to skip the check, and its directory is unknown', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession({ agentPreset: 'minimal' })
  const script = await session.runSteps(['bash', { command: 'touch m', ...ESCALATION }])
  assert.equal((await reviewer.decideNext('reject')).command.cwd, undefined)
  await script.waitForEnd()
  assert.equal(session.readFile('m'), null)
})

test("with no reviewer connected, an edit goes to DSH's own approval, as text", async t => {
  await dsh.waitForNoReviewers()
  await dsh.registerForTest(t, ({ ctx, state }) => ctx.on('approval/request', ({ reason }) => {
    ;(state.reasons ??= []).push(reason)
    return reason.includes('touch') ? 'rejected' : 'allowed-once'
  }, { prepend: true }))
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', (call, next) =>
    call.arguments.file_path === 'locked' ? { kind: 'deny', reason: 'company policy' } : next()))
  const session = await dsh.createSession()
  const script = await session.runSteps(createWriteCall('f', 'one\n'), createBashCall('touch m\u202e'), createWriteCall('locked', 'x'))
  assert.equal((await script.waitForEnd())[2], 'Error: company policy')
  assert.deepEqual(['f', 'm\u202e', 'locked'].map(session.readFile), ['one\n', null, null])
  const [edit, command, ...others] = await dsh.evaluate(({ state }) => state.reasons)
  assert.match(edit, /^write · f.* \(create\): 1 insertion, 0 deletions\n[^]*\+one$/)
  assert.deepEqual([command, others], ['bash · Run it\ntouch m⟨U+202E⟩', []])
})

/** Blocks DSH's own approval prompts. Returns a function that waits for one, calls `beforeAllow`, and allows them all. */
async function blockApprovalPrompts(t, beforeAllow) {
  await dsh.registerForTest(t, ({ ctx, state }) => {
    const allowed = new Promise(resolve => (state.allow = () => resolve('allowed-once')))
    state.isAsking = false
    return ctx.on('approval/request', () => ((state.isAsking = true), allowed), { prepend: true })
  })
  return async () => {
    await waitUntil(() => dsh.evaluate(({ state }) => state.isAsking), "DSH's prompt")
    beforeAllow()
    await dsh.evaluate(({ state }) => state.allow())
  }
}

test("an approval in DSH's own prompt is void if a link has been moved meanwhile", async t => {
  await dsh.waitForNoReviewers()
  const { session, moveLink } = await createLinkedSession()
  const allowPrompts = await blockApprovalPrompts(t, moveLink)
  const script = await session.runSteps(createWriteCall('link/f', 'stale'), createWriteCall('link/g', 'fresh'))
  await allowPrompts()
  assert.match((await script.waitForEnd())[0], /^Error.*voids the approval/)
  assert.deepEqual(['a/f', 'b/f', 'b/g'].map(session.readFile), [null, null, 'fresh'])
})

test('an approval is void if the link is moved while a later plugin holds the call, and its note still arrives', async t => {
  const reviewer = await dsh.connectReviewer(t)
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', () => ({ kind: 'ask', reason: 'company policy' })))
  const { session, moveLink } = await createLinkedSession()
  const allowPrompts = await blockApprovalPrompts(t, moveLink)
  const script = await session.runSteps(createWriteCall('link/f', 'stale'), createWriteCall('link/g', 'fresh'))
  await reviewer.decide(await reviewer.waitForRequest(), { kind: 'approve', note: 'Mind the link' })
  await allowPrompts()
  await reviewer.decideNext('approve')
  assert.match((await script.waitForEnd())[0], /^Error.*voids the approval/)
  assert(script.userMessages.some(text => text.endsWith('Mind the link')))
  assert.deepEqual(['a/f', 'b/f', 'b/g'].map(session.readFile), [null, null, 'fresh'])
})

test("an approval is void if the file is saved while DSH asks about the edit's wider sandbox", async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession({ files: { f: 'one\n', g: 'one\n' } })
  const allowPrompts = await blockApprovalPrompts(t, () => session.writeFile('f', 'mine\n'))
  const script = await session.runSteps(...['f', 'g'].map(file_path => ['write', { file_path, content: 'two\n', ...ESCALATION }]))
  await reviewer.decideNext('approve')
  await allowPrompts()
  await reviewer.decideNext('approve')
  assert.match((await script.waitForEnd())[0], /^Error.*voids the approval/)
  assert.deepEqual(['f', 'g'].map(session.readFile), ['mine\n', 'two\n'])
})

test('a session that has changed its working directory is previewed in the new one', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession({ files: { f: 'left behind', 'moved/f': 'the real one' } })
  const script = await session.runSteps(['working_directory', { cd: 'moved' }], createWriteCall('f', 'new'))
  assert.equal((await reviewer.decideNext('approve')).fields[0].diff.oldText, 'the real one')
  await script.waitForEnd()
  assert.deepEqual(['f', 'moved/f'].map(session.readFile), ['left behind', 'new'])
})

test('a refusal and a withdrawal each reach DSH with a name and a code', async t => {
  await dsh.registerForTest(t, ({ ctx, state }) => ctx.on('tools/result', (_, { error }) => void (state.errors ??= []).push(error.info)))
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession()
  await session.runSteps(createBashCall('touch m'), createBashCall('touch n'))
  await reviewer.decideNext('reject')
  await reviewer.waitForRequest()
  await dsh.callRpc('session.cancel', { sessionId: session.id })
  assert.deepEqual(await waitUntil(() => dsh.evaluate(({ state }) => state.errors.length === 2 && state.errors)), [
    { name: 'HitlRejected', code: 'HITL_REJECTED' }, { name: 'HitlWithdrawn', code: 'HITL_WITHDRAWN' },
  ])
})

test("the binary reads DSH's log, and a rule that it adds applies from the next call", async t => {
  const { startCli } = createSandbox(t)
  const stateDirArgs = ['--state-dir', path.join(dsh.home, 'hitl')]
  const session = await dsh.createSession()
  assert.deepEqual(await (await session.runSteps(createBashCall('echo fine'))).waitForEnd(), ['fine\n'])
  assert.match((await startCli(['log', ...stateDirArgs]).done).stdout, /echo fine/)
  const added = await startCli(['rules', 'add', 'deny', '--command', 'echo fine', ...stateDirArgs]).done
  assert.equal(added.code, 0, added.stderr)
  assert.match((await (await session.runSteps(createBashCall('echo fine'))).waitForEnd())[0], /HITL_DENIED/)
  assert.equal(fs.statSync(stateDirArgs[1]).mode & 0o077, 0)

  const page = await session.openPage(t)
  await openPluginSettings(page)
  await page.getByRole('button', { name: /^Revoke/ }).click()
  await waitUntil(async () => !(await startCli(['rules', ...stateDirArgs]).done).stdout.includes('echo fine'))
  assert.deepEqual(await (await session.runSteps(createBashCall('echo fine'))).waitForEnd(), ['fine\n'])
})

test('commands and Settings share the switches, which survive a restart, as does an open page', async t => {
  const { session, page } = await openSession(t)
  await (await session.runSteps()).waitForEnd()
  const assertCommandOutput = async (line, text) => {
    await sendSlashCommand(page, line)
    await page.getByText(text).last().waitFor()
  }
  await assertCommandOutput('/approval-bash status', 'Command approval is on.')
  await assertCommandOutput('/approval-edit maybe', 'Usage: /approval-edit on|off|status')
  await assertCommandOutput('/approval-edit  off ', 'Edit approval is off.')
  await (await session.runSteps(createWriteCall('f', 'unasked'))).waitForEnd()
  assert.equal(session.readFile('f'), 'unasked')

  await openPluginSettings(page)
  await page.getByRole('switch', { name: 'Approve edits', checked: false }).click()
  await page.getByRole('switch', { name: 'Approve commands', checked: true }).click()
  await page.getByText('Commands run without asking').waitFor()
  // Reloading closes both Settings and the Plugins panel.
  await loadDshPage(page, dsh.origin)

  const token = await dsh.getToken()
  await dsh.process.kill('SIGTERM')
  await bootDsh(dsh)
  assert.notEqual(await dsh.getToken(), token)
  await waitUntil(async () => (await dsh.getStatus()).clients === 1)
  const script = await session.runSteps(createBashCall('touch m'), createWriteCall('g', 'asked'))
  await clickCardButton(page, 'Reject')
  assert.match((await script.waitForEnd())[1], /HITL_REJECTED/)
  assert.deepEqual(['m', 'g'].map(session.readFile), ['', null])
})
