// Emulates changes to DSH's page after 0.2.1, by wrapping the context that the real page passes to the plugin.

/**
 * Applies the changes that DSH's upgrade guides announce. Pass this function to `page.addInitScript`.
 * `brokenNames` lists what must also throw: a context property, a service, `service.property` or a slot.
 */
export function emulateNewerPage(brokenNames = []) {
  const throwingNames = new Set(['root', 'uiSession.sessionStatus', ...brokenNames])
  const throwIfBroken = name => {
    if (throwingNames.has(name)) throw new Error(`emulated failure: cannot use ${name}`)
  }
  const interceptProperties = (target, prefix, getReplacement) => new Proxy(target, {
    get(_, name) {
      throwIfBroken(prefix + String(name))
      return getReplacement(name) ?? target[name]
    },
  })

  function wrapService(name, service, react) {
    /** Wraps a list slot's entry in a `display: contents` element. */
    const wrapItem = Component => props =>
      react.createElement('div', { 'data-slot-item': '', style: { display: 'contents' } }, react.createElement(Component, props))
    const replacements = {
      slots: {
        register(options, Component) {
          throwIfBroken(options.name)
          return service.register(options, options.id ? wrapItem(Component) : Component)
        },
      },
      // DSH supports Japanese, but the plugin has no Japanese translation.
      locale: { getSnapshot: () => ({ active: 'ja' }), subscribe: listener => service.subscribe(listener) },
      uiSession: {},
    }[name]
    return service && replacements ? interceptProperties(service, `${name}.`, property => replacements[property]) : service
  }

  function wrapContext(ctx, react) {
    return interceptProperties(ctx, '', name => {
      if (name === 'inject') return (names, callback) => ctx.inject(names, scope => callback(wrapContext(scope, react)))
      if (name !== 'get') return wrapService(name, ctx[name], react)
      return serviceName => {
        throwIfBroken(serviceName)
        return wrapService(serviceName, ctx.get(serviceName), react)
      }
    })
  }

  const wrapPlugin = registration => ({
    ...registration,
    factory(require) {
      const plugin = registration.factory(require)
      // `apply` receives a configuration object.
      return { ...plugin, apply: ctx => plugin.apply(wrapContext(ctx, require('react')), {}) }
    },
  })

  let loader
  const loadPlugin = registration => loader.load(registration.id === 'dsh-hitl-rs' ? wrapPlugin(registration) : registration)
  Object.defineProperty(window, '__ModuleLoader__', {
    set(value) {
      loader = value
    },
    get: () => loader && interceptProperties(loader, '', name => (name === 'load' ? loadPlugin : undefined)),
  })
}
