// Tests the review page's request queue.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { waitUntilDecidable, assertOnScreen, getButton, getCard, createField, waitForHidden, hasFocus, getReasonBox, createRequest, openWithMockHost, waitForText, waitForValue, stopClock, getTextbox } from './support.js'

const INBOX = '<hitl-inbox endpoint="/gate" token="t"></hitl-inbox>'
const createNamedRequest = (name, overrides) => createRequest({ id: name, fields: [createField('target', name)], ...overrides })
const getRows = page => page.locator('.row-headline')
const waitForRows = (page, expected) => waitUntil(async () => String(await getRows(page).allInnerTexts()) === String(expected), `the rows ${expected}`)
const waitForPendingCount = (page, count) => waitUntil(async () => (await page.title()).startsWith(`(${count}) `), `${count} in the title`)

/** Starts the real host, with one pending command for each of `names`. */
async function startWithPendingRuns(t, names) {
  const host = await startHost(t)
  const page = await host.openPage()
  const runs = {}
  for (const [index, name] of names.entries()) {
    runs[name] = host.startRun(['touch', name])
    await waitForPendingCount(page, index + 1)
  }
  return { host, page, runs }
}

test('the queue is grouped by agent and session, and can be filtered', async t => {
  const { page } = await openWithMockHost(t, [
    createNamedRequest('one', { agent: 'claude' }),
    createNamedRequest('two', { agent: 'codex', kind: 'command' }),
    createNamedRequest('three', { agent: 'claude' }),
    createNamedRequest('four', { agent: 'claude', sessionId: 'session-def456' }),
  ], { body: INBOX })
  await waitForRows(page, ['one', 'three', 'two', 'four'])
  assert.deepEqual(await page.locator('.group').allTextContents(), ['claudeabc1232', 'codexabc1231', 'claudedef4561'])
  await getButton(page, 'Commands').click()
  await waitForRows(page, ['two'])
  await waitForValue(getTextbox(page, 'target'), 'two')
  await getButton(page, 'All').click()
  await page.getByRole('searchbox').fill('CLAUDE def')
  await waitForRows(page, ['four'])
  await page.getByRole('searchbox').fill('nothing like it')
  await page.getByText('No request matches').waitFor()
  await waitForPendingCount(page, 4)
})

test('the card being read does not move while others arrive and leave', async t => {
  const { page, host } = await openWithMockHost(t, [createNamedRequest('one'), createNamedRequest('two')], { body: INBOX })
  await getRows(page).getByText('two').click()
  await waitForValue(getTextbox(page, 'target'), 'two')
  await getReasonBox(page).fill('reading')
  const initialBounds = await getCard(page).boundingBox()
  host.settleRequest('one')
  host.openRequest(createNamedRequest('three'))
  await waitForRows(page, ['two', 'three'])
  assert.deepEqual(await getCard(page).boundingBox(), initialBounds)
  assert(await hasFocus(getReasonBox(page)))
})

test('a whole review needs no mouse', async t => {
  const { host, page, runs } = await startWithPendingRuns(t, ['a', 'b', 'c'])
  const waitForCommand = async name => {
    await waitForValue(getTextbox(page, 'command'), `touch ${name}`)
    await waitUntilDecidable(page)
  }
  await page.keyboard.press('?')
  await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor()
  await page.keyboard.press('Escape')
  await page.keyboard.press('j')
  await waitForCommand('b')
  await page.keyboard.press('r')
  await page.keyboard.type('just no')
  await page.keyboard.press('Control+Enter')
  assert.match((await runs.b.done).stderr, /just no/)
  await waitForCommand('c')
  await page.keyboard.press('Alt+e')
  await page.keyboard.press('End')
  await page.keyboard.type('2')
  await page.keyboard.press('Alt+a')
  await runs.c.done
  await waitForCommand('a')
  await page.keyboard.press('Alt+r')
  await runs.a.done
  assert.deepEqual(['a', 'b', 'c', 'c2'].map(host.readFile), [null, null, null, ''])
  await waitUntil(async () => (await page.title()) === 'hitl')
})

test("Alt shortcuts use the key's letter in every keyboard layout", async t => {
  const { page, host } = await openWithMockHost(t, [createNamedRequest('one'), createNamedRequest('two')], { body: INBOX })
  const pressAltKey = (key, code, letter) => page.locator('body').dispatchEvent('keydown', { altKey: true, key, code, keyCode: letter.charCodeAt(0) })
  await waitUntilDecidable(page)
  // AZERTY has Q where QWERTY has A; a Mac with Dvorak has R where QWERTY has O, and types ® with it.
  await pressAltKey('q', 'KeyA', 'Q')
  await getReasonBox(page).dispatchEvent('keydown', { altKey: true, key: 'å', code: 'KeyA', keyCode: 65 })
  await getReasonBox(page).press('Escape')
  await pressAltKey('®', 'KeyO', 'R')
  await host.waitForMessage('decide')
  assert.deepEqual(host.getMessages('decide').map(message => message.decision.kind), ['reject'])
})

test('Enter moves focus from the filter to its results, where shortcuts work immediately', async t => {
  const { page } = await openWithMockHost(t, [createNamedRequest('one'), createNamedRequest('two'), createNamedRequest('twelve')], { body: INBOX })
  await getCard(page).waitFor()
  await page.keyboard.type('/tw')
  await waitForRows(page, ['two', 'twelve'])
  await page.keyboard.type('\nj')
  await waitForValue(getTextbox(page, 'target'), 'twelve')
  await page.keyboard.press('Escape')
  await waitForRows(page, ['one', 'two', 'twelve'])
})

test('focus follows the current row, unless the next key has taken it elsewhere', async t => {
  const { page } = await openWithMockHost(t, [createNamedRequest('one'), createNamedRequest('two'), createNamedRequest('three')], { body: INBOX })
  await getRows(page).getByText('one').click()
  await page.keyboard.press('j')
  await waitUntil(() => hasFocus(page.locator('.rows [aria-current]').filter({ hasText: 'two' })))
  await stopClock(page)
  await page.keyboard.type('j/')
  await page.clock.runFor(100)
  assert(await hasFocus(page.getByRole('searchbox')))
})

test('text typed after r goes into a note field that was collapsed', async t => {
  const { page } = await openWithMockHost(t, [createNamedRequest('one', { buttons: {} })], { body: INBOX })
  await getCard(page).waitFor()
  await stopClock(page)
  await page.keyboard.type('rfix 2 things')
  assert.equal(await getTextbox(page, 'Note').inputValue(), 'fix 2 things')
})

test('a reload returns to the card that was being read', async t => {
  const { page } = await openWithMockHost(t, [createNamedRequest('one'), createNamedRequest('two')], { body: INBOX })
  await getRows(page).getByText('two').click()
  await waitForValue(getTextbox(page, 'target'), 'two')
  await page.reload()
  assert.equal(await getTextbox(page, 'target').inputValue(), 'two')
})

test('the queue names each project and every file of an edit, and the filter matches projects', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  host.writeFile('blog/old.txt', 'old\n')
  const patch = '*** Begin Patch\n*** Add File: new.txt\n+new\n*** Delete File: old.txt\n*** End Patch'
  const input = { hook_event_name: 'PreToolUse', session_id: 's', cwd: `${host.workDir}/blog`, tool_name: 'apply_patch', tool_input: { command: patch } }
  host.startCli(['hook', 'codex'], { input: JSON.stringify(input) })
  await waitForText(page.locator('.group'), 'blog')
  await waitForText(getCard(page), 'Codex CLI · blog · Session s')
  host.startRun(['touch', 'm'])
  await waitForPendingCount(page, 2)
  await page.getByRole('searchbox').fill('blog')
  await waitForRows(page, ['new.txt, old.txt'])
})

test('stray typing decides and edits nothing', async t => {
  const { page, host } = await openWithMockHost(t, [createNamedRequest('one')], { body: INBOX })
  await waitUntilDecidable(page)
  await page.keyboard.type('y a 1\nA Yes, go ahead\n')
  assert(await getButton(page, 'Approve').isEnabled())
  assert.deepEqual(host.getMessages('decide'), [])
})

test('typing that continues after a card is withdrawn does not affect the next card', async t => {
  const { page, host } = await openWithMockHost(t, [createNamedRequest('one'), createNamedRequest('two')], { body: INBOX })
  await waitUntilDecidable(page)
  await stopClock(page)
  await getReasonBox(page).pressSequentially('do not touch ')
  host.settleRequest('one', 'abort')
  await waitForValue(getTextbox(page, 'target'), 'two')
  for (const words of ['the ', 'prod ', 'database']) {
    await page.clock.runFor(1500)
    await page.keyboard.type(words)
  }
  await page.keyboard.press('Control+Enter')
  assert.equal(await getReasonBox(page).inputValue(), '')
  await page.clock.runFor(2100)
  await page.keyboard.type('rno')
  await page.keyboard.press('Control+Enter')
  await host.waitForMessage('decide')
  assert.deepEqual(host.getMessages('decide').map(message => message.decision.feedback), ['no'])
})

test('a selection is rejected with one reason, and what was typed on its cards is kept', async t => {
  const { page, runs } = await startWithPendingRuns(t, ['a', 'b', 'c'])
  await getReasonBox(page).fill('my own words')
  await page.getByRole('checkbox', { name: /Select all/ }).check()
  await page.getByRole('checkbox', { name: 'Select touch b' }).uncheck()
  assert(await getButton(page, 'Reject 2 selected').isDisabled())
  await page.getByRole('textbox', { name: /One reason/ }).fill('wrong branch')
  await getButton(page, 'Reject 2 selected').click()
  for (const run of [runs.a, runs.c]) assert.match((await run.done).stderr, /wrong branch/)
  await waitForRows(page, ['touch b'])
  await waitForText(page.getByRole('region', { name: 'Not delivered' }), 'my own words')
})

test('a selection never includes requests that the filter hides', async t => {
  const { page, host } = await openWithMockHost(t, [createNamedRequest('one'), createNamedRequest('two')], { body: INBOX })
  await getCard(page).waitFor()
  await page.keyboard.press('*')
  await page.keyboard.press('/')
  await page.keyboard.type('two')
  await page.keyboard.press('Escape')
  await getButton(page, 'Reject 1 selected').waitFor()
  await page.keyboard.type('rno')
  await page.keyboard.press('Control+Enter')
  await host.waitForMessage('decide')
  assert.deepEqual(host.getMessages('decide').map(message => message.id), ['two'])
})

test('a selection is rejected in the order of the queue', async t => {
  const names = [...'abcdefgh']
  const { page, host } = await openWithMockHost(t, names.map(name => createNamedRequest(name)), { body: INBOX })
  await getCard(page).waitFor()
  await page.keyboard.type('*rno')
  await page.keyboard.press('Control+Enter')
  await waitUntil(() => host.getMessages('decide').length === names.length)
  assert.deepEqual(host.getMessages('decide').map(message => message.id), names)
})

test("undelivered drafts do not reduce the card's height", async t => {
  const tallRequest = createNamedRequest('tall', { fields: [...'abc'].map(name => createField(name, name)) })
  const { page, host } = await openWithMockHost(t, [createNamedRequest('one'), createNamedRequest('two'), tallRequest], { body: INBOX, viewport: { width: 1000, height: 680 } })
  for (const name of ['one', 'two']) {
    await waitForValue(getTextbox(page, 'target'), name)
    await getReasonBox(page).fill('half a thought')
    host.settleRequest(name, 'abort')
  }
  await getTextbox(page, 'c').waitFor()
  assert.equal(await page.getByRole('region', { name: 'Not delivered' }).count(), 2)
  assert(await page.locator('.card-scroll').evaluate(body => body.scrollHeight - body.clientHeight <= 1))
})

test('of ten thousand requests only the visible rows are rendered, and their positions are stable', async t => {
  const requests = Array.from({ length: 10_000 }, (_, index) => createNamedRequest(`call ${index}`))
  const { page, host } = await openWithMockHost(t, requests, { body: INBOX })
  await waitForPendingCount(page, 10_000)
  await page.locator('.rows').evaluate(list => (list.scrollTop = list.scrollHeight / 2))
  const middleRow = getRows(page).getByText('call 5003')
  const initialBounds = await middleRow.boundingBox()
  assert((await getRows(page).count()) < 40)
  for (const index of [1, 2, 3]) host.settleRequest(`call ${index}`)
  await waitForPendingCount(page, 9997)
  assert.deepEqual(await middleRow.boundingBox(), initialBounds)
  await page.locator('.rows').evaluate(list => (list.scrollTop = list.scrollHeight))
  await getRows(page).getByText('call 9999').click()
  await waitForValue(getTextbox(page, 'target'), 'call 9999')
  assert.equal(host.getMessages('open').length, 2)
})

test('a desktop notification comes only after opting in, and leads to its card', async t => {
  const { page, host } = await openWithMockHost(t, [], { body: INBOX })
  await page.addInitScript(() => {
    window.notifications = []
    document.hasFocus = () => false
    window.Notification = class {
      static permission = 'default'
      static requestPermission = async () => (this.permission = 'granted')
      constructor(title, { body }) {
        window.notifications.push(Object.assign(this, { title, body }))
      }
    }
  })
  await page.reload()
  await page.getByText('Nothing is waiting').waitFor()
  host.openRequest(createNamedRequest('one'))
  await waitForPendingCount(page, 1)
  await getButton(page, 'Desktop notifications').click()
  await page.getByRole('button', { name: 'Desktop notifications', pressed: true }).waitFor()
  host.openRequest(createNamedRequest('two', { createdAt: 2 }))
  await waitForPendingCount(page, 2)
  assert.deepEqual(await page.evaluate(() => window.notifications.map(({ title, body }) => [title, body])), [['“deploy” needs your approval', 'two']])
  await page.evaluate(() => window.notifications[0].onclick())
  await waitForValue(getTextbox(page, 'target'), 'two')
})

test('a phone shows one column at a time, with the decision on screen', async t => {
  const longRequest = createNamedRequest('one', { fields: [createField('target', 'one'), createField('script', 'echo\n'.repeat(200))] })
  const { page } = await openWithMockHost(t, [longRequest, createNamedRequest('two')], { body: INBOX, viewport: { width: 360, height: 640 } })
  for (const name of ['Approve', 'Reject', 'More below']) await assertOnScreen(getButton(page, name))
  await getButton(page, 'Queue (2)').click()
  await waitForHidden(getCard(page))
  await getRows(page).getByText('two').click()
  await waitForValue(getTextbox(page, 'target'), 'two')
})

test('the page follows the browser language, and persists a selected language', async t => {
  const host = await startHost(t)
  const page = await host.openPage({ locale: 'zh-CN' })
  await page.getByText('没有等待处理的请求').waitFor()
  await getButton(page, 'Switch to English').click()
  await page.getByText('Nothing is waiting').waitFor()
  await page.reload()
  await page.getByText('Nothing is waiting').waitFor()
})
