// Tests which Codex permission prompts create a card, and calls that run on a remote executor.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { AGENTS, buildAgentCommand, createPatchCall, setUpAgent } from './support/agents.js'
import { APPROVAL, runSteps, createRejection } from './support/steps.js'
import { openTerminal } from './support/terminal.js'

const { createShellCall } = AGENTS.codex
const READ_ONLY = ['--sandbox', 'read-only', '--ask-for-approval', 'on-request']
const getToolNames = step => step.cards.map(card => card.toolName)

async function setUpWithPromptRule(t) {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, 'codex')
  sandbox.homeFiles.writeFile('.codex/rules/default.rules', 'prefix_rule(pattern=["touch"], decision="prompt")\n')
  return { host, sandbox }
}

test('an approval answers a prompt within the sandbox, and only an escalation creates a second card', async t => {
  const { host, sandbox } = await setUpWithPromptRule(t)
  const sandboxedStep = { call: createShellCall('touch inside'), decision: APPROVAL }
  const escalatedStep = { call: createShellCall('touch outside', { sandbox_permissions: 'require_escalated' }), decision: APPROVAL }
  await (await openTerminal(t, host, sandbox, [sandboxedStep, escalatedStep], { args: READ_ONLY })).waitFor(() => escalatedStep.toolResult !== undefined)
  assert.deepEqual([getToolNames(sandboxedStep), sandbox.readFile('inside')], [['Bash'], null])
  assert.match(sandboxedStep.toolResult, /Read-only file system/)
  assert.deepEqual([getToolNames(escalatedStep), sandbox.readFile('outside')], [['Bash', 'leave_sandbox'], ''])
})

test('an approval does not grant additional permissions, which only the terminal shows', async t => {
  const { host, sandbox } = await setUpWithPromptRule(t)
  const step = { call: createShellCall('mkdir granted', { sandbox_permissions: 'with_additional_permissions', additional_permissions: { file_system: { write: [sandbox.workDir] } } }), decision: APPROVAL }
  const terminal = await openTerminal(t, host, sandbox, [step], { args: [...READ_ONLY, '--enable', 'exec_permission_approvals'] })
  await terminal.waitFor(() => step.toolResult !== undefined || /Permission rule: write/.test(terminal.captureScreen()))
  assert.deepEqual([getToolNames(step), step.toolResult], [['Bash'], undefined])
  // Codex discards keys for a moment after it shows a prompt, and does not show when that ends.
  await terminal.waitFor(() => {
    terminal.pressKey('y')
    return step.toolResult !== undefined
  })
  assert.match(step.toolResult, /exited with code 0/)
})

test('typing into a terminal that runs outside the sandbox creates a card', async t => {
  const { host, sandbox } = await setUpWithPromptRule(t)
  const createStdinCall = chars => () => ['write_stdin', { session_id: Number(/session ID (\d+)/.exec(steps.open.toolResult)[1]), chars }]
  const steps = {
    open: { call: createShellCall('sh', { tty: true, yield_time_ms: 250, sandbox_permissions: 'require_escalated', justification: 'It needs to write.' }), decision: APPROVAL },
    rejected: { call: createStdinCall('touch rejected\n'), decision: createRejection('Not that file.') },
    approved: { call: createStdinCall('touch approved\n'), decision: APPROVAL },
  }
  const terminal = await openTerminal(t, host, sandbox, steps, { args: READ_ONLY })
  await terminal.waitFor(() => sandbox.readFile('approved') === '')
  assert.deepEqual(Object.values(steps).map(getToolNames), [['Bash', 'leave_sandbox'], ['write_stdin'], ['write_stdin']])
  const [{ fields: [{ param, value }], modify }] = steps.rejected.cards
  assert.deepEqual([param, value, modify], ['chars', 'touch rejected\n', 'revise-request'])
  assert.match(steps.rejected.toolResult, /Not that file/)
  assert.equal(sandbox.readFile('rejected'), null)
})

test('a patch for a remote executor is shown as a patch, and no allow rule passes it', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", path = "*.txt" }, { action = "deny", path = ".env" }]' })
  const sandbox = await setUpAgent(t, host, 'codex')
  const { argv: [node, script], env } = buildAgentCommand(sandbox, host.origin)
  const executor = startProcess(t, node, [script, 'exec-server', '--listen', 'ws://127.0.0.1:0'], { env, cwd: sandbox.workDir, input: null })
  const [url] = await executor.waitForOutput('stdout', /ws:\/\/127\.0\.0\.1:\d+/)
  // The executor shares this disk, so the file appears only after the hook has built the card.
  const createOnApproval = name => () => (sandbox.writeFile(name, 'a\n'), APPROVAL)
  const createUpdateCall = name => createPatchCall(`*** Update File: ${name}`, '@@', '-a', '+b')
  const steps = await runSteps(host, sandbox, {
    direct: { call: createUpdateCall('direct.txt'), decision: createOnApproval('direct.txt') },
    inShell: { call: createShellCall(`apply_patch <<'EOF'\n${createUpdateCall('shell.txt')[1]}\nEOF`), decision: createOnApproval('shell.txt') },
    denied: { call: AGENTS.codex.createWriteCall('.env', 'x\n') },
  }, { env: { CODEX_EXEC_SERVER_URL: url } }).finally(() => executor.kill('SIGTERM'))
  for (const { cards, toolResult } of [steps.direct, steps.inShell]) {
    assert.deepEqual(cards.map(card => card.fields[0].file.noPreview), ['remote'], toolResult)
    assert.match(cards[0].fields[1].value, /-a\n\+b/)
  }
  assert.deepEqual(['direct.txt', 'shell.txt', '.env'].map(sandbox.readFile), ['b\n', 'b\n', null])
  assert.match(steps.denied.toolResult, /HITL_DENIED/)

  const [localStep] = await runSteps(host, sandbox, [{ call: AGENTS.codex.createWriteCall('local.txt', 'x\n') }])
  assert.deepEqual([localStep.cards, sandbox.readFile('local.txt')], [[], 'x\n'])
})
