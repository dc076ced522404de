// Submits each tool call to the gate, and returns the decision to DSH.
import { addAbortListener } from 'node:events'
import { buildErrorResult, enforceDenyRules } from './deny.js'
import { formatError } from './diagnostics.js'
import { createUserMessage } from './message.js'
import { claimPlanFile } from './plan.js'
import { buildRefusal } from './refusal.js'
import { createFileCallbacks, encodeCall, getSessionContext } from './session-context.js'

/** @import { Wasm } from './bridge.js' */
/** @import { Engine } from './engine.js' */
/** @import { MountRegistry } from './mounts.js' */
/** @import { Context, Execution, ToolResult } from './types.js' */

/** DSH's file tools emit one of these immediately before they change a file. */
const FILE_INTENT_EVENTS = /** @type {const} */ (['fs/write-intent', 'fs/edit-intent', 'fs/delete-intent'])

/**
 * Registers the tool call listeners, and returns the function for `tools.guard`.
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {MountRegistry} mounts
 */
export function interceptCalls(ctx, engine, mounts) {
  /** The refusal reason of each call that reached the listener, or `undefined` once it may run. @type {WeakMap<Execution, string | undefined>} */
  const refusalReasons = new WeakMap()
  /** The text to append to each call's result. @type {WeakMap<Execution, string>} */
  const notes = new WeakMap()
  /** @type {WeakSet<Execution>} */
  const promptedCalls = new WeakSet()
  enforceDenyRules(ctx, engine, promptedCalls)
  /** @type {WeakMap<Execution, Wasm.ApprovedCall>} */
  const approvals = new WeakMap()
  /** The approved calls whose tool was started, and not stopped for a changed file. @type {WeakSet<Execution>} */
  const startedCalls = new WeakSet()
  /** The calls whose tool has begun to change files. @type {WeakSet<Execution>} */
  const writingCalls = new WeakSet()

  /**
   * Returns the results of the mounts' predicates, or `undefined` if no mount, rule or check applies to the tool.
   * @param {Execution} execution
   */
  function matchCall(execution) {
    /** @type {Wasm.CallInput['predicateResults']} */
    const predicateResults = []
    for (;;) {
      const result = engine.callGate(gate => gate.matchTool(String(execution.name), JSON.stringify(predicateResults)))
      if (typeof result === 'boolean') return result ? predicateResults : undefined
      predicateResults.push([result, mounts.evaluatePredicate(result, execution)])
    }
  }

  /** @param {Execution} execution */
  function reviewCall(execution) {
    const predicateResults = matchCall(execution)
    if (!predicateResults) return undefined
    return engine.runJob('reviewCall', { toolName: String(execution.name).toWellFormed(), callJson: encodeCall(execution), predicateResults }, {
      ...createFileCallbacks(ctx, execution),
      getSessionContext: () => getSessionContext(ctx, execution),
      claimPlanFile: file => claimPlanFile(ctx, execution, file),
      computeField: handle => mounts.computeField(handle, execution),
      waitForAbort: (_, jobSignal) => new Promise(resolve => {
        if (!execution.signal) return
        const listener = addAbortListener(execution.signal, () => resolve(null))
        addAbortListener(jobSignal, () => listener[Symbol.dispose]())
      }),
    })
  }

  const addPreExecuteListener = () => ctx.on('tools/pre-execute', async (execution, next) => {
    refusalReasons.set(execution, buildRefusal(execution, 'another plugin allowed the call before it was decided').reason)
    let decision
    try {
      decision = await reviewCall(execution)
    } catch (error) {
      decision = buildRefusal(execution, formatError(error))
    }
    if (decision?.kind === 'deny') {
      refusalReasons.set(execution, decision.reason)
      return decision
    }
    refusalReasons.set(execution, undefined)
    if (decision?.approval) approvals.set(execution, decision.approval)
    // An approval does not return `allow`, so that later listeners can still deny the call or ask about it.
    const nextDecision = await next()
    if (decision?.kind === 'run' && decision.note) notes.set(execution, decision.note)
    if (decision?.kind === 'ask' || nextDecision.kind === 'ask') promptedCalls.add(execution)
    return decision?.kind === 'ask' && (nextDecision.kind === 'allow' || nextDecision.kind === 'ask')
      ? { kind: 'ask', reason: decision.reason }
      : nextDecision
  }, { prepend: true })
  let removePreExecuteListener = addPreExecuteListener()

  /**
   * Resolves with the reason to refuse `execution`, if its files have changed since `approval`.
   * @param {Execution} execution
   * @param {Wasm.ApprovedCall} approval
   */
  async function recheckFiles(execution, approval) {
    const reason = await engine.runJob('recheckFiles', approval, createFileCallbacks(ctx, execution))
      .catch(error => buildRefusal(execution, formatError(error)).reason)
    if (reason) startedCalls.delete(execution)
    else startedCalls.add(execution)
    return reason
  }

  /**
   * Reports that an approved call ended in an error, and resolves with the note to append to `result`.
   * @param {Execution} execution
   * @param {Wasm.ApprovedCall} approval
   * @param {ToolResult} result
   * @param {boolean} acceptsNote
   */
  function reportFailedCall(execution, approval, result, acceptsNote) {
    const failedCall = { approvedCall: approval, errorMessage: formatError(result.error?.message), hasStarted: startedCalls.has(execution), acceptsNote }
    approvals.delete(execution)
    return engine.runJob('handleFailedCall', failedCall, createFileCallbacks(ctx, execution)).catch(() => notes.get(execution))
  }

  ctx.on('tools/execute', async (execution, next) => {
    const approval = approvals.get(execution)
    const reason = approval && (await recheckFiles(execution, approval))
    return reason ? buildErrorResult(reason) : next()
  })

  // A tool can wait after `tools/execute`, as when it asks for a wider sandbox. Only its first
  // intent is checked, because later ones follow its own writes.
  for (const event of FILE_INTENT_EVENTS) {
    ctx.on(event, async (_target, execution, next) => {
      const approval = approvals.get(execution)
      const reason = approval && !writingCalls.has(execution) && (await recheckFiles(execution, approval))
      if (reason) throw new Error(reason)
      if (approvals.has(execution)) writingCalls.add(execution)
      return next()
    }, { prepend: true })
  }

  ctx.on('tools/post-execute', async (execution, result, next) => {
    const approval = approvals.get(execution)
    const note = result.isError && approval ? await reportFailedCall(execution, approval, result, true) : notes.get(execution)
    approvals.delete(execution)
    if (!note) return next()
    const outcome = await next()
    return { ...outcome, additionalContexts: [...(outcome.additionalContexts ?? []), createUserMessage(note)] }
  })

  // DSH skips `tools/post-execute` when a listener throws.
  ctx.on('tools/result', (execution, result) => {
    const approval = approvals.get(execution)
    if (result.isError && approval) void reportFailedCall(execution, approval, result, false)
  })

  // A listener that is prepended later runs first, and can allow a call that the gate refused or never evaluated.
  return (/** @type {Execution} */ execution) => {
    try {
      if (refusalReasons.has(execution)) return refusalReasons.get(execution)
      if (!matchCall(execution)) return undefined
      removePreExecuteListener()
      removePreExecuteListener = addPreExecuteListener()
      return buildRefusal(execution, "another plugin allowed the call before the gate's listener ran. That listener now runs first, so repeat the call").reason
    } catch (error) {
      return buildRefusal(execution, formatError(error)).reason
    }
  }
}
