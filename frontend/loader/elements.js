// Defines the custom elements. Each owns a binding for as long as it is in a document.
import { getStyleSheet, loadBundle } from './start.js'

/** @typedef {InstanceType<import('./start.js').Bundle['Binding']>} Binding */
/** @typedef {ConstructorParameters<import('./start.js').Bundle['Binding']>[0]} PageCallbacks */

const ATTRIBUTES = ['endpoint', 'token', 'session']
const LONG_TEXT_KEYS = ['value', 'oldText', 'newText']

export function defineElements() {
  /** Loaded before `getChannel`, `createCallbacks`, `configureBinding` or `mountView` is called. @type {import('./start.js').Bundle} */
  let bundle

  class BoundElement extends HTMLElement {
    static observedAttributes = [...ATTRIBUTES, 'lang']

    #root = this.attachShadow({ mode: 'open' })
    /** @type {{ binding: Binding, viewHandle: { free(): void }, channelJson: string } | undefined} */
    #mountState
    #languageObserver = new MutationObserver(() => this.updateBinding())

    constructor() {
      super()
      this.#root.adoptedStyleSheets = [getStyleSheet()]
    }

    connectedCallback() {
      // A property that was set before the element was defined hides its accessor.
      for (const name of [...ATTRIBUTES, 'request'].filter(name => Object.hasOwn(this, name))) {
        const value = Reflect.get(this, name)
        Reflect.deleteProperty(this, name)
        Reflect.set(this, name, value)
      }
      this.#languageObserver.observe(document.documentElement, { attributeFilter: ['lang'], subtree: true })
      this.updateBinding()
    }

    disconnectedCallback() {
      this.#languageObserver.disconnect()
      this.updateBinding()
    }

    attributeChangedCallback() {
      this.updateBinding()
    }

    /** Creates, updates or frees the binding. It runs asynchronously, so that moving an element keeps its state. */
    async updateBinding() {
      bundle = await loadBundle().catch(error => {
        // The module holds the translations, so this message is English only.
        if (this.localName !== 'hitl-notice') this.#root.replaceChildren(`hitl could not start: ${error}`)
        throw error
      })
      const channelJson = JSON.stringify(this.getChannel())
      if (this.#mountState && (!this.isConnected || this.#mountState.channelJson !== channelJson)) {
        const { binding, viewHandle } = this.#mountState
        this.#mountState = undefined
        viewHandle.free()
        binding.free()
      }
      if (!this.isConnected) return
      const binding = this.#mountState?.binding ?? new bundle.Binding(this.createCallbacks())
      this.configureBinding(binding)
      this.#mountState ??= { binding, channelJson, viewHandle: this.mountView(binding, this.#root) }
    }

    getChannel() {
      return { endpoint: this.getAttribute('endpoint') ?? '', token: this.getAttribute('token') ?? '' }
    }

    /** @returns {PageCallbacks} */
    createCallbacks() {
      const channel = this.getChannel()
      return {
        ...(channel.endpoint && { getChannel: createConstantGetter(channel) }),
        ...createEventCallbacks(new WeakRef(this)),
        onlySession: true,
      }
    }

    /** @param {Binding} binding */
    configureBinding(binding) {
      binding.setLanguage(this.closest('[lang]')?.getAttribute('lang') || navigator.language)
      binding.setSession(this.getAttribute('session') || undefined)
    }

    /** @param {Binding} binding @param {ShadowRoot} root */
    mountView(binding, root) {
      return binding.mountPanel(root)
    }
  }

  for (const name of ATTRIBUTES) {
    Object.defineProperty(BoundElement.prototype, name, {
      get() {
        return this.getAttribute(name)
      },
      set(value) {
        if (value == null) this.removeAttribute(name)
        else this.setAttribute(name, value)
      },
    })
  }

  class PanelElement extends BoundElement {
    /** @type {unknown} */
    #request = null
    /** @type {ReturnType<typeof encodeRequest> | undefined} */
    #encodedRequest

    get request() {
      return this.#request
    }

    set request(request) {
      this.#encodedRequest = request == null ? undefined : encodeRequest(request)
      this.#request = request
      this.updateBinding()
    }

    /** @param {Binding} binding */
    configureBinding(binding) {
      super.configureBinding(binding)
      binding.setRequest(this.#encodedRequest?.json, this.#encodedRequest?.texts ?? [])
    }
  }

  class NoticeElement extends BoundElement {
    /** @param {Binding} binding @param {ShadowRoot} root */
    mountView(binding, root) {
      return binding.mountNotice(root)
    }
  }

  class InboxElement extends BoundElement {
    #handleHashChange = () => this.updateBinding()

    connectedCallback() {
      addEventListener('hashchange', this.#handleHashChange)
      super.connectedCallback()
    }

    disconnectedCallback() {
      removeEventListener('hashchange', this.#handleHashChange)
      super.disconnectedCallback()
    }

    getChannel() {
      const injectedChannel = Reflect.get(window, '__DSH_HITL__')
      const storedToken = bundle.getPageToken(injectedChannel?.token)
      return {
        endpoint: injectedChannel?.endpoint ?? this.getAttribute('endpoint') ?? '/dsh-hitl',
        token: this.getAttribute('token') ?? storedToken ?? '',
      }
    }

    createCallbacks() {
      return {
        getChannel: () => this.getChannel(),
        onTokenRefused: bundle.clearRefusedToken,
        chooseLanguage: (/** @type {string} */ tag) => (this.lang = tag),
      }
    }

    /** @param {Binding} binding */
    configureBinding(binding) {
      binding.setLanguage(this.lang || bundle.getPageLanguage())
    }

    /** @param {Binding} binding @param {ShadowRoot} root */
    mountView(binding, root) {
      return binding.mountInbox(root)
    }
  }

  for (const [name, element] of Object.entries({ 'hitl-panel': PanelElement, 'hitl-notice': NoticeElement, 'hitl-inbox': InboxElement })) {
    if (!customElements.get(name)) customElements.define(name, element)
  }
}

/**
 * Encodes `request` as JSON in which each long text is an index into `texts`. Escaping and parsing
 * megabytes of text takes longer than diffing them.
 * @param {unknown} request
 */
function encodeRequest(request) {
  /** @type {string[]} */
  const texts = []
  const json = JSON.stringify(request, (key, value) =>
    // A lone surrogate stays in the JSON, where it is rejected; UTF-8 encoding would silently replace it.
    LONG_TEXT_KEYS.includes(key) && typeof value === 'string' && value.isWellFormed() ? String(texts.push(value) - 1) : value)
  return { json, texts }
}

/** Returns a getter for `value`. A closure created inside a method would also retain the element. @template T @param {T} value */
function createConstantGetter(value) {
  return () => value
}

/**
 * Returns callbacks that dispatch events on `element`. They hold it weakly, because a shared connection can outlive it.
 * @param {WeakRef<HTMLElement>} element
 * @returns {PageCallbacks}
 */
function createEventCallbacks(element) {
  /** @param {string} type @param {unknown} detail */
  const emitEvent = (type, detail) => element.deref()?.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }))
  return {
    sendDecision: message => emitEvent('hitl-decide', JSON.parse(message)),
    openSession: sessionId => emitEvent('hitl-open', { sessionId }),
  }
}
