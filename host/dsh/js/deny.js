// Calls `src/deny.rs` to apply deny rules after DSH's own prompt, and to the matches of a search.
import { formatError } from './diagnostics.js'
import { buildRefusal } from './refusal.js'
import { createFileCallbacks, encodeCall, getSessionContext } from './session-context.js'

/** @import { Engine } from './engine.js' */
/** @import { Context, Execution, ToolResult } from './types.js' */

/** @param {string} message */
export const buildErrorResult = message => ({ isError: true, error: { message }, content: [{ type: 'text', text: `Error: ${message}` }] })

/**
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {WeakSet<Execution>} promptedCalls The calls that go through DSH's own prompt.
 */
export function enforceDenyRules(ctx, engine, promptedCalls) {
  /** The calls whose tool is running, each with the reason why it was stopped, if any. @type {Map<Execution, string | null>} */
  const runningCalls = new Map()

  /** @param {Execution} execution */
  const createCallbacks = execution => ({ ...createFileCallbacks(ctx, execution), getSessionContext: () => getSessionContext(ctx, execution) })

  /** @param {Execution} execution */
  const recheckRules = execution =>
    engine.runJob('recheckRules', encodeCall(execution), createCallbacks(execution)).catch(error => buildRefusal(execution, formatError(error)).reason)

  /** @type {(execution: Execution, result: ToolResult) => Promise<ToolResult>} */
  async function removeDeniedMatches(execution, result) {
    const matches = result.value?.matches
    if (!Array.isArray(matches)) return result
    try {
      const paths = [...new Set(matches.map(match => match.path))]
      const deniedPaths = new Set(await engine.runJob('findDeniedPaths', { callJson: encodeCall(execution), paths }, createCallbacks(execution)))
      if (deniedPaths.size === 0) return result
      // DSH renders a replaced result again from its `value`.
      return { isError: false, value: { ...result.value, matches: matches.filter(match => !deniedPaths.has(match.path)) } }
    } catch (error) {
      return buildErrorResult(buildRefusal(execution, formatError(error)).reason)
    }
  }

  ctx.on('tools/execute', async (execution, next) => {
    const refusal = promptedCalls.has(execution) && (await recheckRules(execution))
    if (refusal) return buildErrorResult(refusal)
    runningCalls.set(execution, null)
    try {
      const result = await next()
      const lateRefusal = runningCalls.get(execution)
      if (lateRefusal) return buildErrorResult(lateRefusal)
      return execution.name === 'grep' ? await removeDeniedMatches(execution, result) : result
    } finally {
      runningCalls.delete(execution)
    }
  })

  // A running tool emits this event when it asks for a wider sandbox.
  ctx.on('approval/request', async (request, next) => {
    const outcome = await next()
    const execution = [...runningCalls.keys()].find(({ agent, callId }) => agent === request.agent && callId === request.callId)
    const refusal = execution && outcome.startsWith('allowed') && (await recheckRules(execution))
    if (!refusal) return outcome
    runningCalls.set(execution, refusal)
    return 'rejected'
  }, { prepend: true })
}
