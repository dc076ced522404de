// Fixtures and locators for testing diffs in a panel with no host.
import { openBlankPage } from '../support/browser.js'
import { waitUntil } from '../support/cleanup.js'

/** Returns `count` lines from `formatLine(lineNumber)`. A null result omits that line. */
export function generateLines(count, formatLine = lineNumber => `line ${lineNumber}`) {
  return Array.from({ length: count }, (_, index) => formatLine(index + 1)).filter(text => text !== null).map(text => `${text}\n`).join('')
}

/** Returns `generateLines(count)` with lines replaced. `changes` maps line numbers to text. */
export function generateChangedLines(count, changes) {
  return generateLines(count, lineNumber => (lineNumber in changes ? changes[lineNumber] : `line ${lineNumber}`))
}

/** Returns a read-only diff field, as produced from two arguments. */
export function createPlainDiff(oldText, newText, path = 'notes.txt') {
  return { param: path, title: 'Change', render: 'diff', diff: { path, oldText, newText } }
}

/** Returns a diff field that previews a file. */
export function createFileDiff(oldText, newText, { path, ...file } = {}) {
  return { ...createPlainDiff(oldText, newText, path), file: { operation: 'modify', ...file } }
}

/** Shows a card with `fields`. `request` overrides request properties; the other options go to `openBlankPage`. */
export async function showCard(t, fields, { request, lang = 'en', ...options } = {}) {
  const page = await openBlankPage(t, { body: `<main><hitl-panel lang="${lang}"></hitl-panel></main>`, ...options })
  const showRequest = async () => {
    await page.evaluate(json => {
      const panel = document.querySelector('hitl-panel')
      window.decision = new Promise(resolve => panel.addEventListener('hitl-decide', event => resolve(event.detail.decision)))
      panel.request = JSON.parse(json)
    }, JSON.stringify({ id: 'one', toolName: 'edit', modify: 'run-edited', fields: [fields].flat(), ...request }))
    await page.locator('.diff').first().waitFor()
  }
  await showRequest()
  return {
    ...getViewer(page),
    async reload() {
      await page.reload()
      await showRequest()
    },
    async decide(name) {
      await page.getByRole('button', { name, exact: true }).click()
      return page.evaluate(() => window.decision)
    },
  }
}

/** Returns locators and actions for the diff viewers in `page`. */
export function getViewer(page) {
  const grid = page.getByRole('grid')
  const getLineNumber = (line, side = 'new') => grid.locator(`[data-${side}="${line}"] .diff-gutter[data-side="${side}"]`)
  return {
    page,
    grid,
    getLineNumber,
    rows: grid.locator('[data-line]'),
    getCodeCell: (line, side = 'new') => grid.locator(`[data-${side}="${line}"] .diff-code[data-side="${side}"]`),
    getButton: name => page.getByRole('button', { name, exact: true }),
    getHunk: position => page.getByRole('group', { name: new RegExp(`^Change ${position} of`) }),
    async addComment(line, text, side) {
      await getLineNumber(line, side).click()
      await page.getByRole('button', { name: 'Comment', exact: true }).click()
      await page.getByRole('textbox', { name: new RegExp(`^Comment on .*line ${line}$`) }).fill(text)
    },
    /** Resolves when `locator` intersects the visible part of the viewer. */
    waitUntilInView: locator => waitUntil(() => locator.first().evaluate(element => new Promise(resolve => {
      new IntersectionObserver(([entry]) => resolve(entry.isIntersecting)).observe(element)
    })), `${locator} to be in view`),
  }
}
