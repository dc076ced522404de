// Measures the plugin's overhead on DSH startup, page load, edits and unprotected calls.
import assert from 'node:assert/strict'
import os from 'node:os'
import { COMPOSER_SELECTOR, bootDsh, getComposer, installDsh } from '../dsh/support/dsh.js'
import { createScope } from '../support/cleanup.js'
import { getMedian, generateSourceLines } from './harness.js'
import { approveAll } from './host/wire.js'

const ROUNDS = 11
const CALLS = 20_000

async function timeStart(dsh) {
  const startTime = performance.now()
  const dshProcess = dsh.startCli(['web', '--no-open', '--port', '0'])
  await new Promise(resolve => dshProcess.child.stdout.once('data', resolve))
  const elapsedMs = performance.now() - startTime
  await dshProcess.kill()
  return elapsedMs
}

/** Returns the ms until the composer is usable in a new browser profile, on the page's clock. */
async function timePage(session, origin) {
  const pageScope = createScope()
  const page = await session.newPage(pageScope)
  await page.addInitScript(selector => {
    window.usableAt = new Promise(resolve => {
      const checkFrame = () => (document.querySelector(selector) ? resolve(performance.now()) : requestAnimationFrame(checkFrame))
      checkFrame()
    })
  }, COMPOSER_SELECTOR)
  await page.goto(origin)
  await getComposer(page).waitFor()
  const elapsedMs = await page.evaluate(() => window.usableAt)
  await pageScope.end()
  return elapsedMs
}

/** Returns the ms from the model's edit call to its next request. */
async function timeEdit(session, lines) {
  const [file_path, old_string] = [`${lines}.rs`, `let value_${lines - 9} = old();`]
  session.writeFile(file_path, generateSourceLines(lines))
  let startTime
  const { promise, resolve } = Promise.withResolvers()
  const createEditCall = () => ((startTime = performance.now()), ['edit', { file_path, old_string, new_string: 'changed();' }])
  await session.runSteps(['read', { file_path, limit: 1 }], createEditCall, () => resolve(performance.now() - startTime))
  const elapsedMs = await promise
  assert.ok(session.readFile(file_path).includes('changed();'))
  return elapsedMs
}

/** Alternates between the two variants, so that changes in system load affect both equally. */
async function compareTimes(name, measure) {
  const samples = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    for (const variant of [0, 1]) samples[variant].push(await measure(variant))
  }
  const [withoutPlugin, withPlugin] = samples.map(getMedian)
  console.log(`${name}: ${withoutPlugin.toFixed(0)} ms without the plugin, ${withPlugin.toFixed(0)} ms with it`)
}

/** Returns the mean ms per call, measured inside DSH. It times the whole waterfall, including DSH's own listeners. */
async function timeCalls({ ctx }, calls, bytes) {
  const args = { pattern: 'x'.repeat(bytes) }
  const { signal } = new AbortController()
  const startTime = performance.now()
  for (let call = 0; call < calls; call++) {
    const { kind } = await ctx.waterfall('tools/pre-execute', { name: 'glob', arguments: args, signal }, async () => ({ kind: 'allow' }))
    if (kind !== 'allow') throw new Error('the call did not pass')
  }
  return (performance.now() - startTime) / calls
}

const t = createScope()
try {
  console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}; medians of ${ROUNDS}`)
  const instances = [await installDsh(t, { source: null }), await installDsh(t)]
  await compareTimes('Start to the printed address', variant => timeStart(instances[variant]))

  instances[1].configure({ protect: [{ tool: 'bash' }, { tool: 'mcp_*' }] })
  const sessions = []
  for (const dsh of instances) sessions.push(await (await bootDsh(dsh)).createSession())
  await compareTimes('Page load to a usable composer', variant => timePage(sessions[variant], instances[variant].origin))

  const approvals = await approveAll(t, { endpoint: `${instances[1].origin}/dsh-hitl`, token: await instances[1].getToken() })
  for (const lines of [8000, 80_000]) await compareTimes(`An edit of ${lines} lines, approved at once`, variant => timeEdit(sessions[variant], lines))
  assert.equal(approvals.length, 2 * ROUNDS)

  await instances[1].protect(t, 'web_*')
  await instances[1].registerForTest(t, ({ hitl }) => hitl.protect([/^danger/, call => call.name === 'other']))
  for (const bytes of [10, 10_000_000]) {
    const msPerCall = await instances[1].evaluate(timeCalls, CALLS, bytes)
    console.log(`An unprotected call with ${bytes} bytes of arguments: ${msPerCall.toFixed(3)} ms (mean of ${CALLS})`)
  }
} finally {
  await t.end()
}
