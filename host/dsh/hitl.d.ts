// Declares the `hitl` service, for DSH plugins that list it in `inject`. docs/dsh.md explains each option.

/** A tool call, as DSH passes it to `tools/pre-execute`. */
export interface ToolCall {
  readonly name: string
  /** Not yet validated against the tool's schema. */
  readonly arguments: any
  readonly callId?: string
  readonly agent?: { readonly id: string }
  readonly signal?: AbortSignal
}

/** A predicate that throws or returns a promise counts as true. */
export type Predicate = (call: ToolCall) => boolean

/** A tool's name, in which `*` is any run of characters; a RegExp; a predicate; or a list of those. */
export type Matcher = string | RegExp | Predicate | readonly Matcher[]

/** Runs before the request opens. `null` and `undefined` become empty text. */
export type Computed = (call: ToolCall) => string | null | undefined | Promise<string | null | undefined>

export interface DiffSpec {
  /** An argument's name, or a function that returns the text. */
  before: string | Computed
  after: string | Computed
  path?: string | Computed
  title?: string
}

export interface FieldSpec {
  param: string
  title?: string
  description?: string
  render?: 'markdown' | 'text' | 'diff' | 'json' | 'hidden'
  editable?: boolean
  labels?: readonly string[]
  diff?: DiffSpec
  /** Shown in place of the argument. */
  value?: string | Computed
}

export interface Countdown {
  seconds: number
  action: 'approve' | 'reject' | 'notify'
  /** Pause while the user types. */
  freezeOnInteract: boolean
}

export type Layout = 'stacked' | 'split'
export type ModifyMode = 'revise-request' | 'allow-and-inform'
export type WhenUnavailable = 'reject' | 'wait'

export interface MountOptions {
  title?: string
  layout?: Layout
  labels?: readonly string[]
  buttons?: { approve?: string; modify?: string; reject?: string }
  /** The only arguments that leave the host, in this order. */
  fields?: readonly (string | FieldSpec)[]
  diff?: DiffSpec
  countdown?: (Pick<Countdown, 'seconds'> & Partial<Countdown>) | null | false
  reject?: { feedback?: boolean; feedbackPrompt?: string; requireFeedback?: boolean }
  modify?: { mode?: ModifyMode }
  /** The policy for a call while no review page is connected. */
  whenUnavailable?: WhenUnavailable
  enabled?: boolean | Predicate
  maxFieldChars?: number
  resolveTimeoutMs?: number
}

export interface MountInfo {
  matcher: string
  layout: Layout
  title?: string
  countdown: Countdown | null
  rejectFeedback: boolean
  modify: ModifyMode
  whenUnavailable: WhenUnavailable
}

export interface PendingInfo {
  id: string
  sessionId: string
  toolName: string
  /** Epoch milliseconds. */
  createdAt: number
}

/** A plugin's context. */
export interface Owner {
  effect(start: () => () => void): unknown
}

export interface Hitl {
  /**
   * Makes matching calls wait for a reviewer, until the returned function is called or `owner` unloads.
   * @throws {TypeError} if the matcher is invalid.
   */
  protect(matcher: Matcher, options?: MountOptions, owner?: Owner): () => void
  /** Removes every mount made with this matcher, and returns how many there were. */
  unprotect(matcher: Matcher): number
  /** Returns the mounts, oldest first. */
  list(): MountInfo[]
  /** Returns the undecided requests, oldest first. */
  pending(): PendingInfo[]
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    hitl: Hitl
  }
}

export const name: 'hitl'
export function apply(ctx: unknown, config?: unknown): void
