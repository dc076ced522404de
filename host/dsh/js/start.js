// Starts the gate, and binds it to whichever of DSH's services exist.
import { randomBytes } from 'node:crypto'
import { existsSync, realpathSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { interceptCalls } from './calls.js'
import { registerSlashCommands } from './commands.js'
import { Database } from './database.js'
import { runOptionalStep } from './diagnostics.js'
import { Engine } from './engine.js'
import { MountRegistry } from './mounts.js'
import { setUpPlanReview } from './plan.js'
import { findReplacedPluginProblems } from './replaced-plugins.js'
import { registerRoutes } from './web.js'

/** @import { Wasm } from './bridge.js' */
/** @import { Context, Services } from './types.js' */

/** `webStartup` has the `--trusted-host` names. Those set in a profile are in `connection`, or in `webRuntime` before DSH 0.2. */
const TRUSTED_HOST_SERVICES = /** @type {const} */ (['webStartup', 'connection', 'webRuntime'])

/** Returns a token that is stored on `globalThis`, so that open pages keep working when the plugin reloads. */
function getProcessToken() {
  const globals = /** @type {Record<symbol, string | undefined>} */ (globalThis)
  return (globals[Symbol.for('dsh-hitl-rs.token')] ??= randomBytes(32).toString('hex'))
}

/** Resolves symbolic links, because rules compare resolved paths. */
const resolveDirectory = (/** @type {string} */ directory) => (existsSync(directory) ? realpathSync(directory) : path.resolve(directory))

/**
 * @param {Context} ctx
 * @param {unknown} config
 * @param {(error: unknown) => void} handleFailure Receives the error of a step that runs after this returns.
 */
export function startGate(ctx, config, handleFailure) {
  /** @type {<Name extends keyof Services>(name: Name, callback: (scope: Context & Pick<Services, Name>) => void) => void} */
  const bindService = (name, callback) => void ctx.inject([name], scope => {
    try {
      callback(scope)
    } catch (error) {
      handleFailure(error)
    }
  })

  const token = getProcessToken()
  const home = resolveDirectory(os.homedir())
  const { DSH_HOME = '' } = process.env
  const dshHome = resolveDirectory(DSH_HOME.trim() ? DSH_HOME.replace(/^~(?=$|[/\\])/, () => home) : path.join(home, '.dsh'))
  const mounts = new MountRegistry(config)
  /** @type {string[]} */
  let trustedHosts = []
  const engine = new Engine(new Database(path.join(dshHome, 'hitl')), (Gate, bindings) => {
    /** @type {Wasm.GateOptions} */
    const options = { token, home, dshHome }
    const gate = new Gate(bindings, JSON.stringify(options), mounts.config.json)
    gate.setTrustedHosts(trustedHosts)
    mounts.restoreMounts(gate)
    return gate
  })

  // Provided first, because DSH 0.1 exits if a plugin that needs the service cannot load.
  ctx.provide('hitl', mounts.createService(engine))
  const guardCall = interceptCalls(ctx, engine, mounts)
  ctx.effect(() => () => engine.stop())
  const problemsJson = JSON.stringify(findReplacedPluginProblems(ctx))
  // This first call loads the module, and throws if it cannot.
  engine.callGate(gate => gate.logSetupProblems(problemsJson))
  setUpPlanReview(ctx, engine)
  /** @type {Wasm.SetupProblem[]} */
  const problems = []

  bindService('tools', scope => scope.effect(() => scope.tools.guard(guardCall)))
  bindService('webServer', scope => registerRoutes(scope, engine, token, () => [...problems, ...findReplacedPluginProblems(ctx)]))
  for (const name of TRUSTED_HOST_SERVICES) {
    bindService(name, () => {
      trustedHosts = TRUSTED_HOST_SERVICES.flatMap(service => ctx.get(service)?.trustedHosts ?? [])
      engine.callGate(gate => gate.setTrustedHosts(trustedHosts))
    })
  }
  // Another plugin may own these command names, and the gate works without them.
  bindService('commands', scope => {
    const message = runOptionalStep('the slash commands', () => registerSlashCommands(scope, engine))
    if (message !== undefined) problems.push({ kind: 'slashCommandsUnavailable', message })
  })
}
