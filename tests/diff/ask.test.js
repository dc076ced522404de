// Tests reviewing edits of real files, from `hitl ask` through the review page to the verdict.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { generateChangedLines, generateLines, getViewer } from './support.js'

async function setUpReview(t, contents) {
  const host = await startHost(t)
  host.writeFile('f.txt', contents)
  const viewer = getViewer(await host.openPage())
  const submitCall = (toolName, input, call) => host.startAsk({ toolName, arguments: { file_path: 'f.txt', ...input }, cwd: host.workDir, ...call })
  const getLines = kind => viewer.grid.locator(`.diff-code.${kind}`).allTextContents()
  const getSummary = async () => viewer.page.locator('.diff-summary').textContent()
  return { host, submitCall, getLines, getSummary, ...viewer }
}

test('an edit of several lines of a CRLF file shows one changed line', async t => {
  const { submitCall, getLines, getSummary, getButton, page } = await setUpReview(t, 'a\r\nb\r\nc\r\n')
  const client = submitCall('edit', { old_string: 'a\nb', new_string: 'a\nB' })
  assert.equal(await getSummary(), 'edit · f.txt (modify): 1 insertion, 1 deletion')
  assert.deepEqual([await getLines('removed'), await getLines('added')], [['b'], ['B']])
  assert.equal(await page.locator('.diff-notice').count(), 0)
  await getButton('Approve').click()
  assert.equal((await client.waitForVerdict()).run, true)
})

test('dollar signs in the new text are previewed as they are', async t => {
  const { submitCall, getCodeCell } = await setUpReview(t, 'id=X;end')
  submitCall('edit', { old_string: 'X', new_string: "$$-$&-$'" })
  assert.equal(await getCodeCell(1).textContent(), "id=$$-$&-$';end")
})

test('a save while the card is open voids the approval, and the card shows it being removed', async t => {
  const { host, submitCall, getLines, getCodeCell, getButton, page } = await setUpReview(t, 'one\n')
  const client = submitCall('write', { content: 'two\n' })
  await getCodeCell(1).waitFor()
  host.writeFile('f.txt', 'one\nmine\n')
  await getButton('Approve').click()
  await page.getByText('that approval is void').waitFor()
  assert.deepEqual(await getLines('removed'), ['one', 'mine'])
  await getButton('Reject').click()
  assert.equal((await client.waitForVerdict()).run, false)
})

test('choices carry over to the changed file without undoing the save', async t => {
  const { host, submitCall, getHunk, addComment, getButton, page } = await setUpReview(t, generateChangedLines(40, { 10: 'old', 30: 'old' }))
  const client = submitCall('edit', { old_string: 'old', new_string: 'new', replace_all: true }, { canEdit: true })
  await getHunk(2).getByRole('button', { name: 'Drop' }).click()
  await addComment(10, 'Only here.')
  host.writeFile('f.txt', `saved\n${host.readFile('f.txt')}`)
  await getButton('Run my version').click()
  await page.getByRole('textbox', { name: 'Comment on line 11' }).waitFor()
  await getButton('Run my version').click()
  const { run, arguments: { old_string, new_string } } = await client.waitForVerdict()
  assert.equal(run, true)
  assert.equal(host.readFile('f.txt').replaceAll(old_string, () => new_string), `saved\n${generateChangedLines(40, { 10: 'new', 30: 'old' })}`)
})

test('choices that no longer apply to the changed file are reported, and typed text is kept', async t => {
  const { host, submitCall, getHunk, getButton, page } = await setUpReview(t, generateChangedLines(40, { 10: 'old', 30: 'old' }))
  submitCall('edit', { old_string: 'old', new_string: 'new', replace_all: true }, { canEdit: true })
  await getHunk(2).getByRole('button', { name: 'Drop' }).click()
  await getHunk(1).getByRole('button', { name: 'Edit' }).click()
  await page.getByRole('textbox', { name: 'Your text for line 10' }).fill('mine')
  host.writeFile('f.txt', generateChangedLines(40, { 10: 'old one', 30: 'old two' }))
  await getButton('Run my version').click()
  await page.getByText('A change that you dropped is different now').waitFor()
  await page.reload()
  await page.getByText('A change that you dropped is different now').waitFor()
  await page.getByText('One of your edits no longer fits').waitFor()
  assert.equal(await page.getByRole('textbox', { name: 'Detached replacement' }).inputValue(), 'mine')
  await getButton('Approve').waitFor()
})

test('a rewrite of 50,000 lines has exact counts, an end that can be reached, and a working Reject', async t => {
  const { submitCall, getSummary, grid, rows, getCodeCell, waitUntilInView, getButton } = await setUpReview(t, generateLines(50_000, lineNumber => `old ${lineNumber}`))
  const client = submitCall('write', { content: generateLines(50_000, lineNumber => `new ${lineNumber}`) })
  assert.equal(await getSummary(), 'write · f.txt (modify): 50000 insertions, 50000 deletions')
  await grid.press('End')
  await waitUntilInView(getCodeCell(50_000))
  assert((await rows.count()) < 100)
  await getButton('Reject').click()
  assert.equal((await client.waitForVerdict()).code, 'HITL_REJECTED')
})

test('a new line of 2 MB can be read to its end', async t => {
  const { submitCall, getSummary, grid, waitUntilInView } = await setUpReview(t, 'short\n')
  submitCall('write', { content: `${'word '.repeat(400_000)}finish\n` })
  assert.equal(await getSummary(), 'write · f.txt (modify): 1 insertion, 1 deletion')
  await grid.press('End')
  await waitUntilInView(grid.getByText('finish'))
})

async function keepFirstDropSecond({ getHunk, addComment, page }) {
  await getHunk(2).getByRole('button', { name: 'Drop' }).click()
  await addComment(38, 'It is quoted elsewhere.')
  await page.getByRole('textbox', { name: 'Reason or note' }).fill('leave the footer')
}
const proposedArguments = { content: generateChangedLines(40, { 2: 'header', 38: 'footer' }) }

test('a partial approval runs only the kept hunk, and the model is informed of the dropped hunk', async t => {
  const viewer = await setUpReview(t, generateLines(40))
  const client = viewer.submitCall('write', proposedArguments, { canEdit: true })
  await keepFirstDropSecond(viewer)
  await viewer.getButton('Run my version').click()
  const verdict = await client.waitForVerdict()
  assert.deepEqual([verdict.run, verdict.arguments.content], [true, generateChangedLines(40, { 2: 'header' })])
  for (const expectedText of ['+header', '-footer', 'leave the footer', 'f.txt, line 38', '> footer', 'It is quoted elsewhere.']) {
    assert(verdict.message.includes(expectedText), `${expectedText} is missing from: ${verdict.message}`)
  }
})

test('where arguments cannot be rewritten nothing runs, and the retry is recognised as the user’s version', async t => {
  const viewer = await setUpReview(t, generateLines(40))
  const client = viewer.submitCall('write', proposedArguments)
  await keepFirstDropSecond(viewer)
  await viewer.getButton('Send edits to agent').click()
  const { run, code } = await client.waitForVerdict()
  assert.deepEqual([run, code], [false, 'HITL_REVISED'])
  viewer.submitCall('write', { content: generateChangedLines(40, { 2: 'header' }) })
  await viewer.page.getByText('This is your own version').waitFor()
})

test('dropping all of a new file does not create an empty one', async t => {
  const { submitCall, getButton } = await setUpReview(t, '')
  const client = submitCall('write', { file_path: 'new.txt', content: 'text\n' }, { canEdit: true })
  await getButton('Drop').click()
  await getButton('Run my version').click()
  assert.equal((await client.waitForVerdict()).run, false)
})

test('a retry after a rejection can be compared with what was rejected', async t => {
  const { submitCall, getLines, getButton, page } = await setUpReview(t, generateLines(40))
  const client = submitCall('write', proposedArguments)
  await getButton('Reject').click()
  await client.waitForVerdict()
  submitCall('write', { content: generateChangedLines(40, { 2: 'header', 38: 'better' }) })
  await getButton('What changed since').click()
  await page.getByText('Showing only what changed').waitFor()
  assert.deepEqual([await getLines('removed'), await getLines('added')], [['footer'], ['better']])
})

test('a binary file asks, and reports why there is no preview', async t => {
  const { submitCall, page, grid } = await setUpReview(t, Buffer.from([0x89, 0, 1, 2]))
  submitCall('write', { content: 'text\n' })
  await page.getByText('No preview: the file is binary.').waitFor()
  assert.equal(await grid.count(), 0)
})
