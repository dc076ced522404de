// The bundle's entry point: registers a plugin under DSH's module loader, and defines custom elements anywhere else.
import { PACKAGE_NAME, createPlugin } from './dsh/plugin.js'
import { defineElements } from './elements.js'

if (typeof window === 'undefined') {
  // A server-side render imports the bundle too, and has no DOM.
} else if (window.__ModuleLoader__) {
  window.__ModuleLoader__.load({ id: PACKAGE_NAME, factory: require => createPlugin(require('react')) })
} else {
  defineElements()
}
