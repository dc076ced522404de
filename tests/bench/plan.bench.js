// Compares the plan card with markdown-it plus DOMPurify: cargo xtask bench plan [-- --held-out --rounds=N]
import path from 'node:path'
import { parseArgs } from 'node:util'
import { createScope } from '../support/cleanup.js'
import { createBenchmarkServer, printTable, runBenchmark } from './harness.js'
import { createInputs } from './plan/inputs.js'

const { values: flags } = parseArgs({ options: { 'held-out': { type: 'boolean' }, rounds: { type: 'string', default: '7' } } })
const getModulePath = name => path.join(import.meta.dirname, 'plan', `${name}.js`)
const PEER = 'markdown-it + DOMPurify'
const implementations = [{ name: 'hitl', module: getModulePath('hitl') }, { name: PEER, module: getModulePath('markdown-it') }]
const ratioColumns = { 'Times as fast': [PEER] }

/** Returns a table row with the page's memory use after the whole plan is rendered. */
async function measureMemory(server, input) {
  const { page, callInPage, end } = await server.openPage(implementations[0])
  await page.evaluate(() => {
    const { instantiateStreaming } = WebAssembly
    WebAssembly.instantiateStreaming = async (...args) => (window.wasm = await instantiateStreaming(...args))
  })
  await callInPage('showInput', input)
  await page.waitForFunction(() => !document.querySelector('hitl-panel').shadowRoot.querySelector('.md > :empty'), null, { polling: 500 })
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('HeapProfiler.collectGarbage')
  const { embedderHeapUsedSize } = await devtools.send('Runtime.getHeapUsage')
  const { nodes } = await devtools.send('Memory.getDOMCounters')
  const wasm = await page.evaluate(() => window.wasm.instance.exports.memory.buffer.byteLength)
  await end()
  return `| ${input.name} | ${(wasm / 1e6).toFixed(1)} | ${(embedderHeapUsedSize / 1e6).toFixed(1)} | ${nodes} |`
}

const t = createScope()
try {
  const { warmUp, plans } = createInputs(flags['held-out'])
  const rounds = Number(flags.rounds)
  const server = await createBenchmarkServer(t, implementations, [warmUp, ...plans])
  console.log(server.machine)
  const warm = await runBenchmark(server, plans, { rounds, warmUp })
  printTable('First painted frame', warm, 'firstFrame', ratioColumns)
  printTable('Last line reached', warm, 'end', ratioColumns)
  printTable('Cold page to first frame', await runBenchmark(server, plans.slice(0, 2), { rounds }), 'firstFrame', ratioColumns)
  console.log("\n| Input | Wasm memory, MB | The browser's heap for the DOM, MB | DOM nodes |\n| --- | --- | --- | --- |")
  for (const input of plans) console.log(await measureMemory(server, input))
} finally {
  await t.end()
}
