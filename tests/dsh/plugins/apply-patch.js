// A stub of the `apply_patch` tool of DSH after 0.2.1. It has the real name, parameter and file
// intent event, and records each patch that it would apply.
import fs from 'node:fs'
import path from 'node:path'

export const inject = ['tools']

export function apply(ctx) {
  ctx.effect(() => ctx.tools.register({
    name: 'apply_patch',
    description: 'Applies a patch.',
    parameters: { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] },
    output: { schema: { type: 'object' }, render: () => [{ type: 'text', text: 'Applied.' }] },
    async execute({ input }, exec) {
      await ctx.waterfall('fs/delete-intent', {}, exec, () => undefined)
      fs.writeFileSync(path.join(exec.agent.session.header.cwd, 'applied.patch'), input)
      return {}
    },
  }))
}
