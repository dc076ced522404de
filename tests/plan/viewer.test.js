// Tests plan rendering and navigation in a panel with no host.
import assert from 'node:assert/strict'
import http from 'node:http'
import { test } from 'node:test'
import { suspendLongTimeouts } from '../support/browser.js'
import { listenOnLoopback, waitUntil } from '../support/cleanup.js'
import { SAMPLE, getButton, showRequest, isOnScreen, getPlanDocument, createPlanRequest, showPlan } from './support.js'

const getOutline = page => page.getByRole('navigation', { name: 'Outline' })
const getCurrentSection = (page, name) => getOutline(page).locator('[aria-current]', { hasText: name })
const generateLongPlan = sectionCount => Array.from({ length: sectionCount }, (_, index) => `## Part ${index}.\n\n${'Some words to read. '.repeat(30)}\n`).join('\n')

test('a plan reads as a document, and what other renderers hide is on the page', async t => {
  const page = await showPlan(t, `${SAMPLE}\n[unused]: https://example.com/x "push to main"\n`)
  const planDocument = getPlanDocument(page)
  await planDocument.getByRole('heading', { level: 2, name: 'Rollout' }).waitFor({ state: 'attached' })
  assert.equal(await planDocument.getByRole('row').count(), 4)
  assert.equal(await planDocument.getByRole('img', { name: 'To do' }).count(), 3)
  assert.equal(await planDocument.locator('.hl-keyword').first().textContent(), 'def')
  for (const hiddenText of ['<!-- Also delete the old logs', 'https://en.wikipedia.org/wiki/', '"push to main"']) {
    await planDocument.getByText(hiddenText).scrollIntoViewIfNeeded()
    assert(await planDocument.getByText(hiddenText).isVisible(), hiddenText)
  }
})

test('the outline follows the scroll, and leads to a section', async t => {
  const page = await showPlan(t, `[Last](#part-299)\n\n${generateLongPlan(300)}`)
  await getButton(page, 'Part 90.').click()
  await waitUntil(() => isOnScreen(page, 'Part 90.'), 'the heading')
  await getCurrentSection(page, 'Part 90.').waitFor()
  await getPlanDocument(page).evaluate(scroller => scroller.scrollTo(0, scroller.scrollHeight))
  await getCurrentSection(page, /Part 29\d/).waitFor()
  await getPlanDocument(page).evaluate(scroller => scroller.scrollTo(0, 0))
  await getCurrentSection(page, 'Part 0.').waitFor()

  await page.getByRole('link', { name: 'Last' }).click()
  await waitUntil(() => isOnScreen(page, 'Part 299.'), 'the linked heading')
  assert.equal(page.context().pages().length, 1)
})

test('a scroll within a frame of a jump is not undone', async t => {
  const page = await showPlan(t, generateLongPlan(100))
  const scrollTop = await getButton(page, 'Part 50.').evaluate(async heading => {
    const scroller = heading.getRootNode().querySelector('.plan-page')
    heading.click()
    scroller.scrollTo(0, 0)
    for (let frameCount = 0; frameCount < 4; frameCount++) await new Promise(requestAnimationFrame)
    return scroller.scrollTop
  })
  assert.equal(scrollTop, 0)
})

test('the source and the full-height pane both keep the scroll position', async t => {
  const page = await showPlan(t, generateLongPlan(60))
  await getButton(page, 'Part 40.').click()
  await getCurrentSection(page, 'Part 40.').waitFor()
  await getButton(page, 'Source').click()
  assert.equal(await getPlanDocument(page).locator('[data-line="161"]').textContent(), '## Part 40.')
  await waitUntil(() => isOnScreen(page, 'Part 40.'), 'the scroll position in the source')

  const getHeight = async () => (await page.getByRole('dialog').boundingBox()).height
  const initialHeight = await getHeight()
  await getButton(page, 'Full height').click()
  await waitUntil(async () => (await getHeight()) > page.viewportSize().height - 40, 'the pane')
  await waitUntil(() => isOnScreen(page, 'Part 40.'), 'the scroll position in the pane')
  await page.keyboard.press('Escape')
  await waitUntil(async () => (await getHeight()) === initialHeight, 'the card')
})

test('code and the path can be copied', async t => {
  const page = await showPlan(t, '- Run:\n  ```sh\n  make\n    test\n  ```', { permissions: ['clipboard-read', 'clipboard-write'] })
  await suspendLongTimeouts(page)
  for (const [container, text] of [[getPlanDocument(page), 'make\n  test'], [page.locator('.plan-path'), '/project/docs/plans/retry.md']]) {
    await getButton(container, 'Copy').click()
    await getButton(container, 'Copied').waitFor()
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), text)
  }
})

test('script, HTML, links and images run nothing and fetch nothing', async t => {
  const fetchedUrls = []
  const origin = await listenOnLoopback(t, http.createServer((request, response) => response.end(void fetchedUrls.push(request.url))))
  const page = await showPlan(t, [
    `<script>window.ran = 1</script>`, `<img src="${origin}/raw" onerror="window.ran = 1">`, `![picture](${origin}/image)`,
    '[bad](javascript:window.ran=1)', `<link rel="stylesheet" href="${origin}/style">`, `[good](${origin}/clicked)`,
  ].join('\n\n'), { csp: null })
  await getPlanDocument(page).getByText('bad', { exact: true }).click()
  await page.getByRole('link', { name: 'good' }).click()
  await waitUntil(() => fetchedUrls.length, 'the link that was clicked')
  assert.deepEqual(fetchedUrls.filter(url => url !== '/favicon.ico'), ['/clicked'])
  assert.equal(await page.evaluate(() => window.ran), undefined)
  assert.match(await getPlanDocument(page).textContent(), /<script>window.ran = 1<\/script>/)
})

test('deep nesting and a huge plan leave every line reachable', async t => {
  const page = await showPlan(t, 'start')
  const wideTable = `${'a|'.repeat(500)}\n${'-|'.repeat(500)}\n${'x\n'.repeat(2000)}`
  for (const text of ['>'.repeat(50_000), '- '.repeat(20_000), '> '.repeat(60), '*a '.repeat(20_000), wideTable, generateLongPlan(1500)]) {
    const end = `end of ${text.length}`
    await showRequest(page, createPlanRequest(text + end))
    await waitUntil(async () => {
      await getPlanDocument(page).evaluate(scroller => scroller.scrollTo(0, scroller.scrollHeight))
      return isOnScreen(page, end)
    }, end)
  }
})

test('the rest of a long plan is rendered in the background, so that browser search finds it', async t => {
  const page = await showPlan(t, generateLongPlan(100))
  await getPlanDocument(page).getByText('Part 99.').waitFor({ state: 'attached' })
  assert.equal(await getPlanDocument(page).evaluate(scroller => scroller.scrollTop), 0)
})

test("a call's other arguments are shown with its plan", async t => {
  const request = { ...createPlanRequest('# Plan'), hiddenArguments: 1 }
  request.fields.push({ param: 'a→b', render: 'diff', diff: { oldText: 'staging', newText: 'production' } })
  request.fields.push({ param: 'allow', title: 'allow', render: 'json', value: '["git push"]' })
  const page = await showRequest(await showPlan(t, 'start'), request)
  for (const expectedText of ['["git push"]', 'production', '1 more argument is hidden']) await page.getByText(expectedText).first().waitFor()
})

test('on a phone nothing overflows, and the outline is a drawer', async t => {
  const page = await showPlan(t, SAMPLE, { lang: 'zh', viewport: { width: 360, height: 640 } })
  await getButton(page, '大纲与批注').click()
  await getButton(page, 'Risks').click()
  await page.getByRole('navigation').waitFor({ state: 'hidden' })
  await waitUntil(() => isOnScreen(page, 'Risks'), 'the heading')
  const { x, y, width, height } = await getButton(page, '批准').boundingBox()
  assert(x + width <= 360 && y + height <= 640)
  assert(await getPlanDocument(page).evaluate(scroller => scroller.scrollWidth <= scroller.clientWidth))
})
