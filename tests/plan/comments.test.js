// Tests comments on a plan, and how a later version displays them.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { auditAccessibility } from '../support/audit.js'
import { waitUntil } from '../support/cleanup.js'
import { SAMPLE, getTextBounds, getButton, submitDecision, showRequest, isOnScreen, addComment, getPlanDocument, createPlanRequest, getCommentBox, selectText, showPlan } from './support.js'

const summarizeComments = ({ comments = [] }) => comments.map(({ line, endLine, quote, kind, text }) => [line, endLine, quote, kind, text])

test('comments map to their source lines in Chinese, in tables and across emoji', async t => {
  const lines = ['---', 'owner: me', '---', '# 计划', '', '先备份😀，再**迁移**数据👩‍💻库 &amp; 索引', '', '| 表 | 做法 |', '|---|---|', '| a | 保留 |', '| b | 保留，保留 |']
  const page = await showPlan(t, `\uFEFF${lines.join('\r\n')}`)
  await addComment(page, '保留', 'Replace', '删除')
  await addComment(page, ['😀，再', '数据👩‍💻库'], 'Comment', '为什么？')
  await addComment(page, ['索引', '做法'], 'Strike out')
  await page.getByRole('textbox', { name: 'General note' }).fill(' Nearly there. ')
  const decision = await submitDecision(page, 'Keep planning')
  assert.deepEqual(summarizeComments(decision), [
    [6, undefined, '😀，再**迁移**数据👩‍💻库', 'comment', '为什么？'],
    [6, 8, '索引\n\n| 表 | 做法', 'strike', ''],
    [11, undefined, '保留', 'replace', '删除'],
  ])
  assert.deepEqual(decision.comments.map(({ column }) => column), [4, 26, 10])
  assert.deepEqual([decision.kind, decision.planAction, decision.feedback], ['reject', 'keep', 'Nearly there.'])
})

test('the keyboard alone selects and marks, and an approval carries the comments', async t => {
  const page = await showPlan(t, '# Title\n\nRetry five more times.\n\n- Drop the table\n- Keep the index')
  const pressKeys = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  await getPlanDocument(page).focus()
  await pressKeys('Enter', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'Shift+ArrowRight', 'r')
  await page.keyboard.type('three')
  await pressKeys('Control+Enter', 'Enter', 'ArrowDown', 'ArrowDown', 's')
  const decision = await submitDecision(page, 'Approve with 2 remarks')
  assert.deepEqual(summarizeComments(decision), [[3, undefined, 'five more', 'replace', 'three'], [5, undefined, 'Drop the table', 'strike', '']])
  assert.deepEqual([decision.kind, decision.planAction], ['approve', 'approve'])
})

test('a tap selects a passage, and taps mark it', async t => {
  const page = await showPlan(t, '- Keep it.\n- Retry **five** times.', { hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } })
  await getPlanDocument(page).getByText('five').tap()
  await getButton(page, 'Comment').tap()
  await getCommentBox(page).fill('Too many')
  await getButton(page, 'Done').tap()
  assert.deepEqual(summarizeComments(await submitDecision(page, 'Keep planning')), [[2, undefined, 'Retry **five** times.', 'comment', 'Too many']])
})

test('a long press selects a word, and offers to mark it', async t => {
  const page = await showPlan(t, 'Retry five times.', { hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } })
  const [x, y] = (await getTextBounds(page, 'ive')).start
  const devtools = await page.context().newCDPSession(page)
  // Only touch emulation from mouse events produces a long press, and CDP may never reply to those events.
  const setTouchEmulation = enabled => devtools.send('Emulation.setEmitTouchEventsForMouse', { enabled, configuration: 'mobile' })
  const dispatchTouch = (type, buttons) => void devtools.send('Input.dispatchMouseEvent', { type, x, y, buttons, button: 'left', clickCount: 1 }).catch(() => {})
  await setTouchEmulation(true)
  dispatchTouch('mousePressed', 1)
  await getButton(page, 'Strike out').waitFor()
  dispatchTouch('mouseReleased', 0)
  await setTouchEmulation(false)
  await getButton(page, 'Strike out').tap()
  assert.deepEqual(summarizeComments(await submitDecision(page, 'Keep planning')), [[1, undefined, 'five', 'strike', '']])
})

test('a comment can be reopened, changed and deleted, and an empty one is dropped', async t => {
  const page = await showPlan(t, 'One two three four.')
  await addComment(page, 'One', 'Comment', 'first')
  await addComment(page, 'two', 'Strike out')
  await addComment(page, 'three', 'Comment', '')
  await getPlanDocument(page).getByRole('button', { name: 'Comment first' }).click()
  await getCommentBox(page).fill('<b>second</b>')
  await page.keyboard.press('Escape')
  await getPlanDocument(page).getByText('<b>second</b>').waitFor()
  await getPlanDocument(page).getByText('two').click()
  await getButton(page, 'Delete').click()
  await getButton(page, 'Source').click()
  await addComment(page, 'four', 'Strike out')
  assert.deepEqual(summarizeComments(await submitDecision(page, 'Keep planning')), [[1, undefined, 'One', 'comment', '<b>second</b>'], [1, undefined, 'four', 'strike', '']])
})

test('an empty replacement strikes the passage out', async t => {
  const page = await showPlan(t, 'Copy it. Drop the old table.')
  await addComment(page, 'Drop the old table.', 'Replace', '')
  assert.deepEqual(summarizeComments(await submitDecision(page, 'Approve with 1 remark')), [[1, undefined, 'Drop the old table.', 'strike', '']])
})

test('a comment begun within a frame of selecting receives the typed text', async t => {
  const page = await showPlan(t, 'One two three.')
  await page.evaluate(() => {
    const { requestAnimationFrame } = window
    const deferredCallbacks = []
    window.addEventListener('pointerup', () => (window.requestAnimationFrame = callback => deferredCallbacks.push(callback)), { once: true })
    window.flushFrames = () => ((window.requestAnimationFrame = requestAnimationFrame), deferredCallbacks.forEach(callback => callback(0)))
  })
  await selectText(page, 'two')
  await page.keyboard.press('c')
  await getCommentBox(page).waitFor()
  await page.evaluate(() => window.flushFrames())
  await page.keyboard.type('why')
  assert.equal(await getCommentBox(page).inputValue(), 'why')
})

test('a comment that is still being typed survives a reload', async t => {
  const page = await showPlan(t, 'One two three.')
  await selectText(page, 'two')
  await page.keyboard.press('c')
  await getCommentBox(page).pressSequentially('half a thou')
  await page.reload()
  await showRequest(page, createPlanRequest('One two three.'))
  await getPlanDocument(page).getByRole('button', { name: 'Comment half a thou' }).waitFor()
})

const FIRST_VERSION = {
  version: 1,
  text: SAMPLE,
  note: 'Good start.',
  comments: [['five attempts', 'Too many.'], ['Cap it at 60 seconds', 'Why 60?']].map(([quote, text]) =>
    ({ line: SAMPLE.split(quote)[0].split('\n').length, quote, text })),
}
const SECOND_TEXT = SAMPLE.replace('five attempts', 'three attempts').replace('## Design', 'A new paragraph.\n\n## Design').replace(/^- \*\*Slower.*\n/m, '')

test('a second version shows its changes, and which comments they answer', async t => {
  const page = await showPlan(t, SECOND_TEXT, { plan: { version: 2, earlier: [FIRST_VERSION] } })
  await page.getByText('3 changes').waitFor()
  await getPlanDocument(page).getByText('Rollout').waitFor({ state: 'attached' })
  assert.deepEqual(await getPlanDocument(page).locator('ins').allTextContents(), ['A new paragraph.', 'three'])
  assert.match((await getPlanDocument(page).locator('del').allTextContents()).join('|'), /^five\|Slower first retry/)
  for (const quote of ['A new paragraph.', 'three', 'Slower first retry']) {
    await getButton(page, 'Next change').click()
    await waitUntil(() => isOnScreen(page, quote), quote)
  }

  const earlierComments = page.getByRole('region', { name: 'Remarks on version 1' }).getByRole('listitem')
  assert.deepEqual(await earlierComments.allTextContents(), ['Changedfive attemptsToo many.', 'Not changedCap it at 60 secondsWhy 60?Raise again', 'Good start.'])
  await getButton(page, 'Raise again').click()
  await addComment(page, 'three', 'Strike out')
  await page.getByRole('checkbox', { name: 'Show changes' }).uncheck()
  await getPlanDocument(page).locator('del').first().waitFor({ state: 'detached' })
  assert.deepEqual(summarizeComments(await submitDecision(page, 'Keep planning')), [
    [FIRST_VERSION.comments[1].line + 2, undefined, 'Cap it at 60 seconds', 'comment', 'Why 60?'],
    [FIRST_VERSION.comments[0].line + 2, undefined, 'three', 'strike', ''],
  ])
})

test('any earlier version can be compared with', async t => {
  const earlierVersions = [{ version: 1, text: 'Wait one day.' }, { version: 2, text: 'Wait two days.' }]
  const page = await showPlan(t, 'Wait two days.', { plan: { version: 3, earlier: earlierVersions } })
  await page.getByText('No changes').waitFor()
  await page.getByRole('combobox', { name: 'Version to compare with' }).selectOption('since version 1')
  await getPlanDocument(page).locator('del', { hasText: 'one day' }).waitFor()
})

test('a marked second version has no serious accessibility violation', async t => {
  const page = await showPlan(t, SECOND_TEXT, { plan: { version: 2, earlier: [FIRST_VERSION] }, reducedMotion: 'reduce', viewport: { width: 1280, height: 2400 } })
  await getButton(page, 'Full height').click()
  await addComment(page, 'bursts', 'Replace', 'waves')
  await addComment(page, 'same schedule', 'Strike out')
  await selectText(page, 'timing only')
  await auditAccessibility(page, 'a selection')
  await page.keyboard.press('c')
  await getCommentBox(page).fill('Really?')
  await auditAccessibility(page, 'a comment')
})
