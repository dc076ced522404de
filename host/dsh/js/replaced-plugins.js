// Detects the plugins that this one replaces, which may still be installed.

/** @import { Wasm } from './bridge.js' */
/** @import { Context } from './types.js' */

export const EDIT_PLUGIN = 'dsh-edit-approval'
export const PLAN_PLUGIN = '@huanlin/dsh-plugin-better-plan'

/** @type {(Wasm.SetupProblem & {plugin: string})[]} */
const REPLACED_PLUGIN_PROBLEMS = [
  { kind: 'editPluginInstalled', plugin: EDIT_PLUGIN },
  { kind: 'planPluginInstalled', plugin: PLAN_PLUGIN },
]

/** @type {(ctx: Context, name: string) => boolean} */
export const isPluginEnabled = (ctx, name) =>
  Iterator.from(ctx.get('loader')?.entries() ?? []).some(entry => entry.options.name === name && !entry.disabled)

/** @param {Context} ctx */
export const findReplacedPluginProblems = ctx => REPLACED_PLUGIN_PROBLEMS.filter(({ plugin }) => isPluginEnabled(ctx, plugin))
