// Wraps the bundle's mount functions as React components for DSH's slots.
import { getStyleSheet } from '../start.js'
import { reportError, runDeferred } from './errors.js'

/** @import { React } from './types.js' */

/**
 * Returns a component that calls `mountView` once, with a shadow root and its first props. An exception
 * would leave DSH with no composer, so the component renders an error message instead.
 * @template {object} Props
 * @param {React} react
 * @param {'seat' | 'overlay' | 'settings'} location
 * @param {(root: ShadowRoot, props: Props) => {free(): void}} mountView
 */
export function createShadowComponent(react, location, mountView) {
  return function ShadowComponent(/** @type {Props} */ props) {
    const ref = react.useRef(/** @type {HTMLElement | null} */ (null))
    react.useLayoutEffect(() => {
      if (!ref.current) return
      const root = ref.current.shadowRoot ?? ref.current.attachShadow({ mode: 'open' })
      try {
        root.adoptedStyleSheets = [getStyleSheet()]
        const viewHandle = mountView(root, props)
        return () => runDeferred(() => viewHandle.free())
      } catch (error) {
        reportError(error)
        root.replaceChildren(location === 'seat' ? 'hitl could not draw this request. Reload the page.' : '')
      }
    }, [])
    return react.createElement('div', { ref, 'data-hitl-dsh': location })
  }
}
