// Runs real DSH in a temporary home, with the packed plugin installed and a scripted model.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { on } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { after } from 'node:test'
import { pathToFileURL } from 'node:url'
import { newPage } from '../../support/browser.js'
import { ROOT, createDirectoryAccessor, deferCleanup, createScope, createTempDirectory, waitUntil } from '../../support/cleanup.js'
import { startProcess } from '../../support/process.js'
import { startModel } from './model.js'
import { DEFAULT_VERSION, getRelease } from './releases.js'
import { connectReviewer } from './reviewer.js'

/** Returns a cleanup scope that ends after the last test in the file. */
export function createFileScope() {
  const scope = createScope()
  after(() => scope.end())
  return scope
}

/** Packs the plugin as it would be published, and returns the tarball. */
export function packPlugin(t) {
  const directory = createTempDirectory(t)
  const args = ['pack', '--silent', '--offline', '--pack-destination', directory]
  return path.join(directory, execFileSync('npm', args, { cwd: ROOT, encoding: 'utf8' }).trim())
}

/**
 * Creates a DSH home with the plugin added to `profile`. `source` is the argument of `dsh plugin add`, or null to add nothing.
 * `rows` are added to the patch of every profile.
 */
export async function installDsh(t, { profile = 'web', source = packPlugin(t), homeName = 'dsh', env: extraEnv, rows = [], version = DEFAULT_VERSION } = {}) {
  const release = getRelease(version)
  const root = createTempDirectory(t)
  const home = path.join(root, homeName)
  const model = await startModel(t)
  const env = {
    PATH: process.env.PATH,
    HOME: root,
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'made-up',
    DEEPSEEK_BASE_URL: model.origin,
    npm_config_update_notifier: 'false',
    ...extraEnv,
  }
  fs.mkdirSync(home)
  fs.writeFileSync(path.join(home, 'cordis.patch.yml'), JSON.stringify([...release.rows, ...rows]))
  if (release.settings) fs.writeFileSync(path.join(home, 'settings.yaml'), release.settings)

  const profileDir = path.join(home, 'profiles', profile)
  const dsh = {
    release,
    root,
    home,
    profileDir,
    createScript: model.createScript,
    startCli: (args, options) => startProcess(t, process.execPath, [release.entryPoint, ...args], { cwd: root, env, ...options }),
    async addPlugin(spec) {
      const { code, stdout, stderr } = await dsh.startCli(['plugin', '--profile', profile, 'add', '--offline', spec]).done
      assert.equal(code, 0, stdout + stderr)
    },
    /** Writes the profile's patch: the plugin's row, and further plugins from `tests/dsh/plugins`. */
    configure(config, plugins = []) {
      const getPluginUrl = name => pathToFileURL(path.join(import.meta.dirname, '../plugins', `${name}.js`)).href
      dsh.writePatch([{ id: 'hitl', config }, { insert: ['evaluator', ...plugins].map(name => ({ id: name, name: getPluginUrl(name) })) }])
    },
    writePatch(rows) {
      // Write once without truncating, so that DSH's watcher cannot read an empty file and miss the next change.
      fs.writeFileSync(path.join(profileDir, 'cordis.patch.yml'), JSON.stringify(rows).padEnd(8192), { flag: fs.constants.O_WRONLY | fs.constants.O_CREAT })
    },
  }
  if (source) await dsh.addPlugin(source)
  return dsh
}

/** Installs, configures and starts `dsh web`. */
export async function startDsh(t, { config = {}, plugins, ...options } = {}) {
  const dsh = await installDsh(t, options)
  dsh.configure(config, plugins)
  return bootDsh(dsh)
}

/** Starts `dsh web` in an installed home. A second call reuses the port. */
export async function bootDsh(dsh, { args = [] } = {}) {
  dsh.process = dsh.startCli(['web', '--no-open', '--port', dsh.port ?? '0', ...args], { stdio: ['pipe', 'pipe', 'pipe', 'ipc'] })
  const { child } = dsh.process
  let loadCount = 0
  child.on('message', ({ ready }) => ready && loadCount++)
  ;[dsh.launchUrl, dsh.origin, dsh.port] = await dsh.process.waitForOutput('stdout', /(http:\/\/127\.0\.0\.1:(\d+))\S*(?=\s)/)
  // From 0.1.5 the printed URL has a launch token, which is exchanged for a cookie.
  const cookies = (await fetch(dsh.launchUrl, { redirect: 'manual' })).headers.getSetCookie().map(header => header.split(';')[0])
  const cookie = cookies.join('; ')
  dsh.cookies = cookies.map(pair => /([^=]+)=(.*)/.exec(pair)).map(([, name, value]) => ({ name, value, url: dsh.origin }))
  dsh.fetchIndex = async () => (await fetch(dsh.origin, { headers: { cookie } })).text()

  /** Calls a DSH RPC method. `name` uses dot notation, as in `session.create`. */
  dsh.callRpc = async (name, request) => {
    const { method, payload } = dsh.release.encodeRpc(name, request)
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload })
    const headers = { 'content-type': 'application/json', cookie }
    const { result } = await (await fetch(`${dsh.origin}/api/${method}`, { method: 'POST', headers, body })).json()
    assert(result.ok, JSON.stringify(result))
    return result.value
  }
  /** Returns the plugin's `/status` response, or undefined while it reloads. */
  dsh.getStatus = () => fetch(`${dsh.origin}/dsh-hitl/status`).then(response => response.json()).catch(() => undefined)
  dsh.getToken = async () => /"token":"(\w+)"/.exec(await dsh.fetchIndex())[1]
  dsh.connectReviewer = async t => connectReviewer(t, `${dsh.origin}/dsh-hitl`, await dsh.getToken())
  /** Waits until the pages and reviewers of earlier tests have disconnected. */
  dsh.waitForNoReviewers = () => waitUntil(async () => (await dsh.getStatus())?.clients === 0)

  /** Runs `callback({ctx, hitl, state}, ...args)` in DSH's process. It is serialized, so it cannot use outer variables. */
  dsh.evaluate = async (callback, ...args) => {
    await waitUntil(() => loadCount > 0, 'the plugins to load')
    const id = randomUUID()
    child.send({ id, source: String(callback), args })
    for await (const [reply] of on(child, 'message', { close: ['exit'] })) {
      if (reply.id === id) return reply.error ? assert.fail(reply.error) : reply.value
    }
    assert.fail(`DSH exited: ${dsh.process.stderr}`)
  }
  /** Evaluates a `callback` that returns a disposer, and calls the disposer when `t` ends. */
  dsh.registerForTest = async (t, callback, ...args) => {
    const key = randomUUID()
    await dsh.evaluate(`(scope, ...args) => { scope.state['${key}'] = (${callback})(scope, ...args) }`, ...args)
    deferCleanup(t, () => dsh.evaluate(async ({ state }, key) => void (await state[key]()), key))
  }
  dsh.protect = (t, matcher, options = {}) => dsh.registerForTest(t, ({ hitl }, ...mount) => hitl.protect(...mount), matcher, options)
  /** Waits until DSH's file watcher is not throttled. Before 0.2, it drops a change that closely follows another. */
  dsh.waitForWatcher = async () => {
    if (!dsh.release.isBefore02) return
    const isListening = ({ ctx }) => [...ctx.root.get('hmr').configs.values()]
      .every(({ watcher }) => ['watch', 'change'].every(kind => !watcher._throttled.get(kind)?.size))
    await waitUntil(() => dsh.evaluate(isListening), "DSH's watcher")
  }
  /** Calls `configure` while DSH runs, without waiting for the reload. */
  dsh.applyConfig = async (config, plugins) => {
    await dsh.waitForWatcher()
    dsh.configure(config, plugins)
  }
  /** Changes the plugin's row while DSH runs, and waits for the reload. */
  dsh.reconfigure = async (config, plugins, { expectsRoutes = true } = {}) => {
    const initialLoadCount = await waitUntil(() => loadCount, 'the plugins to load')
    await dsh.applyConfig(config, plugins)
    await waitUntil(async () => loadCount > initialLoadCount && (!expectsRoutes || (await dsh.getStatus())), 'the reload')
  }
  /** Returns a blank page that is logged in to DSH. `options` go to `newPage`. */
  dsh.newPage = async (t, options) => {
    const page = await newPage(t, options)
    await page.context().addCookies(dsh.cookies)
    // DSH does not connect while the browser reports no network, as on a machine with only loopback.
    await page.context().addInitScript(() => Object.defineProperty(Navigator.prototype, 'onLine', { get: () => true }))
    return page
  }
  dsh.createSession = options => createSession(dsh, options)
  return dsh
}

/** Creates a session in a new workspace. */
async function createSession(dsh, { files = {}, agentPreset, title } = {}) {
  const workDir = fs.mkdtempSync(path.join(dsh.root, 'work-'))
  const { workspace } = await dsh.callRpc('workspace.create', { path: workDir })
  const { sessionId: id } = await dsh.callRpc('session.create', { workspaceId: workspace.workspaceId, agentPreset })
  if (title) await dsh.callRpc('session.rename', { sessionId: id, title })
  const session = {
    id,
    workDir,
    ...createDirectoryAccessor(workDir),
    sendPrompt: text => dsh.callRpc('session.prompt', { sessionId: id, mode: 'queue', content: [{ type: 'text', text }] }),
    /** Starts a turn in which the model takes these steps, and returns its script. */
    async runSteps(...steps) {
      const script = dsh.createScript(...steps)
      await session.sendPrompt(script.prompt)
      return script
    },
    /** Returns a blank page in which DSH will open this session. `options` go to `newPage`. */
    newPage(t, options) {
      // Cancel the session, because a pending request would replace the composer in the next test.
      deferCleanup(t, () => dsh.callRpc('session.cancel', { sessionId: id }).catch(() => {}))
      const localStorage = [{ name: 'dsh.sessions.current', value: JSON.stringify({ sessionId: id }) }]
      return dsh.newPage(t, { storageState: { cookies: [], origins: [{ origin: dsh.origin, localStorage }] }, ...options })
    },
    openPage: async (t, options) => loadDshPage(await session.newPage(t, options), dsh.origin),
  }
  for (const [name, contents] of Object.entries(files)) session.writeFile(name, contents)
  return session
}

/** Loads DSH in a tab, and waits until the plugin has connected. `page.sockets` collects the plugin's WebSockets. */
export async function loadDshPage(page, origin) {
  let connected = false
  page.sockets = []
  page.on('websocket', socket => {
    if (!socket.url().endsWith('/socket')) return
    page.sockets.push(socket)
    socket.on('framereceived', ({ payload }) => (connected ||= payload.includes('"snapshot"')))
  })
  await page.goto(origin)
  await waitUntil(() => connected, "the plugin's socket")
  // 0.2.1 replaces a blank session that is prompted before its composer is ready.
  await getComposer(page).or(getCard(page)).first().waitFor()
  return page
}

/** A textarea on 0.1.0-rc.8, and an editable element later. The plugin's own text boxes have the class `editor`. */
export const COMPOSER_SELECTOR = '[data-composer-seat] :is(textarea:enabled:not(.editor), [contenteditable=true])'
export const getComposer = page => page.locator(COMPOSER_SELECTOR).filter({ visible: true }).first()
export const getComposerText = page => getComposer(page).evaluate(element => element.value ?? element.textContent)
/** Opens DSH's Settings, which is in the account menu from 0.2.1. */
export async function openSettings(page) {
  const menu = page.getByRole('button', { name: /^(Account menu|账[号户]菜单)$/ })
  const entry = page.getByRole('button', { name: /^(Settings|设置)$/ }).or(page.getByRole('menuitem', { name: /^(Settings|设置)/ }))
  await menu.or(entry).first().waitFor()
  if (await menu.isVisible()) await menu.click()
  await entry.click()
}
/** Opens the plugin's switches and rules, in the Plugins panel if DSH has one, and otherwise in Settings. */
export async function openPluginSettings(page) {
  await openSettings(page)
  const configureButton = page.getByRole('button', { name: /^(Configure|配置)$/ })
  const rules = page.locator('[data-hitl-dsh=settings] .rules')
  await configureButton.or(rules).first().waitFor()
  if (await configureButton.isVisible()) await configureButton.click()
  await rules.waitFor()
}
export const getCard = page => page.locator('[data-composer-seat]').getByRole('dialog')
export const clickCardButton = (page, name) => getCard(page).getByRole('button', { name, exact: true }).click()
export const createWriteCall = (file_path, content) => ['write', { file_path, content }]
export const createBashCall = (command, overrides) => ['bash', { command, description: 'Run it', ...overrides }]

/** Sends a slash command through the composer, which is the only way to send one. */
export async function sendSlashCommand(page, line) {
  await getComposer(page).fill(line)
  await getComposer(page).press('Enter')
}
