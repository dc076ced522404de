// Tests deciding a real `hitl run` command on the review page.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { newPage, openBlankPage } from '../support/browser.js'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { waitUntilDecidable, getButton, getCard, waitForHidden, getReasonBox, waitForText, waitForValue, getTextbox } from './support.js'

async function startPendingRun(t, argv = ['touch', 'm']) {
  const host = await startHost(t)
  const page = await host.openPage()
  const run = host.startRun(argv)
  await getCard(page).waitFor()
  return { host, page, run }
}

test('approving runs the command, and not before', async t => {
  const { host, page, run } = await startPendingRun(t)
  await waitForValue(getTextbox(page, 'command'), 'touch m')
  await getCard(page).getByText(host.workDir).waitFor()
  assert.equal(host.readFile('m'), null)
  await getButton(page, 'Approve').click()
  assert.equal((await run.done).code, 0)
  assert.equal(host.readFile('m'), '')
  await page.getByText('Nothing is waiting').waitFor()
})

test('rejecting runs nothing and prints the reason', async t => {
  const { host, page, run } = await startPendingRun(t)
  await getReasonBox(page).fill('not on a Friday')
  await getButton(page, 'Reject').click()
  const { code, stderr } = await run.done
  assert.equal(code, 126)
  assert.match(stderr, /not on a Friday/)
  assert.equal(host.readFile('m'), null)
})

test('an edited command runs instead of the original', async t => {
  const { host, page, run } = await startPendingRun(t)
  await getTextbox(page, 'command').fill('touch n')
  await getButton(page, 'Run my version').click()
  assert.equal((await run.done).code, 0)
  assert.deepEqual([host.readFile('m'), host.readFile('n')], [null, ''])
})

test('a note reaches the agent with an approval', async t => {
  const host = await startHost(t, { config: '[[protect]]\ntool = "deploy"' })
  const page = await host.openPage()
  const client = host.startAsk({ toolName: 'deploy', arguments: { target: 'staging' } })
  await getButton(page, 'Add a note').click()
  await getTextbox(page, 'Note').fill('tell me when it is up')
  await getButton(page, 'Approve').click()
  const verdict = await client.waitForVerdict()
  assert.equal(verdict.run, true)
  assert.match(verdict.message, /tell me when it is up/)
})

test('the card is removed when its client is killed', async t => {
  const { page, run } = await startPendingRun(t)
  await run.kill()
  await waitForHidden(getCard(page))
})

test('with two tabs the first decision applies, and both cards close', async t => {
  const { host, page, run } = await startPendingRun(t)
  const lateTab = await page.context().newPage()
  // Buffer the `settled` frames of `lateTab` until it has sent its own decision.
  let flushFrames
  await lateTab.routeWebSocket('**/socket', socket => {
    const [server, bufferedFrames] = [socket.connectToServer(), []]
    server.onMessage(text => (text.includes('"settled"') ? bufferedFrames.push(text) : socket.send(text)))
    flushFrames = () => bufferedFrames.forEach(text => socket.send(text))
  })
  await lateTab.goto(host.origin)
  await waitUntilDecidable(lateTab)
  await getButton(page, 'Reject').click()
  assert.equal((await run.done).code, 126)
  await getButton(lateTab, 'Approve').click()
  await waitForText(lateTab.getByRole('alert'), 'not delivered')
  flushFrames()
  await Promise.all([waitForHidden(getCard(page)), waitForHidden(getCard(lateTab))])
  assert.equal(host.readFile('m'), null)
})

test('a double-click settles only the first of two cards', async t => {
  const { host, page, run } = await startPendingRun(t)
  host.startRun(['touch', 'n'])
  await waitUntil(async () => (await page.title()).startsWith('(2)'))
  await waitUntilDecidable(page)
  await getButton(page, 'Approve').click()
  await run.done
  await waitForValue(getTextbox(page, 'command'), 'touch n')
  await getButton(page, 'Approve').hover()
  await waitUntilDecidable(page)
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  assert(await getButton(page, 'Approve').isEnabled())
  assert.equal(host.readFile('n'), null)
  await getButton(page, 'Approve').click()
  await waitUntil(() => host.readFile('n') === '')
})

test('the card lists inner commands and written files, or reports why it cannot', async t => {
  const host = await startHost(t, { config: 'bashAllow = ["ls"]' })
  const page = await host.openPage()
  host.startAsk({ toolName: 'bash', arguments: { command: 'ls && touch m > notes.txt' } })
  await waitForText(page.locator('[data-covered=true]'), 'ls')
  await waitForText(page.locator('[data-covered=false]'), 'touch m')
  await waitForText(page.locator('.written'), 'notes.txt')
  await getButton(page, 'Reject').click()
  host.startAsk({ toolName: 'bash', arguments: { command: "echo 'oops" } })
  await getCard(page).getByText('could not be parsed').waitFor()
})

test('the page keeps its token and clears it from the address', async t => {
  const { host, page } = await startPendingRun(t)
  assert.equal(page.url(), `${host.origin}/`)
  await page.goto(`${host.endpoint}/`)
  await getCard(page).waitFor()
})

test('a page without a reviewer token sees nothing until it gets one', async t => {
  const { host } = await startPendingRun(t)
  const page = await newPage(t)
  await page.goto(host.origin)
  await page.getByText('this page has no token').waitFor()
  await page.goto('about:blank')
  await page.goto(`${host.origin}/#token=${host.readAgentToken()}`)
  await page.getByText('refused this page’s token').waitFor()
  assert.equal(await getCard(page).count(), 0)
  await page.goto(host.reviewUrl)
  await getCard(page).waitFor()
  assert.equal(page.url(), `${host.origin}/`)
})

test('the page uses an injected channel when it has no link', async t => {
  const { host } = await startPendingRun(t)
  const page = await newPage(t)
  await page.addInitScript(token => (window.__DSH_HITL__ = { token, endpoint: '/dsh-hitl' }), host.token)
  await page.goto(host.origin)
  await getCard(page).waitFor()
})

test('a decision posted with no token, the agent token or from another origin is refused', async t => {
  const { host, page, run } = await startPendingRun(t)
  const status = await (await fetch(`${host.endpoint}/status?token=${host.token}`)).json()
  const body = JSON.stringify({ type: 'decide', id: status.pending[0].id, decision: { kind: 'approve' } })
  const postDecision = (sourcePage, token) => sourcePage.evaluate(
    ([url, body]) => fetch(url, { method: 'POST', body, headers: { 'content-type': 'application/json' } }).then(reply => reply.status, () => 'blocked'),
    [`${host.endpoint}/decide?token=${token}`, body],
  )
  const crossOriginPage = await openBlankPage(t)
  assert.deepEqual([await postDecision(page, ''), await postDecision(page, host.readAgentToken()), await postDecision(crossOriginPage, host.token)], [401, 401, 'blocked'])
  assert.equal(host.readFile('m'), null)
  assert.equal(await postDecision(page, host.token), 200)
  assert.equal((await run.done).code, 0)
})
