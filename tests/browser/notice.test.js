// Tests the overlay notice, which is shown when no panel is visible.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import {
  NOTICE, PANEL, assertOnScreen, getButton, getCard, createCountdown, createField, waitForHidden, hasFocus, getNotice, getReasonBox, createRequest, openWithMockHost, waitForText, waitForValue,
  stopClock,
} from './support.js'

test('the notice appears after 600 ms, and only when no panel is reachable', async t => {
  const { page, host } = await openWithMockHost(t, [], { body: NOTICE })
  await stopClock(page)
  host.openRequest(createRequest())
  let elapsedMs = 0
  while (!(await getNotice(page).count())) {
    await page.clock.runFor(100)
    elapsedMs += 100
  }
  assert(elapsedMs >= 600, `${elapsedMs} ms`)
  await page.evaluate(html => document.body.insertAdjacentHTML('beforeend', html), PANEL)
  await waitForHidden(getNotice(page))
  await page.clock.runFor(5000)
  assert.equal(await getNotice(page).count(), 0)
})

test('a panel that is covered, off screen or hidden counts as unreachable', async t => {
  const { page } = await openWithMockHost(t, [createRequest()], { body: `${PANEL}${NOTICE}<div id="cover"></div>` })
  await getCard(page).waitFor()
  for (const [selector, css] of [['#cover', 'position: fixed; inset: 0'], ['hitl-panel', 'margin-top: 200vh'], ['hitl-panel', 'display: none']]) {
    await page.locator(selector).evaluate((element, css) => (element.style.cssText = css), css)
    await getNotice(page).waitFor()
    await page.locator(selector).evaluate(element => (element.style.cssText = ''))
    await waitForHidden(getNotice(page))
  }
})

test('the notice works above a modal dialog, and leaves no nodes in it', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()], { body: `${PANEL}${NOTICE}<dialog><p>Settings</p></dialog>` })
  await getCard(page).waitFor()
  await page.locator('dialog').evaluate(dialog => {
    dialog.style.cssText = 'width: 100vw; height: 100vh; max-width: none; max-height: none'
    dialog.showModal()
  })
  await getButton(getNotice(page), 'Approve').click()
  assert.equal((await host.waitForMessage('decide')).decision.kind, 'approve')
  host.settleRequest('hitl:1')
  await waitUntil(() => page.locator('dialog').evaluate(dialog => dialog.innerHTML === '<p>Settings</p>'))
  await page.locator('dialog').evaluate(dialog => dialog.close())
  await page.locator('hitl-panel').evaluate(panel => panel.remove())
  host.openRequest(createRequest({ id: 'hitl:2' }))
  await getNotice(page).waitFor()
})

test('the notice lists three pending requests, and shows every field of the selected one', async t => {
  const allFields = [createField('target', 'staging'), createField('flags', '--force')]
  const { page, host } = await openWithMockHost(t, [
    createRequest({ id: 'timed-out', toolName: 'late' }),
    createRequest({ fields: allFields, countdown: createCountdown(30_000, { held: true }) }),
    ...['b', 'c', 'd'].map(id => createRequest({ id, toolName: `tool-${id}` })),
  ], { body: NOTICE })
  await getNotice(page).waitFor()
  host.settleRequest('timed-out', 'timeout')
  await page.getByRole('status').getByText('4 requests are waiting').waitFor()
  assert.equal(await getNotice(page).getByRole('listitem').count(), 3)
  await waitForText(getNotice(page), 'And 1 more')
  await waitForText(getNotice(page).locator('[aria-current]'), /deploy.*abc123.*30 s · Paused/)
  await getNotice(page).getByText('--force').waitFor()
  assert(await getNotice(page).evaluate(element => element.matches(':popover-open') && element.offsetWidth <= 620))

  host.onMessage = ({ type }) => (type === 'decide' ? undefined : {})
  await getButton(page, 'Reject').click()
  const { id, decision, seq } = await host.waitForMessage('decide')
  assert.deepEqual([id, decision], ['hitl:1', { kind: 'reject' }])
  assert(await getButton(page, 'Approve').isDisabled())
  host.sendFrame({ type: 'reply', seq, failure: { code: 'host-gone', message: 'the disk is full' } })
  await waitForText(getNotice(page).getByRole('alert'), 'the disk is full')
})

test('a required reason is given in the notice, and typing it pauses the countdown', async t => {
  const buttons = { feedback: { enabled: true, required: true } }
  const { page, host } = await openWithMockHost(t, [createRequest({ buttons, countdown: createCountdown(300_000) })], { body: NOTICE })
  await getButton(getNotice(page), 'Reject').click()
  await waitUntil(() => hasFocus(getReasonBox(getNotice(page))))
  await waitForText(getNotice(page).getByRole('alert'), 'Give a reason')
  assert.equal((await host.waitForMessage('hold')).held, true)
  assert.deepEqual(host.getMessages('decide'), [])
  await page.keyboard.type('wrong target')
  await page.keyboard.press('Control+Enter')
  assert.deepEqual((await host.waitForMessage('decide')).decision, { kind: 'reject', feedback: 'wrong target' })
})

test('Open session scrolls to the panel and dispatches hitl-open', async t => {
  const { page } = await openWithMockHost(t, [createRequest()], { body: PANEL + NOTICE })
  await page.evaluate(() => {
    document.querySelector('hitl-panel').style.marginTop = '200vh'
    addEventListener('hitl-open', event => (window.openDetail = event.detail))
  })
  await getButton(getNotice(page), 'Open session').click()
  await waitForHidden(getNotice(page))
  await assertOnScreen(getReasonBox(page))
  assert.deepEqual(await page.evaluate(() => window.openDetail), { sessionId: 'session-abc123' })
})

test('the notice shares its reason with the panel', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()], { body: PANEL + NOTICE })
  await getReasonBox(getCard(page)).fill('half a reason')
  await page.locator('hitl-panel').evaluate(panel => (panel.hidden = true))
  await waitForValue(getReasonBox(getNotice(page)), 'half a reason')
  await getReasonBox(getNotice(page)).fill('a whole reason')
  await getButton(getNotice(page), 'Reject').click()
  assert.equal((await host.waitForMessage('decide')).decision.feedback, 'a whole reason')
})

test('a plan can only be opened from the notice', async t => {
  const { page } = await openWithMockHost(t, [createRequest({ kind: 'plan' })], { body: NOTICE })
  await getNotice(page).waitFor()
  assert.deepEqual(await getNotice(page).getByRole('button', { name: /^(?!Collapse)/ }).allInnerTexts(), ['Open session'])
})

test('the notice shows an undelivered draft after the panel is removed', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()], { body: PANEL + NOTICE })
  await getReasonBox(page).fill('a long thought')
  await page.locator('hitl-panel').evaluate(panel => panel.remove())
  host.settleRequest('hitl:1', 'abort')
  await waitForText(getNotice(page), /Not delivered.*a long thought/)
  await getButton(page, 'Dismiss').click()
  await waitForHidden(getNotice(page))
})
