// Locators and fixtures for testing cards, with no host or with a mock host.
import assert from 'node:assert/strict'
import { newPage, openBlankPage, serveBlankPage } from '../support/browser.js'
import { waitUntil } from '../support/cleanup.js'

export const getCard = page => page.getByRole('dialog', { name: /Approval request|审批请求/ })
export const getButton = (scope, name) => scope.getByRole('button', { name, exact: true })
export const getTextbox = (scope, name) => scope.getByRole('textbox', { name, exact: true })
export const getReasonBox = scope => getTextbox(scope, 'Reason or note')
export const getNotice = page => page.locator('.notice')
export const waitForHidden = locator => locator.waitFor({ state: 'hidden' })
export const hasFocus = locator => locator.evaluate(element => element.matches(':focus'))
export const getCssValue = (locator, property) => locator.evaluate((element, name) => getComputedStyle(element)[name], property)
export const waitForText = (locator, text) => locator.filter({ hasText: text }).waitFor()
export const waitForValue = (locator, value) => waitUntil(async () => (await locator.inputValue()) === value, `the value ${value}`)
/** Waits until the primary button of a new card is enabled. */
export const waitUntilDecidable = scope => scope.locator('.card-actions .primary:enabled:not([aria-disabled])').waitFor()

export async function assertOnScreen(locator) {
  const [bounds, viewport] = [await locator.boundingBox(), locator.page().viewportSize()]
  assert(bounds.x >= 0 && bounds.y >= 0 && bounds.x + bounds.width <= viewport.width && bounds.y + bounds.height <= viewport.height, JSON.stringify(bounds))
}

export const createField = (param, value, overrides) => ({ param, title: param, render: 'text', editable: true, labels: [], value, ...overrides })
export const createCountdown = (remainingMs, overrides) => ({ remainingMs, action: 'reject', freezeOnInteract: true, held: false, ...overrides })
export const createRequest = overrides => ({
  id: 'hitl:1', sessionId: 'session-abc123', toolName: 'deploy', layout: 'stacked', labels: [], countdown: null, createdAt: 1,
  fields: [createField('target', 'staging')], buttons: { feedback: { enabled: true, required: false } }, ...overrides,
})

/** Opens a page with a panel that has no host. `page.waitForDecision()` returns its next decision. */
export async function openHostlessPanel(t, initialRequest, options) {
  const page = await openBlankPage(t, { body: '<hitl-panel></hitl-panel>', ...options })
  await page.evaluate(() => {
    window.decisions = []
    addEventListener('hitl-decide', event => window.decisions.push(event.detail))
  })
  page.showRequest = nextRequest => page.locator('hitl-panel').evaluate((panel, request) => void (panel.request = request), nextRequest)
  page.getDecisions = () => page.evaluate(() => window.decisions)
  page.waitForDecision = async () => (await waitUntil(() => page.evaluate(() => window.decisions.shift()))).decision
  if (initialRequest) {
    await page.showRequest(initialRequest)
    await getCard(page).waitFor()
  }
  return page
}

export const PANEL = '<hitl-panel endpoint="/gate" token="t"></hitl-panel>'
export const NOTICE = '<hitl-notice endpoint="/gate" token="t"></hitl-notice>'

/**
 * Opens a page whose WebSocket is served by a mock host, to test frames and failures that the real host does not produce.
 * The page's clock runs, and `page.clock.runFor` advances it. `host.onMessage` may return the fields of a reply.
 */
export async function openWithMockHost(t, requests, { body = PANEL, ...options } = {}) {
  const buildSummary = ({ id, sessionId, toolName, countdown, createdAt, fields, agent, kind = 'call' }) =>
    ({ id, sessionId, toolName, countdown, createdAt, agent, kind, headline: fields[0].value })
  const host = {
    requests, sockets: [], messages: [], onMessage: () => ({}),
    sendFrame: frame => host.sockets.at(-1).send(typeof frame === 'string' ? frame : JSON.stringify({ ...frame, version: 1 })),
    sendSnapshot: () => host.sendFrame({ type: 'snapshot', requests: host.requests.map(buildSummary) }),
    openRequest(request) {
      host.requests.push(request)
      host.sendFrame({ type: 'request', request: buildSummary(request) })
    },
    settleRequest(id, outcome = 'user') {
      host.requests = host.requests.filter(request => request.id !== id)
      host.sendFrame({ type: 'settled', id, outcome })
    },
    getMessages: type => host.messages.filter(message => message.type === type),
    waitForMessage: type => waitUntil(() => host.getMessages(type).at(-1), `a ${type} message`),
  }
  const page = await newPage(t, options)
  await page.clock.install()
  await page.routeWebSocket('**/gate/socket', socket => {
    host.sockets.push(socket)
    socket.onClose(() => (socket.isClosed = true))
    socket.onMessage(text => {
      const message = JSON.parse(text)
      host.messages.push(message)
      const reply = host.onMessage(message)
      if (!reply) return
      if (reply.failure) return host.sendFrame({ type: 'reply', seq: message.seq, ...reply })
      if (message.type === 'hello') return host.sendSnapshot()
      const request = host.requests.find(request => request.id === message.id)
      if (message.type === 'open' && request) host.sendFrame({ type: 'body', request })
      host.sendFrame({ type: 'reply', seq: message.seq })
    })
  })
  await page.goto(await serveBlankPage(t, { body }))
  await host.waitForMessage('hello')
  return { page, host }
}

/** Advances the clock of an `openWithMockHost` page in steps of `stepMs`, until `predicate` is true. */
export const advanceClockUntil = (page, stepMs, predicate) => waitUntil(async () => (await predicate()) || void (await page.clock.runFor(stepMs)), predicate.toString())

/** Pauses the clock of an `openWithMockHost` page, so that only `page.clock.runFor` advances it. */
export async function stopClock(page) {
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 30_000))
}
