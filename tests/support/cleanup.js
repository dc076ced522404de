// Test-scoped cleanup, temporary directories and polling.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

export const ROOT = path.resolve(import.meta.dirname, '../..')
/** The timeout for every wait. Set HITL_TEST_TIMEOUT_MS to shorten it while writing a test. */
export const TIMEOUT_MS = Number(process.env.HITL_TEST_TIMEOUT_MS ?? 60_000)

const stacks = new WeakMap()

/**
 * Runs `cleanup` when `t` ends. Callbacks run in reverse order, and all run even if one throws.
 * `t` is a test context, or any object with an `after` method, such as the result of `createScope()`.
 */
export function deferCleanup(t, cleanup) {
  if (!stacks.has(t)) {
    const stack = new AsyncDisposableStack()
    stacks.set(t, stack)
    t.after(() => stack.disposeAsync())
  }
  stacks.get(t).defer(cleanup)
}

/** Returns a substitute for `t`, for benchmarks and resources shared by a file. Call `end()` to run its cleanups. */
export function createScope() {
  const stack = new AsyncDisposableStack()
  return { after: cleanup => stack.defer(cleanup), end: () => stack.disposeAsync() }
}

export function createTempDirectory(t) {
  const directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'hitl-test-')))
  deferCleanup(t, () => fs.rmSync(directory, { recursive: true, force: true, maxRetries: 5 }))
  return directory
}

/** Returns functions that access files in `directory`. `readFile` returns null if the file does not exist. */
export function createDirectoryAccessor(directory) {
  return {
    readFile: name => (fs.existsSync(path.join(directory, name)) ? fs.readFileSync(path.join(directory, name), 'utf8') : null),
    writeFile(name, contents) {
      fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true })
      fs.writeFileSync(path.join(directory, name), contents)
    },
  }
}

/** Resolves with the first truthy result of `predicate`. Throws after `TIMEOUT_MS`. */
export async function waitUntil(predicate, description = predicate.toString()) {
  const deadline = Date.now() + TIMEOUT_MS
  while (Date.now() < deadline) {
    const result = await predicate()
    if (result) return result
    await new Promise(resolve => setTimeout(resolve, 25))
  }
  throw new Error(`timed out after ${TIMEOUT_MS} ms waiting for ${description}`)
}

/** Serves `server` on a free loopback port until `t` ends, and returns its origin. */
export async function listenOnLoopback(t, server) {
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve))
  deferCleanup(t, () => {
    server.closeAllConnections()
    server.close()
  })
  return `http://127.0.0.1:${server.address().port}`
}
