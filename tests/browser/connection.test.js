// Tests socket failures and reconnection, and the page's state after a crash.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { openBlankPage } from '../support/browser.js'
import { waitUntil } from '../support/cleanup.js'
import { NOTICE, PANEL, getButton, getCard, waitForHidden, getNotice, advanceClockUntil, getReasonBox, createRequest, openWithMockHost, waitForText, stopClock } from './support.js'

test('a snapshot replaces the pending set, and invalid frames are ignored', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()])
  await getCard(page).waitFor()
  for (const frame of ['{', 'null', { type: 'novel' }, { type: 'request' }, { type: 'settled', id: 'other', outcome: 'user' }]) host.sendFrame(frame)
  host.requests = [createRequest({ id: 'hitl:2', toolName: 'second' })]
  host.sendSnapshot()
  await waitForText(getCard(page), 'second')
  assert.equal(await page.getByText('more waiting').count(), 0)
  assert.equal(host.sockets.length, 1)
})

test('an idle socket is reopened, and one that receives pings stays open', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()])
  await getCard(page).waitFor()
  for (const id of ['a', 'b', 'c']) {
    await page.clock.runFor(25_000)
    host.sendFrame({ type: 'ping' })
    host.openRequest(createRequest({ id }))
    await page.getByText(`${host.requests.length - 1} more waiting`).waitFor()
  }
  assert.equal(host.sockets.length, 1)
  await page.clock.runFor(61_000)
  await advanceClockUntil(page, 1000, () => host.sockets.length === 2)
})

test('while reconnecting, the card shows the status, keeps its draft and reports a decision as undelivered', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()])
  await getReasonBox(page).fill('still here')
  host.onMessage = () => undefined
  await host.sockets[0].close()
  await getCard(page).getByText('Reconnecting…').waitFor()
  await getButton(page, 'Reject').click()
  await waitForText(page.getByRole('alert'), 'not connected')
  await waitUntil(() => host.getMessages('hello').length === 2)
  host.sendSnapshot()
  await waitForHidden(page.getByText('Reconnecting…'))
  await getButton(page, 'Try again').click()
  assert.equal((await host.waitForMessage('decide')).decision.feedback, 'still here')
})

test('a refused token is reported, and tried again after five seconds', async t => {
  const { page, host } = await openWithMockHost(t, [])
  await stopClock(page)
  host.sendFrame({ type: 'reply', failure: { code: 'unauthorized', message: 'no' } })
  await page.getByText('refused this page’s token').waitFor()
  host.requests = [createRequest()]
  await page.clock.runFor(4900)
  assert.equal(host.sockets.length, 1)
  await page.clock.runFor(100)
  await getCard(page).waitFor()
})

test('a missing channel is distinguished from an unreachable host', async t => {
  const page = await openBlankPage(t, { body: '<hitl-panel endpoint="/nowhere"></hitl-panel>' })
  await page.getByText('No channel to the host').waitFor()
  await page.locator('hitl-panel').evaluate(panel => (panel.token = 't'))
  await page.getByText('Cannot reach the host').waitFor()
})

test('a crash shows an error in the panel, clears the notice and closes the socket', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()], { body: `<div id="away" hidden>${PANEL}</div>${NOTICE}` })
  await getNotice(page).waitFor()
  await page.evaluate(() => {
    document.getElementById('away').hidden = false
    Document.prototype.createElement = () => {
      throw new Error('out of elements')
    }
  })
  host.settleRequest('hitl:1')
  host.openRequest(createRequest({ id: 'hitl:2' }))
  const getShadowText = name => page.locator(name).evaluate(element => element.shadowRoot.textContent)
  await waitUntil(async () => (await getShadowText('hitl-panel')) === 'The approval panel failed, and nothing was decided. Reload the page.')
  assert.equal(await getShadowText('hitl-notice'), '')
  await advanceClockUntil(page, 15_000, () => host.sockets[0].isClosed)
  assert(page.errors.splice(0).length > 0)
})
