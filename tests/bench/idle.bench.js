// Measures the review page's idle CPU use, and its memory growth over many cards.
import { setTimeout as pause } from 'node:timers/promises'
import { newPage } from '../support/browser.js'
import { createScope } from '../support/cleanup.js'
import { startHost } from '../support/host.js'

const IDLE_MS = 15_000
const CARD_COUNTS = [1000, 9000]

/** Submits `count` calls from the page, and withdraws each one when its card is rendered. */
async function showCards([count, token]) {
  const root = document.querySelector('hitl-inbox').shadowRoot
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'hitl-announce': '1' }
  for (let index = 0; index < count; index++) {
    const toolName = `tool-${count}-${index}`
    const renderSignal = Promise.withResolvers()
    const observer = new MutationObserver(() => root.querySelector('[role=dialog]')?.textContent.includes(toolName) && renderSignal.resolve())
    observer.observe(root, { subtree: true, childList: true, characterData: true })
    const body = JSON.stringify({ sessionId: 's', toolName, arguments: { text: 'Roll out the new build. '.repeat(8) } })
    const call = await fetch('/dsh-hitl/calls', { method: 'POST', headers, body })
    await renderSignal.promise
    observer.disconnect()
    await fetch(`/dsh-hitl/calls/${call.headers.get('hitl-request-id')}`, { method: 'DELETE', headers }).then(reply => reply.text())
    await call.text()
  }
}

const t = createScope()
try {
  const host = await startHost(t, { config: 'protect = [{ tool = "timed", countdown = { seconds = 600 } }]' })
  const page = await newPage(t)
  await page.addInitScript(() => {
    const { instantiateStreaming } = WebAssembly
    WebAssembly.instantiateStreaming = async (...args) => (window.wasm = await instantiateStreaming(...args))
  })
  await page.goto(host.reviewUrl)
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Performance.enable')
  const getMetrics = async () => Object.fromEntries((await devtools.send('Performance.getMetrics')).metrics.map(({ name, value }) => [name, value]))

  console.log("| The page's process | Share of a core |\n| --- | --- |")
  for (const [name, toolName] of [['With nothing pending'], ['Waiting on a card', 'untimed'], ['Waiting on a card with a countdown', 'timed']]) {
    const client = toolName && host.startAsk({ toolName })
    if (client) await page.getByRole('dialog').filter({ hasText: toolName }).waitFor()
    await pause(2000)
    const initialMetrics = await getMetrics()
    await pause(IDLE_MS)
    console.log(`| ${name} | ${(((await getMetrics()).ProcessTime - initialMetrics.ProcessTime) * 100_000 / IDLE_MS).toFixed(2)}% |`)
    await client?.kill()
    await page.getByRole('dialog').waitFor({ state: 'detached' })
  }

  console.log('\n| After cards | Wasm memory, KB | JavaScript heap, KB | DOM nodes | Listeners |\n| --- | --- | --- | --- | --- |')
  let totalCount = 0
  for (const count of CARD_COUNTS) {
    await page.evaluate(showCards, [count, host.readAgentToken()])
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    await devtools.send('HeapProfiler.collectGarbage')
    const { JSHeapUsedSize, Nodes, JSEventListeners } = await getMetrics()
    const wasm = await page.evaluate(() => window.wasm.instance.exports.memory.buffer.byteLength)
    console.log(`| ${(totalCount += count)} | ${Math.round(wasm / 1000)} | ${Math.round(JSHeapUsedSize / 1000)} | ${Nodes} | ${JSEventListeners} |`)
  }
} finally {
  await t.end()
}
