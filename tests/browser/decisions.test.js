// Tests which clicks and key presses submit a decision, and which must not.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import {
  PANEL, waitUntilDecidable, getButton, getCard, createCountdown, createField, waitForHidden, hasFocus, openHostlessPanel, advanceClockUntil, getReasonBox, createRequest, openWithMockHost, waitForText, waitForValue, stopClock, getTextbox,
} from './support.js'

test('an edit sends only the changed fields, and undoing it restores Approve', async t => {
  const page = await openHostlessPanel(t, createRequest({ fields: [createField('a', 'one'), createField('b', 'x\r\ny')] }))
  await getTextbox(page, 'a').fill('two')
  await getButton(page, 'Send edits to agent').waitFor()
  await getTextbox(page, 'a').fill('one')
  await getButton(page, 'Approve').waitFor()
  await getTextbox(page, 'a').fill('three')
  await getButton(page, 'Undo edits').click()
  await waitForValue(getTextbox(page, 'a'), 'one')
  await getButton(page, 'Edit').click()
  await getTextbox(page, 'b').fill('x\nz')
  await getButton(page, 'Send edits to agent').click()
  assert.deepEqual(await page.getDecisions(), [{ type: 'decide', id: 'hitl:1', decision: { kind: 'modify', fields: [{ param: 'b', text: 'x\r\nz' }] } }])
})

test('the button and its note match each modify mode, and can be relabelled', async t => {
  const page = await openHostlessPanel(t)
  for (const [modify, label, note] of [
    ['revise-request', 'Send edits to agent', 'Nothing runs'],
    ['allow-and-inform', 'Run original, send edits', 'without your edits'],
    ['run-edited', 'Run my version', 'Your version runs'],
  ]) {
    await page.showRequest(createRequest({ id: modify, modify }))
    await waitForValue(getTextbox(page, 'target'), 'staging')
    await getTextbox(page, 'target').fill('test')
    await getButton(page, label).waitFor()
    await page.getByText(note).waitFor()
  }
  await page.showRequest(createRequest({ buttons: { approve: 'Ship', modify: 'Amend', reject: 'Halt', feedback: { enabled: true, prompt: 'Why?' } } }))
  await Promise.all([getButton(page, 'Ship').waitFor(), getButton(page, 'Halt').waitFor(), page.getByPlaceholder('Why?').waitFor()])
  await getTextbox(page, 'target').fill('test')
  await getButton(page, 'Amend').waitFor()
})

test('a required reason stops a blank rejection, and a rejection discards edits', async t => {
  const page = await openHostlessPanel(t, createRequest({ buttons: { feedback: { enabled: true, required: true } } }))
  await getTextbox(page, 'target').fill('test')
  await getReasonBox(page).fill('  ')
  await getButton(page, 'Reject').click()
  await waitForText(page.getByRole('alert'), 'Give a reason')
  assert.deepEqual(await page.getDecisions(), [])
  await getReasonBox(page).fill(' too soon ')
  await getButton(page, 'Reject').click()
  assert.deepEqual(await page.waitForDecision(), { kind: 'reject', feedback: 'too soon' })
})

test('a collapsed panel stays so for later requests, and Reject first opens its reason box', async t => {
  const page = await openHostlessPanel(t, createRequest())
  await getButton(page, 'Collapse').click()
  await waitForHidden(getTextbox(page, 'target'))
  await getButton(page, 'Approve').click()
  assert.equal((await page.waitForDecision()).kind, 'approve')
  await page.showRequest(createRequest({ id: 'hitl:2' }))
  assert.equal(await getButton(page, 'Expand').getAttribute('aria-expanded'), 'false')
  await getButton(page, 'Reject').click()
  await waitUntil(() => hasFocus(getReasonBox(page)))
  assert.deepEqual(await page.getDecisions(), [])
})

test('the Enter that confirms an input method does not submit, and the shortcut still works', async t => {
  const page = await openHostlessPanel(t, createRequest())
  await waitUntilDecidable(page)
  await getReasonBox(page).fill('不要删除')
  await getReasonBox(page).dispatchEvent('compositionstart')
  for (const ctrlKey of [false, true]) {
    await getReasonBox(page).dispatchEvent('keydown', { key: 'Enter', ctrlKey, isComposing: true })
    await getReasonBox(page).dispatchEvent('keydown', { key: 'Enter', ctrlKey, keyCode: 229 })
  }
  assert.deepEqual(await page.getDecisions(), [])
  await getReasonBox(page).press('Control+Enter')
  assert.deepEqual(await page.waitForDecision(), { kind: 'reject', feedback: '不要删除' })
})

test('a card waits for a pause in typing, captures no keys, and restores focus', async t => {
  const { page, host } = await openWithMockHost(t, [], { body: `<textarea aria-label="Composer"></textarea>${PANEL}` })
  await stopClock(page)
  await getTextbox(page, 'Composer').pressSequentially('y ')
  host.openRequest(createRequest())
  await page.keyboard.type('a 1\n')
  await page.clock.runFor(1000)
  assert.deepEqual(host.getMessages('open'), [])
  await advanceClockUntil(page, 500, () => getCard(page).isVisible())
  await page.keyboard.type('more')
  assert.equal(await getTextbox(page, 'Composer').inputValue(), 'y a 1\nmore')
  assert.deepEqual(host.getMessages('decide'), [])
  await page.clock.resume()
  await getButton(page, 'Approve').click()
  await host.waitForMessage('decide')
  host.settleRequest('hitl:1')
  await waitUntil(() => hasFocus(getTextbox(page, 'Composer')))
})

test('a click immediately after a card appears is ignored', async t => {
  const { page, host } = await openWithMockHost(t, [])
  await stopClock(page)
  host.openRequest(createRequest())
  await getButton(page, 'Approve').dispatchEvent('click')
  await page.clock.runFor(500)
  await getButton(page, 'Reject').dispatchEvent('click')
  await host.waitForMessage('decide')
  assert.deepEqual(host.getMessages('decide').map(message => message.decision.kind), ['reject'])
})

test('nothing can be approved before the body has arrived', async t => {
  const { page, host } = await openWithMockHost(t, [])
  host.onMessage = () => undefined
  host.openRequest(createRequest())
  await page.getByText('Loading the request').waitFor()
  assert.equal(await page.getByRole('button').count(), 0)
  const { seq } = await host.waitForMessage('open')
  host.sendFrame({ type: 'body', request: createRequest() })
  host.sendFrame({ type: 'reply', seq })
  await getButton(page, 'Approve').waitFor()
})

test('a request with an unparsable body shows an error, and can only be rejected', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest({ layout: 'from a later release' })])
  await waitForText(getCard(page).getByRole('alert'), 'cannot read what the host sent')
  assert.deepEqual(await page.locator('.card-actions button').allInnerTexts(), ['Reject'])
  await getReasonBox(page).fill('cannot see it')
  await getButton(page, 'Reject').click()
  assert.deepEqual((await host.waitForMessage('decide')).decision, { kind: 'reject', feedback: 'cannot see it' })
})

test("a failure to load the body shows the host's error message", async t => {
  const { page, host } = await openWithMockHost(t, [])
  host.onMessage = () => ({ failure: { code: 'host-gone', message: 'the disk is full' } })
  host.openRequest(createRequest())
  await waitForText(getCard(page).getByRole('alert'), 'the disk is full')
})

test('a body that was in flight when the socket closed is requested again', async t => {
  const { page, host } = await openWithMockHost(t, [])
  host.onMessage = () => undefined
  host.openRequest(createRequest())
  await host.waitForMessage('open')
  host.onMessage = () => ({})
  await host.sockets[0].close()
  await getButton(page, 'Approve').waitFor()
})

test('sending locks the card and releases its hold; a failure unlocks it, with a retry', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest({ countdown: createCountdown(900_000) })])
  host.onMessage = ({ type }) => (type === 'decide' ? undefined : {})
  await waitUntilDecidable(page)
  await getReasonBox(page).fill('no')
  await host.waitForMessage('hold')
  await getReasonBox(page).press('Control+Enter')
  const { seq } = await host.waitForMessage('decide')
  await waitUntil(() => host.getMessages('hold').at(-1).held === false)
  await page.getByText('Read-only').waitFor()
  assert(await getButton(page, 'Approve').isDisabled())
  assert.equal(await getTextbox(page, 'target').count(), 0)

  host.sendFrame({ type: 'reply', seq, failure: { code: 'host-gone', message: 'the disk is full' } })
  await waitForText(page.getByRole('alert'), 'the disk is full')
  assert.equal(await getReasonBox(page).inputValue(), 'no')
  await getButton(page, 'Try again').click()
  await waitUntil(() => host.getMessages('decide').length === 2)
  assert.deepEqual(host.getMessages('decide')[1].decision, { kind: 'reject', feedback: 'no' })
})

test('a retry is removed once the card differs from the failed decision', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()])
  host.onMessage = ({ type }) => (type === 'decide' ? { failure: { code: 'host-gone', message: 'no' } } : {})
  await getButton(page, 'Approve').click()
  await getButton(page, 'Try again').waitFor()
  await getTextbox(page, 'target').fill('test')
  await waitForHidden(getButton(page, 'Try again'))
})

test('an accepted decision shows progress, and the card closes if no settled frame follows', async t => {
  const { page } = await openWithMockHost(t, [createRequest()])
  await getButton(page, 'Approve').click()
  await waitForText(page.locator('[aria-busy]'), 'Approve')
  await advanceClockUntil(page, 4000, () => getCard(page).isHidden())
})
