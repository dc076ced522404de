// Types for `import 'dsh-hitl-rs/elements'`, which defines <hitl-panel> and <hitl-notice>.

/** A call in the form that a reviewer sees. A host sends additional properties, which may be passed through unchanged. */
export interface HitlRequest {
  id: string
  toolName: string
  fields: HitlField[]
  sessionId?: string
  /** Defaults to a sentence that names the tool. */
  title?: string
  layout?: 'stacked' | 'split'
  labels?: string[]
  buttons?: {
    approve?: string
    modify?: string
    reject?: string
    feedback?: { enabled?: boolean, prompt?: string, required?: boolean }
  }
  /** How your page applies a `modify` decision. The card explains this to the reviewer. */
  modify?: 'revise-request' | 'allow-and-inform' | 'run-edited'
  /** The card locks at zero. Without a host, your page must apply `action` itself. */
  countdown?: { remainingMs: number, action: 'approve' | 'reject' | 'notify', freezeOnInteract: boolean, held: boolean } | null
}

export interface HitlField {
  param: string
  render: 'text' | 'markdown' | 'json' | 'diff' | 'hidden'
  title?: string
  description?: string
  labels?: string[]
  value?: string
  /** For `text` and `markdown`. */
  editable?: boolean
  /** Opens `markdown` on its exact text instead of its preview. */
  literal?: boolean
  diff?: { path?: string, oldText: string, newText: string }
  /** Marks `diff` as a file change, so that its hunks can be dropped, edited and commented on. */
  file?: { operation: 'create' | 'modify' | 'delete' }
}

export interface HitlComment {
  path?: string
  side: 'old' | 'new'
  line: number
  endLine?: number
  quote: string
  kind: 'comment' | 'strike' | 'replace'
  text: string
}

export type HitlDecision = { comments?: HitlComment[] } & (
  | { kind: 'approve', note?: string }
  | { kind: 'reject', feedback?: string }
  | { kind: 'modify', fields?: { param: string, text: string }[], files?: { path: string, text: string }[], note?: string }
)

/** Its `detail` is the body that a host's `POST /decide` takes. */
export type HitlDecideEvent = CustomEvent<{ type: 'decide', id: string, decision: HitlDecision }>
export type HitlOpenEvent = CustomEvent<{ sessionId: string }>

/** Each property reflects an attribute of the same name. */
export interface HitlNoticeElement extends HTMLElement {
  /** A full URL or a path. */
  endpoint: string | null
  /** A reviewer token. */
  token: string | null
  /** Shows only this session's requests. */
  session: string | null
}

export interface HitlPanelElement extends HitlNoticeElement {
  /** The request to show when there is no `endpoint`. */
  request: HitlRequest | null
}

declare global {
  interface HTMLElementTagNameMap {
    'hitl-panel': HitlPanelElement
    'hitl-notice': HitlNoticeElement
  }

  interface GlobalEventHandlersEventMap {
    'hitl-decide': HitlDecideEvent
    'hitl-open': HitlOpenEvent
  }
}
