// Tests decisions made in DSH's composer, by checking the files and the model's tool results.
import assert from 'node:assert/strict'
import test from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { createBashCall, getCard, getComposer, createFileScope, getComposerText, openSettings, clickCardButton, startDsh, loadDshPage } from './support/dsh.js'

const dsh = await startDsh(createFileScope(), { config: { protect: [{ tool: 'bash', reject: { feedback: true } }] } })

async function startPendingCall(t, options) {
  if (options) await dsh.protect(t, 'bash', options)
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  const script = await session.runSteps(createBashCall('touch m'))
  return { session, page, script }
}

const getCommandBox = page => getCard(page).getByRole('textbox', { name: 'command' })
/** From 0.2, DSH collapses the tool calls of a turn that has ended. */
const waitForWithdrawal = page => page.getByText(/HITL_WITHDRAWN/).first().waitFor({ state: 'attached' })

test('a call waits for approval, then runs with nothing added', async t => {
  const { session, page, script } = await startPendingCall(t)
  assert.equal(await getCommandBox(page).inputValue(), 'touch m')
  await getCard(page).getByText('The bash command to execute').waitFor()
  assert.equal(session.readFile('m'), null)
  await clickCardButton(page, 'Approve')
  assert.deepEqual(await script.waitForEnd(), ['(no output)'])
  assert.equal(session.readFile('m'), '')
  assert(!script.userMessages.some(text => text.includes('HITL')))
  await getComposer(page).waitFor()
})

test('a rejection runs nothing and carries the feedback', async t => {
  const { session, page, script } = await startPendingCall(t)
  await getCard(page).getByRole('textbox', { name: 'Reason or note' }).fill('不要 — use the other folder')
  await clickCardButton(page, 'Reject')
  assert.match((await script.waitForEnd())[0], /^Error: HITL: the "bash" call .*HITL_REJECTED[^]*不要 — use the other folder$/)
  assert.equal(session.readFile('m'), null)
})

test('an edit goes back to the agent as a revision', async t => {
  const { session, page, script } = await startPendingCall(t)
  await getCommandBox(page).fill('touch n')
  await clickCardButton(page, 'Send edits to agent')
  assert.match((await script.waitForEnd())[0], /HITL_REVISED[^]*"command":\ntouch n/)
  assert.deepEqual([session.readFile('m'), session.readFile('n')], [null, null])
})

test('under allow-and-inform the original runs, and the agent is informed of the edit once', async t => {
  const { session, page, script } = await startPendingCall(t, { modify: { mode: 'allow-and-inform' } })
  await getCommandBox(page).fill('touch n')
  await clickCardButton(page, 'Run original, send edits')
  await script.waitForEnd()
  assert.deepEqual([session.readFile('m'), session.readFile('n')], ['', null])
  const notes = script.userMessages.filter(text => text.startsWith('HITL:'))
  assert.equal(notes.length, 1)
  assert.match(notes[0], /not applied[^]*touch n/)
})

for (const [action, expectedContents, expectedResult] of [
  ['approve', '', /^\(no output\)$/],
  ['reject', null, /HITL_TIMEOUT.*within 1 second\..*policy .* reject/],
  ['notify', null, /HITL_TIMEOUT.*Report this to the user/],
]) {
  test(`a countdown ends in ${action}`, async t => {
    const { session, script } = await startPendingCall(t, { countdown: { seconds: 1, action } })
    assert.match((await script.waitForEnd())[0], expectedResult)
    assert.equal(session.readFile('m'), expectedContents)
  })
}

test('Stop ends the turn, withdraws the card and runs nothing', async t => {
  const { session, page, script } = await startPendingCall(t)
  await clickCardButton(page, 'Stop')
  await getComposer(page).waitFor()
  await waitForWithdrawal(page)
  assert.deepEqual((await dsh.getStatus()).pending, [])
  assert.equal(session.readFile('m'), null)
  assert.equal(script.ended, false)
})

test('a failed Stop shows an error on the card, and a successful one keeps the queued messages', async t => {
  const { session, page } = await startPendingCall(t)
  await page.route(`**/api/${dsh.release.encodeRpc('session.cancel', {}).method}`, route => route.abort())
  await page.route('**/dsh-hitl/stop/*', route => route.continue({ url: `${dsh.origin}/dsh-hitl/stop/gone` }), { times: 1 })
  await clickCardButton(page, 'Stop')
  await getCard(page).getByRole('alert').getByText('The agent was not stopped. DSH is running no agent gone').waitFor()
  const queued = await session.runSteps()
  await clickCardButton(page, 'Stop')
  await waitForWithdrawal(page)
  await session.sendPrompt('Carry on.')
  await queued.waitForEnd()
  assert.equal(session.readFile('m'), null)
})

test('Alt+A and Alt+R decide the card, but not one that Settings covers', async t => {
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  const script = await session.runSteps(createBashCall('touch m'), createBashCall('touch n'))
  const waitForCommand = async line => {
    await waitUntil(async () => (await getCommandBox(page).inputValue()) === line)
    await getCard(page).getByRole('button', { name: 'Approve', exact: true }).click({ trial: true })
  }
  await waitForCommand('touch m')
  await openSettings(page)
  await page.getByText('Appearance').waitFor()
  await page.keyboard.press('Alt+a')
  await page.keyboard.press('Escape')
  await waitForCommand('touch m')
  await page.keyboard.press('Alt+r')
  await waitForCommand('touch n')
  await page.keyboard.press('Alt+a')
  assert.match((await script.waitForEnd())[0], /HITL_REJECTED/)
  assert.deepEqual(['m', 'n'].map(session.readFile), [null, ''])
})

test("a Mac's Option+A decides only inside the card, since elsewhere it types a character", async t => {
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  const script = await session.runSteps(createBashCall('touch m'), createBashCall('touch n'))
  const devTools = await page.context().newCDPSession(page)
  const pressOptionA = () => devTools.send('Input.dispatchKeyEvent', { type: 'keyDown', modifiers: 1, key: 'ą', text: 'ą', code: 'KeyA', windowsVirtualKeyCode: 65 })
  const approveButton = getCard(page).getByRole('button', { name: 'Approve', exact: true })
  await approveButton.click({ trial: true })
  await page.evaluate(() => document.activeElement.blur())
  await pressOptionA()
  await clickCardButton(page, 'Reject')
  await waitUntil(async () => (await getCommandBox(page).inputValue()) === 'touch n')
  await approveButton.click({ trial: true })
  await approveButton.focus()
  await pressOptionA()
  await script.waitForEnd()
  assert.deepEqual(['m', 'n'].map(session.readFile), [null, ''])
})

test('the notice can be collapsed to uncover Settings', async t => {
  const { page } = await startPendingCall(t)
  await getCard(page).waitFor()
  await openSettings(page)
  const notice = page.locator('.notice')
  const approveButton = notice.getByRole('button', { name: 'Approve' })
  await approveButton.waitFor()
  await notice.getByRole('button', { name: 'Collapse' }).click()
  await approveButton.waitFor({ state: 'hidden' })
  await notice.getByRole('button', { name: 'Expand' }).click()
  await approveButton.waitFor()
})

test("a subagent's call is decided in its parent's session", async t => {
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  const child = dsh.createScript(createBashCall('touch m'))
  await session.runSteps(['subagent', { description: 'Helper', prompt: child.prompt }])
  await getCard(page).getByText('From the subagent “Helper”').waitFor()
  assert.equal(session.readFile('m'), null)
  await clickCardButton(page, 'Approve')
  await child.waitForEnd()
  assert.equal(session.readFile('m'), '')
})

for (const background of [false, true]) {
  test(`Stop withdraws the call of a subagent in the ${background ? 'back' : 'fore'}ground`, async t => {
    const session = await dsh.createSession()
    const page = await session.openPage(t)
    const child = dsh.createScript(createBashCall('touch m'))
    await session.runSteps(['subagent', { description: 'Helper', prompt: child.prompt, run_in_background: background }])
    await getCard(page).getByText('From the subagent “Helper”').waitFor()
    await clickCardButton(page, 'Stop')
    await getComposer(page).waitFor()
    assert.deepEqual([(await dsh.getStatus()).pending, session.readFile('m'), child.ended], [[], null, false])
  })
}

test("another session's card names that session and links to it", async t => {
  const [currentSession, otherSession] = [await dsh.createSession({ title: 'Here' }), await dsh.createSession({ title: 'Elsewhere' })]
  const page = await currentSession.openPage(t)
  const script = await otherSession.runSteps(createBashCall('touch m'))
  await getCard(page).getByText('From the session “Elsewhere”').waitFor()
  await clickCardButton(page, 'Open session')
  await page.getByText(script.prompt).waitFor()
  await getCard(page).getByText('From the session “Elsewhere”').waitFor({ state: 'detached' })
  await clickCardButton(page, 'Approve')
  await script.waitForEnd()
  assert.equal(otherSession.readFile('m'), '')
})

test('the notice decides a call from above Settings', async t => {
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  await openSettings(page)
  const script = await session.runSteps(createBashCall('touch m'))
  const notice = page.getByRole('status').filter({ hasText: '1 request is waiting' })
  await notice.getByRole('button', { name: 'Approve' }).click()
  await script.waitForEnd()
  assert.equal(session.readFile('m'), '')
  await notice.waitFor({ state: 'detached' })
})

test("a later listener's denial overrides an approval", async t => {
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', () => ({ kind: 'deny', reason: 'company policy' })))
  const { session, page, script } = await startPendingCall(t)
  await clickCardButton(page, 'Approve')
  assert.deepEqual(await script.waitForEnd(), ['Error: company policy'])
  assert.equal(session.readFile('m'), null)
})

test('a card waits for a pause in typing, and the draft and the focus are restored after it', async t => {
  const session = await dsh.createSession()
  const page = await session.newPage(t)
  // A fake clock cannot clear a timer that was set before it, so it is installed first.
  await page.clock.install()
  await loadDshPage(page, dsh.origin)
  // Pause the clock without advancing it, because a jump would trigger the socket's idle timeout.
  const now = Date.now()
  await page.clock.setFixedTime(now)
  await page.clock.pauseAt(now)
  await getComposer(page).pressSequentially('y a')
  let announced = false
  page.sockets.at(-1).on('framereceived', ({ payload }) => (announced ||= payload.includes('"request"')))
  const script = await session.runSteps(createBashCall('touch m'))
  await waitUntil(() => announced)
  for (const key of ' 1 y') {
    await page.clock.runFor(500)
    await page.keyboard.type(key)
  }
  assert.equal(await getCard(page).count(), 0)

  await page.clock.resume()
  await getCard(page).waitFor()
  await page.keyboard.press('y')
  await page.keyboard.press('Enter')
  assert.equal((await dsh.getStatus()).pending.length, 1)
  await clickCardButton(page, 'Reject')
  assert.match((await script.waitForEnd())[0], /HITL_REJECTED/)
  await getComposer(page).and(page.locator(':focus')).waitFor()
  assert.equal(await getComposerText(page), 'y a 1 yy')
})

test('with five tabs open, DSH loads and each tab can decide', async t => {
  const session = await dsh.createSession()
  const tabs = [await session.openPage(t)]
  while (tabs.length < 5) tabs.push(await loadDshPage(await tabs[0].context().newPage(), dsh.origin))
  const script = await session.runSteps(...tabs.map((_, index) => createBashCall(`touch m${index}`)))
  for (const [index, tab] of tabs.entries()) {
    await waitUntil(async () => (await getCommandBox(tab).inputValue()) === `touch m${index}`)
    await clickCardButton(tab, 'Approve')
  }
  await script.waitForEnd()
  assert.deepEqual(tabs.map((_, index) => session.readFile(`m${index}`)), ['', '', '', '', ''])
})

test("Settings links to the review page, which decides DSH's requests", async t => {
  const { session, page, script } = await startPendingCall(t)
  await openSettings(page)
  const [reviewPage] = await Promise.all([page.context().waitForEvent('page'), page.getByRole('link', { name: 'Open', exact: true }).press('Enter')])
  await reviewPage.getByRole('dialog').waitFor()
  await reviewPage.reload()
  assert.ok(!JSON.stringify(await reviewPage.evaluate(() => ({ ...localStorage }))).includes(await page.evaluate(() => window.__DSH_HITL__.token)))
  await reviewPage.getByRole('dialog').getByRole('button', { name: 'Approve', exact: true }).click()
  await script.waitForEnd()
  assert.equal(session.readFile('m'), '')
})

// This test must be last, because DSH persists the language.
test("an open card has DSH's theme and follows its language", async t => {
  const { page } = await startPendingCall(t)
  const getCardColor = () => getCard(page).evaluate(element => getComputedStyle(element).backgroundColor)
  const getDshColor = () => page.evaluate(() => {
    const testElement = document.body.appendChild(document.createElement('i'))
    testElement.style.color = 'var(--dsw-specific-input-major)'
    return getComputedStyle(testElement).color
  })
  const lightColor = await getCardColor()
  await page.emulateMedia({ colorScheme: 'dark' })
  await waitUntil(async () => (await getCardColor()) !== lightColor)
  assert.equal(await getCardColor(), await getDshColor())

  await openSettings(page)
  await page.getByRole('button', { name: 'English' }).press('Enter')
  await page.getByText('中文').dispatchEvent('click')
  await page.getByText('审批页面', { exact: true }).waitFor()
  await getCard(page).getByRole('button', { name: '批准', exact: true }).waitFor()
})
