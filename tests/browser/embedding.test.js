// Tests the custom elements in a third-party page.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { suspendLongTimeouts, newPage, openBlankPage, serveBlankPage } from '../support/browser.js'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { NOTICE, PANEL, waitUntilDecidable, getButton, getCard, createCountdown, waitForHidden, openHostlessPanel, getReasonBox, createRequest, openWithMockHost, waitForText, waitForValue } from './support.js'

test('a request that is set before the script loads is kept', async t => {
  const earlyScript = `document.querySelector('hitl-panel').request = ${JSON.stringify(createRequest())}`
  const page = await openBlankPage(t, { body: '<hitl-panel></hitl-panel><script src="/early.js"></script>', files: { '/early.js': earlyScript } })
  await waitForText(getCard(page), 'deploy')
  await page.addScriptTag({ url: '/client.js' })
  await page.locator('hitl-panel').evaluate(panel => (panel.request = null))
  await waitForHidden(getCard(page))
})

test('an invalid request shows an error that names the cause', async t => {
  const page = await openHostlessPanel(t)
  await page.showRequest({ id: 'x', fields: [] })
  await waitForText(page.getByRole('alert'), 'missing field `toolName`')
  await page.showRequest(createRequest())
  await getCard(page).waitFor()
})

test('a policy that forbids WebAssembly produces an error message', async t => {
  const page = await openBlankPage(t, { body: '<hitl-panel></hitl-panel>', csp: "script-src 'self'" })
  await waitUntil(() => page.locator('hitl-panel').evaluate(panel => /could not start.*WebAssembly/.test(panel.shadowRoot.textContent)))
  await page.close()
  assert(page.errors.splice(0).length > 0)
})

test('a decided card stays decided when it is moved or given an equal request', async t => {
  const page = await openHostlessPanel(t, createRequest())
  await suspendLongTimeouts(page)
  await getButton(page, 'Approve').click()
  await page.locator('hitl-panel').evaluate(panel => document.body.prepend(panel))
  await page.showRequest(createRequest())
  assert(await getButton(page, 'Approve').isDisabled())
  assert.equal((await page.getDecisions()).length, 1)
})

test('a listener may remove the panel while it decides', async t => {
  const page = await openHostlessPanel(t, createRequest())
  await page.evaluate(() => addEventListener('hitl-decide', event => event.target.remove()))
  await getButton(page, 'Approve').click()
  assert.equal((await page.waitForDecision()).kind, 'approve')
})

test('panels share one socket and one draft, and each can be restricted to a session', async t => {
  const buildSessionPanel = session => PANEL.replace('>', ` id="${session}" session="${session}">`)
  const { page, host } = await openWithMockHost(t, [createRequest({ sessionId: 'a' }), createRequest({ id: 'hitl:2', sessionId: 'b', toolName: 'second' })], {
    body: buildSessionPanel('a') + buildSessionPanel('b') + PANEL.replace('>', ' id="all">') + NOTICE,
  })
  await waitForText(getCard(page.locator('#b')), 'second')
  await waitForText(getCard(page.locator('#all')), '1 more waiting')
  assert.doesNotMatch(await getCard(page.locator('#a')).innerText(), /more waiting/)
  await getReasonBox(page.locator('#a')).fill('shared')
  await waitForValue(getReasonBox(page.locator('#all')), 'shared')
  assert.equal(await getReasonBox(page.locator('#b')).inputValue(), '')
  await page.locator('#a').evaluate(panel => panel.remove())
  host.settleRequest('hitl:1')
  await waitForText(getCard(page.locator('#all')), 'second')
  assert.equal(host.sockets.length, 1)
})

test('removing the elements frees their socket, timers, listeners and nodes', async t => {
  const origin = await serveBlankPage(t)
  const host = await startHost(t, { config: `allowedOrigins = ["${origin}"]\n[[protect]]\ntool = "deploy"\nreject = { feedback = true }\ncountdown = { seconds = 600 }` })
  host.startAsk({ toolName: 'deploy', arguments: { target: 'staging' } })
  const page = await newPage(t)
  await page.addInitScript(() => {
    window.timers = new Set()
    for (const [setterName, clearerName] of [['setInterval', 'clearInterval'], ['setTimeout', 'clearTimeout']]) {
      const [setTimer, clearTimer] = [window[setterName], window[clearerName]]
      window[setterName] = (callback, delayMs) => {
        const id = setTimer(() => (setterName === 'setTimeout' && window.timers.delete(id), callback()), delayMs)
        window.timers.add(id)
        return id
      }
      window[clearerName] = id => (window.timers.delete(id), clearTimer(id))
    }
  })
  await page.goto(origin)
  const devtools = await page.context().newCDPSession(page)
  const getStatus = async () => (await fetch(`${host.endpoint}/status`)).json()
  const getDomCounters = async () => {
    await devtools.send('HeapProfiler.collectGarbage')
    const { nodes, jsEventListeners } = await devtools.send('Memory.getDOMCounters')
    return { nodes, jsEventListeners }
  }
  // Avoid locators here, because they retain references to the matched nodes.
  const mountAndUnmount = async () => {
    const attributes = `endpoint="${host.endpoint}" token="${host.token}"`
    await page.evaluate(html => (document.body.innerHTML = html), `<hitl-panel ${attributes}></hitl-panel><hitl-notice ${attributes}></hitl-notice>`)
    await waitUntil(() => page.evaluate(() => Boolean(document.querySelector('hitl-panel').shadowRoot.querySelector('.message textarea'))))
    assert.equal((await getStatus()).clients, 1)
    await page.evaluate(() => document.body.replaceChildren())
    await waitUntil(async () => (await getStatus()).clients === 0)
    await waitUntil(() => page.evaluate(() => window.timers.size === 0))
  }
  await mountAndUnmount()
  const baseline = await getDomCounters()
  for (let round = 0; round < 5; round++) await mountAndUnmount()
  await waitUntil(async () => {
    const counters = await getDomCounters()
    return counters.nodes <= baseline.nodes && counters.jsEventListeners <= baseline.jsEventListeners
  }, `the page to hold no more than ${JSON.stringify(baseline)}`)
})

test('a page on another origin works only when the host lists it', async t => {
  const [allowedOrigin, otherOrigin] = [await serveBlankPage(t), await serveBlankPage(t)]
  const host = await startHost(t, { config: `allowedOrigins = ["${allowedOrigin}"]` })
  const run = host.startRun(['touch', 'm'])
  const page = await newPage(t)
  const embedPanel = async origin => {
    await page.goto(origin)
    await page.evaluate(properties => document.body.append(Object.assign(document.createElement('hitl-panel'), properties)), { endpoint: host.endpoint, token: host.token })
  }
  await embedPanel(otherOrigin)
  await page.getByText('allows this page’s origin').waitFor()
  await embedPanel(allowedOrigin)
  await getButton(page, 'Approve').click()
  assert.equal((await run.done).code, 0)
})

test('an embedded panel has no global shortcuts', async t => {
  const page = await openHostlessPanel(t, createRequest({ countdown: createCountdown(900_000) }))
  await waitUntilDecidable(page)
  for (const key of ['Alt+a', 'Alt+r', 'Enter', 'Control+Enter', 'Escape']) await page.keyboard.press(key)
  assert.deepEqual(await page.getDecisions(), [])
})
