// Tests plan mode in DSH, from writing the plan file to starting the work.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import test from 'node:test'
import { addComment, getPlanDocument } from '../plan/support.js'
import { TIMEOUT_MS, createDirectoryAccessor, createTempDirectory, waitUntil } from '../support/cleanup.js'
import { createBashCall, bootDsh, getCard, getComposer, createFileScope, openPluginSettings, clickCardButton, sendSlashCommand, startDsh, loadDshPage, createWriteCall } from './support/dsh.js'

const scope = createFileScope()
/** Holds a stub `xdg-open` that logs its argument. */
const openerDirectory = createTempDirectory(scope)
fs.writeFileSync(path.join(openerDirectory, 'xdg-open'), '#!/bin/sh\necho "$1" > "$0.log"\n', { mode: 0o755 })
const env = { DISPLAY: 'none', PATH: openerDirectory + path.delimiter + process.env.PATH }
const dsh = await startDsh(scope, { config: { maxPlanBytes: 1000 }, env })
const FILE = 'docs/plans/2030-01-02-retries.md'
const PLAN = '# Retries\n\nRetry five times.\n\n- Drop the table\n- Keep the index\n'
const createExitPlanCall = (file = FILE) => ['exit_plan_mode', { path: file }]

const isPlanning = session => dsh.evaluate(({ ctx }, id) => {
  const agent = ctx.get('agents').get(id)
  return ctx.get('agentPresets').serviceFor(agent, 'planMode').get(agent).active
}, session.id)
const isIdle = session => dsh.evaluate(({ ctx }, id) => ctx.get('agents').get(id).status === 'idle', session.id)
const listSessionIds = cwd => dsh.evaluate(({ ctx }, cwd) => ctx.get('agents').list().filter(agent => agent.session.header.cwd === cwd).map(agent => agent.id), cwd)
const getReviewMessages = script => script.userMessages.filter(text => /^\[(Plan review|计划评审)\]/.test(text))

/** Returns a session in plan mode, with no page. */
async function createPlanningSession(files) {
  const session = await dsh.createSession({ files })
  await dsh.evaluate(({ ctx }, id) => {
    const agent = ctx.get('agents').get(id)
    ctx.get('agentPresets').serviceFor(agent, 'planMode').set(agent, true)
  }, session.id)
  return session
}

/** Opens a page that shows a delivered plan. The model runs `steps` after it receives the decision. */
async function openDeliveredPlan(t, ...steps) {
  const session = await createPlanningSession({ [FILE]: PLAN })
  const page = await session.openPage(t)
  const script = await session.runSteps(createExitPlanCall(), ...steps)
  await getPlanDocument(page).waitFor()
  await waitUntil(() => isIdle(session), 'the end of the turn')
  return { session, page, script }
}

test('a plan is written, marked, revised and approved, and only then does work start', async t => {
  const session = await dsh.createSession()
  const page = await session.openPage(t)
  await sendSlashCommand(page, '/plan ')
  await page.getByRole('button', { name: /Plan mode on/ }).waitFor()
  const reviseCall = ['edit', { file_path: FILE, old_string: 'five', new_string: 'three' }]
  const script = await session.runSteps(createWriteCall(FILE, PLAN), createExitPlanCall(), reviseCall, createExitPlanCall(), createBashCall('touch started'))
  await getPlanDocument(page).waitFor()
  await waitUntil(() => isIdle(session), 'the end of the turn')
  assert.equal(script.toolResults.length, 1, 'the model was asked again after it delivered')

  const tools = script.tools.filter(tool => tool.name === 'exit_plan_mode')
  assert.deepEqual(tools.map(tool => tool.parameters.required), [['path']])
  const prompt = script.systemPrompt
  assert.match(prompt, /Explore first.*You may write and edit one file, the plan: docs\/plans\/\d{4}-\d\d-\d\d-<topic>\.md/s)
  assert.equal(prompt.split('delivered as a file').length, 2)

  await addComment(page, 'five', 'Replace', 'three')
  await page.reload()
  await getPlanDocument(page).waitFor()
  await addComment(page, 'Keep the index', 'Comment', 'Which one?')
  await clickCardButton(page, 'Keep planning')
  await getCard(page).getByText('Plan · version 2').waitFor()
  assert.match(script.toolResults[1], /awaits the user's review/)
  assert.match(getReviewMessages(script)[0], /plan mode stays on.*1\. Line 3, replace:\n> five\n\nWith: three\n\n2\. Line 6:\n> Keep the index\n\nComment: Which one\?$/s)
  assert.deepEqual(await getPlanDocument(page).locator('del, ins').allTextContents(), ['five', 'three'])
  assert.deepEqual([await isPlanning(session), session.readFile('started')], [true, null])

  await clickCardButton(page, 'Approve')
  await page.getByRole('status').getByText('Plan approved').waitFor()
  await script.waitForEnd()
  assert.match(getReviewMessages(script)[1], /approved the plan.*plan mode is off/)
  assert.deepEqual([await isPlanning(session), session.readFile('started')], [false, ''])
  assert.doesNotMatch(script.systemPrompt, /delivered as a file/)
})

test('a plan approved for a new session starts there once, with its comments, and a failed start survives a reload', async t => {
  const { session, page, script } = await openDeliveredPlan(t)
  const otherTab = await page.context().newPage()
  await otherTab.goto(dsh.origin)
  await getPlanDocument(otherTab).waitFor()
  const workScript = dsh.createScript(createBashCall('touch started'))
  await page.getByRole('textbox', { name: 'General note' }).fill(workScript.prompt)
  await page.route(`**/api/${dsh.release.encodeRpc('session.prompt', {}).method}`, route => route.abort(), { times: 1 })
  await clickCardButton(page, 'Approve in new session')
  const failure = page.getByRole('status').filter({ hasText: 'the new session did not start' })
  await failure.getByText(FILE).waitFor()
  assert.equal(session.readFile('started'), null)
  await failure.getByRole('button', { name: 'Try again' }).waitFor()
  await otherTab.getByText('has not started yet').waitFor()
  await page.reload()
  await page.getByRole('button', { name: 'Start it' }).click()

  await workScript.waitForEnd()
  await otherTab.getByText('has not started yet').waitFor({ state: 'hidden' })
  assert.equal(session.readFile('started'), '')
  await page.getByText(`The user approved the plan in \`${path.join(session.workDir, FILE)}\`. Read that file first`).first().waitFor()
  // Expect three sessions: the original, the empty one from the failed attempt, and the successful one.
  assert.deepEqual([(await listSessionIds(session.workDir)).length, await isPlanning(session), script.ended], [3, false, false])
})

test('a plan approved for a new session does not inherit the settings of an abandoned blank one', async t => {
  const { session, page } = await openDeliveredPlan(t)
  await page.getByRole('button', { name: 'New session' }).first().click()
  await page.locator('.notice').waitFor()
  await sendSlashCommand(page, '/permission danger-full-access')
  await page.getByRole('button', { name: /Full access/ }).waitFor()
  await sendSlashCommand(page, '/plan ')
  await page.getByRole('button', { name: /Plan mode on/ }).waitFor()
  const [abandonedId] = (await listSessionIds(session.workDir)).filter(id => id !== session.id)

  await page.locator('.notice').getByRole('button', { name: 'Open session' }).click()
  const workScript = dsh.createScript(createWriteCall('started', 'yes'))
  await page.getByRole('textbox', { name: 'General note' }).fill(workScript.prompt)
  await clickCardButton(page, 'Approve in new session')
  const findWrite = () => dsh.evaluate(({ hitl }) => hitl.pending().find(({ toolName }) => toolName === 'write'))
  const request = await waitUntil(async () => workScript.ended || (await findWrite()))
  assert.equal(session.readFile('started'), null)
  assert.ok(![abandonedId, session.id].includes(request.sessionId))
  assert.deepEqual([await isPlanning({ id: request.sessionId }), await isPlanning({ id: abandonedId })], [false, true])
  await clickCardButton(page, 'Approve')
  await workScript.waitForEnd()
  assert.equal(session.readFile('started'), 'yes')
})

test('a file that changed after delivery is shown again before it can be approved', async t => {
  const { session, page, script } = await openDeliveredPlan(t)
  session.writeFile(FILE, `${PLAN}- Force push\n`)
  await clickCardButton(page, 'Approve')
  await getCard(page).getByText('your approval was not used').waitFor()
  assert.equal(await getPlanDocument(page).locator('ins').textContent(), 'Force push')
  assert.deepEqual([await isPlanning(session), script.ended], [true, false])

  fs.rmSync(path.join(session.workDir, FILE))
  await clickCardButton(page, 'Approve')
  await script.waitForEnd()
  assert.match(getReviewMessages(script)[0], /approval is void.*does not exist/)
  assert(await isPlanning(session))
})

test('a plan can be deferred, and leaving plan mode cancels it with no message to the model', async t => {
  const { page, script } = await openDeliveredPlan(t)
  await clickCardButton(page, 'Later')
  await getComposer(page).waitFor()
  await page.locator('.notice').getByRole('button', { name: 'Open session' }).click()
  await clickCardButton(page, 'Later')
  await sendSlashCommand(page, '/plan off')
  await waitUntil(async () => (await dsh.getStatus()).pending.length === 0, 'the cancellation')
  assert.equal(script.ended, false)
})

test("the model's message uses the language of the page", async t => {
  const session = await createPlanningSession({ [FILE]: PLAN })
  const page = await session.openPage(t, { locale: 'zh-CN' })
  const script = await session.runSteps(createExitPlanCall())
  await clickCardButton(page, '继续规划')
  assert.match((await script.waitForEnd())[0], /等待用户评审/)
  assert.match(getReviewMessages(script)[0], /用户希望继续规划/)
})

test("only a session's own new plan file is written without a card", async t => {
  const reviewer = await dsh.connectReviewer(t)
  const others = ['docs/plans/2030-01-01-older.md', 'docs/plans/notes.md', 'docs/2030-01-02-x.md', 'docs/plans/2030-01-02-link.md']
  const session = await createPlanningSession({ [others[0]]: 'older', 'README.md': 'real' })
  fs.symlinkSync('../../README.md', path.join(session.workDir, others[3]))
  const danglingLink = 'docs/plans/2030-01-02-dangling.md'
  fs.symlinkSync('../../made.txt', path.join(session.workDir, danglingLink))
  const script = await session.runSteps(createWriteCall(FILE, PLAN), createWriteCall(FILE, 'again'), createWriteCall(danglingLink, 'x'), ...others.map(file => createWriteCall(file, 'x')))
  for (const file of others) assert.equal((await reviewer.decideNext('reject')).fields[0].diff.path, file)
  await script.waitForEnd()
  assert.deepEqual([FILE, 'made.txt'].map(session.readFile), ['again', null])

  const outsidePlanMode = await (await dsh.createSession()).runSteps(createWriteCall(FILE, PLAN))
  await reviewer.decideNext('reject')
  await outsidePlanMode.waitForEnd()
})

test('each invalid plan delivery gets a specific error', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await createPlanningSession({ 'long.md': 'x'.repeat(1001), 'binary.md': 'a\0b', 'folder/f': '', [FILE]: PLAN })
  fs.writeFileSync(path.join(dsh.root, 'outside.md'), PLAN)
  fs.symlinkSync('../outside.md', path.join(session.workDir, 'link.md'))
  const cases = [
    ['missing.md', /missing\.md \(\/.*missing\.md\) does not exist; write the plan to it first/],
    ['long.md', /1001 bytes, over the limit of 1000.*shorter/],
    ['binary.md', /is binary/],
    ['folder', /not a regular file/],
    ['../outside.md', /outside the workspace/],
    ['link.md', /outside the workspace/],
    [7, /`path` must be a string/],
  ]
  const script = await session.runSteps(...cases.map(([file]) => createExitPlanCall(file)), createExitPlanCall())
  await reviewer.decideNext('reject')
  const toolResults = await script.waitForEnd()
  cases.forEach(([, cause], index) => assert.match(toolResults[index], cause))
  assert.equal(reviewer.getRequests().length, 1)
  assert.match((await (await (await dsh.createSession({ files: { [FILE]: PLAN } })).runSteps(createExitPlanCall())).waitForEnd())[0], /plan mode is off/)
})

test("with no page connected, DSH's own question decides", async t => {
  await dsh.waitForNoReviewers()
  const session = await createPlanningSession({ [FILE]: PLAN })
  // From 0.2 the question has no Refuse, and shows only the plan's title and first paragraph.
  const refusals = dsh.release.isBefore02 ? [['Refuse', /^Error.*more planning/], ['Chat about it', /^Error.*dismissed/]] : [['Request changes', /^Error.*dismissed/]]
  const script = await session.runSteps(...refusals.map(() => createExitPlanCall()), createExitPlanCall(), createExitPlanCall(), createBashCall('touch started'))
  const page = await session.newPage(t)
  await page.routeWebSocket('**/dsh-hitl/socket', socket => socket.close())
  await page.goto(dsh.origin)
  const question = page.locator('[data-plan-review-key]')
  const answerQuestion = async (name, expected) => {
    const index = script.toolResults.length
    const answeredQuestion = page.locator(`[data-plan-review-key="${await question.getAttribute('data-plan-review-key')}"]`)
    await question.getByRole('button', { name }).click()
    await answeredQuestion.waitFor({ state: 'detached' })
    assert.match(await waitUntil(() => script.toolResults[index], 'the result'), expected)
  }
  for (const refusal of refusals) await answerQuestion(...refusal)
  await question.getByText('Retry five times.').waitFor()
  session.writeFile(FILE, PLAN.replace('five', 'nine'))
  await answerQuestion('Approve', /^Error.*approval is void/)
  await question.getByText('Retry nine times.').waitFor()
  assert(await isPlanning(session))
  await answerQuestion('Approve', /plan mode is over/)
  await script.waitForEnd()
  assert.deepEqual([await isPlanning(session), session.readFile('started')], [false, ''])
})

test('only a bare Approve approves that question, and stopping the turn withdraws it', async t => {
  await dsh.waitForNoReviewers()
  await dsh.registerForTest(t, ({ ctx, state }) => {
    const questions = ctx.get('userQuestions')
    const createAnswer = (selected, custom) => ({ id: 'plan-review', selected, custom })
    const replies = [[createAnswer(['Approve'], 'Use a queue.')], [createAnswer(['Approve', 'Keep planning'])], [createAnswer(['Approve']), createAnswer(['Approve'])]]
    questions.ask = async ({ signal }) => {
      if (replies.length > 0) return { answers: replies.shift() }
      state.question = signal
      return new Promise(() => {})
    }
    return () => delete questions.ask
  })
  const session = await createPlanningSession({ [FILE]: PLAN })
  const script = await session.runSteps(createExitPlanCall(), createExitPlanCall(), createExitPlanCall(), createExitPlanCall())
  await waitUntil(() => dsh.evaluate(({ state }) => Boolean(state.question)), 'the fourth question')
  assert.deepEqual(script.toolResults.map(text => /^Error.*more planning/.test(text)), [true, true, true])
  assert.match(script.toolResults[0], /They said: Use a queue\.$/)
  await dsh.callRpc('session.cancel', { sessionId: session.id })
  await waitUntil(() => dsh.evaluate(({ state }) => state.question.aborted), 'the withdrawal')
  assert(await isPlanning(session))
})

test("a review survives a reload of the plugin, and the switch restores DSH's own tool", async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await createPlanningSession({ [FILE]: PLAN })
  const getRequiredParameters = async () => {
    const script = await session.runSteps()
    await script.waitForEnd()
    await waitUntil(() => isIdle(session), 'the end of the turn')
    return script.tools.find(tool => tool.name === 'exit_plan_mode').parameters.required
  }
  const first = await session.runSteps(createExitPlanCall())
  const request = await reviewer.waitForRequest()
  await waitUntil(() => isIdle(session), 'the end of the turn')
  await dsh.reconfigure({})
  const newReviewer = await dsh.connectReviewer(t)
  assert.equal((await newReviewer.decideNext('reject')).id, request.id)
  await first.waitForEnd()
  assert.deepEqual(await getRequiredParameters(), ['path'])

  const page = await session.openPage(t)
  await openPluginSettings(page)
  const planSwitch = page.getByRole('switch', { name: /plan/i })
  for (const [checked, expectedParameter] of [[false, 'plan'], [true, 'path']]) {
    await planSwitch.click()
    await planSwitch.and(page.getByRole('switch', { checked })).waitFor()
    assert.deepEqual(await getRequiredParameters(), [expectedParameter])
  }
})

for (const signal of ['SIGTERM', 'SIGKILL']) {
  test(`a review and its comments survive DSH after ${signal}`, async t => {
    const { session, page, script } = await openDeliveredPlan(t, createBashCall('touch started'))
    const note = page.getByRole('textbox', { name: 'General note' })
    await note.fill('Start with the index')
    await waitUntil(() => page.evaluate(() => JSON.stringify(localStorage).includes('Start with the index')), 'the saved draft')
    // Flush the session log, because DSH writes it asynchronously.
    await dsh.evaluate(async ({ ctx }, id) => void (await ctx.get('sessions').flush(ctx.get('agents').get(id).session)), session.id)
    await dsh.process.kill(signal)
    await bootDsh(dsh)
    await loadDshPage(page, dsh.origin)
    await getCard(page).getByText('Plan · version 1').waitFor()
    assert.equal(await note.inputValue(), 'Start with the index')
    await clickCardButton(page, 'Approve')
    await script.waitForEnd()
    assert.match(getReviewMessages(script)[0], /approved the plan.*Start with the index/s)
    assert.deepEqual([await isPlanning(session), session.readFile('started')], [false, ''])
  })
}

test('a review that a restart interrupted is reported in other sessions, and ends after seven days', async t => {
  const { session, page } = await openDeliveredPlan(t)
  await page.getByRole('textbox', { name: 'General note' }).fill('Start with the index')
  await waitUntil(() => page.evaluate(() => JSON.stringify(localStorage).includes('Start with the index')), 'the saved draft')
  const other = await dsh.createSession()
  await page.goto(`${dsh.origin}/dsh-hitl/status`)
  await page.evaluate(sessionId => localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId })), other.id)
  await dsh.process.kill('SIGTERM')
  const queryStore = (sql, ...params) => {
    using store = new DatabaseSync(path.join(dsh.home, 'hitl/hitl.db'), { timeout: TIMEOUT_MS })
    return store.prepare(sql).all(...params)
  }
  const countStoredReviews = () => queryStore('SELECT id FROM detached_calls WHERE instr(proposal, ?)', session.id).length
  await bootDsh(dsh)
  await loadDshPage(page, dsh.origin)
  await page.getByRole('region', { name: 'Not delivered' }).getByText(/open its session/).waitFor()
  assert.equal(countStoredReviews(), 1)

  await dsh.process.kill('SIGTERM')
  queryStore('UPDATE detached_calls SET created_at = created_at - 8 * 86400000')
  await bootDsh(dsh)
  await waitUntil(() => countStoredReviews() === 0)
})

test('"Open in editor" passes the plan to xdg-open', { skip: process.platform !== 'linux' }, async t => {
  const { page } = await openDeliveredPlan(t)
  await page.route(/\/api\/.*open(Workspace)?Path$/, route => route.abort(), { times: 1 })
  await clickCardButton(page, 'Open in editor')
  const failure = getCard(page).getByRole('alert').getByText('The file was not opened.')
  await failure.waitFor()
  await clickCardButton(page, 'Open in editor')
  await failure.waitFor({ state: 'detached' })
  const openedPath = await waitUntil(() => createDirectoryAccessor(openerDirectory).readFile('xdg-open.log'), 'the opener to run')
  assert.equal(fs.readFileSync(openedPath.trim(), 'utf8'), PLAN)
  await clickCardButton(page, 'Keep planning')
  await getCard(page).waitFor({ state: 'detached' })
})
