// Tests void approvals and store recovery in DSH.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import test from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { createSandbox } from '../support/host.js'
import { readLog } from '../support/protocol.js'
import { createBashCall, bootDsh, getCard, createFileScope, clickCardButton, startDsh, createWriteCall } from './support/dsh.js'

const dsh = await startDsh(createFileScope(), { config: { bashEnabled: true, bashAllow: ['echo'] } })
const STORE = path.join(dsh.home, 'hitl')
const findEntry = async (t, id) => (await readLog(createSandbox(t), '--state-dir', STORE)).find(entry => entry.id === id)

/** Runs `calls`, and approves the last with a note after `beforeApproval(session)`. Returns what the model, log and reviewer received. */
async function approveLastCall(t, calls, beforeApproval = () => {}) {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession({ files: { f: 'one\n' } })
  const script = await session.runSteps(...calls)
  const request = await reviewer.waitForRequest()
  await beforeApproval(session)
  const note = `A note on ${request.id}`
  await reviewer.decide(request, { kind: 'approve', note })
  const result = (await script.waitForEnd()).at(-1)
  const entry = await findEntry(t, request.id)
  const isAnnounced = () => reviewer.frames.some(frame => frame.type === 'void' && frame.approval.decision.note === note)
  return { session, result, entry, note, isAnnounced, userMessage: script.userMessages.find(text => text.includes(note)) }
}

async function assertApprovalIsVoid({ result, entry, note, userMessage, isAnnounced }, cause) {
  assert.match(result, cause)
  assert.match(userMessage ?? result, /did not run/)
  assert((userMessage ?? result).includes(note))
  assert.equal(entry.void, true)
  assert.match(entry.message, cause)
  assert(entry.message.includes(note))
  await waitUntil(isAnnounced)
}

test('a command that runs and fails keeps its approval', async t => {
  const { session, entry, userMessage, isAnnounced } = await approveLastCall(t, [createBashCall('touch m; exit 3')])
  assert.deepEqual([session.readFile('m'), entry.void, isAnnounced()], ['', undefined, false])
  assert.match(userMessage, /was approved by the user/)
})

test('an edit that no longer applies is void', async t => {
  const calls = [['read', { file_path: 'f' }], ['edit', { file_path: 'f', old_string: 'one', new_string: 'two' }]]
  await assertApprovalIsVoid(await approveLastCall(t, calls, session => session.writeFile('f', 'other\n')), /voids the approval/)
})

test('a call that a later plugin denies is void', async t => {
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', () => ({ kind: 'deny', reason: 'company policy' })))
  await assertApprovalIsVoid(await approveLastCall(t, [createBashCall('touch m')]), /company policy/)
})

test("a call that is rejected at DSH's own prompt is void", async t => {
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', () => ({ kind: 'ask', reason: 'company policy' })))
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('approval/request', () => 'rejected', { prepend: true }))
  await assertApprovalIsVoid(await approveLastCall(t, [createBashCall('touch m')]), /user rejected/)
})

test('a call whose arguments its tool rejects is void', async t => {
  await assertApprovalIsVoid(await approveLastCall(t, [['bash', { command: 'touch m' }]]), /invalid (arguments|description)/)
})

test('a command whose wider sandbox the user rejects is void', async t => {
  await dsh.registerForTest(t, ({ hitl }) => hitl.protect('bash'))
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('approval/request', () => 'rejected', { prepend: true }))
  const call = ['bash', { command: 'touch m', description: 'Touch', sandbox_permissions: 'danger-full-access', justification: 'It needs it' }]
  await assertApprovalIsVoid(await approveLastCall(t, [call]), /user rejected escalating/)
})

test('an edit that its tool refuses is void', async t => {
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('fs/write-intent', () => Promise.reject(new Error('the file is locked')), { prepend: true }))
  await assertApprovalIsVoid(await approveLastCall(t, [createWriteCall('g', 'two\n')]), /the file is locked/)
})

test('a call that a later plugin throws on is void, and the page keeps the note', async t => {
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', () => Promise.reject(new Error('a broken plugin'))))
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  await session.runSteps(createBashCall('touch m'))
  await getCard(page).getByRole('textbox', { name: 'Reason or note' }).fill('Only this once')
  await clickCardButton(page, 'Approve')
  const notice = page.getByRole('region', { name: 'Approved, but nothing ran' }).filter({ hasText: 'a broken plugin' })
  await notice.getByText('Only this once').waitFor()
})

test('a secret is masked in the log, and a deleted store is recreated', async t => {
  const sandbox = createSandbox(t)
  const runEcho = async text => (await (await (await dsh.createSession()).runSteps(createBashCall(`echo ${text}`))).waitForEnd())[0]
  assert.equal(await runEcho('--token hunter2'), '--token hunter2\n')
  assert.equal((await readLog(sandbox, '--state-dir', STORE)).at(-1).headline, 'echo --token [masked]')

  for (const name of fs.globSync('hitl.db*', { cwd: STORE })) fs.rmSync(path.join(STORE, name))
  await sandbox.startCli(['rules', 'add', 'deny', '--command', 'echo denied', '--state-dir', STORE]).done
  assert.match(await runEcho('denied'), /HITL_DENIED/)
  assert.equal(await runEcho('allowed'), 'allowed\n')
  assert.deepEqual((await readLog(sandbox, '--state-dir', STORE)).map(entry => entry.headline), ['echo denied', 'echo allowed'])
})

test('a call that waits when DSH is killed is in the log after its next start', async t => {
  const reviewer = await dsh.connectReviewer(t)
  await (await dsh.createSession()).runSteps(createBashCall('touch m'))
  const { id } = await reviewer.waitForRequest()
  await dsh.process.kill('SIGKILL')
  await bootDsh(dsh)
  assert.partialDeepStrictEqual(await waitUntil(() => findEntry(t, id)), { headline: 'touch m', result: 'unanswered', outcome: 'host' })
})
