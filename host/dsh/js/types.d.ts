// Declares the parts of DSH's process that the plugin uses. Any service may be absent.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import type { Hitl, ToolCall } from '../hitl.js'
import type { Wasm } from './bridge.js'

export type Dispose = () => void

export interface Session {
  header: { cwd?: string; origin?: string; parentSession?: string }
}

export interface Agent {
  id: string
  session: Session
  cancel(reason: { kind: 'user' }, options: { keepInbox: boolean }): void
  ctx: { tools: { register(definition: object): Dispose } }
  steer(message: object): unknown
}

export interface PlanMode {
  /** `pending` is the mode that applies after the current turn. */
  get(agent: Agent): { active: boolean; pending?: boolean }
  set(agent: Agent, active: boolean): unknown
}

interface PromptAssembly {
  sections: { name: string; text: string }[]
}

export interface ToolResult {
  isError?: boolean
  error?: { message: string }
  /** Only `grep` has `matches`. */
  value?: { matches?: { path: string }[] }
}

export interface Execution extends ToolCall {
  agent?: Agent
  definition?: { parameters?: unknown }
}

export interface ToolExecution extends Execution {
  concludeTurn(): void
}

export interface Decision {
  kind: 'allow' | 'deny' | 'cancel' | 'ask'
  reason?: string
  info?: { name: string; code: string }
}

export interface FileTarget {
  targetKey: string
}

export interface FileSystem {
  resolve(path: string, options: { cwd?: string; signal?: AbortSignal }): Promise<FileTarget>
  stat(target: FileTarget): Promise<{ type: string; size: number; version: string } | undefined>
  readBytes(target: FileTarget, signal: AbortSignal | undefined, maxBytes: number): Promise<Uint8Array>
}

export interface Services {
  agentPresets: { serviceFor<Name extends 'fs' | 'planMode'>(agent: Agent, name: Name): Services[Name] | undefined }
  agents: { get(id: string): Agent | undefined; list(): Agent[] }
  approval: { config: { policy?: string }; overrideOf(session: Session): string | undefined }
  commands: {
    register(command: { name: string; description: string; input: { hint: string }; handler(call: { rawInput: string }): unknown }): Dispose
  }
  connection: { trustedHosts?: string[] }
  fs: FileSystem
  hitl: Hitl
  loader: { entries(): Iterable<{ options: { name: string }; disabled?: boolean }>; await(): Promise<unknown> }
  planMode: PlanMode
  sandboxPolicy: { resolve(request: { session?: Session }): { mode: string; workspaceRoot?: string } }
  sessionPersistence: { stat(id: string): Promise<Session | undefined> }
  subagents: { lineageOf?(agent: Agent): { root: Agent } | undefined }
  tools: {
    get(name: string, agent?: Agent): { parameters?: unknown } | undefined
    guard(guard: (execution: Execution) => string | undefined): Dispose
  }
  userQuestions: { ask(request: { questions: Wasm.Question[]; agent: Agent; signal: AbortSignal }): Promise<{ answers: Wasm.QuestionAnswer[] }> }
  webRuntime: { trustedHosts?: string[] }
  webServer: {
    register(route: { kind: 'prefix'; path: string; auth: 'anonymous'; handler(request: IncomingMessage, response: ServerResponse): unknown }): Dispose
    registerUpgrade(route: { path: string; auth: 'anonymous'; handler(request: IncomingMessage, socket: Duplex, head: Buffer): unknown }): Dispose
    collectIndexInjections?: unknown
    tapIndex(transform: (html: string) => string): Dispose
  }
  webStartup: { trustedHosts?: string[] }
  workingDirectory: { ensure(agent: Agent, signal?: AbortSignal): Promise<string> }
}

type FileIntentListener = (target: FileTarget, execution: Execution, next: () => unknown) => unknown

interface Events {
  'agent/created'(event: { agent: Agent }): unknown
  'agent/status'(event: { agent: Agent }): unknown
  'agent/disposed'(event: { agent: Agent }): unknown
  'fs/delete-intent': FileIntentListener
  'fs/edit-intent': FileIntentListener
  'fs/write-intent': FileIntentListener
  'session/event'(session: Session, event: { type: string; data: { active?: boolean } }): unknown
  'system-prompt/assemble'(assembly: PromptAssembly, context: { agent?: Agent }, next: () => Promise<PromptAssembly>): Promise<PromptAssembly>
  'approval/request'(request: { agent?: Agent; callId?: string }, next: () => Promise<string>): Promise<string>
  'tools/pre-execute'(execution: Execution, next: () => Promise<Decision>): Decision | Promise<Decision>
  'tools/execute'(execution: Execution, next: () => Promise<ToolResult>): Promise<ToolResult>
  'tools/post-execute'(execution: Execution, result: ToolResult, next: () => Promise<{ additionalContexts?: unknown[] }>): unknown
  'tools/result'(execution: Execution, result: ToolResult): void
  'webserver/index-inject'(rows: object[], peer?: { principal?: { kind: string } }): void
}

export interface Context {
  root: Context
  fiber: { await(): Promise<unknown> }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject<Name extends keyof Services>(names: Name[], callback: (ctx: Context & Pick<Services, Name>) => void): unknown
  provide<Name extends keyof Services>(name: Name, service: Services[Name]): unknown
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): Dispose
  effect(setUp: () => Dispose): unknown
}
