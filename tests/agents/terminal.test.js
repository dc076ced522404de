// Tests the agents' interactive terminal prompts together with the review page.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { readLog } from '../support/protocol.js'
import { FILE_SERVER, AGENTS, setUpAgent } from './support/agents.js'
import { FINAL_MESSAGE } from './support/model.js'
import { APPROVAL, createRejection } from './support/steps.js'
import { openTerminal } from './support/terminal.js'

const deferToPage = () => null
const clickCardButton = (page, name) => page.getByRole('dialog').getByRole('button', { name }).click()

test('claude: a plan approved in the page needs no second approval, and Esc in the terminal withdraws a card', async t => {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, 'claude')
  const page = await host.openPage()
  const createPlanWrite = text => request => AGENTS.claude.createWriteCall(/[^\s"]+\/\.claude\/plans\/[\w-]+\.md/.exec(JSON.stringify(request))[0], text)
  const steps = {
    draft: { call: createPlanWrite('# Add retries\n\nTry for ever.\n') },
    rejected: { call: ['ExitPlanMode', {}], decision: createRejection('Give up at some point.') },
    redraft: { call: createPlanWrite('# Add retries\n\nTry three times.\n') },
    approved: { call: ['ExitPlanMode', {}], decision: deferToPage },
    interrupted: { call: AGENTS.claude.createShellCall('touch m'), decision: deferToPage },
  }
  const terminal = await openTerminal(t, host, sandbox, steps, { args: ['--permission-mode', 'plan'] })
  await terminal.waitFor(() => steps.approved.cards?.length)
  assert.deepEqual([steps.draft.cards, steps.approved.cards[0].plan.version], [[], 2])
  assert.match(steps.rejected.toolResult, /more planning[^]*Give up at some point/)
  await page.getByRole('dialog').getByText('three times').first().waitFor()
  await clickCardButton(page, /^Approve/)

  await terminal.waitFor(() => steps.interrupted.cards?.length)
  assert.match(steps.approved.toolResult, /approved the plan/)
  const card = page.getByRole('dialog').filter({ hasText: 'Runs in' })
  await card.waitFor()
  terminal.pressKey('Escape')
  await card.waitFor({ state: 'detached' })
  assert.equal((await readLog(host)).find(entry => entry.headline === 'touch m').outcome, 'abort')
  assert.equal(sandbox.readFile('m'), null)
})

test('codex: an approved call gets no second prompt, but leaving the sandbox creates a separate card', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", command = "touch" }]' })
  const sandbox = await setUpAgent(t, host, 'codex')
  const page = await host.openPage()
  const { createShellCall, createWriteCall, createMcpCall } = AGENTS.codex
  const createEscalatedCall = file => createShellCall(`touch ${file}`, { sandbox_permissions: 'require_escalated', justification: 'It needs to write.' })
  const steps = {
    patch: { call: createWriteCall('patched', 'x\n'), decision: deferToPage },
    mcp: { call: createMcpCall('write_file', { path: sandbox.resolvePath('served'), content: 'x' }), decision: APPROVAL },
    rejectedEscalation: { call: createEscalatedCall('kept-in'), decision: createRejection('Stay inside.') },
    approvedEscalation: { call: createEscalatedCall('let-out'), decision: APPROVAL },
  }
  const terminal = await openTerminal(t, host, sandbox, steps, { args: ['--sandbox', 'read-only', '--ask-for-approval', 'on-request'], mcp: [...FILE_SERVER, sandbox.workDir] })
  await terminal.waitFor(() => steps.patch.cards?.length)
  await page.getByRole('grid').waitFor()
  await clickCardButton(page, /^Approve/)
  await terminal.waitFor(() => steps.approvedEscalation.toolResult !== undefined)
  assert.deepEqual(['patched', 'served', 'kept-in', 'let-out'].map(sandbox.readFile), ['x\n', 'x', null, ''])
  assert.deepEqual(Object.values(steps).map(step => step.cards.map(card => card.toolName)), [['apply_patch'], ['mcp__files__write_file'], ['leave_sandbox'], ['leave_sandbox']])
  assert.match(JSON.stringify(steps.rejectedEscalation.cards[0].fields), /outside the sandbox.*touch kept-in.*It needs to write/)
  assert.match(steps.rejectedEscalation.toolResult, /Stay inside/)
})

test('codex: doctor asks for the review that makes it trust the hooks, and passes after it', async t => {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, 'codex')
  const terminal = await openTerminal(t, host, sandbox, [], { trusted: false })
  await terminal.waitForText(/Trust all/i)
  assert.match((await sandbox.startCli(['doctor']).done).stdout, /FAIL {2}the PreToolUse hook is not trusted/)
  terminal.pressKey('Down')
  await terminal.waitForText(/› 2\. Trust all/)
  terminal.pressKey('Enter')
  await terminal.waitFor(() => fs.readFileSync(path.join(sandbox.home, '.codex/config.toml'), 'utf8').includes('permission_request'))
  const { code, stdout } = await sandbox.startCli(['doctor']).done
  assert.equal(code, 0, stdout)
})

test('gemini: with its second prompt off, a command edited in the page runs with no prompt in the terminal', async t => {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, 'gemini', '--no-second-prompt')
  const page = await host.openPage()
  const steps = [{ call: AGENTS.gemini.createShellCall('touch theirs'), decision: deferToPage }]
  const terminal = await openTerminal(t, host, sandbox, steps, { args: [] })
  await terminal.waitFor(() => steps[0].cards?.length)
  await page.getByRole('dialog').getByRole('textbox', { name: 'command' }).fill('touch mine')
  await clickCardButton(page, 'Run my version')
  await terminal.waitForText(new RegExp(FINAL_MESSAGE))
  assert.deepEqual([sandbox.readFile('mine'), sandbox.readFile('theirs')], ['', null])
})

test('gemini: Esc withdraws the card', async t => {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, 'gemini')
  const cancelledStep = { call: AGENTS.gemini.createShellCall('touch m'), decision: deferToPage }
  const terminal = await openTerminal(t, host, sandbox, [cancelledStep])
  await terminal.waitFor(() => cancelledStep.cards?.length)
  await terminal.waitForText(/Executing Hook: hitl/)
  terminal.pressKey('Escape')
  await terminal.waitFor(async () => (await readLog(host)).length)
  assert.deepEqual([(await readLog(host))[0].outcome, sandbox.readFile('m')], ['abort', null])
})
