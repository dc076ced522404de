// Keeps an instance of the wasm module running, and replaces it when it traps.
import { randomFillSync } from 'node:crypto'
import { readFileSync, realpathSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { formatError, logWarning } from './diagnostics.js'

/** @import { Callbacks, EngineCallbackName, JobCallbacks, JobInput, JobName, JobOutput, Wasm } from './bridge.js' */
/** @import { Database } from './database.js' */

/**
 * @typedef {ReturnType<Engine['createBindings']>} NodeBindings The functions that `src/node_runtime.rs` imports.
 * @typedef {{callbacks: Partial<Callbacks>, controller: AbortController, resolve(output: unknown): void, reject(error: Error): void}} RunningJob
 */

const DIST_URL = new URL('../../../dist/', import.meta.url)

/** Node fires a timer with a longer delay immediately. */
const MAX_TIMER_DELAY_MS = 2 ** 31 - 1

/** How long the streams of a stopped gate have to send their last frames. */
const STOP_GRACE_MS = 1000

/** @type {Pick<Callbacks, EngineCallbackName>} */
const ENGINE_CALLBACKS = { sleep: (delayMs, signal) => sleep(Math.min(delayMs, MAX_TIMER_DELAY_MS), null, { signal }) }

/** A load error is deferred to the first call, because newer DSH runs tools ungated if a plugin fails to import. */
const instantiateModule = await import('../../../dist/host.js')
  .then(({ createGlue }) => {
    const module = new WebAssembly.Module(readFileSync(new URL('host.wasm', DIST_URL)))
    return () => {
      const glue = createGlue()
      glue.initSync({ module })
      return glue
    }
  })
  .catch(error => () => {
    throw error
  })

export class Engine {
  #createGate
  #database
  /** @type {Wasm.Gate | undefined} */
  #gate
  /** @type {Map<number, RunningJob>} */
  #jobs = new Map()
  #lastJobId = 0
  /** Handles the requests that the module posted during the current call. @type {(() => void)[]} */
  #queuedTasks = []
  /** @type {NodeJS.Timeout | undefined} */
  #timer
  #isStopped = false

  /**
   * @param {Database} database
   * @param {(Gate: typeof Wasm.Gate, bindings: NodeBindings) => Wasm.Gate} createGate
   *   Called at first use and after each trap.
   */
  constructor(database, createGate) {
    this.#database = database
    this.#createGate = createGate
  }

  /**
   * Runs `action` on the gate. This is the only entry into the module, and `action` must not run
   * another plugin's code. If the module traps, every job is rejected and this call throws.
   * @template T
   * @param {(gate: Wasm.Gate) => T} action
   */
  callGate(action) {
    if (this.#isStopped) throw new Error('the gate has stopped')
    try {
      this.#gate ??= this.#createGate(instantiateModule().Gate, this.createBindings())
      const result = action(this.#gate)
      this.#gate.pollJobs()
      return result
    } catch (cause) {
      const error = new Error(`the gate's module ${this.#gate ? 'crashed' : 'cannot load'}: ${formatError(cause)}`)
      logWarning(error.message)
      this.#discardInstance(error)
      throw error
    } finally {
      for (const task of this.#queuedTasks.splice(0)) queueMicrotask(task)
    }
  }

  /**
   * Calls `callGate`, and returns `undefined` if it throws.
   * @template T
   * @param {(gate: Wasm.Gate) => T} action
   */
  tryCallGate(action) {
    try {
      return this.callGate(action)
    } catch {
      return undefined
    }
  }

  /**
   * Runs a `Job` of `src/bridge.rs` until it finishes or `signal` aborts.
   * @template {JobName} Name
   * @param {Name} name
   * @param {JobInput<Name>} input
   * @param {JobCallbacks<Name>} callbacks
   * @param {AbortSignal} [signal]
   * @returns {Promise<JobOutput<Name>>}
   */
  async runJob(name, input, callbacks, signal) {
    const json = JSON.stringify({ [name]: input })
    const jobId = ++this.#lastJobId
    const controller = new AbortController()
    try {
      return await new Promise((resolve, reject) => {
        this.#jobs.set(jobId, { callbacks: { ...ENGINE_CALLBACKS, ...callbacks }, controller, resolve, reject })
        signal?.addEventListener('abort', () => reject(signal.reason), { signal: controller.signal })
        this.callGate(gate => gate.startJob(jobId, json))
      })
    } finally {
      controller.abort()
      if (this.#jobs.delete(jobId)) this.tryCallGate(gate => gate.removeJob(jobId))
    }
  }

  /** Refuses the pending calls, and discards the instance after `STOP_GRACE_MS`. */
  stop() {
    if (this.#gate) this.tryCallGate(gate => gate.close())
    clearTimeout(this.#timer)
    setTimeout(() => {
      this.#isStopped = true
      this.#discardInstance(new Error('the gate has stopped'))
    }, STOP_GRACE_MS).unref()
  }

  /** @param {Error} error Rejects every running job. */
  #discardInstance(error) {
    // Unregisters the finalizer, which would re-enter the broken instance where nothing can catch a trap.
    /** @type {{__destroy_into_raw(): number} | undefined} */ (/** @type {unknown} */ (this.#gate))?.__destroy_into_raw()
    this.#gate = undefined
    this.#queuedTasks = []
    clearTimeout(this.#timer)
    // The instance may have been inside a transaction.
    this.#database.close()
    for (const job of this.#jobs.values()) job.reject(error)
    this.#jobs.clear()
  }

  /**
   * Runs the callback for a `JsRequest`, and passes its result or error to the module.
   * @param {number} jobId
   * @param {number} requestId
   * @param {string} json
   * @param {Uint8Array | undefined} bytes Replaces the input in `json`.
   */
  async #handleRequest(jobId, requestId, json, bytes) {
    const job = this.#jobs.get(jobId)
    if (!job) return
    /** @type {(gate: Wasm.Gate) => void} */
    let sendResponse
    try {
      const [[name, input]] = /** @type {[keyof Callbacks, never][]} */ (Object.entries(JSON.parse(json)))
      const callback = job.callbacks[name]
      if (!callback) throw new Error(`job ${jobId} has no callback "${name}"`)
      const output = await callback(/** @type {never} */ (bytes ?? input), job.controller.signal)
      const encodedOutput = output instanceof Uint8Array ? output : JSON.stringify(output ?? null)
      sendResponse = gate => gate.resolveRequest(jobId, requestId, encodedOutput)
    } catch (error) {
      const message = formatError(error)
      sendResponse = gate => gate.rejectRequest(jobId, requestId, message)
    }
    if (this.#jobs.has(jobId)) this.tryCallGate(sendResponse)
  }

  createBindings() {
    return {
      logWarning,
      getMonotonicMs: () => performance.now(),
      fillRandom: (/** @type {Uint8Array} */ buffer) => void randomFillSync(buffer),
      getRealPath: (/** @type {string} */ filePath) => realpathSync.native(filePath),
      readClientScript: () => readFileSync(new URL('client.js', DIST_URL)),
      executeBatch: (/** @type {string} */ statements) => this.#database.executeBatch(statements),
      /** @type {(statement: string, params: string) => string} */
      queryRows: (statement, params) => JSON.stringify(this.#database.queryRows(statement, JSON.parse(params))),
      getDatabasePath: () => this.#database.path,
      isDatabaseReplaced: () => this.#database.isReplaced(),
      closeDatabase: () => this.#database.close(),
      readStoreFile: (/** @type {string} */ name) => this.#database.readFile(name),
      /** @type {(name: string, text: string) => void} */
      writeStoreFile: (name, text) => this.#database.writeFile(name, text),
      setTimer: (/** @type {number} */ delayMs) => {
        clearTimeout(this.#timer)
        // An early timer is harmless, because the host sets the next one.
        this.#timer = setTimeout(() => this.tryCallGate(gate => gate.handleTimer()), Math.min(delayMs, MAX_TIMER_DELAY_MS)).unref()
      },
      /** @type {(jobId: number, requestId: number, json: string, bytes: Uint8Array | undefined) => void} */
      postRequest: (...request) => void this.#queuedTasks.push(() => this.#handleRequest(...request)),
      /** @type {(jobId: number, json: string) => void} */
      resolveJob: (jobId, json) => this.#jobs.get(jobId)?.resolve(JSON.parse(json)),
      /** @type {(jobId: number, message: string) => void} */
      rejectJob: (jobId, message) => this.#jobs.get(jobId)?.reject(new Error(message)),
    }
  }
}
