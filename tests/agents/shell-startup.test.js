// Tests hook shells that print at startup. Agents then discard the hook's output, so the original call must not run.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import os from 'node:os'
import { test } from 'node:test'
import { readLog } from '../support/protocol.js'
import { AGENTS, setUpAgent } from './support/agents.js'
import { APPROVAL, runSteps, startSharedHost, createFieldEdit } from './support/steps.js'

const host = await startSharedHost()

/** Runs an edit, an approval with a note and a plain approval, with `script` in every startup file of the hook's shell. */
async function runWithStartupScript(t, agent, script, getEnv) {
  const sandbox = await setUpAgent(t, host, agent)
  for (const file of ['.bashrc', '.zshenv']) sandbox.homeFiles.writeFile(file, script)
  fs.writeFileSync(sandbox.resolvePath('prefix'), `#!/bin/sh\n${script}\nexec sh -c "$1"`, { mode: 0o755 })
  const { createShellCall } = AGENTS[agent]
  const steps = await runSteps(host, sandbox, {
    edited: { call: createShellCall('touch theirs'), decision: createFieldEdit('command', 'touch mine') },
    noted: { call: createShellCall('touch noted'), decision: { ...APPROVAL, note: 'Mind the tests.' } },
    approved: { call: createShellCall('touch approved'), decision: APPROVAL },
  }, { env: getEnv(sandbox) })
  assert.match(steps.edited.toolResult, /touch mine/)
  assert.match(steps.noted.toolResult, /Mind the tests/)
  return { ...steps, createdFiles: ['theirs', 'mine', 'noted', 'approved'].filter(file => sandbox.readFile(file) !== null) }
}

const getBashEnv = sandbox => ({ BASH_ENV: `${sandbox.home}/.bashrc` })
const PRINT_ONCE_SCRIPT = '[ "$GREETED" ] || echo Welcome; export GREETED=1'

for (const [agent, getEnv, skip] of [
  // Codex uses the account's login shell and ignores SHELL.
  ['codex', sandbox => ({ ...getBashEnv(sandbox), SHELL: '/bin/sh' }), os.userInfo().shell.endsWith('/sh') && 'sh reads no start-up file'],
  ['claude', sandbox => ({ CLAUDE_CODE_SHELL_PREFIX: sandbox.resolvePath('prefix') }), false],
]) {
  test(`${agent}: an edit or a note that startup output would void refuses the call, and reaches the model`, { skip }, async t => {
    for (const script of ['echo Welcome', PRINT_ONCE_SCRIPT]) {
      const { createdFiles, edited } = await runWithStartupScript(t, agent, script, getEnv)
      assert.deepEqual(createdFiles, ['approved'], script)
      assert.match(edited.toolResult, /did not run \(HITL_REVISED\).*prints at start-up/)
      assert.equal((await readLog(host)).find(entry => entry.id === edited.cards[0].id).void, true)
    }
    assert.deepEqual((await runWithStartupScript(t, agent, 'echo Welcome >&2', getEnv)).createdFiles, ['mine', 'noted', 'approved'])
  })
}

test("gemini: its hook's shell reads no startup file, so an edit runs", async t => {
  // If SHLVL is unset and stdin is a socket, bash assumes a remote login and reads .bashrc.
  for (const getEnv of [getBashEnv, () => ({ SHLVL: undefined })]) {
    assert.deepEqual((await runWithStartupScript(t, 'gemini', 'echo Welcome', getEnv)).createdFiles, ['mine', 'noted', 'approved'])
  }
})
