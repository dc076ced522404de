// Tests reviews whose file changes before the approved call runs.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { auditAccessibility } from '../support/audit.js'
import { startHost } from '../support/host.js'
import { connectReviewer } from '../support/protocol.js'
import { generateChangedLines, generateLines, getViewer } from './support.js'

const TWO_TARGETS = generateChangedLines(40, { 10: 'old', 30: 'old' })
const REPLACE_ALL = { old_string: 'old', new_string: 'new', replace_all: true }

/** Opens the card for an edit of `f.txt`, whose initial text is `contents`. */
async function startReview(t, contents, { toolName = 'edit', input = REPLACE_ALL } = {}) {
  const host = await startHost(t)
  host.writeFile('f.txt', contents)
  const viewer = getViewer(await host.openPage({ viewport: { width: 1280, height: 1100 }, reducedMotion: 'reduce' }))
  const { page } = viewer
  const client = host.startAsk({ toolName, arguments: { file_path: 'f.txt', ...input }, cwd: host.workDir, canEdit: true })
  await viewer.grid.waitFor()
  return {
    ...viewer, host, client,
    detached: page.getByRole('region', { name: 'Detached' }),
    clickInHunk: (position, name) => viewer.getHunk(position).getByRole('button', { name }).click(),
    /** Writes `text` to the file, clicks the button `name`, and waits for the replacement card. */
    async approveAfterFileChange(text, name = 'Run my version') {
      host.writeFile('f.txt', text)
      await viewer.getButton(name).click()
      await page.getByText('that approval is void').waitFor()
    },
    /** Clicks the button `name`, and returns the text that the approved call would write. */
    async getWrittenText(name = 'Run my version') {
      await viewer.getButton(name).click()
      const verdict = await client.waitForVerdict()
      assert.equal(verdict.run, true)
      const { content, old_string, new_string } = verdict.arguments ?? input
      return content ?? host.readFile('f.txt').replaceAll(old_string, () => new_string)
    },
  }
}

for (const sessionId of ['test-session', 'another-session']) {
  test(`a stale card keeps its position, is marked, and keeps its choices over a reload, ahead of a call of ${sessionId}`, async t => {
    const { host, page, getButton, addComment, clickInHunk, getWrittenText, client } = await startReview(t, TWO_TARGETS)
    const rows = page.locator('.row-title')
    host.startAsk({ toolName: 'second', sessionId })
    await rows.nth(1).waitFor()
    await clickInHunk(2, 'Drop')
    await addComment(10, 'Only here.')
    host.writeFile('f.txt', `saved\n${TWO_TARGETS}`)
    await getButton('Run my version').click()
    await rows.first().getByText('Changed').waitFor()
    await page.reload()
    await rows.first().getByText('Changed').click()
    assert.deepEqual(await rows.locator('b').allTextContents(), ['edit', 'second'])
    await page.getByRole('textbox', { name: 'Comment on line 11' }).waitFor()
    assert.equal(await page.getByRole('region', { name: 'Not delivered' }).count(), 0)
    assert.equal(await getWrittenText(), `saved\n${generateChangedLines(40, { 10: 'new', 30: 'old' })}`)
    assert.match((await client.waitForVerdict()).message, /line 11 .*\n> new\nOnly here\./)
  })
}

test('a stale card that arrives after the page has closed still gets its choices', async t => {
  const { host, page, getButton, clickInHunk, getWrittenText, client } = await startReview(t, TWO_TARGETS)
  const reviewer = await connectReviewer(t, host)
  await clickInHunk(2, 'Drop')
  host.writeFile('f.txt', `saved\n${TWO_TARGETS}`)
  client.child.kill('SIGSTOP')
  try {
    await getButton('Run my version').click()
    await page.getByText('Nothing is waiting').waitFor()
    await page.goto('about:blank')
  } finally {
    client.child.kill('SIGCONT')
  }
  await reviewer.waitForRequest()
  await page.goto(host.origin)
  assert.equal(await getWrittenText(), `saved\n${generateChangedLines(40, { 10: 'new', 30: 'old' })}`)
})

test('a stale card does not displace a card with a draft, and if it is withdrawn its text is kept', async t => {
  const { host, page, getButton, addComment, client } = await startReview(t, TWO_TARGETS)
  const showCard = toolName => page.locator('.row-title').getByText(toolName, { exact: true }).click()
  const reason = page.getByRole('dialog', { name: /second/ }).getByRole('textbox', { name: 'Reason or note' })
  host.startAsk({ toolName: 'second' })
  await showCard('second')
  await reason.fill('begun')
  await showCard('edit')
  await addComment(10, 'Only here.')
  host.writeFile('f.txt', `saved\n${TWO_TARGETS}`)
  await getButton('Approve').click()
  await page.locator('.row-title').getByText('Changed').waitFor()
  assert.equal(await reason.inputValue(), 'begun')
  await client.kill()
  await page.getByRole('region', { name: 'Not delivered' }).getByText('Only here.').first().waitFor()
})

test('a comment and an edit whose lines changed are detached, and sent with their quotes', async t => {
  const { page, addComment, clickInHunk, approveAfterFileChange, detached, grid, getWrittenText, client } = await startReview(t, TWO_TARGETS)
  await addComment(9, 'Is this right?')
  await addComment(11, 'Never mind.')
  await clickInHunk(2, 'Edit')
  await page.getByRole('textbox', { name: 'Your text for line 30' }).fill('mine')
  const savedText = `a\nb\nc\n${generateChangedLines(40, { 9: 'nine', 10: 'old', 11: 'eleven', 30: 'old two' })}`
  await approveAfterFileChange(savedText)
  await page.reload()
  await detached.waitFor()
  assert.deepEqual(await detached.locator('blockquote').allTextContents(), ['line 9', 'line 11', 'new'])
  assert.equal(await grid.getByRole('textbox').count(), 0)
  await auditAccessibility(page, 'detached comments')
  await detached.getByRole('button', { name: 'Delete' }).nth(1).dblclick()
  await detached.getByRole('textbox', { name: 'Detached comment' }).fill('Was this right?')
  assert.equal(await getWrittenText('Approve'), savedText.replaceAll('old', 'new'))
  const { message } = await client.waitForVerdict()
  assert.match(message, /comment on f\.txt, text from an earlier version.*\n> line 9\nWas this right\?/)
  assert.match(message, /replacement for f\.txt, text from an earlier version.*\n> new\nmine/)
  assert.doesNotMatch(message, /Never mind|f\.txt, line/)
})

test('a comment follows its context, and not the nearest line with the same text', async t => {
  const { page, addComment, approveAfterFileChange } = await startReview(t, TWO_TARGETS)
  await addComment(30, 'The second one.')
  await approveAfterFileChange(generateLines(20, lineNumber => `saved ${lineNumber}`) + TWO_TARGETS, 'Approve')
  assert.equal(await page.getByRole('textbox', { name: /^Comment on/ }).getAttribute('aria-label'), 'Comment on line 50')
})

test('a drop and an edit survive a change to a line beside them', async t => {
  const { page, clickInHunk, approveAfterFileChange, getWrittenText } = await startReview(t, TWO_TARGETS)
  await clickInHunk(1, 'Drop')
  await clickInHunk(2, 'Edit')
  await page.getByRole('textbox', { name: 'Your text for line 30' }).fill('mine')
  await approveAfterFileChange(generateChangedLines(40, { 9: 'nine', 10: 'old', 30: 'old', 31: 'thirty-one' }))
  assert.equal(await getWrittenText(), generateChangedLines(40, { 9: 'nine', 10: 'old', 30: 'mine', 31: 'thirty-one' }))
})

test('choices in a file that has lost its preview are reported, and their text is sent', async t => {
  const input = { content: generateChangedLines(40, { 10: 'new', 30: 'new' }) }
  const { page, clickInHunk, approveAfterFileChange, detached, getButton, client } = await startReview(t, TWO_TARGETS, { toolName: 'write', input })
  await clickInHunk(1, 'Drop')
  await clickInHunk(2, 'Edit')
  await page.getByRole('textbox', { name: 'Your text for line 30' }).fill('mine')
  await approveAfterFileChange(Buffer.from([0x89, 0, 1, 2]))
  await page.getByText('A change that you dropped is different now').waitFor()
  assert.equal(await detached.getByRole('textbox').inputValue(), 'mine')
  await getButton('Reject').click()
  assert.match((await client.waitForVerdict()).message, /> new\nmine/)
})
