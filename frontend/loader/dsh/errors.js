// Isolates an error in one of the plugin's features from the others, and from DSH's page.

/** @import { Context, ErrorDetail, Scope, ServiceName } from './types.js' */

/** @param {unknown} error */
export const reportError = error => console.error('hitl:', error)

/**
 * Returns an error that the page can translate. `detail` selects a template in `locale/errors/zh/dsh.json`.
 * @param {string} message
 * @param {ErrorDetail} detail
 */
export const createLocalizableError = (message, detail) => Object.assign(new Error(message), { detail })

/**
 * Runs `action`, and logs what it throws.
 * @template T
 * @param {() => T} action
 */
export function runOptional(action) {
  try {
    return action()
  } catch (error) {
    reportError(error)
  }
}

/**
 * Runs `action` in a microtask. A callback of the wasm module must not make React render at once,
 * which would re-enter the module.
 * @param {() => unknown} action
 */
export function runDeferred(action) {
  Promise.resolve().then(action).catch(reportError)
}

/**
 * Calls `callback` whenever all the services `names` exist. DSH's start-up fails if a plugin's scope throws,
 * so what `callback` throws is only logged.
 * @template {ServiceName} Name
 * @param {Context} ctx
 * @param {Name[]} names
 * @param {(scope: Scope<Name>) => void} callback
 */
export function injectOptional(ctx, names, callback) {
  runOptional(() => ctx.inject(names, scope => void runOptional(() => callback(scope))))
}
