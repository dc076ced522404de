// Runs axe-core on every view, in the light and dark colour schemes.
import { test } from 'node:test'
import { auditAccessibility } from '../support/audit.js'
import { startHost } from '../support/host.js'
import { NOTICE, PANEL, waitUntilDecidable, getButton, getCard, createCountdown, createField, getNotice, getReasonBox, createRequest, openWithMockHost, waitForText, getTextbox } from './support.js'

test('the review page has no serious accessibility violation in any view', async t => {
  const host = await startHost(t, { config: 'bashAllow = ["pwd"]\n[[rules]]\naction = "deny"\ntool = "drop"' })
  const page = await host.openPage({ reducedMotion: 'reduce' })
  await page.getByText('Nothing is waiting').waitFor()
  await auditAccessibility(page, 'the empty inbox')

  host.startAsk({ toolName: 'bash', agent: 'claude', arguments: { command: 'pwd && git log -3' } })
  await getButton(page, 'Always allow…').click()
  await page.getByRole('checkbox', { name: /Select all/ }).check()
  await auditAccessibility(page, 'a command, its rule and a selection')
  await getButton(page, 'Save and approve').click()
  await page.getByText('Nothing is waiting').waitFor()

  host.writeFile('a.js', 'let a = 1 // one\nlet b = "two"\n')
  host.startAsk({ toolName: 'edit', arguments: { file_path: 'a.js', old_string: 'two', new_string: 'three' } })
  await waitUntilDecidable(page)
  await auditAccessibility(page, 'an edit')
  await getButton(page, 'Reject').click()

  await getButton(page, 'History').click()
  await waitForText(page.getByRole('article'), 'HITL_REJECTED')
  await auditAccessibility(page, 'the history')
  await getButton(page, 'Rules').click()
  await getButton(page, 'Add a rule').click()
  await getButton(page, 'Revoke').waitFor()
  await auditAccessibility(page, 'the rules')
  await getButton(page, 'Keyboard shortcuts').click()
  await auditAccessibility(page, 'the shortcuts')
})

test('the panel and the notice have no serious accessibility violation', async t => {
  const fields = [
    createField('target', 'sta\u200Bging', { description: 'Where to' }),
    createField('notes', '# Notes\n\n- [a link](https://example.com)\n- `code`', { render: 'markdown' }),
    createField('options', '{}\n'.repeat(50), { render: 'json', editable: false }),
    createField('name', 'blue'),
  ]
  const { page, host } = await openWithMockHost(t, [createRequest({ fields, labels: ['production'], countdown: createCountdown(900_000) }), createRequest({ id: 'hitl:2' })], {
    body: PANEL + NOTICE, reducedMotion: 'reduce',
  })
  host.onMessage = ({ type }) => (type === 'decide' ? { failure: { code: 'host-gone', message: 'The disk is full.' } } : {})
  await getTextbox(page, 'name').fill('green')
  await getReasonBox(page).fill('no')
  await getButton(getCard(page), 'Reject').click()
  await getButton(getCard(page), 'Try again').waitFor()
  await auditAccessibility(page, 'the panel')

  host.settleRequest('hitl:1', 'abort')
  await page.getByRole('region', { name: 'Not delivered' }).waitFor()
  await page.locator('hitl-panel').evaluate(panel => panel.remove())
  await waitUntilDecidable(getNotice(page))
  await auditAccessibility(page, 'the notice')
})
