// Benchmarks hitl against other implementations in one Chromium, and prints the results.
//
// An implementation is a browser module whose default export is
// `async (container, options) => ({ show, check, scrollToEnd, clear })`:
//   show(input)         renders `input` in the element `container`
//   check(input)        throws if the result is wrong; may return a note for the table
//   scrollToEnd(input)  scrolls to the end; called every frame until the end is rendered
//   clear()             removes the result and cancels pending work
// An input is `{ name, first, last, ... }`. Its first frame is complete when the text `first` is laid out in
// `container`, and its end is reached when `last` is.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import os from 'node:os'
import path from 'node:path'
import { acquireBrowser, newPage, serveBlankPage } from '../support/browser.js'
import { ROOT, createScope } from '../support/cleanup.js'

const esbuild = createRequire(path.join(ROOT, 'tests/package.json'))('esbuild')

/** A sample that exceeds this timeout is stopped and recorded with this duration. */
const SAMPLE_TIMEOUT_MS = 15_000
/** An input whose first frame takes longer than this is sampled only once. */
const MAX_REPEATED_SAMPLE_MS = 2500
const WARM_UP_COUNT = 3

/** Returns a seeded generator of numbers in [0, 1). */
export function createRandom(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32
}

/** Returns `length` lines of source text. `isNew(index)` selects the changed lines. */
export function generateSourceLines(length, isNew = () => false) {
  return Array.from({ length }, (_, index) => `let value_${index} = ${isNew(index) ? 'new' : 'old'}();\n`).join('')
}

/** Bundles `implementations`, each `{ name, module, options?, workers? }`, and serves them with `inputs`. */
export async function createBenchmarkServer(t, implementations, inputs) {
  const modules = [path.join(import.meta.dirname, 'timing.js'), ...implementations.flatMap(implementation => [implementation.module, ...implementation.workers ?? []])]
  const { outputFiles } = await esbuild.build({
    entryPoints: [...new Set(modules)], entryNames: '[name]', outdir: '/',
    bundle: true, splitting: true, minify: true, format: 'esm', write: false, logLevel: 'error',
  })
  const files = Object.fromEntries(outputFiles.map(file => [file.path, file.text]))
  inputs.forEach((input, index) => (files[`/input-${index}`] = JSON.stringify(input)))
  // The hitl adapter loads client.js itself, so that the peers' pages do not load it.
  files['/'] = '<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin:0"><div id="container" style="width:748px"></div>'
  const origin = await serveBlankPage(t, { files, csp: null })
  const version = (await acquireBrowser(t)).version()

  return {
    implementations,
    inputs,
    machine: `Chromium ${version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}`,
    /** Opens a page in a new profile. `callInPage(name, input, ...args)` calls an export of `timing.js`. */
    async openPage(implementation) {
      const pageScope = createScope()
      const page = await newPage(pageScope, { viewport: { width: 1280, height: 900 } })
      await page.goto(origin)
      const module = { url: `/${path.basename(implementation.module)}`, options: implementation.options }
      const callInPage = (name, input, ...rest) => page.evaluate(
        async ([name, ...args]) => (await import('/timing.js'))[name](...args),
        [name, module, `/input-${inputs.indexOf(input)}`, ...rest],
      )
      return { page, callInPage, end: pageScope.end }
    },
  }
}

async function applyTimeout(samplePromise) {
  let timer
  // Closing the page after a timeout rejects `samplePromise`.
  samplePromise.catch(() => {})
  const timeoutPromise = new Promise(resolve => (timer = setTimeout(resolve, SAMPLE_TIMEOUT_MS, { firstFrame: SAMPLE_TIMEOUT_MS, stopped: true })))
  return Promise.race([samplePromise, timeoutPromise]).finally(() => clearTimeout(timer))
}

/**
 * Times every implementation on every input, interleaved, in pages warmed up with the input `warmUp`.
 * Without `warmUp`, each sample uses a new page and includes fetching the implementation's code.
 * Returns `samples[input name][implementation name]`, an array of `{ firstFrame, end, longestTask, note }`.
 */
export async function runBenchmark({ implementations, openPage }, inputs, { rounds, warmUp }) {
  const samples = Object.fromEntries(inputs.map(input => [input.name, Object.fromEntries(implementations.map(({ name }) => [name, []]))]))
  for (let round = 1; round <= rounds; round++) {
    for (const implementation of implementations) {
      console.error(`${warmUp ? 'Warm' : 'Cold'} round ${round} of ${rounds}: ${implementation.name}`)
      let tab
      for (const input of inputs) {
        const measurements = samples[input.name][implementation.name]
        if (measurements.some(sample => sample.firstFrame > MAX_REPEATED_SAMPLE_MS)) continue
        if (!tab) {
          tab = await openPage(implementation)
          for (let warmUpIndex = 0; warmUp && warmUpIndex < WARM_UP_COUNT; warmUpIndex++) await tab.callInPage('measureWarmRender', warmUp)
        }
        measurements.push(await applyTimeout(tab.callInPage(warmUp ? 'measureWarmRender' : 'measureColdRender', input)))
        if (!warmUp || measurements.at(-1).stopped) tab = void (await tab.end())
      }
      await tab?.end()
    }
  }
  return samples
}

export function getMedian(numbers) {
  const sortedNumbers = numbers.toSorted((a, b) => a - b)
  return (sortedNumbers[(sortedNumbers.length - 1) >> 1] + sortedNumbers[sortedNumbers.length >> 1]) / 2
}

const formatRatio = ratio => (Number.isFinite(ratio) ? `${ratio.toFixed(1)}×` : '')
const formatMs = number => number.toFixed(number < 20 ? 1 : 0)

/** Prints one `metric` of the samples from `runBenchmark` as a Markdown table. The first implementation is hitl. */
export function printTable(title, samples, metric, ratioColumns = {}) {
  const names = Object.keys(Object.values(samples)[0])
  const getValues = measurements => measurements.map(sample => (sample.stopped ? SAMPLE_TIMEOUT_MS : sample[metric]))
  const formatCell = measurements => {
    if (measurements.every(sample => sample.stopped)) return `over ${SAMPLE_TIMEOUT_MS}`
    if (getValues(measurements).includes(Infinity)) return 'not shown'
    const range = measurements.length > 1 ? ` (${formatMs(Math.min(...getValues(measurements)))}–${formatMs(Math.max(...getValues(measurements)))})` : ''
    const note = metric === 'firstFrame' && measurements.find(sample => sample.note)?.note
    return formatMs(getMedian(getValues(measurements))) + range + (note ? `, ${note}` : '')
  }
  const rows = Object.entries(samples).map(([input, measurements]) => {
    const getRatio = peers => Math.min(...peers.map(name => getMedian(getValues(measurements[name])))) / getMedian(getValues(measurements[names[0]]))
    return [input, ...names.map(name => formatCell(measurements[name])), ...Object.values(ratioColumns).map(peers => formatRatio(getRatio(peers)))]
  })
  const header = ['Input', ...names, ...Object.keys(ratioColumns)]
  console.log(`\n${title}, in ms: median (least–most)\n`)
  for (const row of [header, header.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`)
}

/** Reads a file from tests/node_modules, for use as realistic input. */
export function readInstalledFile(file) {
  return fs.readFileSync(path.join(ROOT, 'tests/node_modules', file), 'utf8')
}
