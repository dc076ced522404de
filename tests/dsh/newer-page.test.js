// Tests the plugin's browser code against announced and unannounced changes to DSH's page.
import assert from 'node:assert/strict'
import test from 'node:test'
import { getButton, getCssValue, getNotice } from '../browser/support.js'
import { waitUntil } from '../support/cleanup.js'
import { createBashCall, getCard, getComposer, createFileScope, openSettings, clickCardButton, startDsh, loadDshPage } from './support/dsh.js'
import { emulateNewerPage } from './support/newer-page.js'

const dsh = await startDsh(createFileScope(), { config: { protect: [{ tool: 'bash' }] } })

/** Returns a session and a page for it that is not loaded yet. `loggedErrors` collects the plugin's console errors. */
async function prepareNewerPage(t, brokenNames, options) {
  const session = await dsh.createSession()
  await (await session.runSteps()).waitForEnd()
  const page = await session.newPage(t, options)
  const loggedErrors = []
  page.on('console', message => message.text().startsWith('hitl:') && loggedErrors.push(message.text()))
  await page.addInitScript(emulateNewerPage, brokenNames)
  return { session, page, loggedErrors }
}

test('the announced changes leave the card and the notice working, in English where DSH is in Japanese', async t => {
  // With this browser locale, the card would be in Chinese if it ignored the emulated DSH language.
  const { session, page, loggedErrors } = await prepareNewerPage(t, [], { locale: 'zh-CN' })
  await loadDshPage(page, dsh.origin)
  const script = await session.runSteps(createBashCall('touch m'), createBashCall('touch n'))
  await clickCardButton(page, 'Reject')
  await waitUntil(() => script.toolResults.length === 1)
  await openSettings(page)
  await page.locator('[data-slot-item] .notice').waitFor()
  // The desktop app no longer sets `no-drag` on overlays, so the header under the notice would drag the window.
  assert.equal(await getCssValue(getNotice(page), 'webkitAppRegion'), 'no-drag')
  await getButton(getNotice(page), 'Approve').click()
  await script.waitForEnd()
  assert.deepEqual([session.readFile('m'), session.readFile('n'), loggedErrors], [null, '', []])
})

test('with every optional service throwing, the card still decides', async t => {
  const services = ['locale', 'connection', 'workspaces', 'pluginNavigation', 'uiSession.registerPendingInteraction']
  const { session, page, loggedErrors } = await prepareNewerPage(t, [...services, 'shell.overlay', 'settings.general.item', 'plugins.bundle.config'])
  await loadDshPage(page, dsh.origin)
  const script = await session.runSteps(createBashCall('touch m'), createBashCall('touch n'))
  await clickCardButton(page, 'Reject')
  await waitUntil(async () => (await getCard(page).getByRole('textbox', { name: 'command' }).inputValue()) === 'touch n')
  await clickCardButton(page, 'Approve')
  await script.waitForEnd()
  assert.deepEqual(['m', 'n'].map(session.readFile), [null, ''])
  for (const name of ['locale', 'connection', 'shell.overlay']) assert.ok(loggedErrors.some(line => line.includes(`cannot use ${name}`)), name)
})

test("if the composer's slot throws, the notice decides", async t => {
  const { session, page } = await prepareNewerPage(t, ['conversation.composer'])
  await loadDshPage(page, dsh.origin)
  const script = await session.runSteps(createBashCall('touch m'))
  await getButton(getNotice(page), 'Approve').waitFor()
  assert.deepEqual([await getCard(page).count(), session.readFile('m')], [0, null])
  await getButton(getNotice(page), 'Approve').click()
  await script.waitForEnd()
  assert.equal(session.readFile('m'), '')
})

test("if the plugin cannot start, DSH's page still loads and a protected call is refused", async t => {
  await dsh.waitForNoReviewers()
  const { session, page, loggedErrors } = await prepareNewerPage(t, ['inject'])
  await page.goto(dsh.origin)
  await getComposer(page).waitFor()
  assert.match(loggedErrors.join(), /cannot use inject/)
  assert.match((await (await session.runSteps(createBashCall('touch m'))).waitForEnd())[0], /HITL_UNAVAILABLE/)
  assert.equal(session.readFile('m'), null)
})
