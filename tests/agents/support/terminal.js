// Runs an agent's terminal interface in a dedicated tmux server.
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { deferCleanup, waitUntil } from '../../support/cleanup.js'
import { buildAgentCommand } from './agents.js'
import { startStepModel } from './steps.js'

/** Starts `sandbox.agent` interactively. See `startStepModel` for the format of `steps`. */
export async function openTerminal(t, host, sandbox, steps, options) {
  const { argv, env } = buildAgentCommand(sandbox, await startStepModel(t, host, sandbox.agent, steps), { ...options, interactive: true })
  const runTmux = (...args) => execFileSync(process.env.TMUX_BIN ?? 'tmux', ['-S', path.join(sandbox.root, 'tmux'), '-f', '/dev/null', ...args], { env, cwd: sandbox.workDir, encoding: 'utf8' })
  runTmux('start-server', ';', 'set', '-g', 'remain-on-exit', 'on', ';', 'new-session', '-d', '-x', '140', '-y', '50', ...argv)
  deferCleanup(t, async () => {
    // The agent writes to its home directory, so it must exit before that directory is removed.
    const pid = Number(runTmux('display', '-p', '#{pane_pid}'))
    const isDead = () => runTmux('display', '-p', '#{pane_dead}').trim() === '1'
    if (!isDead()) process.kill(-pid, 'SIGKILL')
    await waitUntil(isDead)
    runTmux('kill-server')
  })
  const captureScreen = () => runTmux('capture-pane', '-p')
  const waitFor = predicate => waitUntil(predicate).catch(error => Promise.reject(new Error(`${error.message}\n${captureScreen()}`)))
  return { captureScreen, waitFor, pressKey: key => runTmux('send-keys', key), waitForText: pattern => waitFor(() => pattern.test(captureScreen())) }
}
