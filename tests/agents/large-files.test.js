// Tests small edits of large files: files within the budget are previewed, the rest are listed, and memory is bounded.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { connectReviewer } from '../support/protocol.js'
import { AGENTS, createPatchCall, setUpAgent } from './support/agents.js'
import { runSteps, createFileEdit } from './support/steps.js'

const MIB = 1 << 20
const createText = (mib, line = `${'x'.repeat(1023)}\n`) => `first\n${line.repeat((mib * MIB) / line.length)}`
const updateFirstLine = name => [`*** Update File: ${name}`, '@@', '-first', '+FIRST']
const getCauses = card => card.fields.filter(field => field.file).map(field => field.file.noPreview)

function startHook(host, agent, tool_name, tool_input) {
  return host.startCli(['hook', agent], { input: JSON.stringify({ hook_event_name: agent === 'gemini' ? 'BeforeTool' : 'PreToolUse', session_id: 's', cwd: host.workDir, tool_name, tool_input }) })
}

/** Returns the next card, or fails with the hook's output if it exits first. */
function waitForCard(reviewer, hook) {
  return Promise.race([reviewer.waitForRequest(), hook.done.then(({ stderr, signal }) => assert.fail(`the hook exited: ${signal ?? stderr}`))])
}

test('codex: a patch over three 7 MiB files previews what fits, and its previewed files can be changed', async t => {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, 'codex')
  const [largeText, names] = [createText(7), ['a', 'b', 'c']]
  for (const name of [...names, 'deleted']) sandbox.writeFile(name, largeText)
  sandbox.writeFile('small', 'first\n')
  const call = createPatchCall(...[...names, 'small'].flatMap(updateFirstLine), '*** Delete File: deleted')
  const [{ cards, toolResult }] = await runSteps(host, sandbox, [{ call, decision: createFileEdit({ a: largeText, b: largeText.replace('first', 'mine!'), small: 'mine\n' }) }])
  assert.deepEqual(cards.map(getCauses), [[undefined, undefined, 'over-budget', undefined, 'over-budget']], toolResult)
  assert.deepEqual([cards[0].fields[4].file.operation, cards[0].fields[5].value], ['delete', call[1]])
  assert.deepEqual([...names, 'small', 'deleted'].map(name => sandbox.readFile(name)?.slice(0, 5)), ['first', 'mine!', 'FIRST', 'mine\n', undefined], toolResult)
})

test('a patch over 200 such files needs less than 1 GiB, and a change to a listed file voids the approval', async t => {
  const host = await startHost(t, { limits: { mib: 1024, seconds: 120 } })
  const reviewer = await connectReviewer(t, host)
  const names = Array.from({ length: 200 }, (_, index) => `f${index}`)
  host.writeFile('original', createText(7))
  for (const name of names) fs.linkSync(path.join(host.workDir, 'original'), path.join(host.workDir, name))
  const hook = startHook(host, 'codex', 'apply_patch', { command: createPatchCall(...names.flatMap(updateFirstLine))[1] })
  const firstCard = await waitForCard(reviewer, hook)
  assert.deepEqual(getCauses(firstCard), names.map((_, index) => (index < 2 ? undefined : 'over-budget')))
  fs.rmSync(path.join(host.workDir, 'f199'))
  host.writeFile('f199', createText(6))
  await reviewer.decide(firstCard.id, { kind: 'approve' })
  const second = await waitForCard(reviewer, hook)
  assert.equal(second.replaces, firstCard.id)
  await reviewer.decide(second.id, { kind: 'approve' })
  assert.equal((await hook.done).code, 0)
})

test('a file whose preview exceeds the size limit only as JSON asks with no preview', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  host.writeFile('escapes', createText(3, `${'\x1b'.repeat(1023)}\n`))
  for (const agent of ['claude', 'gemini']) {
    const hook = startHook(host, agent, ...AGENTS[agent].createEditCall('escapes', 'first', 'FIRST'))
    const card = await waitForCard(reviewer, hook)
    assert.deepEqual(getCauses(card), ['over-budget'])
    assert.equal(card.fields.find(field => field.param === 'new_string').value, 'FIRST')
    await reviewer.decide(card.id, { kind: 'approve' })
    assert.equal((await hook.done).code, 0)
  }
})
