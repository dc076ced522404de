// Tests the review page's History tab.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { postCall } from '../support/protocol.js'
import { getButton, getCard, waitForHidden, getReasonBox, waitForText, getTextbox } from './support.js'

test('the history shows what was shown and sent back, and can be searched and filtered', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  const editedRun = host.startRun(['touch', 'm'])
  await getTextbox(page, 'command').fill('touch n')
  await getButton(page, 'Run my version').click()
  await editedRun.done
  await waitForHidden(getCard(page))
  host.writeFile('a.txt', 'old\n')
  const rejectedClient = host.startAsk({ toolName: 'write', arguments: { file_path: 'a.txt', content: 'new\n' } })
  await getReasonBox(page).fill('leave it alone')
  await getButton(page, 'Reject').click()
  await rejectedClient.done

  await getButton(page, 'History').click()
  const record = page.getByRole('article')
  await waitForText(record, /Rejected.*By a person.*-old.*\+new.*leave it alone.*HITL_REJECTED/s)
  await page.keyboard.press('j')
  await waitForText(record, /Ran edited.*touch m.*touch n/s)
  await page.getByRole('searchbox').fill('ALONE')
  await waitForText(record, 'leave it alone')
  assert.equal(await page.getByRole('listitem').count(), 1)
  await page.getByLabel('Result').selectOption('Approved')
  await page.getByText('No decisions found').waitFor()
  await getButton(page, 'Inbox').click()
  await getButton(page, 'History').click()
  assert.deepEqual([await page.getByRole('searchbox').inputValue(), await page.getByLabel('Result').inputValue()], ['ALONE', 'Approved'])
})

test('a plan that is kept in planning was sent back, not rejected', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  host.writeFile('plan.md', '# Split the store\n')
  const client = host.startCli(['plan', 'plan.md'])
  await getButton(page, 'Keep planning').click()
  await client.done
  await getButton(page, 'History').click()
  await waitForText(page.getByRole('article'), /Split the store.*Sent back/)
})

test('the history reaches older entries a page at a time', async t => {
  const host = await startHost(t, { config: '[[rules]]\naction = "allow"\ntool = "note"' })
  const page = await host.openPage()
  for (let index = 0; index < 130; index++) await postCall(host, { toolName: 'note', arguments: { text: `note ${index}` } })
  await getButton(page, 'History').click()
  await getButton(page, 'Show older').click()
  await page.getByText('note 0', { exact: true }).waitFor()
  assert.equal(await page.getByRole('listitem').count(), 130)
  await waitForHidden(getButton(page, 'Show older'))
})
