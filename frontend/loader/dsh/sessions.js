// Reads, opens, starts and stops DSH's sessions. It detects DSH's version from the properties that exist.
import { createLocalizableError, injectOptional, runDeferred, runOptional } from './errors.js'

/** @import { Channel, Context, Session } from './types.js' */

/**
 * Reports the visible session, now and whenever it may have changed.
 * @param {Context} ctx
 * @param {(id: string | undefined) => void} listener
 */
export function watchVisibleSession(ctx, listener) {
  const notifyListener = () => listener(ctx.get('uiSession')?.adapter.current.value?.key ?? ctx.sessions.list.getSnapshot().current)
  ctx.effect(() => ctx.sessions.list.subscribe(notifyListener))
  injectOptional(ctx, ['uiSession'], scope => {
    scope.effect(() => scope.uiSession.adapter.current.subscribe(notifyListener))
    notifyListener()
  })
  notifyListener()
}

/**
 * @param {Context} ctx
 * @param {string} id
 */
export function describeSession(ctx, id) {
  const { byId, subagentsByParent } = ctx.sessions.list.getSnapshot()
  const summary = byId[id]
  if (summary?.origin !== 'subagent') return summary && { title: summary.displayTitle }
  // A subagent's title is the start of its prompt. Its label is the description that its parent gave.
  const identity = summary.projectionValues?.subagent ?? subagentsByParent?.[summary.parentId ?? '']?.entries.find(entry => entry.id === id)
  return { title: identity?.label, subagent: true, parent: summary.parentId }
}

/**
 * Closes DSH's open dialogs, Settings among them. DSH has no service for that, but in every version
 * Escape closes the topmost one.
 */
export async function closeDialogs() {
  const countDialogs = () => document.querySelectorAll('[role=dialog][aria-modal=true]').length
  for (let previousCount = Infinity; countDialogs() > 0 && countDialogs() < previousCount; ) {
    previousCount = countDialogs()
    for (const type of ['keydown', 'keyup']) {
      document.body.dispatchEvent(new KeyboardEvent(type, { key: 'Escape', code: 'Escape', bubbles: true, cancelable: true }))
    }
    // React removes the dialog after the event.
    await new Promise(resolve => requestAnimationFrame(resolve))
  }
}

/**
 * @param {Context} ctx
 * @param {string} id
 */
export function openSession(ctx, id) {
  // Unlike `sessions.open`, this also leaves a panel such as Plugins.
  const navigation = ctx.get('uiWorkspace')
  if (navigation) navigation.openSession(id)
  else ctx.sessions.open?.(id)
}

/**
 * @template T
 * @param {Context} ctx
 * @param {string} id
 * @param {(session: Session) => Promise<T>} callback
 */
async function runWithSession(ctx, id, callback) {
  if (ctx.sessions.using) return ctx.sessions.using(id, { source: 'hitl' }, lease => callback(lease.binding.session))
  const binding = ctx.sessions.binding(id)
  if (!binding) throw createLocalizableError(`DSH has no session ${id}`, { kind: 'dshSessionNotFound', sessionId: id })
  return callback(binding.session)
}

/**
 * Creates a session in the workspace of `siblingId`, or else in its directory, and opens it.
 * @param {Context} ctx
 * @param {string} siblingId
 * @param {string} text The session's first message.
 */
export async function startSession(ctx, siblingId, text) {
  const workspace = runOptional(() => ctx.get('workspaces')?.list.getSnapshot().items.find(item => item.sessionIds.includes(siblingId)))
  const cwd = ctx.sessions.list.getSnapshot().byId[siblingId]?.cwd
  // Not `connectWorkspace`, which reuses a blank session with its permissions, plan mode and draft.
  const id = await ctx.sessions.create(workspace ? { workspaceId: workspace.workspaceId } : { cwd })
  const { ok, error } = await runWithSession(ctx, id, session => session.prompt([{ type: 'text', text }], 'queue'))
  if (!ok) throw new Error(error?.message ?? 'DSH refused the first message')
  // The session has started, so a later error must not make the page offer a retry.
  runDeferred(() => openSession(ctx, id))
}

/**
 * Stops the session `id`. DSH's page can stop only the subagents that it has opened, so the host stops the others.
 * @param {Context} ctx
 * @param {Channel | undefined} channel
 * @param {string} id
 */
export async function stopSession(ctx, channel, id) {
  const result = await runWithSession(ctx, id, session => session.cancel()).catch(() => undefined)
  if (result?.ok) return
  if (!channel) throw createLocalizableError('DSH cannot be reached', { kind: 'dshUnreachable' })
  const headers = { authorization: `Bearer ${channel.token}` }
  const response = await fetch(`${channel.endpoint}/stop/${encodeURIComponent(id)}`, { method: 'POST', headers })
  if (response.ok) return
  // An error response from DSH or a proxy is not JSON.
  const failure = await response.json().catch(() => undefined)
  if (failure?.code === 'unknown-request') throw createLocalizableError(failure.message, { kind: 'dshAgentNotStopped', agentId: id })
  throw new Error(failure?.message ?? `HTTP ${response.status}`)
}
