// Tests what the agent, the pages and the log receive when an approval is void.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { deferCleanup, waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { readLog, connectReviewer, sendRequest, connectSocket } from '../support/protocol.js'

const EDIT = { toolName: 'edit', canEdit: true, arguments: { file_path: 'f', old_string: 'one', new_string: 'two' } }
const DECISION = {
  kind: 'modify',
  note: 'Keep it short',
  comments: [{ path: 'f', line: 1, quote: 'two', text: 'Why two?' }],
  files: [{ path: 'f', text: 'three\n' }],
}
const REVIEW = /Their note:\nKeep it short.*> two\nWhy two\?.*\+three/s

/** Submits an edit, and approves it with `DECISION` after `beforeApproval(host)`. */
async function submitAndApproveEdit(t, beforeApproval, { config, call = EDIT } = {}) {
  const host = await startHost(t, { config })
  const reviewer = await connectReviewer(t, host)
  host.writeFile('f', 'one\n')
  const client = host.startAsk(call)
  const { id } = await reviewer.waitForRequest()
  await beforeApproval(host)
  await reviewer.decide(id, DECISION)
  return { host, reviewer, client, id }
}

test('an approval that is used is not reported as void', async t => {
  const { host, reviewer, client } = await submitAndApproveEdit(t, () => {})
  const verdict = await client.waitForVerdict()
  assert.equal(verdict.run, true)
  assert.deepEqual((await readLog(host)).map(entry => [entry.void, entry.message]), [[undefined, verdict.message]])
  assert.deepEqual(reviewer.frames.filter(frame => frame.type === 'void'), [])
})

test('when the edit no longer applies, the agent gets the review, and the pages and the log report it', async t => {
  const { host, reviewer, client, id } = await submitAndApproveEdit(t, host => host.writeFile('f', 'other\n'))
  const verdict = await client.waitForVerdict()
  assert.deepEqual([verdict.run, verdict.code], [false, 'HITL_WOULD_FAIL'])
  assert.match(verdict.message, REVIEW)
  assert.doesNotMatch(verdict.message, /nobody was asked/)
  assert.deepEqual((await readLog(host)).map(entry => [entry.void, entry.message]), [[true, verdict.message]])

  const { approval } = await reviewer.waitForFrame('void')
  assert.partialDeepStrictEqual(approval, { id, headline: 'f', reason: verdict.message.split('\n')[0], decision: { note: DECISION.note } })
  await host.restart('SIGKILL')
  const page = await connectSocket(t, host)
  assert.deepEqual((await page.waitForFrame('void')).approval, approval)
  await page.sendMessage({ type: 'dismissVoid', id })
  assert.equal((await page.waitForFrame('voidDismissed')).id, id)
  await host.restart()
  assert.deepEqual((await connectSocket(t, host)).frames.map(frame => frame.type), ['snapshot', 'reply'])
})

test('with historyDays = 0, the pages still get the text, and the store does not', async t => {
  const { host, reviewer } = await submitAndApproveEdit(t, host => host.writeFile('f', 'other\n'), { config: 'historyDays = 0' })
  assert.equal((await reviewer.waitForFrame('void')).approval.decision.note, DECISION.note)
  await host.restart()
  assert.deepEqual(Object.keys((await (await connectSocket(t, host)).waitForFrame('void')).approval), ['id', 'sessionId', 'toolName', 'headline'])
})

test('a rule added meanwhile does not pass the replacement, which would run without the review', async t => {
  const { host, reviewer, client, id } = await submitAndApproveEdit(t, async host => {
    host.writeFile('f', 'one\nmore\n')
    await host.startCli(['rules', 'add', 'allow', '--tool', 'edit']).done
  })
  const replacement = await reviewer.waitForRequest()
  assert.equal(replacement.replaces, id)
  assert.deepEqual((await readLog(host)).map(entry => [entry.void, entry.message]), [[true, undefined]])
  await reviewer.decide(replacement.id, { kind: 'approve' })
  assert.equal((await client.waitForVerdict()).run, true)
  assert.deepEqual(reviewer.frames.filter(frame => frame.type === 'void'), [])
  assert.equal((await host.startAsk(EDIT).waitForVerdict()).outcome, 'rule')
})

test('when the replacement is never decided, the refusal carries the review', async t => {
  const { host, reviewer, client } = await submitAndApproveEdit(t, host => host.writeFile('f', 'one\nmore\n'))
  await sendRequest(`${host.endpoint}/calls/${(await reviewer.waitForRequest()).id}`, { method: 'DELETE', token: host.readAgentToken() })
  const verdict = await client.waitForVerdict()
  assert.equal(verdict.code, 'HITL_WITHDRAWN')
  assert.match(verdict.message, REVIEW)
  assert.equal((await readLog(host))[0].message, verdict.message)
  assert.deepEqual(reviewer.frames.filter(frame => frame.type === 'void'), [], 'the replacement has the draft')
})

test("when a hook's own timeout ends the replacement, the refusal carries the review", async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  host.writeFile('f', 'unchanged line\none\n')
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's', cwd: host.workDir, tool_name: 'Edit', tool_input: EDIT.arguments })
  const hook = host.startCli(['hook', 'claude', '--timeout', '8'], { input })
  const { id } = await reviewer.waitForRequest()
  host.writeFile('f', 'unchanged line\none\nmore\n')
  await reviewer.decide(id, { kind: 'approve', note: 'Keep it short' })
  const { stderr } = await hook.done
  assert.match(stderr, /HITL_TIMEOUT.*Keep it short/s)
  const [entry] = await readLog(host)
  assert.equal(entry.message, stderr.trimEnd())
  assert.doesNotMatch(entry.request.fields[0].value, /unchanged line/)
})

test("a version that the tool cannot write is reported with the agent's real message", async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  host.writeFile('f', 'one\n')
  const client = host.startAsk(EDIT)
  await reviewer.decide((await reviewer.waitForRequest()).id, { ...DECISION, files: [{ path: 'f', text: 'mixed\r\nendings\n' }] })
  const verdict = await client.waitForVerdict()
  assert.deepEqual((await readLog(host)).map(entry => [entry.void, entry.message]), [[true, verdict.message]])
  assert.match((await reviewer.waitForFrame('void')).approval.reason, /cannot write their version/)
})

test('an approved plan whose file is emptied is reported', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  host.writeFile('plan.md', '# Plan\n')
  const plan = host.startCli(['plan', 'plan.md'])
  const { id } = await reviewer.waitForRequest()
  host.writeFile('plan.md', '')
  await reviewer.decide(id, { kind: 'approve', note: 'Go on' })
  const { message } = JSON.parse((await plan.done).stdout)
  assert.equal((await readLog(host))[0].message, message)
  assert.equal((await reviewer.waitForFrame('void')).approval.decision.note, 'Go on')
})

test('an approved command that cannot be started is reported', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const run = host.startRun(['./absent'])
  await reviewer.decide((await reviewer.waitForRequest()).id, { kind: 'approve' })
  assert.equal((await run.done).code, 125)
  assert.match((await reviewer.waitForFrame('void')).approval.reason, /cannot run \.\/absent/)
  assert.equal((await readLog(host))[0].void, true)
})

test('an approval that a hook gets after its agent has exited is reported', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's', cwd: host.workDir, tool_name: 'Bash', tool_input: { command: 'touch m' } })
  const hook = host.startCli(['hook', 'claude'], { input })
  const { id } = await reviewer.waitForRequest()
  // While the hook is suspended, it cannot withdraw the call before the approval arrives.
  hook.child.kill('SIGSTOP')
  hook.child.stdout.destroy()
  await reviewer.decide(id, { kind: 'approve' })
  hook.child.kill('SIGCONT')
  assert.equal((await hook.done).code, 2)
  assert.equal((await reviewer.waitForFrame('void')).approval.reason, undefined)
  assert.equal((await readLog(host))[0].void, true)
})

test('any client can report a void approval, with or without a message', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const reportVoid = (id, body) => sendRequest(`${host.endpoint}/calls/${id}/void`, { method: 'POST', token: host.readAgentToken(), body })
  const { request: { id } } = await reviewer.reviewCall({}, { kind: 'approve', note: 'Careful' })
  assert.equal((await reportVoid(id, { message: 5 })).status, 400)
  assert.equal((await reportVoid(id)).status, 200)
  assert.equal((await reviewer.waitForFrame('void')).approval.reason, undefined)
  for (const message of ['The queue is full', 'A second report']) await reportVoid(id, { message })
  assert.equal((await reviewer.waitForFrame('void')).approval.reason, 'The queue is full')

  const rejectedCall = await reviewer.reviewCall({})
  await reportVoid(rejectedCall.request.id, { message: 'Not what was sent' })
  assert.deepEqual((await readLog(host)).map(entry => [entry.void, entry.message]), [[true, 'The queue is full'], [undefined, rejectedCall.verdict.message]])
  await waitUntil(() => reviewer.frames.filter(frame => frame.type === 'void').length === 2)
})

test('an approved MCP call that its server can no longer read is refused and reported', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const relay = host.startCli(['mcp', '--', 'sh', '-c', 'exec <&-; echo closed; exec sleep 600'], { input: null })
  deferCleanup(t, () => relay.kill('SIGTERM'))
  await relay.waitForOutput('stdout', /closed/)
  relay.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'tool', arguments: {} } })}\n`)
  await reviewer.decide((await reviewer.waitForRequest()).id, { kind: 'approve', note: 'Careful' })
  await relay.waitForOutput('stdout', /approved, but the server does not accept input.*Careful/)
  assert.equal((await reviewer.waitForFrame('void')).approval.decision.note, 'Careful')
})

test("a void approval with no text is dismissed by its session's next decision", async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const ids = []
  for (const [sessionId, note] of [['a', 'Careful'], ['a', undefined], ['b', undefined]]) {
    ids.push((await reviewer.reviewCall({ sessionId }, { kind: 'approve', note })).request.id)
    await sendRequest(`${host.endpoint}/calls/${ids.at(-1)}/void`, { method: 'POST', token: host.readAgentToken() })
  }
  await reviewer.reviewCall({ sessionId: 'a' })
  assert.deepEqual((await connectSocket(t, host)).frames.flatMap(frame => frame.approval?.id ?? []), [ids[0], ids[2]])
})
