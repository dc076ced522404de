// Tests the review page outside the card: void approvals and masked secrets.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { getButton, waitForHidden, getReasonBox, waitForText, waitForValue, getTextbox } from './support.js'

const getVoidNotice = page => page.getByRole('region', { name: 'Approved, but nothing ran' })

test('an approval that runs nothing stays on every tab with its text, until it is dismissed', async t => {
  const host = await startHost(t)
  const page = await host.openPage({ permissions: ['clipboard-read', 'clipboard-write'] })
  host.writeFile('f', 'one\n')
  const client = host.startAsk({ toolName: 'edit', arguments: { file_path: 'f', old_string: 'one', new_string: 'two' } })
  await getReasonBox(page).fill('Keep <b>this</b> short')
  host.writeFile('f', 'other\n')
  await getButton(page, 'Approve').click()
  assert.match((await client.waitForVerdict()).message, /Their note:\nKeep <b>this<\/b> short/)
  await waitForText(getVoidNotice(page).getByRole('alert'), 'a file changed after it was shown')

  await page.reload()
  await getButton(getVoidNotice(page), 'Copy').click()
  await waitUntil(async () => (await page.evaluate(() => navigator.clipboard.readText())) === 'Keep <b>this</b> short')
  const otherTab = await page.context().newPage()
  await otherTab.goto(host.origin)
  await getButton(getVoidNotice(otherTab), 'Dismiss').click()
  await waitForHidden(getVoidNotice(page))
})

test('a secret is unmasked on the card, and masked in the notification, the queue and the history', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  await page.addInitScript(() => {
    document.hasFocus = () => false
    window.Notification = class {
      static permission = 'granted'
      static requestPermission = async () => 'granted'
      constructor(_title, { body }) {
        window.notificationBody = body
      }
    }
  })
  await page.reload()
  await getButton(page, 'Desktop notifications').click()
  host.startRun(['true', '--token', 'hunter2'])
  await waitForValue(getTextbox(page, 'command'), 'true --token hunter2')
  assert.equal(await waitUntil(() => page.evaluate(() => window.notificationBody)), 'true --token [masked]')
  assert.equal(await page.locator('.row-headline').textContent(), 'true --token [masked]')

  await getButton(page, 'Approve').click()
  await page.getByText('Nothing is waiting').waitFor()
  await page.getByText('History', { exact: true }).click()
  await waitForText(page.locator('.record .field'), 'true --token [masked]')
  assert.equal(await page.getByText('hunter2').count(), 0)
})
