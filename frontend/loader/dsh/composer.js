// Renders the panel in the composer's slot while it has a request, and forwards typing to DSH's draft.
import { createShadowComponent } from './component.js'
import { runDeferred, runOptional } from './errors.js'
import { watchVisibleSession } from './sessions.js'

/** @import { Binding, ComposerProps, Context, Dispose, InputActions, PublishInteraction, React } from './types.js' */

const COMPOSER_SLOT = 'conversation.composer'
/** The slot renders the component with the lowest priority. DSH's own cards use -10 and above. */
const SLOT_PRIORITY = -20

/**
 * @param {Context} ctx
 * @param {React} react
 * @param {Binding} binding
 * @param {PublishInteraction} publishInteraction
 */
export function bindComposer(ctx, react, binding, publishInteraction) {
  const ComposerPanel = createComposerPanel(react, binding)
  let hasRequest = false
  /** @type {string | undefined} */
  let visibleSessionId
  /** @type {{sessionId: string, disposers: Dispose[]} | undefined} */
  let registration

  /** Registers the panel only while it is needed, because DSH calls `select` again when the registrations change. */
  const registerPanel = (/** @type {string} */ sessionId) => {
    // A side panel can show a second session, with a composer of its own.
    const select = (/** @type {ComposerProps} */ props) => ((props.sessionId ?? props.session?.sessionId) === sessionId ? {} : null)
    const unregister = ctx.slots.inject(COMPOSER_SLOT, () => ctx.slots.register({ name: COMPOSER_SLOT, priority: SLOT_PRIORITY, select }, ComposerPanel))
    // Without a pending interaction, Escape twice in another session's card would stop this session.
    return { sessionId, disposers: [unregister, publishInteraction(sessionId, 'hitl')] }
  }
  const updateRegistration = () => runDeferred(() => {
    const sessionId = hasRequest ? visibleSessionId : undefined
    if (sessionId === registration?.sessionId) return
    registration?.disposers.forEach(dispose => dispose())
    registration = sessionId === undefined ? undefined : registerPanel(sessionId)
  })
  const setHasRequest = (/** @type {boolean} */ value) => {
    hasRequest = value
    updateRegistration()
  }

  watchVisibleSession(ctx, id => {
    binding.setSession(id)
    visibleSessionId = id
    updateRegistration()
  })
  ctx.effect(() => {
    const watcher = binding.watchActiveRequest(setHasRequest)
    return () => {
      watcher.free()
      setHasRequest(false)
    }
  })
}

/**
 * @param {React} react
 * @param {Binding} binding
 */
function createComposerPanel(react, binding) {
  /** @type {(root: ShadowRoot, props: {inputActions?: InputActions, draft?: string}) => {free(): void}} */
  const mountView = (root, { inputActions, draft }) => {
    // The composer was hidden in this commit, and keeps the focus until the browser next renders.
    const focusedElement = document.activeElement
    const hasFocus = focusedElement instanceof HTMLElement && root.host.closest('[data-composer-seat]')?.contains(focusedElement)
    const inputHandle = hasFocus && inputActions && runOptional(() => binding.mountComposerInput(root, focusedElement, createDraftWriter(inputActions, draft)))
    const panelHandle = binding.mountPanel(root)
    return {
      free() {
        panelHandle.free()
        if (inputHandle) inputHandle.free()
      },
    }
  }
  const Content = createShadowComponent(react, 'seat', mountView)
  return function ComposerPanel(/** @type {ComposerProps} */ { inputActions, useInput }) {
    return react.createElement(Content, { inputActions, draft: useInput?.(input => input?.draft) })
  }
}

/**
 * Returns a function that writes `text` to DSH's draft, replacing the text of its previous call.
 * It inserts at the caret if DSH has `insertText`, and otherwise after `initialDraft`.
 * @param {InputActions} actions
 * @param {string | undefined} initialDraft
 */
function createDraftWriter({ captureInsertion, insertText, setDraft }, initialDraft) {
  let span = captureInsertion?.()
  let writtenText = ''
  if (!span && initialDraft === undefined) throw new Error("DSH's composer has neither captureInsertion nor useInput")
  return (/** @type {string} */ text) => {
    if (text === writtenText) return
    if (span && captureInsertion && insertText) {
      // The span no longer exists if DSH has replaced the draft meanwhile.
      const caret = captureInsertion()
      const replacedSpan = [{ ...span, draftRev: caret.draftRev }, caret].find(candidate => insertText(text, candidate))
      // DSH rejects insertions during a submission. The next call passes the whole text again.
      if (!replacedSpan) return
      // DSH strips some characters, so the caret can end up before `start + text.length`.
      span = { ...replacedSpan, end: Math.min(replacedSpan.start + text.length, captureInsertion().end) }
    } else {
      setDraft(initialDraft + text)
    }
    writtenText = text
  }
}

/**
 * Restores the caret of the Lexical editor that DSH uses from 0.1.5. DOM focus alone moves it to the start.
 * @param {HTMLElement & {__lexicalEditor?: {focus(): void}}} input
 */
export function restoreCaret(input) {
  input.__lexicalEditor?.focus()
}
