// Replaces the installed plugin's entry point, and injects the fault named by `config.fault` into its context.
import * as plugin from './real-index.js'

export const { name } = plugin

function throwFault(fault) {
  throw new Error(`<b>${fault}</b> is broken`)
}

const overrideProperties = (target, properties) =>
  new Proxy(target, { get: (_, key) => (Object.hasOwn(properties, key) ? properties[key] : Reflect.get(target, key)) })

/** Makes `method` of the injected `service` throw. */
const breakService = (service, method) => (ctx, fault) => ({
  inject: (names, bind) => ctx.inject(names, scope =>
    bind(names.includes(service) ? overrideProperties(scope, { [service]: overrideProperties(scope[service], { [method]: () => throwFault(fault) }) }) : scope)),
})

const FAULTS = {
  /** Emulates DSH 0.2.2 and later. */
  'root-symbol': (ctx, fault) => ({ [Symbol.for('cordis.root')]: ctx.root, get root() { return throwFault(fault) } }),
  root: (_, fault) => ({ get root() { return throwFault(fault) } }),
  provide: (_, fault) => ({ provide: () => throwFault(fault) }),
  effect: (_, fault) => ({ effect: () => throwFault(fault) }),
  get: (_, fault) => ({ get: () => throwFault(fault) }),
  on: (ctx, fault) => ({ on: (event, ...rest) => (event === 'agent/created' ? throwFault(fault) : ctx.on(event, ...rest)) }),
  guard: breakService('tools', 'guard'),
  routes: breakService('webServer', 'register'),
  commands: breakService('commands', 'register'),
}

export function apply(ctx, { fault, ...config }) {
  plugin.apply(fault ? overrideProperties(ctx, FAULTS[fault](ctx, fault)) : ctx, config)
}
