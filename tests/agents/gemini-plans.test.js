// Tests Gemini CLI's plan mode, in which a bare file name resolves to the plans directory.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { AGENTS, setUpAgent } from './support/agents.js'
import { FINAL_MESSAGE, TASK } from './support/model.js'
import { APPROVAL, runSteps, startSharedHost, createFileEdit } from './support/steps.js'
import { openTerminal } from './support/terminal.js'

const host = await startSharedHost()
const { createWriteCall, createEditCall } = AGENTS.gemini
const PLAN_MODE = { args: ['--approval-mode', 'plan'] }

const findPlan = (sandbox, name) => fs.globSync(`${sandbox.home}/.gemini/tmp/*/*/plans/${name}`)[0]
const readPlan = (sandbox, name) => (findPlan(sandbox, name) ? fs.readFileSync(findPlan(sandbox, name), 'utf8') : null)

function addSettings(sandbox, settings) {
  sandbox.writeFile('.gemini/settings.json', JSON.stringify(settings))
}

test('in plan mode a plan is drafted with no card, and after it the same name is a workspace file', async t => {
  const sandbox = await setUpAgent(t, host, 'gemini')
  sandbox.writeFile('plan.md', 'workspace\n')
  const steps = await runSteps(host, sandbox, {
    written: { call: createWriteCall('plan.md', 'one\n') },
    edited: { call: createEditCall('./plan.md', 'one', 'two') },
    absolute: { call: () => createEditCall(findPlan(sandbox, 'plan.md'), 'two', 'three') },
    exit: { call: ['exit_plan_mode', { plan_filename: 'plan.md' }] },
    after: { call: createWriteCall('plan.md', 'changed\n'), decision: APPROVAL },
  }, PLAN_MODE)
  assert.deepEqual(Object.values(steps).map(step => step.cards.length), [0, 0, 0, 0, 1], steps.written.toolResult)
  assert.equal(steps.after.cards[0].fields[0].diff.oldText, 'workspace\n')
  assert.deepEqual([readPlan(sandbox, 'plan.md'), sandbox.readFile('plan.md')], ['three\n', 'changed\n'], steps.after.toolResult)
})

test('plan mode is also detected from its setting, and from the tool that enters it', async t => {
  const configuredSandbox = await setUpAgent(t, host, 'gemini')
  addSettings(configuredSandbox, { general: { defaultApprovalMode: 'plan' } })
  const [firstResult] = await runSteps(host, configuredSandbox, [{ call: createWriteCall('plan.md', 'plan\n') }], { args: [] })
  assert.deepEqual([firstResult.cards, readPlan(configuredSandbox, 'plan.md')], [[], 'plan\n'], firstResult.toolResult)

  const sandbox = await setUpAgent(t, host, 'gemini')
  const [resultBefore, , resultAfter] = await runSteps(host, sandbox, [
    { call: createWriteCall('notes.md', 'theirs\n'), decision: createFileEdit({ 'notes.md': 'mine\n' }) },
    { call: ['enter_plan_mode', { reason: 'To plan' }] },
    { call: createWriteCall('plan.md', 'plan\n') },
  ])
  assert.deepEqual([resultBefore.cards.length, sandbox.readFile('notes.md'), readPlan(sandbox, 'notes.md')], [1, 'mine\n', null])
  assert.deepEqual([resultAfter.cards, sandbox.readFile('plan.md'), readPlan(sandbox, 'plan.md')], [[], null, 'plan\n'], resultAfter.toolResult)
})

test('a mode that is switched from the keyboard works in both directions', async t => {
  const sandbox = await setUpAgent(t, host, 'gemini', '--no-second-prompt')
  const steps = {
    planned: { call: createWriteCall('plan.md', 'plan\n') },
    firstPause: {},
    outsidePlanMode: { call: createWriteCall('notes.md', 'notes\n'), decision: APPROVAL },
    secondPause: {},
    inPlanMode: { call: createWriteCall('second.md', 'one\n'), decision: APPROVAL },
    edited: { call: createEditCall('second.md', 'one', 'two') },
  }
  const terminal = await openTerminal(t, host, sandbox, steps, PLAN_MODE)
  async function switchMode(turnCount, indicators) {
    await terminal.waitFor(() => terminal.captureScreen().split(FINAL_MESSAGE).length > turnCount && !/esc to cancel/.test(terminal.captureScreen()))
    for (const indicator of indicators) {
      terminal.pressKey('BTab')
      await terminal.waitForText(indicator)
    }
    terminal.pressKey(`${TASK}-${turnCount}`)
    await terminal.waitForText(new RegExp(`${TASK}-${turnCount}`))
    terminal.pressKey('Enter')
  }
  await switchMode(1, [/Shift\+Tab to accept edits/])
  await switchMode(2, [/Shift\+Tab to plan/, /Shift\+Tab to manual/])
  await terminal.waitFor(() => steps.edited.toolResult !== undefined)
  assert.deepEqual(['plan.md', 'notes.md', 'second.md'].map(name => [sandbox.readFile(name), readPlan(sandbox, name)]), [[null, 'plan\n'], ['notes\n', null], [null, 'two\n']])
  assert.deepEqual([steps.inPlanMode.cards[0].fields[0].file.maybeDraft, steps.edited.cards], [true, []])
})

test("a plans directory that a project configures is reviewed like the project's other files", async t => {
  const sandbox = await setUpAgent(t, host, 'gemini')
  addSettings(sandbox, { general: { plan: { directory: 'plans' } } })
  const [bareNameStep, absolutePathStep] = await runSteps(host, sandbox, [{ call: createWriteCall('plan.md', 'x\n') }, { call: createWriteCall(sandbox.resolvePath('plans/plan.md'), 'x\n'), decision: APPROVAL }])
  assert.ok(bareNameStep.toolResult.includes(`${sandbox.resolvePath('plans/plan.md')} in plan mode and ${sandbox.resolvePath('plan.md')} otherwise`), bareNameStep.toolResult)
  assert.deepEqual([absolutePathStep.cards.length, sandbox.readFile('plans/plan.md'), sandbox.readFile('plan.md')], [1, 'x\n', null])
})
