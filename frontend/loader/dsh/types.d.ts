// Declares the parts of DSH's page that the plugin uses. Optional properties exist in some versions only.

export interface Channel {
  endpoint: string
  token: string
}

declare global {
  interface Window {
    __ModuleLoader__?: { load(plugin: { id: string; factory(require: (name: 'react') => React): object }): void }
    __DSH_HITL__?: Channel
  }
}

export interface React {
  createElement<Props extends object>(type: string | ((props: Props) => unknown), props: Props): unknown
  useLayoutEffect(effect: () => (() => void) | undefined, dependencies: unknown[]): void
  useRef<T>(initial: T): { current: T }
}

export type Dispose = () => void
export type Binding = InstanceType<import('../start.js').Bundle['Binding']>
/** Publishes a pending interaction for a session, until the returned function is called. */
export type PublishInteraction = (sessionId: string, kind: string) => Dispose

export type ErrorDetail =
  | { kind: 'dshAgentNotStopped'; agentId: string }
  | { kind: 'dshSessionNotFound'; sessionId: string }
  | { kind: 'dshUnreachable' }

interface Span {
  start: number
  end: number
  draftRev: number
}

export interface InputActions {
  setDraft(text: string): void
  captureInsertion?(): Span
  insertText?(text: string, span: Span): boolean
}

export interface ComposerProps {
  sessionId?: string
  session?: { sessionId: string }
  inputActions?: InputActions
  useInput?<T>(select: (input: { draft: string } | undefined) => T): T
}

interface RemoteResult<T = unknown> {
  ok: boolean
  value?: T
  error?: { message?: string }
}

interface SessionSummary {
  displayTitle?: string
  cwd?: string
  origin?: string
  parentId?: string
  projectionValues?: { subagent?: { label?: string } | null }
}

interface Store<T> {
  getSnapshot(): T
  subscribe(listener: () => void): Dispose
}

export interface Session {
  cancel(): Promise<RemoteResult>
  prompt(content: { type: 'text'; text: string }[], mode: 'queue'): Promise<RemoteResult>
}

interface Services {
  uiSession: {
    adapter: { current: { value?: { key?: string }; subscribe(listener: () => void): Dispose } }
    registerPendingInteraction(
      rank: (interaction: { kind: string }) => number,
    ): (interaction: { key: string; kind: string; sessionId: string }, cancel: () => Promise<void>) => Dispose
  }
  uiWorkspace: { openSession(id: string): unknown }
  workspaces: {
    list: Store<{ items: { workspaceId: string; sessionIds: string[] }[] }>
    openPath?(path: string): Promise<void>
  }
  'remote.session': {
    canOpenWorkspacePath(): Promise<RemoteResult<boolean>>
    openWorkspacePath(request: { path: string }): Promise<RemoteResult>
  }
  pluginNavigation: { openBundle(packageName: string): void }
  locale: Store<{ active: string }>
  connection: { isLoopback?: boolean; hostDescription?: Store<{ canOpenPath?: boolean } | undefined> }
}

export type ServiceName = keyof Services | 'slots' | 'sessions'
export type Scope<Name extends ServiceName> = Context & Pick<Services, Name & keyof Services>

export interface Context {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject<Name extends ServiceName>(names: Name[], callback: (scope: Scope<Name>) => void): unknown
  effect(setUp: () => Dispose): Dispose
  slots: {
    inject(slot: string, register: () => Dispose): Dispose
    register(options: { name: string; [option: string]: unknown }, component: (props: never) => unknown): Dispose
  }
  sessions: {
    list: Store<{
      current?: string
      byId: Record<string, SessionSummary | undefined>
      subagentsByParent?: Record<string, { entries: { id: string; label?: string }[] } | undefined>
    }>
    open?(id: string): void
    create(options: { cwd?: string; workspaceId?: string }): Promise<string>
    binding(id: string): { session: Session } | undefined
    using?<T>(id: string, options: { source: string }, callback: (lease: { binding: { session: Session } }) => T): Promise<T>
  }
}
