// Fixtures and actions for showing plans and commenting on them.
import fs from 'node:fs'
import path from 'node:path'
import { openBlankPage } from '../support/browser.js'
import { ROOT } from '../support/cleanup.js'

export const SAMPLE = fs.readFileSync(path.join(ROOT, 'host/cli/src/commands/demo/plan.md'), 'utf8')

export const createPlanRequest = (text, plan = {}) => ({
  id: 'plan-1',
  toolName: 'plan',
  fields: [{ param: 'plan', render: 'markdown', value: text }],
  plan: { param: 'plan', path: '/project/docs/plans/retry.md', title: 'A plan', version: 1, ...plan },
})

/** Assigns `request` to the page's hostless panel, and waits until the plan is rendered. */
export async function showRequest(page, request) {
  await page.locator('hitl-panel').evaluate((panel, request) => {
    window.decision = new Promise(resolve => panel.addEventListener('hitl-decide', event => resolve(event.detail.decision)))
    panel.request = request
  }, request)
  await page.locator('.md > :not(:empty)').first().waitFor({ state: 'attached' })
  return page
}

/** Opens a page that shows the plan `text`. The remaining `options` go to `openBlankPage`. */
export async function showPlan(t, text, { plan, lang = 'en', ...options } = {}) {
  const page = await openBlankPage(t, { body: `<main><hitl-panel lang="${lang}"></hitl-panel></main>`, ...options })
  return showRequest(page, createPlanRequest(text, plan))
}

export const getButton = (page, name) => page.getByRole('button', { name, exact: true })
export const getPlanDocument = page => page.getByRole('document', { name: /Plan text|计划正文/ })
export const getCommentBox = page => page.getByRole('group', { name: 'Remark', exact: true }).getByRole('textbox')

export async function submitDecision(page, name) {
  await getButton(page, name).click()
  return page.evaluate(() => window.decision)
}

/** Scrolls to the last text run that contains `quote`, and returns the start and end coordinates of `quote`. */
export function getTextBounds(page, quote, { scroll = true } = {}) {
  return getPlanDocument(page).evaluate(async (root, { quote, scroll }) => {
    const textRun = [...root.querySelectorAll('[data-at], del')].findLast(textRun => textRun.textContent.includes(quote))
    if (!textRun) throw new Error(`the plan does not show ${quote}`)
    for (let frame = 0; scroll && frame < 3; frame++) {
      textRun.scrollIntoView({ block: 'center' })
      await new Promise(requestAnimationFrame)
    }
    const range = new Range()
    const start = textRun.textContent.lastIndexOf(quote)
    range.setStart(textRun.firstChild, start)
    range.setEnd(textRun.firstChild, start + quote.length)
    const [firstRect, lastRect] = [range.getClientRects()[0], [...range.getClientRects()].at(-1)]
    return { start: [firstRect.left + 1, firstRect.top + firstRect.height / 2], end: [lastRect.right - 1, lastRect.top + lastRect.height / 2] }
  }, { quote, scroll })
}

/** Drags the mouse from the start of `startText` to the end of `endText`. */
export async function selectText(page, startText, endText = startText) {
  await page.mouse.move(...(await getTextBounds(page, startText)).start)
  await page.mouse.down()
  await page.mouse.move(...(await getTextBounds(page, endText, { scroll: false })).end, { steps: 3 })
  await page.mouse.up()
}

/** Selects `quote`, clicks the toolbar button named `kind`, and enters `text` if it is given. */
export async function addComment(page, quote, kind, text) {
  await selectText(page, ...[quote].flat())
  await page.getByRole('group', { name: 'Mark the selection' }).getByRole('button', { name: kind }).click()
  if (text === undefined) return
  await getCommentBox(page).fill(text)
  await getButton(page, 'Done').click()
}

/** Returns true if the last occurrence of `quote` is in the visible part of the plan. */
export async function isOnScreen(page, quote) {
  const [bounds, documentBounds] = [await getTextBounds(page, quote, { scroll: false }).catch(() => undefined), await getPlanDocument(page).boundingBox()]
  return Boolean(bounds) && bounds.end[1] > documentBounds.y && bounds.end[1] < documentBounds.y + documentBounds.height
}
