// Measures the host under load, and the commands that read its store. Requires Linux, because it reads /proc.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { createScope, createTempDirectory, waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { postCall, connectSocket, getStatus } from '../support/protocol.js'
import { getMedian, generateSourceLines } from './harness.js'
import { createPoster, watchRequests } from './host/wire.js'

const MIB = 1 << 20
const buildCallJson = (index, toolName = 'deploy') => JSON.stringify({ sessionId: `session-${index % 50}`, toolName, arguments: { target: `service-${index}`, note: 'Roll out the new build. '.repeat(8) } })
const buildApprovalJson = id => `{"type":"decide","id":"${id}","decision":{"kind":"approve"}}`
const formatRange = (numbers, digits = 0) => `${getMedian(numbers).toFixed(digits)} (${Math.min(...numbers).toFixed(digits)}–${Math.max(...numbers).toFixed(digits)})`
const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`)
const readResidentMib = pid => /VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024
const readCpuMs = pid => fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).reduce((sum, ticks) => sum + ticks * 10, 0)

function printTableHeader(title, ...header) {
  console.log(`\n${title}\n`)
  printRow(...header)
  printRow(...header.map(() => '---'))
}

async function measureMs(callback) {
  const startTime = performance.now()
  await callback()
  return performance.now() - startTime
}

async function collectSamples(count, callback) {
  const times = []
  while (times.length < count) times.push(await measureMs(callback))
  return times
}

const servers = {
  async hitl(t) {
    const host = await startHost(t)
    return { port: host.port, pid: host.process.child.pid, token: host.token, agentToken: host.readAgentToken() }
  },
  async node(t) {
    const server = startProcess(t, process.execPath, [path.join(import.meta.dirname, 'host/node-host.js'), path.join(createTempDirectory(t), 'db')])
    return { port: Number((await server.waitForOutput('stdout', /port (\d+)/))[1]), pid: server.child.pid }
  },
}

async function measureRoundTrips(startServer, concurrency, count) {
  const t = createScope()
  const { port, pid, token, agentToken } = await startServer(t)
  const createPosters = (length, route, key) => Promise.all(Array.from({ length }, () => createPoster(t, port, route, key)))
  const [callPosters, decisionPosters] = [await createPosters(concurrency, 'calls', agentToken), await createPosters(concurrency * 2 + 8, 'decide', token)]
  await watchRequests(t, port, token, async id => {
    const decide = decisionPosters.pop()
    await decide(buildApprovalJson(id))
    decisionPosters.push(decide)
  })
  const runCalls = total => Promise.all(callPosters.map(async postBody => {
    while (total-- > 0) assert.match(await postBody(buildCallJson(total)), /"run":true/)
  }))
  await runCalls(count / 4)
  const cpuBefore = readCpuMs(pid)
  const result = { rate: count / (await measureMs(() => runCalls(count))) * 1000, cpu: (readCpuMs(pid) - cpuBefore) / count * 1000 }
  await t.end()
  return result
}

async function measureThroughput() {
  printTableHeader('Submit, frame, decide, verdict: calls a second, and µs of server CPU a call', 'At a time', 'hitl', 'Node', 'Ratio', 'hitl CPU', 'Node CPU')
  for (const [concurrency, count] of [[1, 8000], [64, 20_000]]) {
    const measurements = { hitl: [], node: [] }
    for (let round = 0; round < 5; round++) {
      for (const name of Object.keys(servers)) measurements[name].push(await measureRoundTrips(servers[name], concurrency, count))
    }
    const [rates, cpus] = ['rate', 'cpu'].map(metric => Object.values(measurements).map(results => results.map(result => result[metric])))
    printRow(concurrency, ...rates.map(rate => formatRange(rate)), `${(getMedian(rates[0]) / getMedian(rates[1])).toFixed(1)}×`, ...cpus.map(cpu => getMedian(cpu).toFixed(0)))
  }
}

/** Returns a function that measures the ms from sending a decision to receiving its verdict. */
async function createDecisionTimer(t, pendingCount, pages) {
  const host = await startHost(t)
  const postBody = await createPoster(t, host.port, 'calls', host.readAgentToken())
  for (let index = 1; index < pendingCount; index++) await postBody(buildCallJson(index), `idempotency-key: ${index}\r\n`)
  const otherPages = startProcess(t, process.execPath, [path.join(import.meta.dirname, 'host/pages.js'), `ws://127.0.0.1:${host.port}/dsh-hitl/socket`, host.token, pages - 1], { input: null })
  await otherPages.waitForOutput('stdout', /connected/)
  const page = await connectSocket(t, host)
  const hostStatus = await getStatus(host)
  assert.deepEqual([hostStatus.pending.length + 1, hostStatus.clients], [pendingCount, pages])
  return async () => {
    const verdict = postBody(buildCallJson(0))
    const { id } = (await page.waitForFrame('request')).request
    page.frames.length = 0
    // Let the other pages receive the request frame first, as they would before a human decision.
    await pause(10)
    return measureMs(async () => {
      page.ws.send(buildApprovalJson(id))
      assert.match(await verdict, /"run":true/)
    })
  }
}

async function measureScale() {
  const t = createScope()
  const hosts = [await createDecisionTimer(t, 1, 1), await createDecisionTimer(t, 10_000, 100)]
  const times = [[], []]
  for (let round = 0; round < 150; round++) for (const [index, decide] of hosts.entries()) times[index].push(await decide())
  printTableHeader('Decision to verdict, in ms', '1 pending, 1 page', '10,000 pending, 100 pages', 'Ratio')
  printRow(...times.map(measurements => formatRange(measurements, 2)), `${(getMedian(times[1]) / getMedian(times[0])).toFixed(1)}×`)
  await t.end()
}

async function measureMemory() {
  printTableHeader('Resident memory of the host, in MiB', 'Pending', 'Payload', 'Idle', 'While pending', 'Afterwards')
  for (const [count, bytes, isDetached] of [[20, 10 * MIB], [2000, 100_000], [10_000, 250], [10_000, 250, 'detached']]) {
    const t = createScope()
    const host = await startHost(t)
    const { pid } = host.process.child
    const [page, idleMib, verdicts] = [await connectSocket(t, host), readResidentMib(pid), []]
    while (verdicts.length < count) {
      verdicts.push(postCall(host, { arguments: { text: 'x'.repeat(bytes) } }, { headers: isDetached && { 'idempotency-key': verdicts.length } }))
      if (verdicts.length % Math.ceil(count / 20) === 0) await waitUntil(() => page.frames.filter(frame => frame.request).length === verdicts.length)
    }
    await pause(2000)
    const pendingMib = readResidentMib(pid)
    for (const { request } of page.frames.filter(frame => frame.type === 'request')) page.ws.send(buildApprovalJson(request.id))
    assert.ok((await Promise.all(verdicts)).every(({ json }) => json.run ?? json.pending))
    await waitUntil(async () => (await getStatus(host)).pending.length === 0)
    await pause(20_000)
    printRow(`${count} ${isDetached ? 'detached calls' : 'waiting connections'}`, ...[count * bytes / MIB, idleMib, pendingMib, readResidentMib(pid)].map(mib => mib.toFixed(0)))
    await t.end()
  }
}

async function measureGrowth() {
  const results = {}
  for (const factor of [1, 10]) {
    const t = createScope()
    const recordTiming = async (label, callback, count = 9) => (results[label] ??= []).push(formatRange(await collectSamples(count, callback), 1))
    const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "read" }]' })
    const assertCliOutput = async (args, expected) => assert.match((await host.startCli(args).done).stdout, expected)
    const [postBody, page] = [await createPoster(t, host.port, 'calls', host.readAgentToken()), await connectSocket(t, host)]
    const exchangeMessage = (message, type) => new Promise(resolve => {
      page.ws.onmessage = ({ data }) => data.startsWith(`{"type":"${type}"`) && resolve(JSON.parse(data))
      page.ws.send(JSON.stringify(message))
    })

    for (let index = 0; index < 10_000 * factor; index++) await postBody(buildCallJson(index, 'read'))
    await recordTiming('History search in the page, oldest of 10,000 entries', async () => {
      assert.equal((await exchangeMessage({ type: 'search', query: { text: 'SERVICE-0 read' } }, 'log')).entries.length, 1)
    })
    await recordTiming('`hitl log WORD`, the same', () => assertCliOutput(['log', 'service-0'], /service-0\n/))

    const rules = Array.from({ length: 50 * factor }, (_, index) => [{ action: 'allow', command: `tool-${index} build` }, { action: 'deny', path: `**/secret-${index}/*.pem` }])
    await exchangeMessage({ type: 'saveRules', rules: rules.flat() }, 'rules')
    await recordTiming('`hitl rules`, 100 rules', () => assertCliOutput(['rules'], /secret-0/))
    await recordTiming('`hitl explain`, 100 rules', () => assertCliOutput(['explain', 'tool-7 build src | tool-8 build'], /passes/))
    const allowedCall = { toolName: 'bash', arguments: { command: 'tool-7 build src | tool-8 build' } }
    await recordTiming('`hitl ask` that one of 100 rules passes', async () => assert.ok((await host.startAsk(allowedCall).waitForVerdict()).run))

    const [before, after, keptText] = [() => false, index => index % 80 === 0, index => index % 160 === 0].map(isNew => generateSourceLines(8000 * factor, isNew))
    host.writeFile('big.rs', before)
    page.ws.onmessage = ({ data }) => {
      const { type, request } = JSON.parse(data)
      if (type === 'request') page.ws.send(JSON.stringify({ type: 'decide', id: request.id, decision: { kind: 'modify', files: [{ path: 'big.rs', text: keptText }] } }))
    }
    await recordTiming('`hitl ask`, keeping half the hunks of 8,000 lines', async () => {
      assert.equal((await host.startAsk({ toolName: 'write', canEdit: true, arguments: { file_path: 'big.rs', content: after } }).waitForVerdict()).arguments.content, keptText)
    })
    await t.end()
  }
  printTableHeader('At a usual size and at ten times it, in ms', 'Work', 'As named', 'Ten times')
  for (const [label, cells] of Object.entries(results)) printRow(label, ...cells)
}

const BENCHMARKS = { throughput: measureThroughput, scale: measureScale, memory: measureMemory, growth: measureGrowth }
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)) await BENCHMARKS[name]()
