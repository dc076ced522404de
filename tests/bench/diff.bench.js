// Compares the diff card with other diff viewers: cargo xtask bench diff [-- --held-out --rounds=N --only=NAME]
import path from 'node:path'
import { parseArgs } from 'node:util'
import { createScope } from '../support/cleanup.js'
import { INPUT_SETS, createInputs } from './diff/inputs.js'
import { createBenchmarkServer, printTable, runBenchmark } from './harness.js'

const { values: flags } = parseArgs({
  options: { 'held-out': { type: 'boolean' }, rounds: { type: 'string', default: '5' }, only: { type: 'string', default: '' } },
})
const getModulePath = name => path.join(import.meta.dirname, 'diff', `${name}.js`)
const createPierrePeer = (name, preferredDiffLib) => ({ name, module: getModulePath('pierre'), workers: [getModulePath('pierre-worker')], options: { preferredDiffLib } })
const hitlImplementation = { name: 'hitl', module: getModulePath('hitl') }
const peers = [
  createPierrePeer('@pierre/diffs, wasm', '@pierre/patches'),
  createPierrePeer('@pierre/diffs, jsdiff', 'jsdiff'),
  { name: 'diff2html', module: getModulePath('diff2html') },
  { name: '@codemirror/merge', module: getModulePath('codemirror') },
].filter(peer => peer.name.includes(flags.only))

/** Returns the peer names for each non-empty ratio column. A ratio is the fastest peer's time divided by hitl's. */
function buildRatioColumns(groups) {
  const columns = Object.entries(groups).map(([title, pattern]) => [title, peers.map(peer => peer.name).filter(name => pattern.test(name))])
  return Object.fromEntries(columns.filter(([, names]) => names.length > 0))
}

/** Measures the longest main-thread task during each review action. */
async function measureReviewActions({ openPage }, input) {
  const { page, callInPage, end } = await openPage(hitlImplementation)
  await callInPage('showInput', input)
  const pressKey = async (key, count = 1) => {
    for (; count > 0; count--) await page.keyboard.press(key, { delay: 20 })
  }
  const typeText = text => page.keyboard.type(text, { delay: 20 })
  const actions = {
    async scrolling() {
      await page.getByRole('grid').hover()
      for (let count = 0; count < 60; count++) await page.mouse.wheel(0, count < 50 ? 240 : 20_000)
    },
    async 'next change'() {
      await page.getByRole('grid').focus()
      await pressKey('n', 20)
    },
    dropping: () => pressKey('x', 4),
    commenting: () => pressKey('c').then(() => typeText('Please keep the old name.')).then(() => pressKey('Escape')),
    finding: () => pressKey('/').then(() => typeText(input.last)).then(() => pressKey('Escape')),
    editing: () => pressKey('e').then(() => typeText('const mine = 1;')),
  }
  const longestTasks = {}
  for (const [name, action] of Object.entries(actions)) {
    await callInPage('startTaskMonitor', input)
    await action()
    longestTasks[name] = [{ longestTask: await callInPage('stopTaskMonitor', input) }]
  }
  await end()
  return longestTasks
}

const t = createScope()
try {
  const inputs = createInputs(t, flags['held-out'] ? INPUT_SETS.heldOut : INPUT_SETS.tuning)
  const server = await createBenchmarkServer(t, [hitlImplementation, ...peers], inputs)
  const rounds = Number(flags.rounds)
  const warm = await runBenchmark(server, inputs, { rounds, warmUp: inputs[0] })
  const cold = await runBenchmark(server, inputs.slice(0, 2), { rounds })
  const reviewSamples = {}
  for (const input of inputs.slice(2)) reviewSamples[input.name] = await measureReviewActions(server, input)

  const peerColumns = buildRatioColumns({ 'Lead over pierre and diff2html': /pierre|diff2html/, 'Lead over CodeMirror': /codemirror/ })
  console.log(server.machine)
  printTable('From input to the first frame', warm, 'firstFrame', peerColumns)
  printTable('From input to the last line', warm, 'end', peerColumns)
  printTable('Longest task', warm, 'longestTask')
  printTable('From a cold page to the first frame', cold, 'firstFrame', buildRatioColumns({ 'Lead over pierre': /pierre/ }))
  printTable('Longest task of hitl while reviewing', reviewSamples, 'longestTask')
} finally {
  await t.end()
}
