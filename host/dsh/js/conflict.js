// Detects that `dsh-hitl` has replaced the gate. Both use the same loader row id, and from DSH 0.2 the bundle
// that was added last takes it without a warning. This file is a second row with its own id, so it still loads.
import { logWarning } from './diagnostics.js'
import { enforceFailure } from './refusal.js'
import { isPluginEnabled } from './replaced-plugins.js'

/** @import { Context } from './types.js' */

export const name = 'hitl-conflict-check'

const CONFLICT_MESSAGE = 'dsh-hitl has replaced dsh-hitl-rs, because both use the row id "hitl". Remove one of them, as in: dsh plugin --profile web remove dsh-hitl'

/** @param {Context} ctx */
export function apply(ctx) {
  let hasWarned = false
  // Evaluated for each call, since a bundle can be added while DSH runs.
  function getCause() {
    if (!isPluginEnabled(ctx, 'dsh-hitl') || isPluginEnabled(ctx, 'dsh-hitl-rs')) return undefined
    if (!hasWarned) logWarning(`${CONFLICT_MESSAGE}. Every tool call is refused`)
    hasWarned = true
    return CONFLICT_MESSAGE
  }
  enforceFailure(ctx, getCause)
  getCause()
}
