// Tests the files written and the tool result for each kind of decision, in each real agent after `hitl setup`.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { before, describe, test } from 'node:test'
import { FILE_SERVER, AGENTS, setUpAgent } from './support/agents.js'
import { APPROVAL, runSteps, createRejection, startSharedHost, createFieldEdit, createFileEdit } from './support/steps.js'

const host = await startSharedHost({ config: 'rules = [{ action = "allow", command = "mkdir" }, { action = "deny", command = "rm" }, { action = "allow", path = "free.txt" }]' })
const generateLines = changes => Array.from({ length: 30 }, (_, index) => `${changes[index + 1] ?? 'line'} ${index + 1}\n`).join('')
const LARGE_UNICODE_TEXT = '中文 🙂 '.repeat(30_000) + '\n'

for (const [name, agent] of Object.entries(AGENTS)) {
  describe(name, () => {
    let sandbox, steps
    before(async () => {
      sandbox = await setUpAgent(host.scope, host, name)
      for (const file of ['kept', 'stale.txt', 'free.txt']) sandbox.writeFile(file, 'one\ntwo\n')
      sandbox.writeFile('hunks.txt', generateLines({}))
      const saveDuringReview = card => {
        if (!card.replaces) sandbox.writeFile('stale.txt', 'one\ntwo\nsaved meanwhile\n')
        return APPROVAL
      }
      const createMcpWrite = file => agent.createMcpCall('write_file', { path: sandbox.resolvePath(file), content: 'theirs' })
      steps = await runSteps(host, sandbox, {
        approved: { call: agent.createShellCall('touch approved'), decision: { ...APPROVAL, note: 'Mind the tests.' } },
        rejected: { call: agent.createShellCall('touch rejected'), decision: createRejection('Not in this folder.') },
        edited: { call: agent.createShellCall('touch theirs'), decision: createFieldEdit('command', 'touch mine') },
        allowed: { call: agent.createShellCall('mkdir allowed') },
        denied: { call: agent.createShellCall('rm kept') },
        allowedEdit: { call: agent.createEditCall('free.txt', 'two', 'TWO') },
        hunks: { call: agent.createEditCall('hunks.txt', generateLines({}), generateLines({ 2: 'first', 28: 'second' })), decision: createFileEdit({ 'hunks.txt': generateLines({ 28: 'second' }) }) },
        unicode: { call: agent.createWriteCall('wide.txt', 'theirs\n'), decision: createFileEdit({ 'wide.txt': LARGE_UNICODE_TEXT }) },
        rejectedWrite: { call: agent.createWriteCall('unwritten.txt', 'x\n'), decision: createRejection('No new files.') },
        stale: { call: agent.createEditCall('stale.txt', 'two', 'TWO'), decision: saveDuringReview },
        mcpEdited: { call: createMcpWrite('mcp.txt'), decision: createFieldEdit('content', 'mine') },
        mcpRejected: { call: createMcpWrite('mcp-rejected.txt'), decision: createRejection('Not through the server.') },
      }, { mcp: [...FILE_SERVER, sandbox.workDir] })
    })

    test('an approved command runs after one card, and the model receives the note', () => {
      const { cards: [card, ...others], toolResult } = steps.approved
      assert.deepEqual([card.command.commands[0].text, card.command.cwd, others], ['touch approved', sandbox.workDir, []])
      assert.match(card.agent, new RegExp(name, 'i'))
      assert.equal(sandbox.readFile('approved'), '')
      assert.match(toolResult, /Mind the tests\./)
    })

    test('a rejected call does not run, and the model receives the reason', () => {
      assert.deepEqual([sandbox.readFile('rejected'), sandbox.readFile('unwritten.txt')], [null, null])
      assert.match(steps.rejected.toolResult, /The user refused it[^]*Not in this folder/)
      assert.match(steps.rejectedWrite.toolResult, /No new files/)
    })

    test('an edited command runs instead of the original, and the model is informed', () => {
      assert.deepEqual([sandbox.readFile('mine'), sandbox.readFile('theirs')], ['', null])
      assert.match(steps.edited.toolResult, /edited by the user[^]*touch mine/)
    })

    test('rules allow and deny calls with no card', () => {
      assert.deepEqual([steps.allowed.cards, steps.denied.cards, steps.allowedEdit.cards], [[], [], []])
      assert.ok(fs.statSync(sandbox.resolvePath('allowed')).isDirectory())
      assert.deepEqual([sandbox.readFile('kept'), sandbox.readFile('free.txt')], ['one\ntwo\n', 'one\nTWO\n'])
      assert.match(steps.denied.toolResult, /HITL_DENIED/)
    })

    test('only the hunks that the user kept are written, and the model is told what was dropped', () => {
      assert.equal(sandbox.readFile('hunks.txt'), generateLines({ 28: 'second' }))
      assert.match(steps.hunks.toolResult, /edited by the user[^]*-first 2/)
    })

    test("the user's long non-ASCII version of a file arrives intact", () => {
      assert.ok(sandbox.readFile('wide.txt') === LARGE_UNICODE_TEXT, steps.unicode.toolResult.slice(0, 500))
    })

    test('a save during the review voids the approval, and is not lost', () => {
      const [firstCard, secondCard] = steps.stale.cards
      assert.equal(secondCard.replaces, firstCard.id)
      assert.equal(sandbox.readFile('stale.txt'), 'one\nTWO\nsaved meanwhile\n')
    })

    test("an MCP server's tool has the same name in every agent, and can be edited or rejected", () => {
      assert.deepEqual(steps.mcpEdited.cards.map(card => card.toolName), ['mcp__files__write_file'], steps.mcpEdited.toolResult)
      assert.deepEqual([sandbox.readFile('mcp.txt'), sandbox.readFile('mcp-rejected.txt')], ['mine', null])
      assert.match(steps.mcpEdited.toolResult, /edited by the user/)
      assert.match(steps.mcpRejected.toolResult, /Not through the server/)
    })
  })
}

test('codex: a newer model calls its tools from a script, and each of those calls is gated', async t => {
  const sandbox = await setUpAgent(t, host, 'codex')
  const createScriptCall = (tool, input) => ['exec', `text(await tools.${tool}(${JSON.stringify(input)}))`]
  const steps = await runSteps(host, sandbox, [
    { call: createScriptCall('exec_command', { cmd: 'touch theirs' }), decision: createFieldEdit('command', 'touch mine') },
    { call: createScriptCall('exec_command', { cmd: 'touch rejected' }), decision: createRejection('Not this one') },
    { call: createScriptCall(...AGENTS.codex.createWriteCall('patched', 'x\n')), decision: APPROVAL },
  ], { args: [...AGENTS.codex.permissiveArgs, '--model', 'gpt-6-sol'] })
  assert.deepEqual(steps.map(step => step.cards.map(card => card.toolName)), [['Bash'], ['Bash'], ['apply_patch']], steps[0].toolResult)
  assert.deepEqual(['theirs', 'mine', 'rejected', 'patched'].map(sandbox.readFile), [null, '', null, 'x\n'])
  assert.match(steps[0].toolResult, /edited by the user/)
  assert.match(steps[1].toolResult, /Not this one/)
})
