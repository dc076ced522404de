// Tests that after a failure no call runs unreviewed, and that DSH and its page keep working.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import test from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { createBashCall, bootDsh, getCard, getComposer, createFileScope, installDsh, clickCardButton, startDsh } from './support/dsh.js'

const config = { protect: ['bash', 'grep'].map(tool => ({ tool })) }
const dsh = await startDsh(createFileScope(), { config: { ...config, historyDays: 1 } })

test('a trap refuses pending calls, and the gate restarts with its mounts', async t => {
  await dsh.registerForTest(t, ({ hitl }) => hitl.protect(call => call.name === 'glob'))
  await dsh.evaluate(({ hitl }) => hitl.unprotect('grep'))
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  const script = await session.runSteps(createBashCall('touch m'))
  await getCard(page).waitFor()

  // Trigger a real wasm trap from the clock import, which the module calls while it holds its lock.
  await dsh.evaluate(() => {
    const trapModuleHex = '0061736d01000000010401600000030201000705010166' + '00000a05010300000b'
    const { f } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(trapModuleHex, 'hex'))).exports
    performance.now = function () {
      if (!new Error().stack.includes('getMonotonicMs')) return Performance.prototype.now.call(this)
      delete performance.now
      f()
    }
  })
  await dsh.getStatus()
  assert.match((await script.waitForEnd())[0], /HITL_UNAVAILABLE.*crashed: unreachable/)
  assert.equal(session.readFile('m'), null)
  assert.deepEqual((await dsh.getStatus()).protecting.map(mount => mount.matcher), ['bash', 'predicate(anonymous)'])

  await waitUntil(async () => (await dsh.getStatus()).clients === 1)
  await getComposer(page).waitFor()
  const retryScript = await session.runSteps(['glob', { pattern: '*' }], createBashCall('touch m'))
  await clickCardButton(page, 'Reject')
  await getCard(page).getByRole('textbox', { name: 'command' }).waitFor()
  await clickCardButton(page, 'Approve')
  assert.match((await retryScript.waitForEnd())[0], /HITL_REJECTED/)
  assert.equal(session.readFile('m'), '')
})

test('a config reload withdraws the open card, and the page serves the new gate', async t => {
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  const reviewer = await dsh.connectReviewer(t)
  const token = await dsh.getToken()
  const script = await session.runSteps(createBashCall('touch m'))
  await getCard(page).waitFor()
  await dsh.reconfigure({ protect: [{ tool: 'bash', title: 'Reloaded' }, { title: 'No tool' }], bashEnabled: 'true' })
  assert.match((await script.waitForEnd())[0], /HITL_WITHDRAWN/)
  assert.equal(session.readFile('m'), null)
  await waitUntil(() => reviewer.ended)
  assert.equal(reviewer.frames.at(-1).outcome, 'host')
  assert.equal(await dsh.getToken(), token)

  await page.getByRole('alert').getByText(/Not in force: config\.protect\[1\]/).waitFor()
  await page.getByRole('alert').getByText(/Not in force: config\.bashEnabled/).waitFor()
  await page.getByRole('alert').getByRole('button', { name: 'Dismiss' }).click()
  await page.getByRole('alert').waitFor({ state: 'detached' })
  await dsh.process.waitForOutput('stderr', /config\.bashEnabled/)
  const retryScript = await session.runSteps(createBashCall('touch m'))
  await getCard(page).getByText('Reloaded').waitFor()
  await clickCardButton(page, 'Approve')
  await retryScript.waitForEnd()
  assert.equal(session.readFile('m'), '')
})

test('an unusable store refuses every call until it is repaired', async t => {
  const brokenDsh = await installDsh(t)
  fs.writeFileSync(path.join(brokenDsh.home, 'hitl'), 'not a folder')
  const session = await (await bootDsh(brokenDsh)).createSession()
  assert.match((await (await session.runSteps(createBashCall('touch m'))).waitForEnd())[0], /HITL_UNAVAILABLE.*store.*EEXIST/)
  assert.equal(session.readFile('m'), null)
  fs.rmSync(path.join(brokenDsh.home, 'hitl'))
  await (await session.runSteps(createBashCall('touch m'))).waitForEnd()
  assert.equal(session.readFile('m'), '')
})

test('no call bypasses the gate while the plugin reloads', async () => {
  await dsh.reconfigure(config, ['protects-glob'])
  await dsh.waitForNoReviewers()
  await dsh.evaluate(({ ctx: { root }, state }) => {
    Object.assign(state, { probing: true, kinds: new Set() })
    const probeCalls = () => {
      for (const name of ['bash', 'glob']) {
        root.waterfall('tools/pre-execute', { name, arguments: {} }, async () => ({ kind: 'allow' })).then(({ kind }) => state.kinds.add(`${name}: ${kind}`))
      }
      if (state.probing) setImmediate(probeCalls)
    }
    probeCalls()
  })
  await dsh.reconfigure({ ...config, holdGraceMs: 1 }, ['protects-glob'])
  const kinds = await dsh.evaluate(({ state }) => ((state.probing = false), [...state.kinds]))
  assert.deepEqual(kinds.sort(), ['bash: deny', 'glob: deny'])
})

test('after a crash in the page, the panel shows an error and then restores the composer', async t => {
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  await session.runSteps(createBashCall('touch m'))
  await getCard(page).waitFor()
  await page.evaluate(() => {
    const { createElement } = Document.prototype
    Document.prototype.createElement = () => {
      Document.prototype.createElement = createElement
      throw new Error('out of elements')
    }
    document.querySelector('[data-hitl-dsh=seat]').shadowRoot.querySelector('.card-toggle').click()
  })
  await waitUntil(() => page.evaluate(() => document.querySelector('[data-hitl-dsh=seat]')?.shadowRoot.textContent.includes('panel failed')))
  await getComposer(page).waitFor()
  assert.equal(session.readFile('m'), null)
  await page.close()
  page.errors.length = 0
})

// This test must be last, because it disables the plugin in the shared DSH.
test('with its row disabled, the plugin gates no calls and serves no routes', async () => {
  await dsh.waitForWatcher()
  dsh.writePatch([{ id: 'hitl', disabled: true }])
  const session = await dsh.createSession()
  await waitUntil(async () => (await (await session.runSteps(createBashCall('touch m'))).waitForEnd())[0] === '(no output)')
  assert.equal(await dsh.getStatus(), undefined)
})
