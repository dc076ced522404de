// Tests the plugin's integration with DSH's sidebar, composer, overlay and Plugins panel.
import assert from 'node:assert/strict'
import test from 'node:test'
import { getButton, getNotice, getReasonBox } from '../browser/support.js'
import { waitUntil } from '../support/cleanup.js'
import { createBashCall, getCard, getComposer, createFileScope, getComposerText, openSettings, clickCardButton, sendSlashCommand, startDsh, loadDshPage } from './support/dsh.js'
import { startPathProxy } from './support/proxy.js'
import { NPM_VERSION } from './support/releases.js'

const dsh = await startDsh(createFileScope(), { config: { protect: [{ tool: 'bash', reject: { feedback: true } }] } })
const NEEDS_BADGES = { skip: dsh.release.version === NPM_VERSION && 'this release has no pending interactions' }
const SKIP_BEFORE_DSH_0_2 = { skip: dsh.release.version.startsWith('0.1.') && 'DSH has this from 0.2' }

const getSessionRow = (page, title) => page.getByRole('treeitem').filter({ hasText: title }).last()
const waitForComposerText = (page, expected) => waitUntil(async () => (await getComposerText(page)) === expected, `the draft ${expected}`)

/** Opens a session that has completed a turn, because DSH does not list empty sessions. */
async function openUsedSession(t, title, options) {
  const session = await dsh.createSession({ title })
  await (await session.runSteps()).waitForEnd()
  return { session, page: await session.openPage(t, options) }
}

/** Starts a second session in the workspace of `sibling`, and a turn in it. */
async function runInSibling(t, sibling, title, ...steps) {
  const { workspace } = await dsh.callRpc('workspace.create', { path: sibling.workDir })
  const { sessionId } = await dsh.callRpc('session.create', { workspaceId: workspace.workspaceId })
  await dsh.callRpc('session.rename', { sessionId, title })
  const script = dsh.createScript(...steps)
  await dsh.callRpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text: script.prompt }] })
  t.after(() => dsh.callRpc('session.cancel', { sessionId }))
  return script
}

async function assertNoOverlap(first, second) {
  const [firstBounds, secondBounds] = [await first.boundingBox(), await second.boundingBox()]
  const overlaps = firstBounds.x < secondBounds.x + secondBounds.width && secondBounds.x < firstBounds.x + firstBounds.width && firstBounds.y < secondBounds.y + secondBounds.height && secondBounds.y < firstBounds.y + firstBounds.height
  assert.ok(!overlaps, JSON.stringify([firstBounds, secondBounds]))
}

test('the sidebar marks the session whose call waits, and not the one that shows the card', NEEDS_BADGES, async t => {
  const { session, page } = await openUsedSession(t, 'Reader')
  const script = await runInSibling(t, session, 'Worker', createBashCall('touch m'))
  const badge = getSessionRow(page, 'Worker').getByText('Waiting for approval')
  await badge.waitFor()
  await getCard(page).waitFor()
  assert.doesNotMatch(await getSessionRow(page, 'Reader').textContent(), /Waiting/)
  await clickCardButton(page, 'Approve')
  await script.waitForEnd()
  await badge.waitFor({ state: 'detached' })
})

test("a subagent's call marks its parent", NEEDS_BADGES, async t => {
  const { session, page } = await openUsedSession(t, 'Delegator')
  const child = dsh.createScript(createBashCall('touch m'))
  await session.runSteps(['subagent', { description: 'Helper', prompt: child.prompt }])
  const badge = getSessionRow(page, 'Delegator').getByText('Waiting for approval')
  await badge.waitFor()
  await clickCardButton(page, 'Approve')
  await badge.waitFor({ state: 'detached' })
})

test('Later frees every composer but those of the waiting sessions, and the notice still decides', async t => {
  const { session, page } = await openUsedSession(t, 'Foreground')
  const first = await runInSibling(t, session, 'First', createBashCall('touch first'))
  await getCard(page).getByText('From the session “First”').waitFor()
  const second = await runInSibling(t, session, 'Second', createBashCall('touch second'))
  await getCard(page).getByText('1 more waiting').waitFor()
  await clickCardButton(page, 'Later')
  await getComposer(page).waitFor()
  await getNotice(page).getByText('2 requests are waiting').waitFor()

  await page.getByRole('button', { name: 'New session' }).first().click()
  await page.getByText('Done.').waitFor({ state: 'detached' })
  await getComposer(page).fill('typed while two calls wait')
  await assertNoOverlap(getNotice(page), getComposer(page))
  assert.deepEqual(['first', 'second'].map(session.readFile), [null, null])

  await getSessionRow(page, 'Second').click()
  await getCard(page).waitFor()
  assert.equal(await getButton(getCard(page), 'Later').count(), 0)
  await clickCardButton(page, 'Approve')
  await second.waitForEnd()
  await getComposer(page).waitFor()
  assert.deepEqual(['first', 'second'].map(session.readFile), [null, ''])

  await getButton(getNotice(page), 'Expand').click()
  await getButton(getNotice(page), 'Approve').click()
  await first.waitForEnd()
  assert.equal(session.readFile('first'), '')
})

test('a reason that is being typed in the notice is not interrupted by a new call', async t => {
  const { session, page } = await openUsedSession(t, 'Writer')
  const deferred = await runInSibling(t, session, 'Deferred', createBashCall('touch deferred'))
  await clickCardButton(page, 'Later')
  await getButton(getNotice(page), 'Expand').click()
  await getReasonBox(getNotice(page)).click()
  await page.keyboard.type('wrong ')
  const newer = await runInSibling(t, session, 'Newer', createBashCall('touch newer'))
  await getButton(getCard(page), 'Later').waitFor()
  await page.keyboard.type('directory')
  await getButton(getNotice(page), 'Reject').click()
  assert.match((await deferred.waitForEnd())[0], /HITL_REJECTED[^]*wrong directory$/)
  await getNotice(page).waitFor({ state: 'detached' })
  await clickCardButton(page, 'Approve')
  await newer.waitForEnd()
  assert.deepEqual(['deferred', 'newer'].map(session.readFile), [null, ''])
})

test("after Later, DSH's own question in this session can be answered while its subagent waits", async t => {
  const { session, page } = await openUsedSession(t, 'Asker')
  const child = dsh.createScript(createBashCall('touch m'))
  const questions = [{ id: 'colour', question: 'Which colour?', options: [{ label: 'Teal' }, { label: 'Mauve' }] }]
  await session.runSteps(['subagent', { description: 'Helper', prompt: child.prompt, run_in_background: true }], ['ask_user_question', { questions }])
  await clickCardButton(page, 'Later')
  await page.locator('[data-composer-seat]').getByText('Mauve').click()
  await getButton(getNotice(page), 'Open session').click()
  await clickCardButton(page, 'Approve')
  await child.waitForEnd()
  assert.equal(session.readFile('m'), '')
})

test('after Later on a plan, the notice names it and leaves the title of the session uncovered', async t => {
  const { session, page } = await openUsedSession(t, 'A title long enough to reach the middle of the header of the session')
  session.writeFile('plan.md', '# Retry uploads\n\nRetry five times.\n')
  await sendSlashCommand(page, '/plan ')
  await page.getByRole('button', { name: /Plan mode on/ }).waitFor()
  await session.runSteps(['exit_plan_mode', { path: 'plan.md' }])
  await clickCardButton(page, 'Later')
  await getNotice(page).getByRole('listitem').filter({ hasText: /^PlanRetry uploads/ }).waitFor()
  if (!NEEDS_BADGES.skip) await getSessionRow(page, 'A title long').getByText('Plan awaiting review').waitFor()
  for (const width of [1280, 420]) {
    await page.setViewportSize({ width, height: 720 })
    await assertNoOverlap(getNotice(page), page.locator('header').getByText('A title long'))
  }
  await getButton(getNotice(page), 'Open session').click()
  await clickCardButton(page, 'Keep planning')
  await getCard(page).waitFor({ state: 'detached' })
})

test('text typed after a card takes the composer is kept in it, and Alt+A still approves', async t => {
  const { session, page } = await openUsedSession(t, 'Typist')
  await getComposer(page).click()
  await page.keyboard.type('please also')
  const script = await session.runSteps(createBashCall('touch m'))
  await getCard(page).waitFor()
  await page.keyboard.type(' add a testt')
  await page.keyboard.press('Backspace')
  await page.keyboard.press('Shift+Enter')
  const devTools = await page.context().newCDPSession(page)
  for (const text of ['c', 'ce', 'ceshi']) await devTools.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length })
  await devTools.send('Input.insertText', { text: '测试' })
  await page.keyboard.type('!')
  await page.keyboard.press('Enter')
  assert.equal(await page.getByRole('textbox', { name: 'Your unsent message' }).inputValue(), ' add a test\n测试!')
  assert.equal(session.readFile('m'), null)

  await getButton(getCard(page), 'Approve').click({ trial: true })
  await page.keyboard.press('Alt+a')
  await script.waitForEnd()
  assert.equal(session.readFile('m'), '')
  await getComposer(page).and(page.locator(':focus')).waitFor()
  await page.keyboard.type(' ok')
  await page.getByRole('button', { name: 'Send message' }).waitFor()
  await page.keyboard.press('Enter')
  await waitUntil(() => script.userMessages.includes('please also add a test\n测试! ok'), 'the whole message')
})

test('text typed after a card replaces the composer survives a reload', async t => {
  const { session, page } = await openUsedSession(t, 'Reloader')
  await getComposer(page).click()
  await session.runSteps(createBashCall('touch m'))
  await getCard(page).waitFor()
  await page.keyboard.type('begun too late')
  await loadDshPage(page, dsh.origin)
  await clickCardButton(page, 'Reject')
  await waitForComposerText(page, 'begun too late')
})

test('text typed after a card replaces the composer is inserted at the caret', SKIP_BEFORE_DSH_0_2, async t => {
  const { session, page } = await openUsedSession(t, 'Inserter')
  await getComposer(page).click()
  await page.keyboard.type('head tail')
  for (let count = 0; count < 4; count++) await page.keyboard.press('ArrowLeft')
  await session.runSteps(createBashCall('touch m'))
  await getCard(page).waitFor()
  await page.keyboard.type('x')
  await page.keyboard.press('Backspace')
  await page.keyboard.type('middle')
  await clickCardButton(page, 'Reject')
  await getComposer(page).and(page.locator(':focus')).waitFor()
  await page.keyboard.type(' ')
  await waitForComposerText(page, 'head middle tail')
})

test('above Settings, the notice takes a reason, and Open session leads to the card', async t => {
  const { session, page } = await openUsedSession(t, 'Covered')
  await openSettings(page)
  const script = await session.runSteps(createBashCall('touch m'), createBashCall('touch n'))
  await getButton(getNotice(page), 'Reject').click({ trial: true })
  await getReasonBox(getNotice(page)).click()
  await page.keyboard.type('wrong directory')
  for (let count = 0; count < 2; count++) await page.keyboard.press('Tab')
  await getButton(getNotice(page), 'Reject').and(page.locator(':focus')).waitFor()
  await page.keyboard.press('Enter')
  await getNotice(page).getByRole('listitem').getByText('touch n').waitFor()
  assert.match(script.toolResults[0], /HITL_REJECTED[^]*wrong directory$/)

  await getButton(getNotice(page), 'Open session').click()
  await page.getByText('Appearance').waitFor({ state: 'detached' })
  await clickCardButton(page, 'Approve')
  await script.waitForEnd()
  assert.deepEqual(['m', 'n'].map(session.readFile), [null, ''])
})

test("the plugin's page in the Plugins panel has the switches and rules, and the notice leads back from it", SKIP_BEFORE_DSH_0_2, async t => {
  const { session, page } = await openUsedSession(t, 'Configurer')
  await page.getByRole('button', { name: 'Plugins', exact: true }).click()
  await page.getByText('Human in the loop').click()
  const settings = page.locator('[data-plugin-config]')
  await settings.getByRole('heading', { name: 'Standing rules' }).waitFor()
  await settings.getByRole('switch', { name: 'Approve edits', checked: true }).click()
  await settings.getByRole('switch', { name: 'Approve edits', checked: false }).waitFor()
  await (await session.runSteps(['write', { file_path: 'unasked', content: '' }])).waitForEnd()
  await settings.getByRole('switch', { name: 'Approve edits', checked: false }).click()
  await settings.getByRole('switch', { name: 'Approve edits', checked: true }).waitFor()

  const script = await session.runSteps(['write', { file_path: 'asked', content: 'text' }])
  await getButton(getNotice(page), 'Open session').click()
  await clickCardButton(page, 'Reject')
  await script.waitForEnd()
  assert.deepEqual(['unasked', 'asked'].map(session.readFile), ['', null])
})

test('the card works where a proxy serves DSH under a path', SKIP_BEFORE_DSH_0_2, async t => {
  const session = await dsh.createSession()
  const page = await loadDshPage(await session.newPage(t), await startPathProxy(t, dsh, '/under/a/path'))
  const script = await session.runSteps(createBashCall('touch m'))
  await clickCardButton(page, 'Approve')
  await script.waitForEnd()
  assert.equal(session.readFile('m'), '')
})
