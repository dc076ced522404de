// Tests loading drafts stored by an earlier release. That release wrote the files in stored-drafts/.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { generateChangedLines, generateLines } from '../diff/support.js'
import { startHost } from '../support/host.js'
import { connectReviewer } from '../support/protocol.js'
import { getButton } from './support.js'

const PLAN = '# Retries\n\nRetry five times, five seconds apart.\n\n- Drop the table\n- Keep the index\n'

/** Starts a call with `submit`, and opens its card with the stored draft `name`. */
async function openWithDraft(t, name, submit) {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const client = submit(host)
  const { id } = await reviewer.waitForRequest()
  // The digests are 64-bit integers, which JSON.parse would round.
  const json = fs.readFileSync(`${import.meta.dirname}/stored-drafts/${name}.json`, 'utf8').replace(/http:[^"]+/, host.endpoint)
  const page = await host.openPage()
  await page.evaluate(([key, json]) => localStorage.setItem(key, json), [`hitl:draft:${id}`, json])
  await page.reload()
  return { host, page, getVerdict: async () => JSON.parse((await client.done).stdout) }
}

test('a stored draft of a call loads completely', async t => {
  const { page, getVerdict } = await openWithDraft(t, 'call', host => host.startAsk({ toolName: 'deploy', arguments: { target: 'staging' }, canEdit: true }))
  await getButton(page, 'Run my version').click()
  const verdict = await getVerdict()
  assert.deepEqual(verdict.arguments, { target: 'canary' })
  assert.match(verdict.message, /A note\./)
})

test('a stored draft of an edit loads completely, and then follows a change of its file', async t => {
  const { host, page, getVerdict } = await openWithDraft(t, 'edit', host => {
    host.writeFile('f.txt', generateLines(40))
    const content = generateChangedLines(40, { 2: 'header', 20: 'middle', 40: 'footer' })
    return host.startAsk({ toolName: 'write', arguments: { file_path: 'f.txt', content }, cwd: host.workDir, canEdit: true })
  })
  await page.getByText('1 of 3 dropped · 1 edit · 2 comments').waitFor()
  host.writeFile('f.txt', generateChangedLines(40, { 11: 'line 11\nsaved' }))
  await getButton(page, 'Run my version').click()
  await page.getByText('that approval is void').waitFor()
  await getButton(page, 'Run my version').click()
  const { arguments: { content }, message } = await getVerdict()
  assert.equal(content, generateChangedLines(40, { 20: 'middle', 40: 'mine' }))
  assert.match(message, /A note\..*line 20 of your proposal:\n> middle\nWhy this\?.*line 20 of the file as it was:\n> line 19\nOld side\./s)
})

test('a stored draft of a plan loads completely, and then follows a change of its file', async t => {
  const { host, page, getVerdict } = await openWithDraft(t, 'plan', host => {
    host.writeFile('plan.md', PLAN)
    return host.startCli(['plan', 'plan.md'])
  })
  await getButton(page, 'Approve with 3 remarks').waitFor()
  host.writeFile('plan.md', `Draft.\n\n${PLAN}`)
  await getButton(page, 'Approve with 3 remarks').click()
  await page.getByText('your approval was not used').waitFor()
  await getButton(page, 'Approve with 3 remarks').click()
  assert.match((await getVerdict()).message, /A note\..*Line 5, character 19, replace:\n> five\n\nWith: ten.*Line 7, strike out:\n> Drop the table.*Line 8:\n> index\n\nComment: Which one\?/s)
})
