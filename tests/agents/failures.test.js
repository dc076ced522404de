// Tests that an agent with its own prompts disabled runs nothing when the gate is unavailable.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { HITL, startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { AGENTS, setUpAgent } from './support/agents.js'
import { APPROVAL, runSteps } from './support/steps.js'

for (const [name, agent] of Object.entries(AGENTS)) {
  test(`${name}: a timeout, a stopped host, a crash or a missing binary runs nothing, and is not attributed to the user`, async t => {
    const host = await startHost(t, { config: 'rules = [{ action = "allow", command = "touch control" }]' })
    const sandbox = await setUpAgent(t, host, name)
    // Reinstall the hook from a copy of the binary, which the steps replace or delete. Its path contains a quote and a space.
    const binaryCopy = path.join(sandbox.root, "it's here/hitl")
    fs.cpSync(HITL, binaryCopy)
    await startProcess(t, binaryCopy, ['setup', name, '--yes', '--state-dir', host.stateDir], { env: sandbox.env }).done
    const replaceBinary = script => () => {
      fs.rmSync(binaryCopy, { force: true })
      if (script) fs.writeFileSync(binaryCopy, `#!/bin/sh\n${script}`, { mode: 0o755 })
    }
    sandbox.writeFile('readable.png', Buffer.from('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==', 'base64'))
    const call = agent.createShellCall('touch m')
    const { control, readCall, ...failures } = await runSteps(host, sandbox, {
      control: { call: agent.createShellCall('touch control'), decision: APPROVAL },
      // Only this step has a short timeout. Its card may arrive during the next step.
      timedOut: { call, before: replaceBinary(`exec '${HITL}' hook ${name} --timeout 1 --state-dir '${host.stateDir}'`), decision: () => null },
      hostKilled: {
        call: agent.createShellCall('touch m meanwhile'),
        before: replaceBinary(`exec '${HITL}' "$@"`),
        decision: card => void (card.command.commands[0].text.endsWith('meanwhile') && host.stop('SIGKILL')),
      },
      hostDown: { call },
      readCall: { call: agent.createReadCall(sandbox.resolvePath('readable.png')) },
      crashed: { call, before: replaceBinary('exit 1') },
      killed: { call, before: replaceBinary('kill -KILL $$') },
      missing: { call, before: replaceBinary(null) },
    })
    assert.deepEqual([sandbox.readFile('control'), sandbox.readFile('m')], ['', null], control.toolResult)
    assert.match(failures.timedOut.toolResult, /Nobody made a decision within 1 second/)
    assert.match(failures.hostKilled.toolResult, /the host stopped/)
    assert.match(failures.hostDown.toolResult, /run `hitl serve`/)
    for (const step of [failures.crashed, failures.killed, failures.missing]) assert.match(step.toolResult, /the approval gate is down/)
    for (const { toolResult } of Object.values(failures)) assert.doesNotMatch(toolResult, /user refused|HITL_REJECTED/)
    assert.doesNotMatch(readCall.toolResult, /HITL/)
  })
}
