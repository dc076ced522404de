// Launches Chromium and opens pages whose uncaught errors fail the test.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { chromium } from 'playwright-core'
import { TIMEOUT_MS, ROOT, listenOnLoopback, deferCleanup } from './cleanup.js'

const CHROMIUM_ARGS = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run']
/** How long an unused browser stays open for the next test. Closing it lets the process exit. */
const IDLE_TIMEOUT_MS = 300

let browserPromise
let userCount = 0
let closeTimer

function findChromium() {
  const candidates = process.env.PATH.split(path.delimiter).map(directory => path.join(directory, 'chromium'))
  const chromiumPath = process.env.CHROMIUM ?? candidates.find(file => fs.existsSync(file))
  assert(chromiumPath, 'chromium is not on PATH; install it, or set CHROMIUM to its path')
  return chromiumPath
}

/** Returns the process's shared browser, which stays open at least until `t` ends. */
export function acquireBrowser(t) {
  clearTimeout(closeTimer)
  userCount += 1
  const currentBrowser = (browserPromise ??= chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS }))
  deferCleanup(t, () => {
    if (--userCount > 0) return
    closeTimer = setTimeout(async () => {
      browserPromise = undefined
      await (await currentBrowser).close()
    }, IDLE_TIMEOUT_MS)
  })
  return currentBrowser
}

/**
 * Opens a page in a new browser profile; `page.context().newPage()` opens another tab in it.
 * `options` are Playwright context options (`colorScheme`, `locale`, `viewport`).
 * A test that expects an uncaught error must remove it from `page.errors`.
 */
export async function newPage(t, options = {}) {
  const context = await (await acquireBrowser(t)).newContext({ locale: 'en-US', ...options })
  context.setDefaultTimeout(TIMEOUT_MS)
  const errors = []
  context.on('weberror', event => errors.push(event.error()))
  context.on('console', message => {
    if (/panicked at|Content Security Policy/.test(message.text())) errors.push(new Error(message.text()))
  })
  deferCleanup(t, async () => {
    await context.close()
    assert.deepEqual(errors.map(error => error.stack || error.message), [], 'uncaught errors in the page')
  })
  return Object.assign(await context.newPage(), { errors })
}

/** The strictest Content Security Policy that the bundle supports. */
export const STRICT_CSP = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src http: ws:; img-src data:"

/**
 * Serves a page that contains `body` and loads the bundle, and returns its origin.
 * `files` maps additional paths to their contents, and `csp: null` omits the policy.
 */
export function serveBlankPage(t, { body = '', files = {}, csp = STRICT_CSP } = {}) {
  const responseBodies = {
    '/': `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
      <title>Test</title><link rel="icon" href="data:,"><body>${body}<script src="/client.js"></script>`,
    '/client.js': fs.readFileSync(path.join(ROOT, 'dist/client.js')),
    ...files,
  }
  const contentTypes = { '.js': 'text/javascript', '.css': 'text/css' }
  return listenOnLoopback(t, http.createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1')
    response.writeHead(pathname in responseBodies ? 200 : 404, {
      'content-type': `${contentTypes[path.extname(pathname)] ?? 'text/html'}; charset=utf-8`,
      ...(csp && { 'content-security-policy': csp }),
    })
    response.end(responseBodies[pathname])
  }))
}

/** Opens a page from `serveBlankPage`. The remaining options go to `newPage`. */
export async function openBlankPage(t, { body, files, csp, ...options } = {}) {
  const origin = await serveBlankPage(t, { body, files, csp })
  const page = await newPage(t, options)
  await page.goto(origin)
  return page
}

/** Prevents later `setTimeout` calls of 1000 ms or more from firing, so that transient UI states stay visible. */
export function suspendLongTimeouts(page) {
  return page.evaluate(() => {
    const { setTimeout } = window
    window.setTimeout = (callback, delayMs, ...rest) => setTimeout(callback, delayMs >= 1000 ? 2 ** 30 : delayMs, ...rest)
  })
}
