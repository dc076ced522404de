// Implements the `hitl` service. It keeps each mount's definition, to call its functions and to restore it after a trap.
import { types } from 'node:util'
import { formatError, logWarning } from './diagnostics.js'

/** @import { Wasm } from './bridge.js' */
/** @import { Engine } from './engine.js' */
/** @import { Hitl, ToolCall } from '../hitl.js' */

/**
 * @typedef {RegExp | Function} JsReference A value that JSON cannot encode.
 * @typedef {{json: string, references: Map<number, JsReference>, mountId?: number}} Definition
 */

/** @type {WeakMap<JsReference, number>} */
const handles = new WeakMap()
let lastHandle = 0

/**
 * Wraps `enabled` to return a boolean. A matcher matches only on `true`, whereas any truthy result enables a mount.
 * @param {Function} enabled
 */
function wrapEnabledPredicate(enabled) {
  return (/** @type {ToolCall} */ call) => {
    const result = enabled(call)
    return typeof result?.then === 'function' ? result : Boolean(result)
  }
}

/**
 * Encodes `definition` as JSON in which a numeric handle replaces each function and RegExp.
 * @param {unknown} definition
 * @returns {Definition}
 */
function encodeDefinition(definition) {
  const references = new Map()
  const json = JSON.stringify(definition ?? null, (key, value) => {
    if (key === 'enabled' && types.isRegExp(value)) return String(value)
    if (key === 'enabled' && typeof value === 'function') value = wrapEnabledPredicate(value)
    if (typeof value === 'string') return value.toWellFormed()
    if (typeof value === 'bigint') return Number(value)
    if (typeof value !== 'function' && !types.isRegExp(value)) return value
    if (!handles.has(value)) handles.set(value, ++lastHandle)
    references.set(handles.get(value), value)
    return { $js: handles.get(value), description: types.isRegExp(value) ? String(value) : `predicate(${value.name || 'anonymous'})` }
  })
  return { json: json ?? 'null', references }
}

/**
 * @param {unknown} definition
 * @param {unknown} fallback Encoded if `definition` is circular.
 */
function encodeWithFallback(definition, fallback) {
  try {
    return encodeDefinition(definition)
  } catch (error) {
    logWarning(`cannot encode a mount or the configuration as JSON: ${formatError(error)}`)
    return encodeDefinition(fallback)
  }
}

export class MountRegistry {
  /** The mounts that `protect` added, oldest first. @type {Set<Definition>} */
  #definitions = new Set()
  /** The configured mounts that `unprotect` removed. Their ids are the same in every instance. @type {number[]} */
  #removedConfigMountIds = []

  /** @param {unknown} config */
  constructor(config) {
    this.config = encodeWithFallback(config, 'a circular value')
  }

  /**
   * Replays the `protect` and `unprotect` calls on a new instance.
   * @param {Wasm.Gate} gate
   */
  restoreMounts(gate) {
    for (const mountId of this.#removedConfigMountIds) gate.removeMount(mountId)
    for (const definition of this.#definitions) definition.mountId = gate.addMount(definition.json)
  }

  /** @param {number} handle */
  #findReference(handle) {
    return [this.config, ...this.#definitions].find(definition => definition.references.has(handle))?.references.get(handle)
  }

  /**
   * Evaluates a matcher or an `enabled` predicate. Returns true if it throws, so that the call is reviewed.
   * @param {number} handle
   * @param {ToolCall} call
   */
  evaluatePredicate(handle, call) {
    const reference = this.#findReference(handle)
    try {
      // Unlike `test`, `search` ignores `lastIndex`.
      if (types.isRegExp(reference)) return call.name.search(reference) >= 0
      const result = /** @type {Function} */ (reference)(call)
      if (typeof result?.then !== 'function') return result === true
      // DSH exits on an unhandled rejection.
      result.then(undefined, () => {})
      throw new Error('it returned a promise; expected a boolean')
    } catch (error) {
      logWarning(`a predicate failed for "${call.name}", so the call requires approval: ${formatError(error)}`)
      return true
    }
  }

  /**
   * Resolves with the text of a computed field or diff side.
   * @param {number} handle
   * @param {ToolCall} call
   */
  async computeField(handle, call) {
    const value = (await /** @type {Function} */ (this.#findReference(handle))(call)) ?? ''
    return (typeof value === 'string' ? value : JSON.stringify(value, null, 2)).toWellFormed()
  }

  /**
   * @param {Engine} engine
   * @returns {Hitl}
   */
  createService(engine) {
    return {
      protect: (matcher, options, owner) => {
        const definition = encodeWithFallback({ ...options, tool: undefined, matcher }, { matcher })
        // If the module cannot load, every call is refused, and `restoreMounts` adds the mount to a later instance.
        if (engine.tryCallGate(gate => (definition.mountId = gate.addMount(definition.json)) === undefined)) {
          throw new TypeError('hitl.protect needs a tool name, a RegExp, a function or a list of those')
        }
        this.#definitions.add(definition)
        const removeMount = () => {
          // `mountId` is read inside the callback, because creating a new instance changes it.
          if (this.#definitions.has(definition)) engine.tryCallGate(gate => definition.mountId && gate.removeMount(definition.mountId))
          this.#definitions.delete(definition)
        }
        owner?.effect(() => removeMount)
        return removeMount
      },
      unprotect: matcher => {
        const { json } = encodeWithFallback(matcher, null)
        const removedIds = engine.tryCallGate(gate => gate.removeMatchingMounts(json)) ?? []
        for (const mountId of removedIds) {
          const definition = [...this.#definitions].find(definition => definition.mountId === mountId)
          if (definition) this.#definitions.delete(definition)
          else this.#removedConfigMountIds.push(mountId)
        }
        return removedIds.length
      },
      list: () => JSON.parse(engine.tryCallGate(gate => gate.listMounts()) ?? '[]'),
      pending: () => JSON.parse(engine.tryCallGate(gate => gate.listPendingRequests()) ?? '[]'),
    }
  }
}
