// Tests that drafts are never lost and never applied to an unrelated request.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { suspendLongTimeouts } from '../support/browser.js'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { PANEL, getButton, getCard, createField, waitForHidden, openHostlessPanel, getReasonBox, createRequest, openWithMockHost, waitForText, waitForValue, getTextbox } from './support.js'

const getUndeliveredDrafts = page => page.getByRole('region', { name: 'Not delivered' })
const listDraftKeys = page => page.evaluate(() => Object.keys(localStorage).filter(key => key.includes('draft')))

/** Fills localStorage, leaving about 2 KB free. */
async function fillLocalStorage(page) {
  await page.evaluate(() => {
    let filler = ''
    for (let size = 1 << 23; size >= 1024; size /= 2) {
      try {
        localStorage.filler = filler + 'x'.repeat(size)
        filler = localStorage.filler
      } catch {
        // The quota is exceeded; the next iteration tries half the size.
      }
    }
    localStorage.filler = filler.slice(2048)
  })
}

async function startWithDraft(t, options) {
  const host = await startHost(t)
  const page = await host.openPage(options)
  const run = host.startRun(['touch', 'm'])
  await getTextbox(page, 'command').fill('touch n')
  await getReasonBox(page).fill('a better name')
  return { host, page, run }
}

test('a draft survives a reload, shows in another tab, and is erased once delivered', async t => {
  const { host, page, run } = await startWithDraft(t)
  await page.reload()
  await waitForValue(getTextbox(page, 'command'), 'touch n')
  const otherTab = await page.context().newPage()
  await otherTab.goto(host.origin)
  await getReasonBox(otherTab).fill('a much better name')
  await waitForValue(getReasonBox(page), 'a much better name')
  await getButton(page, 'Run my version').click()
  await run.done
  assert.equal(host.readFile('n'), '')
  await waitUntil(async () => (await listDraftKeys(page)).length === 0)
  await otherTab.getByText('Nothing is waiting').waitFor()
  await waitForHidden(getUndeliveredDrafts(otherTab))
})

test('a draft whose client exited with the host can be copied until it is dismissed', async t => {
  const { host, page, run } = await startWithDraft(t, { permissions: ['clipboard-read', 'clipboard-write'] })
  await host.stop('SIGKILL')
  assert.notEqual((await run.done).code, 0)
  await page.getByText('Reconnecting…').waitFor()
  await waitForValue(getReasonBox(page), 'a better name')
  await host.start()
  await waitForText(getUndeliveredDrafts(page), 'a better name')
  await page.reload()
  await getUndeliveredDrafts(page).waitFor()
  await suspendLongTimeouts(page)
  await getButton(getUndeliveredDrafts(page), 'Copy').click()
  await getButton(page, 'Copied').waitFor()
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), 'a better name\n\ncommand\ntouch n')

  host.startRun(['touch', 'm'])
  await waitForValue(getTextbox(page, 'command'), 'touch m')
  assert.equal(await getReasonBox(page).inputValue(), '')
  await getButton(page, 'Dismiss').click()
  await waitForHidden(getUndeliveredDrafts(page))
  assert.deepEqual(await listDraftKeys(page), [])
})

test('a detached call keeps its draft across a host restart', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  const submitCall = () => fetch(`${host.endpoint}/calls`, {
    method: 'POST',
    headers: { authorization: `Bearer ${host.readAgentToken()}`, 'content-type': 'application/json', 'idempotency-key': 'one' },
    body: JSON.stringify({ sessionId: 's', toolName: 'deploy', arguments: { target: 'production' } }),
  }).then(reply => reply.text())
  await submitCall()
  await getReasonBox(page).fill('staging first')
  await host.stop('SIGKILL')
  await page.getByText('Reconnecting…').waitFor()
  await host.start()
  await waitForHidden(page.getByText('Reconnecting…'))
  await getButton(page, 'Reject').click()
  await waitUntil(async () => (await submitCall()).includes('staging first'))
})

test('a draft survives a timeout', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()])
  await getReasonBox(page).fill('half a thought')
  host.settleRequest('hitl:1', 'timeout')
  await waitForText(getUndeliveredDrafts(page), 'half a thought')
})

test('a draft carries over to the request that replaces a void approval', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()])
  await getReasonBox(page).fill('keep the footer')
  await getButton(page, 'Approve').click()
  await host.waitForMessage('decide')
  host.settleRequest('hitl:1')
  await waitForHidden(getCard(page))
  host.openRequest(createRequest({ id: 'hitl:2', replaces: 'hitl:1' }))
  await getCard(page).getByText('that approval is void').waitFor()
  await waitForValue(getReasonBox(page), 'keep the footer')
})

test('a draft too large for localStorage carries over to its replacement after a reload', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest({ kind: 'edit' })])
  const note = 'a long thought '.repeat(2000)
  await fillLocalStorage(page)
  await getReasonBox(page).fill(note)
  await waitUntil(async () => (await listDraftKeys(page)).length === 1)
  await getButton(page, 'Approve').click()
  await host.waitForMessage('decide')
  host.settleRequest('hitl:1')
  await waitForHidden(getCard(page))
  host.requests.push(createRequest({ id: 'hitl:2', replaces: 'hitl:1' }))
  await page.reload()
  await waitForValue(getReasonBox(page), note)
})

test('without a host, a draft carries over to the request that replaces it, and not to a repeat', async t => {
  const page = await openHostlessPanel(t, createRequest())
  await getReasonBox(page).fill('keep the footer')
  await getButton(page, 'Approve').click()
  const replacement = createRequest({ id: 'hitl:2', replaces: 'hitl:1' })
  await page.showRequest(replacement)
  await getCard(page).getByText('that approval is void').waitFor()
  await waitForValue(getReasonBox(page), 'keep the footer')
  await getButton(page, 'Approve').click()
  await page.showRequest(null)
  await waitForHidden(getCard(page))
  await page.showRequest(replacement)
  assert.equal(await getReasonBox(page).inputValue(), '')
})

test('without a host, a reused id does not inherit a draft', async t => {
  const page = await openHostlessPanel(t, createRequest())
  await getReasonBox(page).fill('about staging')
  await page.showRequest(createRequest({ fields: [createField('target', 'production')] }))
  await waitForValue(getTextbox(page, 'target'), 'production')
  assert.equal(await getReasonBox(page).inputValue(), '')
  await page.showRequest(createRequest())
  await waitForValue(getReasonBox(page), 'about staging')
})

test('without a host, a draft whose request is removed stays for copying', async t => {
  const page = await openHostlessPanel(t, createRequest())
  await getReasonBox(page).fill('half a thought')
  assert.equal(await getUndeliveredDrafts(page).count(), 0)
  await page.showRequest(null)
  await waitForText(getUndeliveredDrafts(page), 'half a thought')
  await getButton(page, 'Dismiss').click()
  await waitForHidden(getUndeliveredDrafts(page))
  assert.deepEqual(await listDraftKeys(page), [])
})

test('a panel that is restricted to a session shows no undelivered draft of another', async t => {
  const body = ['a', 'b'].map(session => PANEL.replace('>', ` id="${session}" session="${session}">`)).join('')
  const { page, host } = await openWithMockHost(t, [createRequest({ sessionId: 'a' })], { body })
  await getReasonBox(page).fill('for a alone')
  host.settleRequest('hitl:1', 'abort')
  await waitForText(getUndeliveredDrafts(page.locator('#a')), 'for a alone')
  assert.equal(await getUndeliveredDrafts(page.locator('#b')).count(), 0)
})

test('a draft too large for localStorage survives a reload, reaches another tab, and is erased when dismissed', async t => {
  const page = await openHostlessPanel(t, createRequest())
  // With localStorage almost full, this draft exceeds the quota and is still fast to enter.
  const longDraft = 'a long thought '.repeat(2000)
  await fillLocalStorage(page)
  const otherTab = await page.context().newPage()
  await otherTab.goto(page.url())
  await otherTab.locator('.panel').waitFor({ state: 'attached' })
  await getReasonBox(page).fill(longDraft)
  await waitForText(getUndeliveredDrafts(otherTab), longDraft)
  await page.reload()
  await waitForText(getUndeliveredDrafts(page), longDraft)
  await getButton(page, 'Dismiss').click()
  await waitForHidden(getUndeliveredDrafts(otherTab))
  assert.deepEqual(await listDraftKeys(page), [])
  await waitUntil(() => page.evaluate(async () => {
    const waitForSuccess = request => new Promise(resolve => (request.onsuccess = () => resolve(request.result)))
    return (await waitForSuccess((await waitForSuccess(indexedDB.open('hitl'))).transaction('drafts').objectStore('drafts').count())) === 0
  }))
})

test('a draft that cannot be stored shows a warning, and is still sent', async t => {
  const page = await openHostlessPanel(t, createRequest())
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('full', 'QuotaExceededError')
    }
  })
  await getReasonBox(page).fill('no')
  await waitForText(page.getByRole('alert'), 'would not store your draft')
  await getButton(page, 'Reject').click()
  assert.equal((await page.waitForDecision()).feedback, 'no')
})
