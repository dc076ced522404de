// Tests a card's isolation from the styles, shortcuts and dialogs of a third-party page.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createFileDiff, generateLines, getViewer } from '../diff/support.js'
import { showRequest, isOnScreen, getPlanDocument, createPlanRequest, getCommentBox, selectText } from '../plan/support.js'
import { waitUntil } from '../support/cleanup.js'
import { NOTICE, getButton, getCard, getCssValue, openHostlessPanel, getReasonBox, createRequest, openWithMockHost } from './support.js'

const buildStyledOptions = (css, body = '<hitl-panel></hitl-panel>') =>
  ({ body: `<link rel="stylesheet" href="/page.css">${body}`, files: { '/page.css': css }, csp: null })

test("the page's text styles are not inherited, and a plan is selectable despite user-select: none", async t => {
  const page = await openHostlessPanel(t, undefined, buildStyledOptions('body { text-indent: 3em; word-spacing: 1em; word-break: break-all; user-select: none }'))
  await showRequest(page, createPlanRequest('One two three.'))
  const inheritedStyles = await Promise.all(['textIndent', 'wordSpacing', 'wordBreak'].map(name => getCssValue(getPlanDocument(page), name)))
  assert.deepEqual(inheritedStyles, ['0px', '0px', 'normal'])
  await selectText(page, 'two')
  await getButton(page, 'Comment').waitFor()
})

test('a card has its width in a flex row and in a dialog that fits its content, and still shrinks', async t => {
  for (const body of ['<main><hitl-panel></hitl-panel></main>', '<dialog open><hitl-panel></hitl-panel></dialog>']) {
    const page = await openHostlessPanel(t, createRequest(), buildStyledOptions('main { display: flex }', body))
    assert.equal((await getCard(page).boundingBox()).width, 748)
    await page.setViewportSize({ width: 360, height: 640 })
    await waitUntil(async () => (await getCard(page).boundingBox()).width <= 360, 'a narrow card')
  }
})

test('a card with a height limit keeps its decision inside it', async t => {
  const page = await openHostlessPanel(t, createRequest({ fields: [createFileDiff('', generateLines(100))] }), buildStyledOptions('body { margin: 0 } hitl-panel { --hitl-height: 400px }'))
  const { y, height } = await getButton(page, 'Approve').boundingBox()
  assert(y + height <= 400, `it ends at ${y + height}`)
})

test('the notice can be clicked while the page sets pointer-events: none', async t => {
  const { page, host } = await openWithMockHost(t, [createRequest()], { body: NOTICE })
  await page.evaluate(() => (document.body.style.pointerEvents = 'none'))
  await getButton(page, 'Reject').click()
  assert.equal((await host.waitForMessage('decide')).decision.kind, 'reject')
})

test("what is typed or acted on in a card does not reach the page's shortcuts, and other keys do", async t => {
  const page = await openHostlessPanel(t, createRequest())
  await page.evaluate(() => {
    window.receivedKeys = []
    document.addEventListener('keydown', event => event.key !== 'Control' && window.receivedKeys.push(event.key))
  })
  await getReasonBox(page).pressSequentially('a/b?')
  for (const key of ['Control+z', 'Control+k', 'Escape', 'Tab', 'j']) await page.keyboard.press(key)
  await showRequest(page, createPlanRequest('One two three.'))
  await getPlanDocument(page).focus()
  for (const key of ['Enter', 'c']) await page.keyboard.press(key)
  await getCommentBox(page).press('Escape')
  assert.deepEqual(await page.evaluate(() => window.receivedKeys), ['k', 'Escape', 'Tab', 'j'])
})

test('Esc leaves the full-height pane before it closes the dialog around the card', async t => {
  const page = await openHostlessPanel(t, undefined, { body: '<dialog><hitl-panel></hitl-panel></dialog>' })
  await page.locator('dialog').evaluate(dialog => dialog.showModal())
  await showRequest(page, createPlanRequest('One two three.'))
  await getButton(page, 'Full height').click()
  await page.keyboard.press('Escape')
  await getButton(page, 'Full height').waitFor()
  await page.keyboard.press('Escape')
  await page.locator('dialog').waitFor({ state: 'hidden' })
})

test('going to a file or a heading scrolls the card, and not the page', async t => {
  const fields = ['a', 'b', 'c'].map(path => createFileDiff('', generateLines(30, index => `${path}${index}`), { path }))
  const page = await openHostlessPanel(t, createRequest({ fields }), buildStyledOptions('body { height: 3000px }'))
  const { grid, waitUntilInView } = getViewer(page)
  await getButton(page, 'c +30 −0').click()
  await waitUntilInView(grid.getByText('c1', { exact: true }))
  await showRequest(page, createPlanRequest(`[Down](#end)\n\n${'Words.\n\n'.repeat(40)}# End`))
  await page.getByRole('link', { name: 'Down' }).click()
  await waitUntil(() => isOnScreen(page, 'End'), 'the heading')
  assert.equal(await page.evaluate(() => scrollY), 0)
})
