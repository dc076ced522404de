// Opens files on the desktop of the machine that runs DSH.
import { injectOptional, reportError } from './errors.js'

/** @import { Context } from './types.js' */

/**
 * Reports whether `openFile` can work, whenever that becomes known.
 * @param {Context} ctx
 * @param {(canOpenFiles: boolean) => void} listener
 */
export function watchDesktop(ctx, listener) {
  injectOptional(ctx, ['connection'], scope => {
    const { isLoopback, hostDescription } = scope.connection
    // The file would open on the desktop of a remote machine.
    if (isLoopback === false) return
    if (hostDescription) {
      const notifyListener = () => listener(hostDescription.getSnapshot()?.canOpenPath === true)
      scope.effect(() => hostDescription.subscribe(notifyListener))
      return notifyListener()
    }
    injectOptional(scope, ['remote.session'], remoteScope => {
      let isDisposed = false
      remoteScope.effect(() => () => void (isDisposed = true))
      const result = remoteScope.get('remote.session')?.canOpenWorkspacePath()
      result?.then(({ value }) => isDisposed || listener(value === true)).catch(reportError)
    })
  })
}

/**
 * @param {Context} ctx
 * @param {string} path
 */
export async function openFile(ctx, path) {
  const workspaces = ctx.get('workspaces')
  if (workspaces?.openPath) return workspaces.openPath(path)
  const result = await ctx.get('remote.session')?.openWorkspacePath({ path })
  if (!result?.ok) throw new Error(result?.error?.message ?? 'DSH has no service that opens files')
}
