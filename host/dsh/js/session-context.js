// Queries DSH's services for a call's agent, working directory and files.

/** @import { Callbacks, FileCallbackName, Wasm } from './bridge.js' */
/** @import { Agent, Context, Execution, FileTarget } from './types.js' */

/** @typedef {{agent?: Agent, signal?: AbortSignal}} Caller */

/** @type {(ctx: Context, agent?: Agent) => {mode: string, workspaceRoot?: string} | undefined} */
const getSandboxPolicy = (ctx, agent) => ctx.get('sandboxPolicy')?.resolve({ session: agent?.session })

/**
 * Returns the agent that the user started, or `undefined` if it no longer exists.
 * @param {Context} ctx
 * @param {Agent | undefined} agent
 */
function findRootAgent(ctx, agent) {
  // In later DSH a subagent can outlive its parent, and only this service knows its root.
  const rootAgent = agent && ctx.get('subagents')?.lineageOf?.(agent)?.root
  if (rootAgent) return rootAgent
  // A session that the user forked also has a `parentSession`, but is not a subagent.
  while (agent?.session.header.origin === 'subagent') {
    agent = ctx.get('agents')?.get(agent.session.header.parentSession ?? '')
  }
  return agent
}

/**
 * Returns the directory that the file tools resolve `..` against. `workspaceRoot` is the session's
 * `cwd` with its symbolic links resolved. Only newer DSH lets a session change directory.
 * @param {Context} ctx
 * @param {Caller} caller
 */
export async function getWorkingDirectory(ctx, { agent, signal }) {
  const currentDirectory = agent && (await ctx.get('workingDirectory')?.ensure(agent, signal))
  return currentDirectory ?? getSandboxPolicy(ctx, agent)?.workspaceRoot ?? agent?.session.header.cwd
}

/**
 * @param {Context} ctx
 * @param {Execution} execution
 * @returns {Promise<Wasm.SessionContext>}
 */
export async function getSessionContext(ctx, execution) {
  const { agent, name } = execution
  const rootAgent = findRootAgent(ctx, agent)
  const approvalService = ctx.get('approval')
  return {
    cwd: await getWorkingDirectory(ctx, execution),
    isSubagent: rootAgent !== agent,
    rootApprovalPolicy: rootAgent && (approvalService?.overrideOf(rootAgent.session) ?? approvalService?.config.policy),
    sandboxMode: getSandboxPolicy(ctx, agent)?.mode,
    // In later DSH's code mode, the registry finds only `run_code`.
    toolSchema: (execution.definition ?? ctx.get('tools')?.get(name, agent))?.parameters,
  }
}

/**
 * Returns callbacks that read through the `fs` service of the agent's own tools. `readFile` reads
 * the target of the last `locateFile`.
 * @param {Context} ctx
 * @param {Caller} caller
 * @returns {Pick<Callbacks, FileCallbackName>}
 */
export function createFileCallbacks(ctx, { agent, signal }) {
  function getFileSystem() {
    const fileSystem = (agent && ctx.get('agentPresets')?.serviceFor(agent, 'fs')) ?? ctx.get('fs')
    if (!fileSystem) throw new Error('DSH has no fs service')
    return fileSystem
  }
  /** @type {FileTarget} */
  let target
  return {
    async locateFile({ path, cwd }) {
      target = await getFileSystem().resolve(path, { cwd: cwd ?? undefined, signal })
      return { resolvedPath: target.targetKey, stat: await getFileSystem().stat(target) }
    },
    readFile: maxBytes => getFileSystem().readBytes(target, signal, maxBytes),
  }
}

/**
 * Returns `execution` as the JSON of the protocol's `Call`.
 * @param {Execution} execution
 */
export const encodeCall = execution =>
  JSON.stringify({ sessionId: execution.agent?.id, toolName: execution.name, callId: execution.callId, arguments: execution.arguments ?? null })
