// Tests that a failure in any startup step refuses all calls, and reports the cause on stderr and in the page.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import test from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { createBashCall, bootDsh, createFileScope, installDsh, openSettings } from './support/dsh.js'

const rules = [{ action: 'deny', command: 'touch denied' }]
const getInstalledPath = (instance, file) => path.join(instance.profileDir, 'node_modules/dsh-hitl-rs', file)
const getAlert = page => page.getByRole('alert').filter({ hasText: 'hitl is refusing every tool call' })

/** Deletes the file before writing it, because it may be a hard link to the package store. */
function replaceInstalledFile(instance, file, contents) {
  fs.rmSync(getInstalledPath(instance, file))
  fs.writeFileSync(getInstalledPath(instance, file), contents)
}

const dsh = await installDsh(createFileScope())
fs.copyFileSync(getInstalledPath(dsh, 'host/dsh/js/index.js'), getInstalledPath(dsh, 'host/dsh/js/real-index.js'))
replaceInstalledFile(dsh, 'host/dsh/js/index.js', fs.readFileSync(path.join(import.meta.dirname, 'plugins/faulty-entry.js')))
dsh.configure({ rules, fault: 'root-symbol' })
await bootDsh(dsh)

/** Runs one denied and one allowed command. Returns the tool results, and whether each command ran. */
async function runCommands(instance) {
  const session = await instance.createSession()
  const results = await (await session.runSteps(createBashCall('touch denied'), createBashCall('touch other'))).waitForEnd()
  return { results, ran: ['denied', 'other'].map(file => session.readFile(file) !== null) }
}

async function assertGateWorks() {
  const { results, ran } = await runCommands(dsh)
  assert.match(results[0], /HITL_DENIED/)
  assert.deepEqual(ran, [false, true])
}

async function assertCallsAreRefused(instance, cause) {
  await instance.process.waitForOutput('stderr', new RegExp(`^hitl: .*${cause}`, 'm'))
  await waitUntil(async () => !(await runCommands(instance)).results[0].includes('it is reloading'), 'the end of the reload')
  const { results, ran } = await runCommands(instance)
  for (const result of results) assert.match(result, new RegExp(`HITL_UNAVAILABLE.*${cause}`))
  assert.deepEqual(ran, [false, false])
}

test('the gate works where ctx.root throws and the root is under its symbol', assertGateWorks)

test('a failure to register the slash commands is shown, and the gate works', async t => {
  await dsh.reconfigure({ rules, fault: 'commands' })
  const page = await (await dsh.createSession()).openPage(t)
  await page.getByRole('alert').getByText('cannot set up the slash commands: <b>commands</b> is broken').waitFor()
  await assertGateWorks()
})

for (const fault of ['root', 'provide', 'effect', 'get', 'on', 'guard', 'routes']) {
  test(`calls are refused with the cause when startup fails in ${fault}`, async () => {
    await dsh.applyConfig({ rules, fault })
    await assertCallsAreRefused(dsh, `<b>${fault}</b> is broken`)
    assert.match(await dsh.fetchIndex(), new RegExp(`id="hitl-failure".*${fault}.*is broken`))
  })
}

test('an open page shows a failed reload as text, until a later reload succeeds', async t => {
  await dsh.reconfigure({ rules })
  const page = await (await dsh.createSession()).openPage(t)
  assert.equal(await getAlert(page).count(), 0)
  await dsh.applyConfig({ rules, fault: 'root' })
  await getAlert(page).getByText('<b>root</b> is broken').waitFor()
  await dsh.reconfigure({ rules })
  await getAlert(page).waitFor({ state: 'detached' })
  await assertGateWorks()
})

test("another plugin's listener cannot allow a call after a failed start", async t => {
  await dsh.reconfigure({ rules, fault: 'on' }, [], { expectsRoutes: false })
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', () => ({ kind: 'allow' }), { prepend: true }))
  await assertCallsAreRefused(dsh, '<b>on</b> is broken')
})

for (const [file, cause] of [['dist/host.wasm', 'cannot load.*magic word'], ['host/dsh/js/mounts.js', 'Unexpected identifier']]) {
  test(`a damaged ${file} refuses every call, and DSH's page reports why and still works`, async t => {
    const damagedDsh = await installDsh(t)
    damagedDsh.configure({})
    replaceInstalledFile(damagedDsh, file, 'cut short')
    await assertCallsAreRefused(await bootDsh(damagedDsh), cause)

    const page = await damagedDsh.newPage(t)
    await page.addInitScript(() => (WebAssembly.instantiateStreaming = () => Promise.reject(new Error('no wasm here'))))
    const consoleError = page.waitForEvent('console', message => message.text().includes('no wasm here'))
    await page.goto(damagedDsh.origin)
    await consoleError
    await getAlert(page).getByText(new RegExp(cause)).waitFor()
    await openSettings(page)
    await page.getByText('Appearance').waitFor()
  })
}
