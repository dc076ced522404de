// Runs a list of steps: the model makes each step's call, and a reviewer decides its cards.
import assert from 'node:assert/strict'
import { after } from 'node:test'
import { deferCleanup, createScope } from '../../support/cleanup.js'
import { startHost } from '../../support/host.js'
import { startProcess } from '../../support/process.js'
import { connectReviewer } from '../../support/protocol.js'
import { buildAgentCommand } from './agents.js'
import { startModel } from './model.js'

export const APPROVAL = { kind: 'approve' }
export const createRejection = feedback => ({ kind: 'reject', feedback })
export const createFieldEdit = (param, text) => ({ kind: 'modify', fields: [{ param, text }] })
/** Returns a function that builds a `modify` decision for a card. `texts` maps path suffixes to file contents. */
export const createFileEdit = texts => card => ({
  kind: 'modify',
  files: Object.entries(texts).map(([name, text]) => ({ path: card.fields.find(field => field.diff?.path.endsWith(name)).diff.path, text })),
})

/** Starts one host for all tests in a file. Pass its `scope` as `t` for resources with the same lifetime. */
export async function startSharedHost(options) {
  const fileScope = createScope()
  after(fileScope.end)
  return Object.assign(await startHost(fileScope, options), { scope: fileScope })
}

/**
 * Starts a model that makes the calls in `steps`, and returns its origin.
 * A step is `{call, decision?, before?}`; `cards` and `toolResult` are added as it runs. `decision` may be a function
 * of the card, and defaults to a rejection. `call` may be a function of the model request.
 */
export async function startStepModel(t, host, agent, steps) {
  const remainingSteps = Object.values(steps)
  let currentStep
  if (host.token) {
    const reviewer = await connectReviewer(t, host)
    const decideCard = async card => {
      currentStep.cards.push(card)
      const { decision: stepDecision = createRejection('No card was expected.') } = currentStep
      const decision = typeof stepDecision === 'function' ? await stepDecision(card) : stepDecision
      if (decision) assert.deepEqual((await reviewer.decide(card.id, decision)).json.message, undefined)
    }
    const pollTimer = setInterval(() => reviewer.frames.splice(0).filter(frame => frame.type === 'request').forEach(frame => decideCard(frame.request)), 5)
    deferCleanup(t, () => clearInterval(pollTimer))
  }
  return startModel(t, agent, async (toolResult, request) => {
    if (currentStep) currentStep.toolResult = toolResult
    currentStep = remainingSteps.shift()
    if (!currentStep) return
    currentStep.cards = []
    await currentStep.before?.()
    return typeof currentStep.call === 'function' ? currentStep.call(request) : currentStep.call
  })
}

/** Runs `sandbox.agent` non-interactively through `steps`, which is an array or an object. */
export async function runSteps(host, sandbox, steps, options) {
  const runScope = createScope()
  try {
    const { argv, env } = buildAgentCommand(sandbox, await startStepModel(runScope, host, sandbox.agent, steps), options)
    const { stdout, stderr } = await startProcess(runScope, argv[0], argv.slice(1), { cwd: sandbox.workDir, env }).done
    assert.notEqual(Object.values(steps).at(-1).toolResult, undefined, `${sandbox.agent} stopped early:\n${stdout}${stderr}`)
    return steps
  } finally {
    await runScope.end()
  }
}
