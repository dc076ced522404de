// Measures bundle size, startup, latency from a call to its painted card, and the page with 10,000 pending requests and 99 other pages.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import zlib from 'node:zlib'
import { acquireBrowser, newPage } from '../support/browser.js'
import { ROOT, createScope, waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { postCall } from '../support/protocol.js'
import { getMedian } from './harness.js'

const COLD_ROUNDS = 9
const WARM_ROUNDS = 31
const PENDING_COUNT = 10_000

const metrics = new Map()
const recordSamples = (name, ...samples) => metrics.set(name, [...(metrics.get(name) ?? []), ...samples])
const createCommandCall = line => ({ sessionId: 'bench', toolName: 'bash', arguments: { command: line }, previewed: ['command'], action: { command: { line, shell: 'bash' } } })

/** Installs timing probes in the page before the bundle loads, so that all times use the page's clock. */
function installProbes() {
  window.queryInbox = selector => document.querySelector('hitl-inbox')?.shadowRoot?.querySelector(selector)
  /** Resolves with the time at the end of the first frame in which `predicate` is true. */
  window.waitForPaint = predicate => new Promise(resolve => {
    const channel = new MessageChannel()
    channel.port1.onmessage = () => resolve(performance.now())
    const checkFrame = () => (predicate() ? channel.port2.postMessage(null) : requestAnimationFrame(checkFrame))
    requestAnimationFrame(checkFrame)
  })
  window.createCommandPredicate = line => () => window.queryInbox('.command textarea')?.value === line
  window.started = window.waitForPaint(() => window.queryInbox('.bar'))
  window.firstCard = window.waitForPaint(() => window.queryInbox('.command textarea'))
}

async function openPage(t, host) {
  const page = await newPage(t, { viewport: { width: 1280, height: 800 } })
  await page.addInitScript(installProbes)
  await page.goto(host.reviewUrl)
  return page
}

async function timeColdLoads(host, label, rounds) {
  for (let round = 0; round < rounds; round++) {
    const pageScope = createScope()
    const { startUp, firstCard } = await (await openPage(pageScope, host)).evaluate(async () => {
      const script = performance.getEntriesByType('resource').find(entry => entry.name.includes('client.js'))
      return { startUp: (await window.started) - script.responseEnd, firstCard: await window.firstCard }
    })
    await pageScope.end()
    recordSamples('Start-up in a new profile: script received to page painted', startUp)
    recordSamples(`Opening the link to the first card painted, ${label}`, firstCard)
  }
}

async function timeCards(t, host) {
  const page = await openPage(t, host)
  await page.getByText('Nothing is waiting').waitFor()
  for (let round = 0; round < WARM_ROUNDS; round++) {
    recordSamples('Submitting a call to its card painted', await page.evaluate(async ([call, token]) => {
      // The random delay starts the call at an arbitrary offset within a frame.
      await new Promise(resolve => setTimeout(resolve, 50 + Math.random() * 17))
      const [startTime, abortController] = [performance.now(), new AbortController()]
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
      fetch('/dsh-hitl/calls', { method: 'POST', headers, body: JSON.stringify(call), signal: abortController.signal }).catch(() => {})
      const endTime = await window.waitForPaint(window.createCommandPredicate(call.arguments.command))
      abortController.abort()
      await window.waitForPaint(() => window.queryInbox('.empty'))
      return endTime - startTime
    }, [createCommandCall(`ls && touch m${round}`), host.readAgentToken()]))
  }
  await page.close()
}

async function timeLargeQueue(t, host) {
  const page = await openPage(t, host)
  const times = await page.evaluate(async rounds => {
    await window.firstCard
    const measureAction = async (action, predicate) => {
      await new Promise(resolve => setTimeout(resolve, 20 + Math.random() * 17))
      const startTime = performance.now()
      action()
      return (await window.waitForPaint(predicate)) - startTime
    }
    const [steps, filters, frames] = [[], [], []]
    for (let round = 1; round <= rounds; round++) {
      steps.push(await measureAction(() => document.dispatchEvent(new KeyboardEvent('keydown', { key: 'j' })), window.createCommandPredicate(`touch f${round}`)))
    }
    const [list, search] = [window.queryInbox('.rows'), window.queryInbox('.search input')]
    for (let frame = 0, last = await window.waitForPaint(() => true); frame < 300; frame++) {
      list.scrollTop += 200
      const now = await window.waitForPaint(() => true)
      frames.push(now - last)
      last = now
    }
    const setFilter = text => Object.assign(search, { value: text }).dispatchEvent(new Event('input'))
    for (let round = 0; round < rounds; round++) {
      const name = `f${5000 + round}`
      filters.push(await measureAction(() => setFilter(name), () => window.queryInbox('.row-headline')?.textContent === `touch ${name}`))
    }
    setFilter('')
    return { steps, filters, frames }
  }, WARM_ROUNDS)
  recordSamples('Next request to its card painted, 10,000 pending', ...times.steps)
  recordSamples('A frame while scrolling 200px a frame, 10,000 pending', ...times.frames)
  recordSamples('Filter to its result painted, 10,000 pending', ...times.filters)

  await page.keyboard.press('*')
  await page.getByRole('textbox', { name: /One reason/ }).fill('no')
  const startTime = performance.now()
  await page.getByRole('button', { name: `Reject ${PENDING_COUNT} selected` }).click()
  await waitUntil(async () => (await page.title()) === 'hitl')
  recordSamples('Rejecting all 10,000', performance.now() - startTime)
}

const t = createScope()
try {
  const host = await startHost(t)
  const postDetached = index => postCall(host, { ...createCommandCall(`touch f${index}`), sessionId: `session-${Math.floor(index / 100)}` }, { headers: { 'idempotency-key': String(index) } })
  const version = (await acquireBrowser(t)).version()
  await timeCards(t, host)
  await postDetached(0)
  await timeColdLoads(host, '1 pending', COLD_ROUNDS)
  for (let index = 1; index < PENDING_COUNT; index++) await postDetached(index)
  await timeColdLoads(host, '10,000 pending', 3)
  const otherPages = startProcess(t, process.execPath, [path.join(import.meta.dirname, 'host/pages.js'), `ws://127.0.0.1:${host.port}/dsh-hitl/socket`, host.token, 99], { input: null })
  await otherPages.waitForOutput('stdout', /connected/)
  await timeLargeQueue(t, host)

  const script = fs.readFileSync(path.join(ROOT, 'dist/client.js'))
  console.log(`\nChromium ${version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}`)
  console.log(`dist/client.js is ${Math.round(script.length / 1000)} KB, or ${Math.round(zlib.gzipSync(script).length / 1000)} KB gzipped\n`)
  console.log('| Time, in ms | Median | Most | Samples |\n| --- | --- | --- | --- |')
  for (const [name, samples] of metrics) console.log(`| ${name} | ${getMedian(samples).toFixed(0)} | ${Math.max(...samples).toFixed(0)} | ${samples.length} |`)
} finally {
  await t.end()
}
