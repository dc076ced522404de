// Tests how each diff review action changes the decision.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { auditAccessibility } from '../support/audit.js'
import { suspendLongTimeouts } from '../support/browser.js'
import { generateChangedLines, createFileDiff, generateLines, showCard } from './support.js'

const createTwoHunkDiff = (file = {}) => createFileDiff(generateLines(40), generateChangedLines(40, { 2: 'header', 38: 'footer' }), file)
const buildExpectedFiles = (changes, path = 'notes.txt') => [{ path, text: generateChangedLines(40, changes) }]
const dropHunk = (card, position) => card.getHunk(position).getByRole('button', { name: 'Drop' }).click()

test('a file shows its summary, its resolved path and whether the preview is approximate', async t => {
  const { page } = await showCard(t, [
    createFileDiff('', 'a\n', { path: 'new.txt', operation: 'create', resolvedPath: '/app/new.txt' }),
    createFileDiff('a\nb\n', '', { path: 'link.txt', operation: 'delete', resolvedPath: '/elsewhere/link.txt', guess: true }),
    createFileDiff('', '', { path: 'logo.png', noPreview: 'binary' }),
  ], { request: { cwd: '/app' } })
  assert.deepEqual(await page.locator('.diff-summary').allTextContents(), [
    'edit · new.txt (create): 1 insertion, 0 deletions',
    'edit · link.txt (delete): 0 insertions, 2 deletions',
    'edit · logo.png (modify)',
  ])
  assert.deepEqual(await page.locator('.diff-resolved, .diff-notice').allTextContents(), [
    '/app/new.txt',
    'Writes to /elsewhere/link.txt',
    'This preview is a guess. The tool matches loosely and may write something else.',
    'No preview: the file is binary.',
  ])
})

for (const [modify, label] of [['run-edited', 'Run my version'], ['revise-request', 'Send edits to agent']]) {
  test(`dropping a hunk turns Approve into "${label}" under ${modify}`, async t => {
    const card = await showCard(t, createTwoHunkDiff(), { request: { modify } })
    await dropHunk(card, 2)
    assert.deepEqual(await card.decide(label), { kind: 'modify', files: buildExpectedFiles({ 2: 'header' }) })
  })
}

test('keeping everything again is a plain approval', async t => {
  const card = await showCard(t, createTwoHunkDiff())
  await card.getButton('Drop all').click()
  await card.page.getByText('2 of 2 dropped').waitFor()
  await card.getButton('Keep all').click()
  await card.getHunk(1).getByRole('button', { name: 'Edit' }).click()
  assert.deepEqual(await card.decide('Approve'), { kind: 'approve' })
})

test('a conversion of line endings can be dropped by itself', async t => {
  const card = await showCard(t, createFileDiff('a\r\nb\r\n', 'a\nB\n'))
  await card.page.locator('.diff-notice').getByRole('button', { name: 'Drop' }).click()
  assert.deepEqual((await card.decide('Run my version')).files, [{ path: 'notes.txt', text: 'a\r\nB\r\n' }])
})

test('dropping all restores the file byte for byte', async t => {
  const oldContent = `\uFEFF${generateLines(40).replaceAll('\n', '\r\n')}`
  const card = await showCard(t, createFileDiff(oldContent, generateChangedLines(40, { 2: 'header', 38: 'footer' })))
  await card.getButton('Drop all').click()
  assert.deepEqual((await card.decide('Run my version')).files, [{ path: 'notes.txt', text: oldContent }])
})

test('an edit counts as soon as it is typed, keeps CRLF, and can be previewed', async t => {
  const card = await showCard(t, createFileDiff('a\r\nb\r\nc\r\n', 'a\r\nB\r\nc\r\n'))
  await card.getHunk(1).getByRole('button', { name: 'Edit' }).click()
  const textbox = card.page.getByRole('textbox', { name: 'Your text for line 2' })
  assert.equal(await textbox.inputValue(), 'B\n')
  await textbox.fill('mine\ntoo')
  assert(await card.getButton('Drop').isDisabled(), 'dropping would discard what was typed')
  await card.getButton('Show my version').click()
  await card.getCodeCell(4).waitFor()
  assert.deepEqual(await card.grid.locator('.diff-code.added').allTextContents(), ['mine', 'too'])
  assert.deepEqual((await card.decide('Run my version')).files, [{ path: 'notes.txt', text: 'a\r\nmine\r\ntoo\r\nc\r\n' }])
})

test('undoing an edit restores the proposal', async t => {
  const card = await showCard(t, createTwoHunkDiff())
  await card.getLineNumber(4).click()
  await card.page.locator('.diff-actions').getByRole('button', { name: 'Edit' }).click()
  await card.page.keyboard.type(', mine')
  assert.equal(await card.page.getByRole('textbox').inputValue(), 'line 4, mine\n')
  await card.getButton('Run my version').waitFor()
  await card.getButton('Undo edit').click()
  assert.deepEqual(await card.decide('Approve'), { kind: 'approve' })
})

test('undoing an edit of a dropped hunk drops the hunk again, also after a reload', async t => {
  const card = await showCard(t, createTwoHunkDiff())
  await dropHunk(card, 1)
  await card.getHunk(1).getByRole('button', { name: 'Edit' }).click()
  await card.page.keyboard.type(', mine')
  await card.reload()
  await card.getButton('Undo edit').click()
  assert.deepEqual((await card.decide('Run my version')).files, buildExpectedFiles({ 38: 'footer' }))
})

test('typing the proposal over a dropped hunk keeps it once the box is closed', async t => {
  const card = await showCard(t, createFileDiff('a\n', 'b\n'))
  await dropHunk(card, 1)
  await card.getButton('Edit').click()
  await card.page.getByRole('textbox').fill('b\n')
  await card.getButton('Done').click()
  assert.deepEqual(await card.decide('Approve'), { kind: 'approve' })
})

for (const ending of ['\n', '\r\n', '']) {
  test(`retyping the last line keeps its ending, ${JSON.stringify(ending)}`, async t => {
    const firstLine = `a${ending || '\n'}`
    const card = await showCard(t, createFileDiff(`${firstLine}b${ending}`, `${firstLine}B${ending}`))
    await card.getButton('Edit').click()
    await card.page.getByRole('textbox').fill('mine')
    assert.deepEqual((await card.decide('Run my version')).files, [{ path: 'notes.txt', text: `${firstLine}mine${ending}` }])
  })
}

test('lines too long for a text box are refused with the reason', async t => {
  const card = await showCard(t, createFileDiff('a\n', `${'b'.repeat(300_000)}\n`))
  await card.getButton('Edit').click()
  assert.match(await card.page.getByRole('alert').textContent(), /more than 256 KB/)
})

test('comments carry their file, side, lines and quote, with a rejection too', async t => {
  const card = await showCard(t, createTwoHunkDiff())
  await card.addComment(2, 'Why remove this?', 'old')
  await card.getLineNumber(3).hover()
  await card.page.mouse.down()
  await card.getLineNumber(5).hover()
  await card.page.mouse.up()
  await card.getButton('Comment').click()
  await card.page.getByRole('textbox', { name: 'Comment on lines 3–5' }).fill('These belong together.')
  await card.addComment(1, 'Never mind.')
  await card.getButton('Delete').first().click()
  const commonFields = { path: 'notes.txt', kind: 'comment' }
  assert.deepEqual(await card.decide('Reject'), {
    kind: 'reject',
    comments: [
      { ...commonFields, side: 'old', line: 2, quote: 'line 2', text: 'Why remove this?' },
      { ...commonFields, side: 'new', line: 3, endLine: 5, quote: 'line 3\nline 4\nline 5', text: 'These belong together.' },
    ],
  })
})

test('a comment covers the lines whose text is selected', async t => {
  const card = await showCard(t, createTwoHunkDiff())
  await card.getCodeCell(2).hover({ position: { x: 10, y: 10 } })
  await card.page.mouse.down()
  await card.getCodeCell(4).hover({ position: { x: 30, y: 10 } })
  await card.page.mouse.up()
  await card.page.keyboard.press('c')
  await card.page.getByRole('textbox', { name: 'Comment on lines 2–4' }).press('Escape')
  await card.getCodeCell(1).click({ clickCount: 3 })
  await card.page.keyboard.press('c')
  await card.page.getByRole('textbox', { name: 'Comment on line 1', exact: true }).waitFor()
})

test("a selection's buttons stay above the edge at which the card clips its file", async t => {
  const files = [5, 30].map(count => createFileDiff('', generateLines(count), { path: `${count}.txt` }))
  const { page, grid } = await showCard(t, files)
  await page.locator('.card-more').waitFor()
  const clipEdge = (await page.locator('.card-more').boundingBox()).y
  await page.mouse.click((await grid.last().boundingBox()).x + 10, clipEdge - 15)
  const { y, height } = await page.locator('.diff-actions').boundingBox()
  assert(y + height <= clipEdge + 5, `they end at ${y + height}, below ${clipEdge}`)
})

test('choices in a large file survive a reload and a scroll, in a small draft', async t => {
  const proposedChanges = { 2: 'first', 20: 'second', 59_000: 'third' }
  const card = await showCard(t, createFileDiff(generateLines(60_000), generateChangedLines(60_000, proposedChanges)))
  await dropHunk(card, 1)
  await card.getHunk(2).getByRole('button', { name: 'Edit' }).click()
  await card.page.getByRole('textbox').fill('mine\n')
  await card.grid.press('End')
  await card.addComment(59_000, 'Good.')
  assert((await card.page.evaluate(() => JSON.stringify(localStorage).length)) < 2000)
  await card.reload()
  await card.page.getByText('1 of 3 dropped · 1 edit · 1 comment').waitFor()
  const { files, comments } = await card.decide('Run my version')
  assert(files[0].text === generateChangedLines(60_000, { 20: 'mine', 59_000: 'third' }))
  assert.deepEqual(comments.map(({ line, text }) => [line, text]), [[59_000, 'Good.']])
})

test('typing continues in a comment that was scrolled away, above or below', async t => {
  const card = await showCard(t, createFileDiff('', generateLines(2000), { operation: 'create' }))
  const scrollToFraction = async (fraction, line) => {
    await card.grid.evaluate((grid, fraction) => grid.scrollTo(0, grid.scrollHeight * fraction), fraction)
    await card.waitUntilInView(card.getCodeCell(line))
  }
  await card.grid.press('/')
  await card.page.keyboard.type('line 1000')
  await card.page.keyboard.press('Escape')
  await card.addComment(1000, 'rename this')
  for (const [fraction, line, words] of [[1, 2000, ' and the next'], [0, 1, ' one']]) {
    await scrollToFraction(fraction, line)
    await card.page.keyboard.type(words)
    await card.waitUntilInView(card.grid.locator('[data-line="1000"] + .diff-note:has(+ [data-line="1001"])'))
  }
  const { kind, comments } = await card.decide('Approve')
  assert.deepEqual([kind, comments[0].text], ['approve', 'rename this and the next one'])
})

test('each of several files has its own choices', async t => {
  const card = await showCard(t, [createTwoHunkDiff({ path: 'a.txt' }), createTwoHunkDiff({ path: 'b.txt' })])
  await card.getHunk(1).last().getByRole('button', { name: 'Drop' }).click()
  await card.getButton('Show the changes').last().click()
  assert.deepEqual((await card.decide('Run my version')).files, buildExpectedFiles({ 38: 'footer' }, 'b.txt'))
})

test('a retried file can show only what changed since it was sent back', async t => {
  const card = await showCard(t, createTwoHunkDiff({ rejectedText: generateChangedLines(40, { 2: 'header', 38: 'bad footer' }) }))
  const getRemovedLines = () => card.grid.locator('.diff-code.removed').allTextContents()
  await card.getButton('What changed since').click()
  await card.page.getByText('Approving applies the whole proposal').waitFor()
  assert.deepEqual(await getRemovedLines(), ['bad footer'])
  await card.getButton('Back to the proposal').click()
  assert.deepEqual(await getRemovedLines(), ['line 2', 'line 38'])
})

test('the card says when a proposal is the one sent back, or the user’s own', async t => {
  const { page } = await showCard(t, [createFileDiff('a\n', 'b\n', { path: 'a', rejectedText: 'b\n' }), createFileDiff('a\n', 'b\n', { path: 'b', ownVersion: true })])
  assert.deepEqual(await page.locator('.diff-notice').allTextContents(), [
    'This is the very text that you already sent back.',
    'This is your own version, exactly as you sent it back.',
  ])
})

test('nothing can be changed once the decision is sent', async t => {
  const card = await showCard(t, createTwoHunkDiff())
  await suspendLongTimeouts(card.page)
  await card.decide('Approve')
  for (const key of ['n', 'x', 'c', 'e']) await card.grid.press(key)
  assert(await card.getHunk(1).getByRole('button', { name: 'Drop', pressed: false }).isDisabled())
  assert.equal(await card.grid.getByRole('textbox').count(), 0)
  assert.equal(await card.page.getByText('Select a line number').count(), 0)
})

test('a whole review needs only the keyboard', async t => {
  const card = await showCard(t, createTwoHunkDiff())
  const { keyboard } = card.page
  const pressKeys = async (...keys) => {
    for (const key of keys) await keyboard.press(key)
  }
  await card.getButton('Copy the new text').focus()
  await pressKeys('Tab', 'n', 'x', 'ArrowDown', 'Shift+ArrowDown', 'c')
  await keyboard.type('next, drop')
  await pressKeys('Escape', 'n')
  const activeRowId = await card.grid.getAttribute('aria-activedescendant')
  assert.equal(await card.grid.locator(`#${activeRowId}`).getAttribute('data-line'), '38')
  await pressKeys('e', 'ControlOrMeta+a')
  await keyboard.type('mine')
  await pressKeys('ControlOrMeta+Enter')
  const { files, comments } = await card.decide('Run my version')
  assert.deepEqual(files, buildExpectedFiles({ 38: 'mine' }))
  assert.deepEqual(comments.map(({ line, endLine, text }) => [line, endLine, text]), [[3, 4, 'next, drop']])
})

for (const [lang, width] of [['en', 800], ['zh', 360]]) {
  test(`a review in progress fits and passes an accessibility audit: ${lang}, ${width}px`, async t => {
    const oldContent = `// Sums up.\nconst total: Money = add(1, "a");\n${generateLines(30)}last\r\n`
    const file = createFileDiff(oldContent, oldContent.replace(/Sums|const|Money|add|1(?=,)|"a"/g, word => ({ const: 'let', '"a"': '"b"' })[word] ?? `${word}2`).replace('last\r', 'end'), { path: 'a.ts' })
    const { page, grid, getLineNumber } = await showCard(t, file, { lang, reducedMotion: 'reduce', viewport: { width, height: 900 } })
    await getLineNumber(3).click()
    await page.keyboard.press('c')
    await getLineNumber(1).click()
    await auditAccessibility(page, 'a comment and a selection')
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth))
    assert.equal(await grid.locator('[data-old="2"] .diff-code').count(), width < 600 ? 1 : 2)
  })
}
