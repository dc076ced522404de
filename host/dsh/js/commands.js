// Registers the slash commands that set the switches.
import { formatError } from './diagnostics.js'
import { EDIT_PLUGIN, isPluginEnabled } from './replaced-plugins.js'

/** @import { Engine } from './engine.js' */
/** @import { Context, Services } from './types.js' */

const SLASH_COMMANDS = /** @type {const} */ ([
  { name: 'approval-edit', switchName: 'editEnabled', description: 'Ask before a file is edited' },
  { name: 'approval-bash', switchName: 'bashEnabled', description: 'Ask before a command runs' },
])

/**
 * @param {Context & Pick<Services, 'commands'>} ctx
 * @param {Engine} engine
 */
export function registerSlashCommands(ctx, engine) {
  // `EDIT_PLUGIN` registers the same names, and DSH exits if its registration fails.
  if (isPluginEnabled(ctx, EDIT_PLUGIN)) return
  for (const { name, switchName, description } of SLASH_COMMANDS) {
    ctx.effect(() => ctx.commands.register({
      name,
      description,
      input: { hint: 'on|off|status' },
      handler: ({ rawInput }) =>
        engine.runJob('runSlashCommand', { name, switch: switchName, argument: rawInput }, {})
          .catch(error => ({ kind: 'error', text: formatError(error) })),
    }))
  }
}
