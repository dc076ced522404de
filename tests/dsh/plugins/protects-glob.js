// A second plugin that registers a mount for its own lifetime. It unloads slowly, like a plugin that runs a server.
import { setTimeout } from 'node:timers/promises'

export const inject = ['hitl']

export function apply(ctx) {
  ctx.hitl.protect('glob', { title: 'Asked for by another plugin' }, ctx)
  ctx.effect(() => () => setTimeout(100))
}
