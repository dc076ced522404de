// Starts child processes whose output a test can wait for, and kills them when the test ends.
import { spawn } from 'node:child_process'
import { deferCleanup, waitUntil } from './cleanup.js'

/**
 * Starts `program`. Unless `input` is null, it is written to stdin, which is then closed.
 * `done` resolves with `{code, signal, stdout, stderr}`.
 */
export function startProcess(t, program, args, { input = '', ...options } = {}) {
  const child = spawn(program, args, options)
  const handle = { child, stdout: '', stderr: '', exited: false }
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', text => (handle[stream] += text))
  }
  // Ignore EPIPE: a program may exit without reading stdin, and `done` reports its exit status.
  child.stdin.on('error', () => {})
  if (input !== null) child.stdin.end(input)

  handle.done = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      handle.exited = true
      resolve({ code, signal, stdout: handle.stdout, stderr: handle.stderr })
    })
  })
  handle.kill = (signal = 'SIGKILL') => {
    child.kill(signal)
    return handle.done
  }
  /** Waits for `pattern` on 'stdout' or 'stderr', and returns the match. */
  handle.waitForOutput = (stream, pattern) =>
    waitUntil(() => {
      const match = pattern.exec(handle[stream])
      if (match || !handle.exited) return match
      throw new Error(`${program} exited without printing ${pattern}:\n${handle.stdout}${handle.stderr}`)
    }, `${pattern} on the ${stream} of ${program}`)

  deferCleanup(t, () => {
    // Grandchild processes may keep these pipes open.
    child.stdout.destroy()
    child.stderr.destroy()
    return handle.kill()
  })
  return handle
}
