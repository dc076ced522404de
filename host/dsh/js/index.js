// The plugin's entry point. DSH runs every tool ungated if a plugin fails to import or `apply`
// throws, so this file does neither: a failed start leaves calls refused.
import { formatError, logWarning } from './diagnostics.js'
import { enforceFailure, refuseCalls, refuseDuringReloads } from './refusal.js'

/** @import { Context } from './types.js' */

export const name = 'hitl'

const startGate = await import('./start.js').then(module => module.startGate, error => () => {
  throw error
})

/**
 * @param {Context} ctx
 * @param {unknown} config
 */
export function apply(ctx, config) {
  /** @type {string | undefined} */
  let cause
  const stopRefusing = refuseCalls(ctx, () => cause ?? 'it is starting')

  /** @param {unknown} error */
  function handleFailure(error) {
    if (cause !== undefined) return
    cause = `The plugin failed to start: ${formatError(error)}`
    logWarning(`${cause}. Every tool call is refused`)
    enforceFailure(ctx, () => cause)
  }

  try {
    refuseDuringReloads(ctx)
    startGate(ctx, config, handleFailure)
    if (cause === undefined) stopRefusing()
  } catch (error) {
    handleFailure(error)
  }
}
