// Runs seeded random reviews on the real host and page. Set PROPTEST_CASES to run more seeds.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { connectReviewer } from '../support/protocol.js'
import { generateChangedLines, getViewer } from './support.js'

const CASE_COUNT = Number(process.env.PROPTEST_CASES ?? 4)
const STEP_COUNT = 14
const ORIGINAL = generateChangedLines(24, { 2: 'old a', 13: 'old b', 24: 'old c' })

/** Returns a function that generates a pseudo-random integer in [0, limit). */
function createRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b1)
  return limit => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * limit)
  }
}

for (let seed = 1; seed <= CASE_COUNT; seed++) {
  test(`what runs equals "Show my version", and all typed text is delivered or on the page: seed ${seed}`, async t => {
    const random = createRandom(seed)
    const host = await startHost(t)
    const reviewer = await connectReviewer(t, host)
    host.writeFile('f.txt', ORIGINAL)
    const page = await host.openPage({ viewport: { width: 1400, height: 2400 }, permissions: ['clipboard-read', 'clipboard-write'] })
    const { grid, getButton } = getViewer(page)
    const [toolName, input] = seed % 2
      ? ['edit', { old_string: 'old', new_string: 'new', replace_all: true }]
      : ['write', { content: ORIGINAL.replaceAll('old', 'new') }]
    const client = host.startAsk({ toolName, arguments: { file_path: 'f.txt', ...input }, cwd: host.workDir, canEdit: true })
    await reviewer.waitForRequest()
    await grid.waitFor()
    host.startAsk({ toolName: 'second' })
    await reviewer.waitForRequest()

    const acceptButton = page.locator('.card-actions .primary')
    const typedWords = new Set()
    let wordCount = 0
    const typeWord = async textbox => {
      const word = `typed${++wordCount}z`
      await textbox.fill(`${(await textbox.inputValue()).trimEnd()} ${word}`)
      typedWords.add(word)
    }
    /** Clicks one of the elements of `locator`, and returns false if there is none. */
    const clickRandom = async locator => {
      const count = await locator.count()
      if (count > 0) await locator.nth(random(count)).click()
      return count > 0
    }
    const showEditCard = async () => {
      await page.locator('.row-title').getByText(toolName, { exact: true }).click()
      await grid.locator('[data-line]').first().waitFor()
    }
    const reloadPage = async () => {
      await page.reload()
      await showEditCard()
    }
    const readEditedText = async () => {
      if ((await acceptButton.textContent()) !== 'Approve') {
        await getButton('Show my version').click()
        await page.getByText('Showing your version').waitFor()
      }
      await page.evaluate(() => navigator.clipboard.writeText(''))
      await getButton('Copy the new text').click()
      const text = await waitUntil(() => page.evaluate(() => navigator.clipboard.readText()))
      if (await getButton('Back to the proposal').count()) await getButton('Back to the proposal').click()
      return text
    }
    const actions = {
      toggleHunk: () => clickRandom(grid.locator('.diff-choice [aria-pressed=false]:enabled')),
      async edit() {
        await clickRandom(grid.locator('.diff-hunk').getByRole('button', { name: 'Edit' }))
        await typeWord(grid.locator('textarea:focus'))
      },
      async undoEdit() {
        const element = grid.locator('.diff-box:has(.code)').first()
        if (!(await element.count())) return
        for (const word of (await element.getByRole('textbox').inputValue()).split(/\s/)) typedWords.delete(word)
        await element.getByRole('button', { name: 'Undo edit' }).click()
      },
      async comment() {
        await clickRandom(grid.locator(`[data-old][data-new] .diff-gutter[data-side="${random(2) ? 'old' : 'new'}"]`))
        await getButton('Comment').click()
        await typeWord(grid.locator('textarea:focus'))
      },
      note: () => typeWord(page.getByRole('textbox', { name: 'Reason or note' })),
      reloadPage,
      async changeFile() {
        const fileLines = host.readFile('f.txt').split(/(?<=\n)/)
        // Dropping every hunk is a rejection, which a file change cannot void.
        if ((await readEditedText()) === fileLines.join('')) return
        const targets = fileLines.flatMap((line, index) => (line.startsWith('old') ? [index] : []))
        const index = Math.max(0, targets[random(targets.length)] - random(3))
        if (random(2)) fileLines[index] = fileLines[index].replace('\n', '!\n')
        else fileLines.splice(index, 0, `saved ${fileLines.length}\n`)
        host.writeFile('f.txt', fileLines.join(''))
        const previousCard = await page.getByRole('dialog', { name: /Approval request/ }).elementHandle()
        await acceptButton.click()
        await reviewer.waitForRequest()
        await previousCard.waitForElementState('hidden')
        await (random(2) ? reloadPage() : showEditCard())
      },
    }

    const names = [...Object.keys(actions), 'edit', 'comment', 'changeFile']
    const history = []
    for (let step = 0; step < STEP_COUNT; step++) {
      history.push(names[random(names.length)])
      await actions[history.at(-1)]()
      const visibleText = (await page.getByRole('textbox').evaluateAll(textboxes => textboxes.map(element => element.value))).join('\n')
      assert.deepEqual([...typedWords].filter(word => !visibleText.includes(word)), [], `text left the page after ${history}`)
    }

    const [expected, oldContent] = [await readEditedText(), host.readFile('f.txt')]
    await acceptButton.click()
    const verdict = await client.waitForVerdict()
    const { content, old_string, new_string } = verdict.arguments ?? input
    const writtenText = verdict.run ? (content ?? oldContent.replaceAll(old_string, () => new_string)) : oldContent
    assert.equal(writtenText, expected, `after ${history}`)
    assert(writtenText.endsWith('\n'), `the final newline is missing after ${history}`)
    assert.deepEqual([...typedWords].filter(word => !verdict.message.includes(word)), [], `text was not delivered after ${history}`)
  })
}
