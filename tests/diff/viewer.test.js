// Tests the diff viewer's rendering and navigation.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { generateChangedLines, createFileDiff, generateLines, createPlainDiff, showCard } from './support.js'

const getTexts = locator => locator.allTextContents()
const getLineNumbers = rows => rows.evaluateAll(rows => rows.map(row => Number(row.dataset.line)))

test('two panes show numbers, signs, blanks and counts, and cannot be changed', async t => {
  const { page, rows, getButton } = await showCard(t, createPlainDiff('a\nb\nc\n', 'a\nc\nd\ne\n'))
  assert.equal(await page.locator('.diff-summary').textContent(), 'notes.txt: 2 insertions, 1 deletion')
  const cells = await rows.evaluateAll(rows => rows.map(row => [...row.querySelectorAll('[role=gridcell]')].map(cell => cell.textContent)))
  assert.deepEqual(cells, [['1', 'a', '1', 'a'], ['2−', 'b', ''], ['3', 'c', '2', 'c'], ['', '3+', 'd'], ['', '4+', 'e']])
  assert.equal(await getButton('Drop').count(), 0)
})

test('one column puts removals before additions, and the choice is remembered', async t => {
  const { page, getButton, reload } = await showCard(t, createPlainDiff('a\nb\n', 'x\ny\n'))
  assert.deepEqual(await getTexts(page.locator('.diff-code')), ['a', 'x', 'b', 'y'])
  await getButton('Show in one column (V)').click()
  await reload()
  assert.deepEqual(await getTexts(page.locator('.diff-code')), ['a', 'b', 'x', 'y'])
})

test('files whose lines would wrap in two panes start in one column, and a switch applies to every file', async t => {
  const generateLongLines = word => generateLines(3, lineNumber => `${word} ${lineNumber}${' and more'.repeat(8)}`)
  const { page, grid, getButton } = await showCard(t, ['a', 'b'].map(path => createFileDiff(generateLongLines('old'), generateLongLines('new'), { path })))
  assert.equal(await grid.and(page.locator('.unified')).count(), 2)
  await getButton('Show side by side (V)').first().click()
  assert.equal(await grid.and(page.locator('.split')).count(), 2)
})

test('changed words are marked, and code is coloured by its file name', async t => {
  const oldContent = `/* a comment\n${generateLines(9)}*/\nlet total = 1;\n`
  const { getCodeCell } = await showCard(t, createPlainDiff(oldContent, oldContent.replace('total', 'sum'), 'a.rs'))
  assert.deepEqual([await getTexts(getCodeCell(12, 'old').locator('del')), await getTexts(getCodeCell(12).locator('ins'))], [['total'], ['sum']])
  assert.deepEqual(await getTexts(getCodeCell(12).locator('.hl-keyword')), ['let'])
  assert.deepEqual(await getTexts(getCodeCell(10).locator('.hl-comment')), ['line 9'], 'the comment opens in a folded line')
})

test('the host theme gives the colours of changed lines', async t => {
  const { page, getCodeCell } = await showCard(t, createPlainDiff('a\n', 'b\n'))
  await page.evaluate(() => {
    document.body.style.setProperty('--dsw-alias-code-diff-added', 'rgb(1, 2, 3)')
    document.body.style.setProperty('--dsw-alias-code-diff-deleted', 'rgb(4, 5, 6)')
  })
  const getBackgroundColor = cell => cell.evaluate(element => getComputedStyle(element).backgroundColor)
  assert.deepEqual([await getBackgroundColor(getCodeCell(1)), await getBackgroundColor(getCodeCell(1, 'old'))], ['rgb(1, 2, 3)', 'rgb(4, 5, 6)'])
})

test('unchanged runs are folded, and expand by steps or at once', async t => {
  const { page, rows, getButton, getCodeCell } = await showCard(t, createPlainDiff(generateLines(110), generateChangedLines(110, { 10: 'x', 107: 'y' })))
  assert.deepEqual((await getLineNumbers(rows)).slice(0, 8), [7, 8, 9, 10, 11, 12, 13, 104])
  await getButton('Show the previous 20 lines').click()
  await getCodeCell(84).waitFor()
  await getButton('Show the next 20 lines').click()
  await getCodeCell(14).waitFor()
  await getButton('6 unchanged lines').click()
  await getCodeCell(1).waitFor()
  await getCodeCell(1).hover()
  await page.mouse.wheel(0, 500)
  await getButton('50 unchanged lines').waitFor()
})

test('wrapped lines stay aligned, and a run of spaces hides nothing', async t => {
  const { getCodeCell, grid } = await showCard(t, createPlainDiff('ls\nend\n', `ls${' '.repeat(400)}; touch m\nend\n`))
  const [leftCell, rightCell] = [await getCodeCell(2, 'old').boundingBox(), await getCodeCell(2).boundingBox()]
  assert.equal(leftCell.y, rightCell.y)
  assert((await getCodeCell(1).boundingBox()).height > 100)
  assert(await getCodeCell(1).evaluate(cell => cell.scrollWidth <= cell.clientWidth))
  assert(await grid.evaluate(grid => grid.scrollWidth <= grid.clientWidth))
})

test('markup stays text, and invisible characters are labelled and counted', async t => {
  const markup = '<img src=x onerror=alert(1)> &amp; "'
  const { page, getCodeCell } = await showCard(t, createPlainDiff('', `${markup}\ncat re\u200Bport\u202Etxt.sh\r!\nمرحبا بالعالم\n`, '<b>.html'))
  assert.equal(await getCodeCell(1).textContent(), markup)
  assert.equal(await getCodeCell(2).textContent(), 'cat reU+200BportU+202Etxt.shCR!')
  assert.deepEqual(await getTexts(page.locator('.diff .mark')), ['U+200B', 'U+202E', 'CR'])
  assert.deepEqual(await getTexts(page.locator('.diff-notice')), ['Added lines hold 3 invisible characters, the first in line 2.'])
  assert.equal(await page.locator('.diff-summary code').textContent(), '<b>.html')
})

test('changes that no row shows are stated', async t => {
  const cases = [
    ['a\r\nb\r\n', 'a\nb\n', 'Line endings change from CRLF to LF, on 2 otherwise unchanged lines.'],
    ['a\r\nb\r\n', 'a\r\nB\n', 'Line endings change from CRLF to mixed.'],
    ['\uFEFFa\n', 'a\n', 'The byte order mark (BOM) is removed.'],
    ['a\n', '\uFEFFa\n', 'A byte order mark (BOM) is added.'],
    ['a\n', 'a', 'The final newline is removed.'],
    ['a', 'a\n', 'A final newline is added.'],
    ['a\n', 'a\n', 'The two texts are the same.'],
    ['', '', 'The text is empty.'],
    ['\uFEFFa\r\n', '\uFEFFb\r\n'],
  ]
  const { page } = await showCard(t, cases.map(([oldContent, newContent], index) => createPlainDiff(oldContent, newContent, `${index}.txt`)))
  for (const [index, [, , ...expected]] of cases.entries()) {
    assert.deepEqual(await getTexts(page.locator('.diff').nth(index).locator('.diff-notice')), expected)
  }
  assert.deepEqual(await getTexts(page.locator('.diff').nth(1).locator('.diff-ending')), ['CRLF', 'LF'])
  assert.deepEqual(await getTexts(page.locator('.diff').nth(4).locator('.diff-ending')), ['no newline'])
})

test('a diff opens on its first change, and stays there when the window is resized', async t => {
  const { page, grid, getCodeCell } = await showCard(t, createPlainDiff('', generateLines(500)))
  await page.setViewportSize({ width: 500, height: 900 })
  await page.locator('.diff-grid.unified').waitFor()
  await getCodeCell(25).waitFor()
  assert.equal(await grid.evaluate(grid => grid.scrollTop), 0)
})

test('next and previous visit every change and wrap around', async t => {
  const { page, getButton, getCodeCell, waitUntilInView } = await showCard(t, createPlainDiff(generateLines(3000), generateLines(3000, lineNumber => (lineNumber % 100 ? `line ${lineNumber}` : 'x'))))
  const position = page.locator('.diff-position')
  assert.equal(await position.textContent(), '30 changes')
  for (let change = 1; change <= 5; change++) {
    await getButton('Next change (N)').click()
    await waitUntilInView(getCodeCell(change * 100))
    assert.equal(await position.textContent(), `${change}/30`)
  }
  for (let pressCount = 0; pressCount < 5; pressCount++) await page.keyboard.press('p')
  await waitUntilInView(getCodeCell(3000))
  assert.equal(await position.textContent(), '30/30')
})

test("a step shows the hunk's buttons, however its context wraps", async t => {
  const generateText = word => generateLines(300, lineNumber => (lineNumber % 100 === 50 ? word : `${lineNumber} ${'wraps '.repeat(10)}`))
  const { grid, getHunk } = await showCard(t, createFileDiff(generateText('old'), generateText('new')))
  for (const key of 'nn') await grid.press(key)
  assert((await getHunk(2).boundingBox()).y >= (await grid.boundingBox()).y)
})

test('next and previous continue into the other files, closed ones too', async t => {
  const files = Array.from({ length: 10 }, (_, index) => createFileDiff(generateLines(40), generateChangedLines(40, index === 1 ? {} : { 2: `top ${index}`, 38: `end ${index}` }), { path: `f${index}.txt` }))
  const { page, grid, waitUntilInView } = await showCard(t, files)
  await grid.first().focus()
  for (const [key, line] of [['n', 'top 0'], ['n', 'end 0'], ['n', 'top 2'], ['p', 'end 0'], ['p', 'top 0'], ['p', 'end 9']]) {
    await page.keyboard.press(key)
    await waitUntilInView(page.locator('.diff-grid:focus .cursor', { hasText: line }))
  }
})

test('"More below" scrolls through every line of every file', async t => {
  const files = ['a', 'b', 'c'].map(name => createFileDiff('', generateLines(50, lineNumber => `${name}${lineNumber}`), { path: `${name}/`.repeat(40) }))
  const { page } = await showCard(t, files)
  const seenCount = await page.locator('.card-scroller').evaluate(async body => {
    const [seenLines, moreButton] = [new Set(), body.querySelector('.card-more')]
    for (let isLast = false; !isLast; moreButton.click()) {
      for (let frameCount = 0; frameCount < 3; frameCount++) await new Promise(requestAnimationFrame)
      for (const cell of body.querySelectorAll('.diff-code')) {
        const { x, y } = cell.getBoundingClientRect()
        if (cell.contains(body.getRootNode().elementFromPoint(x + 5, y + 10))) seenLines.add(cell.textContent)
      }
      isLast = moreButton.hidden
    }
    return seenLines.size
  })
  assert.equal(seenCount, 150)
})

test('a long chain of calls wraps between its names', async t => {
  const { getCodeCell } = await showCard(t, createPlainDiff('a\n', `${'unwrap_or_default().'.repeat(6)}\n`, 'a.rs'))
  const rectCounts = await getCodeCell(1).locator('.hl-function').evaluateAll(names => names.map(name => name.getClientRects().length))
  assert.deepEqual(rectCounts, [1, 1, 1, 1, 1, 1])
})

test('scrolling passes every line in order without a jump, with few rows in the page', async t => {
  const unevenText = generateLines(400, lineNumber => `${lineNumber} ${'word '.repeat(lineNumber % 7 === 0 ? 60 : 1)}`)
  const { grid } = await showCard(t, createPlainDiff('', unevenText))
  const scrollThrough = deltaY => grid.evaluate(async (grid, deltaY) => {
    const waitForFrame = () => new Promise(resolve => requestAnimationFrame(resolve))
    const getRows = () => [...grid.querySelectorAll('[data-line]')]
    const getTop = row => row.getBoundingClientRect().top - grid.getBoundingClientRect().top
    const [seenLines, jumps] = [new Set(), []]
    let maxRowCount = 0
    for (let scrolledY = deltaY; scrolledY !== 0;) {
      const visibleRows = getRows().filter(row => getTop(row) + row.offsetHeight > 1 && getTop(row) < grid.clientHeight)
      visibleRows.forEach(row => seenLines.add(Number(row.dataset.line)))
      const [anchorRow, startScrollTop] = [visibleRows.at(deltaY > 0 ? -1 : 0), grid.scrollTop]
      const initialTop = getTop(anchorRow)
      grid.scrollTop += deltaY
      scrolledY = grid.scrollTop - startScrollTop
      await waitForFrame()
      if (Math.abs(initialTop - scrolledY - getTop(anchorRow)) > 1) jumps.push(anchorRow.dataset.line)
      maxRowCount = Math.max(maxRowCount, getRows().length)
    }
    return { seenCount: seenLines.size, jumps, hasFewRows: maxRowCount < 80 }
  }, deltaY)
  assert.deepEqual(await scrollThrough(230), { seenCount: 400, jumps: [], hasFewRows: true })
  assert.deepEqual(await scrollThrough(-230), { seenCount: 400, jumps: [], hasFewRows: true })
})

test('dragging the scroll bar reaches the middle and both ends of a million lines', async t => {
  const { grid, rows, getCodeCell, waitUntilInView } = await showCard(t, createPlainDiff('', 'x\n'.repeat(1_000_000)))
  await grid.evaluate(grid => grid.scrollTo(0, grid.scrollHeight / 2))
  await waitUntil(async () => Math.abs((await getLineNumbers(rows))[0] - 500_000) < 1000)
  await grid.evaluate(grid => grid.scrollTo(0, grid.scrollHeight))
  await waitUntilInView(getCodeCell(1_000_000))
  await grid.evaluate(grid => grid.scrollTo(0, 0))
  await waitUntilInView(getCodeCell(1))
})

test('a change in the middle of a 2 MB line is in view at once, and the rest can be opened', async t => {
  const line = Array.from({ length: 200_000 }, (_, index) => `item${index};`).join('')
  const { page, grid, waitUntilInView } = await showCard(t, createPlainDiff(line, line.replace('item100000;', 'changed;')))
  await waitUntilInView(grid.locator('ins', { hasText: 'changed' }))
  await grid.getByRole('button', { name: /unchanged parts/ }).first().click()
  await page.keyboard.press('End')
  await waitUntilInView(grid.getByText('item199999;'))
})

test('a diff too large to align says so, shows both texts and offers no dropping', async t => {
  const middle = '\n'.repeat(1_000_000)
  const { page, getCodeCell, getButton } = await showCard(t, createFileDiff(`a\n${middle}b\n`, `c\n${middle}d\n`))
  await page.getByText('Too large to align line by line').waitFor()
  assert.deepEqual([await getCodeCell(1, 'old').textContent(), await getCodeCell(1).textContent()], ['a', 'c'])
  assert(await getButton('Drop').isDisabled())
})

test('search matches folded, unrendered and removed lines', async t => {
  const oldContent = generateChangedLines(9000, { 4000: 'a Needle, folded', 8000: 'a needle, removed' })
  const newContent = generateLines(9000, lineNumber => (lineNumber === 4000 ? 'a Needle, folded' : lineNumber % 10 ? `line ${lineNumber}` : 'x'))
  const { page, grid, getCodeCell, getButton, waitUntilInView } = await showCard(t, createPlainDiff(oldContent, newContent))
  const count = page.getByRole('search').getByRole('status')
  await getButton('Find (/)').click()
  await page.keyboard.type('needle')
  await waitUntilInView(getCodeCell(4000).locator('.current'))
  assert.equal(await count.textContent(), '1/2')
  await page.keyboard.press('Enter')
  await waitUntilInView(getCodeCell(8000, 'old').locator('.current'))
  await page.getByRole('textbox').fill('Needle')
  assert.equal(await count.textContent(), '1/1', 'an uppercase letter makes the search case-sensitive')
  await page.getByRole('textbox').fill('thread')
  assert.equal(await count.textContent(), 'No match')
  await page.keyboard.press('Escape')
  assert(await grid.evaluate(grid => grid.matches(':focus')))
})

test('copying gives the text of one side, with no numbers or labels', async t => {
  const newContent = 'one\n\n\tt\u200Bwo\nlast'
  const { page, getCodeCell, getLineNumber, getButton } = await showCard(t, createPlainDiff('uno\n\ndos\nlast\n', newContent), { permissions: ['clipboard-read', 'clipboard-write'] })
  const readClipboard = () => page.evaluate(() => navigator.clipboard.readText())
  const copySelection = () => page.keyboard.press('ControlOrMeta+c').then(readClipboard)
  async function dragOver(side) {
    await getCodeCell(1, side).click()
    await getCodeCell(1, side).hover({ position: { x: 1, y: 10 } })
    await page.mouse.down()
    await getCodeCell(4, side).hover({ position: { x: 250, y: 10 } })
    await page.mouse.up()
  }
  await dragOver('new')
  assert.equal(await copySelection(), newContent)
  await dragOver('old')
  assert.equal(await copySelection(), 'uno\n\ndos\nlast')
  await getLineNumber(1).click()
  await getLineNumber(3).click({ modifiers: ['Shift'] })
  assert.equal(await copySelection(), 'one\n\n\tt\u200Bwo\n')
  await getButton('Copy the new text').click()
  await waitUntil(async () => (await readClipboard()) === newContent)
  await getButton('Show in one column (V)').click()
  await dragOver('new')
  assert.equal(await copySelection(), newContent)
})

test('several files are listed with their counts, and later ones open on demand', async t => {
  const files = Array.from({ length: 10 }, (_, index) => createFileDiff('a\n', `b${index}\nc\n`, { path: `f${index}.txt` }))
  const { page, grid, waitUntilInView } = await showCard(t, files)
  const list = page.getByRole('navigation', { name: 'Files' })
  assert.equal(await list.locator('strong').textContent(), '10 files +20 −10')
  assert.equal(await grid.count(), 8)
  for (const index of [9, 0]) {
    await list.getByRole('button', { name: `f${index}.txt +2 −1` }).click()
    await waitUntilInView(grid.getByText(`b${index}`))
    assert.equal(await grid.getByText(`b${index}`).count(), 1)
  }
  await page.getByRole('button', { name: 'Show the changes' }).first().click()
  assert.equal(await grid.getByText('b0').count(), 0)
})

test('the end can be reached in a page that removes the height limits', async t => {
  const files = { '/page.css': 'hitl-panel { --hitl-body-max: none; --hitl-block-max: none }' }
  const body = '<link rel="stylesheet" href="/page.css"><hitl-panel></hitl-panel>'
  const { grid, getCodeCell } = await showCard(t, createPlainDiff('', generateLines(500)), { body, files, csp: null })
  await grid.evaluate(grid => grid.scrollTo(0, grid.scrollHeight))
  await getCodeCell(500).waitFor()
})

test('rows are rendered again after the card is collapsed and expanded', async t => {
  const { page, grid, getCodeCell, getButton, waitUntilInView } = await showCard(t, createPlainDiff('', generateLines(500)))
  await grid.press('End')
  await waitUntilInView(getCodeCell(500))
  await getButton('Collapse').click()
  await getButton('Expand').click()
  await waitUntil(() => grid.evaluate(grid => {
    const { x, y } = grid.getBoundingClientRect()
    return grid.getRootNode().elementFromPoint(x + 50, y + 100)?.closest('[data-line]') != null
  }))
  await page.setViewportSize({ width: 360, height: 640 })
  await page.locator('.diff-grid.unified').press('Home')
  await waitUntilInView(getCodeCell(1))
})
