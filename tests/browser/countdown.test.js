// Tests the countdown's three timeout actions, pausing and rendering.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { getViewer } from '../diff/support.js'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { connectReviewer } from '../support/protocol.js'
import { getButton, getCard, createCountdown, getCssValue, waitForHidden, openHostlessPanel, getReasonBox, createRequest, openWithMockHost, waitForText, stopClock, getTextbox } from './support.js'

const buildMountConfig = (tool, countdown) => `[[protect]]\ntool = "${tool}"\nreject = { feedback = true }\ncountdown = { ${countdown} }\n`
const getTimer = page => getCard(page).getByRole('timer')

describe('the three timeout actions', { concurrency: true }, () => {
  for (const [action, shouldRun, message] of [['approve', true], ['reject', false, /policy/], ['notify', false, /user/]]) {
    test(`a countdown that ends in ${action} settles the call, and removes its card`, async t => {
      const host = await startHost(t, { config: buildMountConfig('deploy', `seconds = 1, action = "${action}"`) })
      const page = await host.openPage()
      await page.getByText('Nothing is waiting').waitFor()
      const client = host.startAsk({ toolName: 'deploy', arguments: { target: 'staging' } })
      const verdict = await client.waitForVerdict()
      assert.deepEqual([verdict.run, verdict.outcome], [shouldRun, 'timeout'])
      if (message) assert.match(verdict.message, message)
      await getButton(page, 'History').click()
      await waitForText(page.getByRole('article'), 'By timeout')
      assert.equal(await page.title(), 'hitl')
      await getButton(page, 'Inbox').click()
      await page.getByText('Nothing is waiting').waitFor()
    })
  }
})

describe('an approving countdown', { concurrency: 2 }, () => {
  const deployCall = { toolName: 'deploy', arguments: { to: 'everyone@' } }
  const writeCall = { toolName: 'write', arguments: { file_path: 'f.txt', content: 'new\n' } }
  const editField = page => getTextbox(page, 'to').fill('me@')
  for (const [name, call, interact, leaveCard, shouldRun = false] of [
    ['runs a card that was only looked at', deployCall, page => getTextbox(page, 'to').click(), page => page.close(), true],
    ['refuses a card with an edit', deployCall, editField, page => getCard(page).getByRole('heading').first().click()],
    ['refuses a card with an emptied field after the page closes', deployCall, page => getTextbox(page, 'to').fill(''), page => page.close()],
    ['refuses a card with a reason after a reload', deployCall, page => getReasonBox(page).fill('not yet'), page => page.reload()],
    ['refuses a card with a dropped hunk', writeCall, page => getButton(page, 'Drop').click(), page => page.close()],
    ['refuses a card with a comment', writeCall, page => getViewer(page).addComment(1, 'why?'), page => page.close()],
  ]) {
    test(name, async t => {
      const host = await startHost(t, { config: buildMountConfig('*', 'seconds = 4, action = "approve"') })
      const [page, reviewer] = [await host.openPage(), await connectReviewer(t, host)]
      const client = host.startAsk({ ...call, cwd: host.workDir, canEdit: true })
      const { id } = await reviewer.waitForRequest()
      await reviewer.setHold(id, true)
      await getCard(page).getByTitle('then approved').waitFor()
      await interact(page)
      if (!shouldRun) await getCard(page).getByText('then the agent is told to wait').waitFor()
      await leaveCard(page)
      await reviewer.setHold(id, false)
      const verdict = await client.waitForVerdict()
      assert.deepEqual([verdict.run, verdict.outcome], [shouldRun, 'timeout'])
    })
  }
})

test('the label changes once a pause has used up holdGraceMs', async t => {
  const host = await startHost(t, { config: `holdGraceMs = 100\n${buildMountConfig('deploy', 'seconds = 600, action = "approve"')}` })
  const page = await host.openPage()
  host.startAsk({ toolName: 'deploy' })
  await getCard(page).getByText('then approved').waitFor()
  await getReasonBox(page).focus()
  await getCard(page).getByText('then the agent is told to wait').waitFor()
})

test('the label changes once an ask rule is added', async t => {
  const host = await startHost(t, { config: buildMountConfig('deploy', 'seconds = 600, action = "approve"') })
  const page = await host.openPage()
  host.startAsk({ toolName: 'deploy' })
  await getCard(page).getByText('then approved').waitFor()
  assert.equal((await host.startCli(['rules', 'add', 'ask', '--tool', 'deploy']).done).code, 0)
  await getCard(page).getByText('then the agent is told to wait').waitFor()
})

test('a card with an approving countdown is read-only while disconnected, and a lost draft report is resent', async t => {
  const autoApprovingRequest = createRequest({ id: 'hitl:2', toolName: 'second', countdown: createCountdown(900_000, { action: 'approve' }) })
  const { page, host } = await openWithMockHost(t, [autoApprovingRequest])
  await getReasonBox(page).fill('not yet')
  await host.waitForMessage('draft')
  host.onMessage = () => undefined
  await host.sockets.at(-1).close()
  await page.getByText('Reconnecting…').waitFor()
  assert.equal(await getReasonBox(page).isEditable(), false)

  host.onMessage = () => ({})
  host.requests.unshift(createRequest())
  host.messages.length = 0
  await page.reload()
  assert.equal((await host.waitForMessage('draft')).id, 'hitl:2')
  await waitForText(getCard(page), 'deploy')
})

for (const [run, text] of [[true, 'the call was approved and runs'], [false, 'the call did not run']]) {
  test(`a timed-out card says that ${text}`, async t => {
    const { page, host } = await openWithMockHost(t, [createRequest({ modify: 'run-edited', countdown: createCountdown(900_000) })])
    await getTextbox(page, 'target').fill('canary')
    await getCard(page).getByText('Your version runs').waitFor()
    await stopClock(page)
    host.sendFrame({ type: 'settled', id: 'hitl:1', outcome: 'timeout', run })
    await waitForText(getCard(page).getByRole('alert'), text)
    assert.equal(await getCard(page).getByText('Your version runs').count(), 0)
  })
}

test('typing pauses the countdown in every tab, and leaving the box resumes it', async t => {
  const host = await startHost(t, { config: buildMountConfig('deploy', 'seconds = 600') })
  const [page, otherTab] = [await host.openPage(), await host.openPage()]
  const isHeld = async () => (await (await fetch(`${host.endpoint}/status`)).json()).pending[0].held
  host.startAsk({ toolName: 'deploy', arguments: { target: 'staging' } })
  await getReasonBox(page).fill('let me think')
  await Promise.all([waitForText(getTimer(page), 'Paused'), waitForText(getTimer(otherTab), 'Paused')])
  assert.equal(await isHeld(), true)
  await getCard(page).getByRole('heading').first().click()
  await waitForHidden(getTimer(otherTab).filter({ hasText: 'Paused' }))
  assert.equal(await isHeld(), false)

  await getReasonBox(page).focus()
  await waitUntil(isHeld)
  await page.close()
  await waitUntil(async () => !(await isHeld()))
})

test("the timer counts whole seconds from the frame, regardless of the host's clock", async t => {
  const { page, host } = await openWithMockHost(t, [])
  await stopClock(page)
  host.openRequest(createRequest({ countdown: createCountdown(11_200), createdAt: 4e12 }))
  await waitForText(getTimer(page), '12 s')
  assert.equal(await getCssValue(getTimer(page), 'animationName'), 'none')
  await getReasonBox(page).fill('redraws the card')
  await page.clock.runFor(1200)
  await waitForText(getTimer(page), '10 s')
  assert.equal(await getCssValue(getTimer(page), 'animationName'), 'pulse')
  await page.emulateMedia({ reducedMotion: 'reduce' })
  assert.equal(await getCssValue(getTimer(page), 'animationName'), 'none')
  await page.clock.runFor(10_000)
  await waitForText(getTimer(page), 'Timed out')
  assert(await getButton(page, 'Reject').isDisabled())
})

test('the paused state is shown only after the host acknowledges the hold', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest({ countdown: createCountdown(900_000) })])
  host.onMessage = ({ type }) => (type === 'hold' ? { failure: { code: 'host-gone', message: 'no' } } : {})
  await getReasonBox(page).focus()
  assert.equal((await host.waitForMessage('hold')).held, true)
  assert.doesNotMatch(await getCard(page).innerText(), /Paused|not delivered/)
  host.sendFrame({ type: 'holdAck', id: 'hitl:1', held: true, remainingMs: 20_000 })
  await waitForText(getTimer(page), '20 s · Paused')
  await page.clock.runFor(30_000)
  await waitForText(getTimer(page), '20 s · Paused')
  host.sendSnapshot()
  await waitForText(getTimer(page), /^\d{3} s$/)
})

test('a timed-out card stays for five seconds and no longer counts as waiting', async t => {
  const { page, host } = await openWithMockHost(t, [])
  await stopClock(page)
  host.openRequest(createRequest({ countdown: createCountdown(900_000) }))
  host.openRequest(createRequest({ id: 'hitl:2', toolName: 'second' }))
  await getCard(page).getByText('1 more waiting').waitFor()
  host.settleRequest('hitl:1', 'timeout')
  await getCard(page).getByText('the timeout policy decided').waitFor()
  assert(await getButton(page, 'Approve').isDisabled())
  await page.clock.runFor(4900)
  await waitForText(getTimer(page), 'Timed out')
  await page.clock.runFor(100)
  await waitForText(getCard(page), 'second')
  assert.equal(await page.getByText('more waiting').count(), 0)
})

test('the timer shows the timeout action', async t => {
  const page = await openHostlessPanel(t, createRequest({ countdown: createCountdown(900_000, { action: 'approve' }) }))
  await getCard(page).getByText('then approved').waitFor()
})
