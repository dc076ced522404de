// Registers the file-based `exit_plan_mode` tool for each agent, and supplies the callbacks of a plan's review.
import { addAbortListener } from 'node:events'
import path from 'node:path'
import { formatError, logWarning, runOptionalStep } from './diagnostics.js'
import { createUserMessage } from './message.js'
import { PLAN_PLUGIN, isPluginEnabled } from './replaced-plugins.js'
import { createFileCallbacks, getWorkingDirectory } from './session-context.js'

/** @import { Callbacks, JobCallbacks, PlanCallbackName, Wasm } from './bridge.js' */
/** @import { Engine } from './engine.js' */
/** @import { Agent, Context, Dispose, Execution, PlanMode, Session, ToolExecution } from './types.js' */

const OUTPUT_SCHEMA = {
  type: 'object',
  properties: { delivered: { type: 'boolean' }, decision: { type: 'string', enum: ['pending', 'approved'] } },
  required: ['delivered', 'decision'],
}

/** Unregisters the tool, for each agent that has it. @type {WeakMap<Agent, Dispose>} */
const toolDisposers = new WeakMap()
/** The plan files that each session created. @type {WeakMap<Session, Set<string>>} */
const planPathsBySession = new WeakMap()

/** @type {(ctx: Context, agent: Agent) => PlanMode | undefined} */
const getPlanMode = (ctx, agent) => ctx.get('agentPresets')?.serviceFor(agent, 'planMode') ?? ctx.get('planMode')

/** @type {(ctx: Context, agent: Agent) => boolean} */
function isPlanning(ctx, agent) {
  const state = toolDisposers.has(agent) && getPlanMode(ctx, agent)?.get(agent)
  return state ? (state.pending ?? state.active) : false
}

/** @type {(ctx: Context, agent: Agent) => Wasm.PlanSessionInfo} */
const describePlanSession = (ctx, agent) => ({ sessionId: agent.id, isPlanning: isPlanning(ctx, agent) })

/**
 * Returns true if the session is in plan mode and created `file`. A new file is recorded as created by it.
 * @type {(ctx: Context, execution: Execution, file: Wasm.PlanFile) => boolean}
 */
export function claimPlanFile(ctx, { agent }, file) {
  if (!agent || !isPlanning(ctx, agent)) return false
  const planPaths = planPathsBySession.get(agent.session) ?? new Set()
  if (file.isNew) planPathsBySession.set(agent.session, planPaths.add(file.path))
  return planPaths.has(file.path)
}

/**
 * @param {Context} ctx
 * @param {Engine} engine
 */
export function setUpPlanReview(ctx, engine) {
  const unloadController = new AbortController()
  const unloadSignal = unloadController.signal
  /** Registers or unregisters the tool, since `planEnabled` can change at any time. @param {Agent} agent */
  const updateTool = agent => runOptionalStep('exit_plan_mode', () => {
    // `PLAN_PLUGIN` registers the same tool, and a second registration would fail the session.
    const canRegister = !unloadSignal.aborted && getPlanMode(ctx, agent) && !isPluginEnabled(ctx, PLAN_PLUGIN)
    const definitionJson = canRegister && engine.callGate(gate => gate.getPlanToolDefinition())
    if (!definitionJson) {
      toolDisposers.get(agent)?.()
      toolDisposers.delete(agent)
      return
    }
    if (!toolDisposers.has(agent)) {
      toolDisposers.set(agent, agent.ctx.tools.register({ ...JSON.parse(definitionJson), ...createToolHandlers(ctx, engine, unloadSignal) }))
    }
    engine.runJob('resumePlanReview', describePlanSession(ctx, agent), createPlanCallbacks(ctx, agent), unloadSignal)
      .catch(error => logReviewError(error, unloadSignal))
  })
  const updateAllTools = () => ctx.get('agents')?.list().forEach(updateTool)
  ctx.effect(() => () => {
    unloadController.abort(new Error('the plugin was reloaded during the review; present the plan again'))
    updateAllTools()
  })
  updateAllTools()
  for (const event of /** @type {const} */ (['agent/created', 'agent/status'])) ctx.on(event, ({ agent }) => updateTool(agent))

  ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    if (!agent || !toolDisposers.has(agent)) return assembly
    // The `sv` locale formats the local date as YYYY-MM-DD.
    const today = new Date().toLocaleDateString('sv')
    const amendPrompt = (/** @type {string} */ text) => engine.tryCallGate(gate => gate.amendPlanPrompt(text, today)) ?? text
    // Later DSH keeps the section after plan mode ends, and sends it again if its text changes.
    const sections = assembly.sections.map(section =>
      (section.name === 'plan:policy' && (section.text || isPlanning(ctx, agent)) ? { ...section, text: amendPrompt(section.text) } : section))
    return { ...assembly, sections }
  })
}

/**
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {AbortSignal} unloadSignal
 */
function createToolHandlers(ctx, engine, unloadSignal) {
  // An agent's calls run one at a time, and each is rendered as it returns.
  let latestText = ''
  return {
    output: { schema: OUTPUT_SCHEMA, render: () => [{ type: 'text', text: latestText }] },
    presentCall: (/** @type {{path?: unknown}} */ args) =>
      ({ card: 'generic', kind: 'other', title: path.win32.basename(String(args?.path ?? '')) }),
    /** @type {(args: {path?: unknown}, execution: ToolExecution) => Promise<object>} */
    async execute(args, execution) {
      const { text, ...value } = await submitPlan(ctx, engine, args?.path, execution, unloadSignal)
      latestText = text
      if (value.delivered) execution.concludeTurn()
      return value
    },
  }
}

/**
 * Resolves with the tool's result. The job continues until the review ends.
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {unknown} planPath
 * @param {ToolExecution} execution
 * @param {AbortSignal} unloadSignal
 * @returns {Promise<Wasm.PlanToolResult>}
 */
function submitPlan(ctx, engine, planPath, { agent, signal, callId }, unloadSignal) {
  if (!agent) throw new Error('exit_plan_mode was called without an agent')
  const input = { session: describePlanSession(ctx, agent), callId, path: planPath }
  const controller = new AbortController()
  const abortJob = () => controller.abort(new Error('the call was aborted before the plan was delivered'))
  const abortListener = signal && addAbortListener(signal, abortJob)
  let isDelivered = false
  return new Promise((resolve, reject) => {
    /** @type {JobCallbacks<'reviewPlan'>} */
    const callbacks = {
      ...createPlanCallbacks(ctx, agent),
      askQuestion: (question, jobSignal) => askQuestion(ctx, agent, question, jobSignal),
      resolvePlanTool(result) {
        abortListener?.[Symbol.dispose]()
        isDelivered = true
        resolve(result)
      },
    }
    engine.runJob('reviewPlan', input, callbacks, AbortSignal.any([controller.signal, unloadSignal])).then(result => result && resolve(result), error => {
      if (isDelivered) logReviewError(error, unloadSignal)
      reject(error)
    })
  })
}

/** @type {(error: unknown, unloadSignal: AbortSignal) => void} */
function logReviewError(error, unloadSignal) {
  if (!unloadSignal.aborted) logWarning(`a plan's review ended early: ${formatError(error)}`)
}

/** @type {(ctx: Context, agent: Agent) => Promise<string>} */
async function getSessionDirectory(ctx, agent) {
  if (agent.session.header.cwd) return (await getWorkingDirectory(ctx, { agent })) ?? agent.session.header.cwd
  const storedSession = await Promise.resolve().then(() => ctx.get('sessionPersistence')?.stat(agent.id)).catch(() => undefined)
  const cwd = storedSession?.header.cwd
  return cwd && path.isAbsolute(cwd) ? cwd : process.cwd()
}

/** @type {(ctx: Context, agent: Agent, question: Wasm.Question, signal: AbortSignal) => Promise<Wasm.QuestionResponse>} */
async function askQuestion(ctx, agent, question, signal) {
  const questionService = ctx.get('userQuestions')
  if (!questionService) return 'noService'
  try {
    return { answers: (await questionService.ask({ questions: [question], agent, signal })).answers }
  } catch (error) {
    const { code } = /** @type {{code?: string}} */ (error)
    if (code === 'ASK_CANCELLED') return 'dismissed'
    if (code === 'NO_PROVIDER') return 'noService'
    throw error
  }
}

/**
 * Resolves when the listener that `subscribe` adds calls `notify`. The listener is removed when `signal` aborts.
 * @type {(signal: AbortSignal, subscribe: (notify: () => void) => Dispose) => Promise<null>}
 */
const waitForEvent = (signal, subscribe) => new Promise(resolve => addAbortListener(signal, subscribe(() => resolve(null))))

/** @type {(ctx: Context, agent: Agent) => Pick<Callbacks, PlanCallbackName>} */
function createPlanCallbacks(ctx, agent) {
  return {
    ...createFileCallbacks(ctx, { agent }),
    getWorkingDirectory: () => getSessionDirectory(ctx, agent),
    leavePlanMode: () => void getPlanMode(ctx, agent)?.set(agent, false),
    steerAgent: text => void agent.steer(createUserMessage(text)),
    waitForAgentDisposal: (_, signal) => waitForEvent(signal, notify => ctx.on('agent/disposed', event => event.agent === agent && notify())),
    waitForPlanModeExit: (_, signal) => waitForEvent(signal, notify => ctx.on('session/event', (session, { type, data }) =>
      session === agent.session && type === 'plan/mode' && !data.active && notify())),
  }
}
