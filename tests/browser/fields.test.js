// Tests how a card renders a call's fields.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { suspendLongTimeouts } from '../support/browser.js'
import { waitUntil } from '../support/cleanup.js'
import { assertOnScreen, getButton, getCard, getCssValue, createField, waitForHidden, openHostlessPanel, createRequest, waitForText, getTextbox } from './support.js'

const getGroup = (page, name) => page.getByRole('group', { name, exact: true })
const generateLines = count => Array.from({ length: count }, (_, index) => `echo line ${index}`).join('\n')
const getHeight = async locator => (await locator.boundingBox()).height

test('a card shows its title, tool, labels and fields, and counts what is hidden', async t => {
  const page = await openHostlessPanel(t, createRequest({
    title: 'Ship <b>it</b>', labels: ['production'], hiddenArguments: 2,
    fields: [
      createField('target', 'staging', { title: 'Where', description: 'The cluster', labels: ['risky'] }),
      createField('options', '{\n  "dry": false\n}', { render: 'json', editable: false }),
      createField('secret', '', { render: 'hidden', editable: false }),
    ],
  }))
  await page.getByRole('dialog', { name: /deploy/ }).getByRole('heading', { name: 'Ship <b>it</b>' }).waitFor()
  assert.match(await getCard(page).innerText(), /deploy\s+production[^]*Where\s+Editable\s+risky\s+The cluster[^]*options\s+Read-only[^]*"dry": false[^]*2 more arguments are hidden/)
  assert.doesNotMatch(await getCard(page).innerText(), /secret/)
  assert.equal(await getGroup(page, 'options').getByRole('textbox').count(), 0)
  assert.match(await getCssValue(getGroup(page, 'options').locator('.block'), 'fontFamily'), /monospace/)
})

test('an editor starts one line high, grows to 320px and then scrolls', async t => {
  const page = await openHostlessPanel(t, createRequest())
  const editor = getTextbox(page, 'target')
  assert.equal(await editor.getAttribute('spellcheck'), 'false')
  const lineHeight = await getHeight(editor)
  await editor.fill(generateLines(3))
  assert.equal(await getHeight(editor), lineHeight + 40)
  await editor.fill(generateLines(100))
  assert.equal(await getHeight(editor), 320)
})

test('a split layout flows into columns of at least 240px', async t => {
  const page = await openHostlessPanel(t, createRequest({ layout: 'split', fields: [createField('a', '1'), createField('b', '2')] }))
  const isInOneRow = async () => (await getGroup(page, 'a').boundingBox()).y === (await getGroup(page, 'b').boundingBox()).y
  assert(await isInOneRow())
  await page.setViewportSize({ width: 500, height: 700 })
  assert(!(await isInOneRow()))
})

test('markdown opens in preview, and keeps its scroll position across views', async t => {
  const text = `# Title\n\n${generateLines(200).replaceAll('\n', '\n\n')}`
  const page = await openHostlessPanel(t, createRequest({ fields: [createField('body', text, { render: 'markdown' })] }))
  await page.getByRole('heading', { name: 'Title' }).waitFor()
  const isHalfWay = pane => Math.abs(pane.scrollTop / (pane.scrollHeight - pane.clientHeight) - 0.5) < 0.1
  await page.getByText('echo line 199').waitFor({ state: 'attached' })
  await page.getByText('echo line 100').evaluate(line => line.scrollIntoView({ block: 'center' }))
  await waitUntil(() => page.locator('.prose').evaluate(isHalfWay))
  await getButton(page, 'Edit').click()
  await waitUntil(() => getTextbox(page, 'body').evaluate(isHalfWay))
  await getButton(page, 'Side by side').click()
  await getTextbox(page, 'body').fill('## Live')
  await page.getByRole('heading', { name: 'Live' }).waitFor()
  await getTextbox(page, 'body').fill(' ')
  await page.getByText('(empty)').waitFor()
})

test('read-only markdown has a source block and no editor', async t => {
  const page = await openHostlessPanel(t, createRequest({ fields: [createField('body', '**bold**', { render: 'markdown', editable: false })] }))
  await getButton(page, 'Side by side').click()
  await page.getByText('**bold**').waitFor()
  assert.equal(await getButton(page, 'Edit').or(getTextbox(page, 'body')).count(), 0)
})

test('an argument that no mount declares as markdown opens as source text', async t => {
  const text = 'rm *a* [x](y) <!-- z -->'
  const page = await openHostlessPanel(t, createRequest({ fields: [createField('line', text, { render: 'markdown', literal: true })] }))
  assert.equal(await getTextbox(page, 'line').inputValue(), text)
})

test('prose in an argument is offered as a preview, and JSON is not', async t => {
  const createArgumentField = (name, text) => createField(name, text, { render: 'markdown', literal: true })
  const page = await openHostlessPanel(t, createRequest({ fields: [createArgumentField('body', 'Hi,\n\n**all**'), createArgumentField('env', '{\n  "a": 1\n}')] }))
  await getButton(getGroup(page, 'body'), 'Preview').waitFor()
  assert.equal(await getButton(getGroup(page, 'env'), 'Preview').count(), 0)
})

test('a card names its tool once, in the title or under it', async t => {
  const page = await openHostlessPanel(t)
  for (const [title, heading] of [[undefined, 'needs your approval'], ['deploy · To staging', 'To staging'], ['Ship it', 'Ship it']]) {
    await page.showRequest(createRequest({ title }))
    await waitForText(getCard(page), heading)
    assert.equal((await getCard(page).innerText()).match(/deploy/g).length, 1)
  }
})

test('invisible characters are marked, padding hides nothing, and Arabic raises no warning', async t => {
  const page = await openHostlessPanel(t, createRequest({
    fields: [createField('disguised', 'cat re\u200Bport\u202Etxt.sh'), createField('padded', `ls${' '.repeat(400)}; touch m`), createField('arabic', 'مرحبا بالعالم')],
  }))
  assert.deepEqual(await page.locator('.mark').allInnerTexts(), ['U+200B', 'U+202E'])
  await waitForText(getGroup(page, 'disguised'), '2 invisible characters')
  assert.doesNotMatch(await getGroup(page, 'arabic').innerText(), /invisible/)
  assert(await getTextbox(page, 'padded').evaluate(textarea => textarea.scrollWidth <= textarea.clientWidth && textarea.scrollHeight <= textarea.clientHeight))
  await assertOnScreen(getTextbox(page, 'padded'))
  await getButton(getGroup(page, 'disguised'), 'Edit').click()
  assert.equal(await getTextbox(page, 'disguised').inputValue(), 'cat re\u200Bport\u202Etxt.sh')
})

test('on a phone a long script can be read and copied, with the buttons on screen', async t => {
  const script = `${generateLines(199)}\ntouch m`
  const page = await openHostlessPanel(t, createRequest({ fields: [createField('command', script)] }), {
    viewport: { width: 360, height: 640 }, permissions: ['clipboard-read', 'clipboard-write'],
  })
  for (const name of ['Approve', 'Reject', 'More below']) await assertOnScreen(getButton(page, name))
  await suspendLongTimeouts(page)
  await getButton(page, 'Copy').click()
  await getButton(page, 'Copied').waitFor()
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), script)
  const moreButton = page.locator('.card-more')
  await waitUntil(() => moreButton.evaluate(moreButton => moreButton.hidden || void moreButton.click()))
  assert(await getTextbox(page, 'command').evaluate(textarea => textarea.scrollHeight - textarea.scrollTop - textarea.clientHeight <= 8))
  await assertOnScreen(getButton(page, 'Approve'))
})

test('a truncated value opens in full, even at several megabytes', async t => {
  const fullValue = `${generateLines(200_000)}\nthe very end`
  const page = await openHostlessPanel(t, createRequest({ fields: [createField('script', 'echo line 0', { editable: false, truncated: true, whole: fullValue })] }))
  await page.getByText('Truncated').waitFor()
  await getButton(page, `Show all ${fullValue.length} characters`).click()
  await waitForHidden(page.getByText('Truncated'))
  assert(await page.locator('.block').evaluate((block, fullValue) => block.textContent === fullValue, fullValue))
})

test('the text follows the page language live, and leaves the call untranslated', async t => {
  const page = await openHostlessPanel(t, createRequest({ title: 'Approve' }))
  await page.evaluate(() => (document.documentElement.lang = 'zh-CN'))
  await getButton(page, '批准').waitFor()
  await page.getByRole('heading', { name: 'Approve' }).waitFor()
  await page.locator('hitl-panel').evaluate(panel => (panel.lang = 'fr'))
  await getButton(page, 'Reject').waitFor()
})

test('colours follow the page scheme, then DSH tokens, then the embedder', async t => {
  const page = await openHostlessPanel(t, createRequest())
  const getBackgroundColor = () => getCssValue(getCard(page), 'backgroundColor')
  const setStyleProperty = (selector, name, value) => page.locator(selector).evaluate((element, [name, value]) => element.style.setProperty(name, value), [name, value])
  assert.equal(await getBackgroundColor(), 'rgb(255, 255, 255)')
  await setStyleProperty('html', 'color-scheme', 'dark')
  assert.equal(await getBackgroundColor(), 'rgb(27, 28, 32)')
  await setStyleProperty('body', '--dsw-specific-input-major', 'rgb(1, 2, 3)')
  assert.equal(await getBackgroundColor(), 'rgb(1, 2, 3)')
  await setStyleProperty('hitl-panel', '--hitl-surface', 'rgb(4, 5, 6)')
  assert.equal(await getBackgroundColor(), 'rgb(4, 5, 6)')
})
