// Defines the browser plugin, which mounts the bundle's panel, notice and settings in DSH's page.
import { loadBundle } from '../start.js'
import { bindBadges, createPublisher } from './badges.js'
import { createChannelProvider } from './channel.js'
import { createShadowComponent } from './component.js'
import { bindComposer, restoreCaret } from './composer.js'
import { openFile, watchDesktop } from './desktop.js'
import { injectOptional, reportError, runDeferred, runOptional } from './errors.js'
import { closeDialogs, describeSession, openSession, startSession, stopSession } from './sessions.js'

/** @import { Bundle } from '../start.js' */
/** @import { Binding, Context, React } from './types.js' */

export const PACKAGE_NAME = 'dsh-hitl-rs'

/** @param {React} react */
export function createPlugin(react) {
  return {
    /**
     * DSH replaces its whole page with an error if `apply` throws or a required service is missing,
     * so the plugin requires none. It also waits for `apply`, so the module starts in the background.
     * @param {Context} ctx
     */
    apply(ctx) {
      injectOptional(ctx, ['slots', 'sessions'], scope => {
        let isDisposed = false
        scope.effect(() => () => void (isDisposed = true))
        loadBundle().then(bundle => isDisposed || bindFeatures(scope, react, bundle)).catch(reportError)
      })
    },
  }
}

/**
 * Binds each feature separately, so that a change in DSH that breaks one does not affect the others.
 * @param {Context} ctx
 * @param {React} react
 * @param {Bundle} bundle
 */
function bindFeatures(ctx, react, bundle) {
  const binding = createBinding(ctx, bundle)
  ctx.effect(() => () => binding.free())
  const publishInteraction = createPublisher(ctx)
  bindLanguage(ctx, binding)
  runOptional(() => ctx.effect(() => ctx.sessions.list.subscribe(() => binding.notifySessionsChanged())))
  runOptional(() => bindComposer(ctx, react, binding, publishInteraction))
  runOptional(() => bindBadges(ctx, binding, publishInteraction))
  watchDesktop(ctx, canOpenFiles => binding.setCanOpenFiles(canOpenFiles))

  /** @type {(name: string, options: object, location: 'overlay' | 'settings', mountView: (root: ShadowRoot) => {free(): void}) => void} */
  const registerSlot = (name, options, location, mountView) => {
    const register = () => ctx.slots.register({ name, ...options }, createShadowComponent(react, location, mountView))
    runOptional(() => ctx.slots.inject(name, () => runOptional(register) ?? (() => {})))
  }
  registerSlot('shell.overlay', { id: 'hitl', order: 100 }, 'overlay', root => binding.mountNotice(root))
  registerSlot('shell.overlay', { id: 'hitl-problems', order: 100 }, 'overlay', root => binding.mountProblems(root))
  registerSlot('shell.overlay', { id: 'hitl-plan', order: 100 }, 'overlay', root => binding.mountPlanStatus(root))
  registerSlot('plugins.bundle.config', { key: PACKAGE_NAME }, 'settings', root => binding.mountSettings(root))
  registerSlot('settings.general.item', { id: 'hitl', order: 100 }, 'settings', root =>
    runOptional(() => ctx.get('pluginNavigation')) ? binding.mountSettingsLinks(root) : binding.mountSettings(root))
}

/**
 * @param {Context} ctx
 * @param {Bundle} bundle
 */
function createBinding(ctx, bundle) {
  const channelProvider = createChannelProvider()
  /** @param {() => void} navigate */
  const closeDialogsAndNavigate = navigate => runDeferred(() => Promise.all([closeDialogs(), navigate()]))
  return new bundle.Binding({
    getChannel: channelProvider.getChannelForAttempt,
    onTokenRefused: channelProvider.refreshChannel,
    describeSession: id => describeSession(ctx, id),
    openSession: id => closeDialogsAndNavigate(() => openSession(ctx, id)),
    openSettings: () => closeDialogsAndNavigate(() => ctx.get('pluginNavigation')?.openBundle(PACKAGE_NAME)),
    stopSession: id => stopSession(ctx, channelProvider.getChannel(), id),
    startSession: (siblingId, message) => startSession(ctx, siblingId, message),
    openFile: path => openFile(ctx, path),
    restoreCaret,
    getReviewPageUrl() {
      const { endpoint, token } = channelProvider.getChannel() ?? {}
      return endpoint && `${endpoint}/#tab-token=${token}`
    },
  })
}

/**
 * @param {Context} ctx
 * @param {Binding} binding
 */
function bindLanguage(ctx, binding) {
  injectOptional(ctx, ['locale'], scope => {
    const setLanguage = () => binding.setLanguage(scope.locale.getSnapshot().active)
    scope.effect(() => scope.locale.subscribe(setLanguage))
    setLanguage()
  })
}
