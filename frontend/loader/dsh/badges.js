// Publishes pending interactions, from which DSH's sidebar derives its badges.
import { injectOptional, runDeferred, runOptional } from './errors.js'

/** @import { Binding, Context, Dispose, PublishInteraction } from './types.js' */

/** The kinds that DSH's sidebar has a badge for. */
const BADGE_KINDS = { call: 'approval', plan: 'plan-review' }

/**
 * Returns a negative rank. DSH uses only a session's highest-ranked interaction, and its own prompts,
 * whose ranks start at 0, render only while theirs is the highest.
 * @param {{kind: string}} interaction
 */
const getRank = ({ kind }) => (kind === 'hitl' ? -2 : -1)

/**
 * Returns a function that publishes an interaction. It does nothing on a DSH without `uiSession`.
 * @param {Context} ctx
 * @returns {PublishInteraction}
 */
export function createPublisher(ctx) {
  /** @type {Map<{key: string, kind: string, sessionId: string}, Dispose | undefined>} */
  const interactionDisposers = new Map()
  /** @type {((interaction: {key: string, kind: string, sessionId: string}) => Dispose | undefined) | undefined} */
  let publishToDsh
  let keyCount = 0
  injectOptional(ctx, ['uiSession'], scope => {
    const registerInteraction = scope.uiSession.registerPendingInteraction(getRank)
    publishToDsh = interaction => runOptional(() => registerInteraction(interaction, async () => {}))
    scope.effect(() => () => (publishToDsh = undefined))
    // The service can start, or restart, after a request has arrived.
    for (const interaction of interactionDisposers.keys()) interactionDisposers.set(interaction, publishToDsh(interaction))
  })
  return (sessionId, kind) => {
    const interaction = { key: `hitl:${++keyCount}`, kind, sessionId }
    interactionDisposers.set(interaction, publishToDsh?.(interaction))
    return () => {
      interactionDisposers.get(interaction)?.()
      interactionDisposers.delete(interaction)
    }
  }
}

/**
 * @param {Context} ctx
 * @param {Binding} binding
 * @param {PublishInteraction} publishInteraction
 */
export function bindBadges(ctx, binding, publishInteraction) {
  /** @type {Dispose[]} */
  let disposers = []
  ctx.effect(() => {
    const watcher = binding.watchBadges(badges => runDeferred(() => {
      const previousDisposers = disposers
      disposers = [...badges].map(([sessionId, badge]) => publishInteraction(sessionId, BADGE_KINDS[badge]))
      previousDisposers.forEach(dispose => dispose())
    }))
    return () => watcher.free()
  })
}
