// Refuses calls while the gate cannot decide them, and shows the cause. It does not need the wasm module.
import { runOptionalStep } from './diagnostics.js'

/** @import { Context, Execution } from './types.js' */

/** @typedef {() => string | undefined} GetCause Returns undefined while calls may run. */

const ALERT_STYLE = 'position:fixed;inset:12px 12px auto;z-index:2147483647;max-width:640px;margin:auto;padding:12px 16px;'
  + 'border-radius:12px;background:#b42318;color:#fff;font:14px/1.5 system-ui,sans-serif;overflow-wrap:anywhere;pointer-events:none'

/**
 * @param {Execution} execution
 * @param {string} cause
 */
export function buildRefusal(execution, cause) {
  const reason = `HITL: the "${execution.name}" call did not run (HITL_UNAVAILABLE). The approval gate fails closed: ${cause}.`
  return { kind: /** @type {const} */ ('deny'), reason, info: { name: 'HitlUnavailable', code: 'HITL_UNAVAILABLE' } }
}

/**
 * Prepends a listener that refuses calls, and returns its disposer.
 * @param {Context} ctx
 * @param {GetCause} getCause
 */
export function refuseCalls(ctx, getCause) {
  return ctx.on('tools/pre-execute', async (execution, next) => {
    const cause = getCause()
    return cause === undefined ? next() : buildRefusal(execution, cause)
  }, { prepend: true })
}

/**
 * Refuses calls until a reload has finished, whether or not it loads the plugin again. A reload removes
 * the gate's listener first, and then waits for the plugins that use its service.
 * @param {Context} ctx
 */
export function refuseDuringReloads(ctx) {
  // Reading `ctx.root` throws from DSH 0.2.2, which has the symbol instead.
  const root = /** @type {Context | undefined} */ (Reflect.get(ctx, Symbol.for('cordis.root'))) ?? ctx.root
  const { fiber } = ctx
  ctx.effect(() => () => runOptionalStep('the refusal during a reload', () => {
    const stopRefusing = refuseCalls(root, () => 'it is reloading, so repeat the call')
    Promise.allSettled([fiber.await(), root.get('loader')?.await()]).then(() => setImmediate(stopRefusing))
  }))
}

/**
 * Refuses calls even if a later listener allows them, and adds an alert to DSH's index page.
 * @param {Context} ctx
 * @param {GetCause} getCause
 */
export function enforceFailure(ctx, getCause) {
  runOptionalStep('the refusal of calls', () => refuseCalls(ctx, getCause))
  runOptionalStep('the tool guard', () => ctx.inject(['tools'], scope => runOptionalStep('the tool guard', () =>
    scope.effect(() => scope.tools.guard(execution => {
      const cause = getCause()
      return cause && buildRefusal(execution, cause).reason
    })))))
  runOptionalStep('the alert', () => ctx.inject(['webServer'], scope => runOptionalStep('the alert', () =>
    scope.effect(() => scope.webServer.tapIndex(html => html.replace(/<body[^>]*>/i, body => body + renderAlert(getCause())))))))
}

/** @param {string | undefined} cause */
function renderAlert(cause) {
  if (cause === undefined) return ''
  const text = cause.replace(/[&<>]/g, character => `&#${character.charCodeAt(0)};`)
  return `<div id="hitl-failure" role="alert" style="${ALERT_STYLE}">`
    + '<style>html:lang(zh) #hitl-failure [lang=en], html:not(:lang(zh)) #hitl-failure [lang=zh] { display: none }</style>'
    + `<b lang="en">hitl is refusing every tool call</b><b lang="zh">hitl 正在拒绝所有工具调用</b><div>${text}.</div></div>`
}
