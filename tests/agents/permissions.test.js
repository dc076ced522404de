// Tests the permissions that the hook grants when the agent's own checks are on: only what the reviewer approved, with no second prompt.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { AGENTS, setUpAgent } from './support/agents.js'
import { APPROVAL, runSteps } from './support/steps.js'

test('claude: a decision or a saved rule replaces its prompt, and reads remain subject to its own checks', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", command = "touch ruled" }]' })
  const sandbox = await setUpAgent(t, host, 'claude', '--read-only-rules')
  const outsidePath = path.join(sandbox.root, 'outside.txt')
  fs.writeFileSync(outsidePath, 'private words')
  sandbox.writeFile('inside.txt', 'project words')
  const { createShellCall, createReadCall, createWriteCall } = AGENTS.claude
  const steps = await runSteps(host, sandbox, {
    approved: { call: createShellCall('touch approved'), decision: APPROVAL },
    allowedByRule: { call: createShellCall('touch ruled') },
    inside: { call: createShellCall('cat inside.txt') },
    outside: { call: createShellCall(`cat ${outsidePath}`) },
    chained: { call: createShellCall(`touch ruled && cat ${outsidePath}`) },
    read: { call: createReadCall(outsidePath) },
    approvedRead: { call: createShellCall(`sed p ${outsidePath}`), decision: APPROVAL },
    settings: { call: createWriteCall(sandbox.resolvePath('.claude/settings.json'), '{}'), decision: APPROVAL },
  }, { args: ['--permission-mode', 'default'] })
  assert.deepEqual(['approved', 'ruled', '.claude/settings.json'].map(sandbox.readFile), ['', '', '{}'], steps.settings.toolResult)
  assert.match(steps.inside.toolResult, /project words/)
  assert.match(steps.approvedRead.toolResult, /private words/)
  for (const step of [steps.outside, steps.chained, steps.read]) {
    assert.deepEqual(step.cards, [])
    assert.doesNotMatch(step.toolResult, /private words|HITL/)
  }
})

test('gemini: its own prompt stays, unless the user opts out of it', async t => {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, 'gemini')
  const runTouch = () => runSteps(host, sandbox, [{ call: AGENTS.gemini.createShellCall('touch m'), decision: APPROVAL }], { args: [] })
  await runTouch()
  assert.equal(sandbox.readFile('m'), null)
  await sandbox.startCli(['setup', 'gemini', '--yes', '--no-second-prompt', '--state-dir', host.stateDir]).done
  assert.equal((await runTouch())[0].cards.length, 1)
  assert.equal(sandbox.readFile('m'), '')
})

for (const [name, key] of [['codex', 'workdir'], ['gemini', 'dir_path']]) {
  test(`${name}: a command that runs in another directory shows that directory, and no rule of the session's directory passes it`, async t => {
    const host = await startHost(t)
    const sandbox = await setUpAgent(t, host, name)
    const otherDirectory = path.join(sandbox.root, 'b')
    fs.mkdirSync(otherDirectory)
    await host.startCli(['rules', 'add', 'allow', '--command', 'touch', '--project', sandbox.workDir]).done
    const { createShellCall, permissiveArgs } = AGENTS[name]
    const args = name === 'gemini' ? [...permissiveArgs, '--include-directories', otherDirectory] : permissiveArgs
    const [sessionStep, otherStep] = await runSteps(host, sandbox, [{ call: createShellCall('touch m') }, { call: createShellCall('touch m', { [key]: '../b' }), decision: APPROVAL }], { args })
    assert.deepEqual([sessionStep.cards, sandbox.readFile('m')], [[], ''])
    assert.deepEqual(otherStep.cards.map(card => card.command.cwd), [otherDirectory])
    assert.equal(sandbox.readFile('../b/m'), '')
  })
}
