// Measures per-call overhead: the hook against an empty Node script, the MCP relay against a direct connection, and both with large calls.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { createScope } from '../support/cleanup.js'
import { HITL, startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { getMedian, generateSourceLines, createRandom } from './harness.js'
import { approveAll } from './host/wire.js'

const ECHO = [process.execPath, path.join(import.meta.dirname, '../agents/support/echo-server.js')]
const WARM_UP_COUNT = 20
const random = createRandom(1)
const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`)

/** Runs each implementation once per round, and returns the times in ms by name. */
async function measureInterleaved(implementations, rounds = 300) {
  const times = Object.fromEntries(Object.keys(implementations).map(name => [name, []]))
  for (let round = -WARM_UP_COUNT; round < rounds; round++) {
    // Shuffle the order, because the process that runs after Node starts with cold caches.
    const order = Object.entries(implementations).map(implementation => [random(), implementation]).sort(([a], [b]) => a - b)
    for (const [, [name, callback]] of order) {
      const startTime = performance.now()
      await callback(round + WARM_UP_COUNT)
      if (round >= 0) times[name].push(performance.now() - startTime)
    }
  }
  return times
}

function printTimes(title, times, heading, formatComparison) {
  console.log(`\n${title}, in ms, over ${Object.values(times)[0].length} rounds\n`)
  printRow('', 'Median', '10th to 90th percentile', heading)
  printRow('---', '---', '---', '---')
  for (const [name, measurements] of Object.entries(times)) {
    const [lowQuantile, highQuantile] = [0.1, 0.9].map(quantile => measurements.toSorted((a, b) => a - b)[Math.floor(quantile * measurements.length)].toFixed(2))
    printRow(name, getMedian(measurements).toFixed(2), `${lowQuantile}–${highQuantile}`, formatComparison(getMedian(measurements), getMedian(Object.values(times)[0])))
  }
}

async function measureHooks(host) {
  await host.startCli(['setup', 'claude', '--yes', '--read-only-rules']).done
  const hookCommand = JSON.parse(fs.readFileSync(path.join(host.home, '.claude/settings.json'))).hooks.PreToolUse[0].hooks[0].command
  host.writeFile('empty.js', '')
  const lines = ['git log --oneline -20 | head -5', 'rg -n "fn main" src && ls -l', 'cat README.md', 'git diff --stat HEAD~3']
  // Every agent starts its hook through a shell.
  const createHookRunner = (line, tool_name = 'Bash') => round => {
    const tool_input = { command: lines[round % lines.length], description: `Look around, step ${round}` }
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's', cwd: host.workDir, tool_name, tool_input })
    const { status, stderr } = spawnSync('/bin/sh', ['-c', line], { input, cwd: host.workDir, env: host.env })
    assert.equal(status, 0, String(stderr))
  }
  const times = await measureInterleaved({
    'An empty Node script': createHookRunner(`'${process.execPath}' empty.js`),
    'The installed hook, on a command that rules pass': createHookRunner(hookCommand),
    'The same, without its `sh -c` wrapper': createHookRunner(`'${HITL}' hook claude`),
    'The installed hook, on a reading tool': createHookRunner(hookCommand, 'Read'),
    'A shell that runs `/bin/true`': createHookRunner('/bin/true'),
  })
  printTimes('A hook, from its start to its exit', times, 'Times faster than Node', (medianMs, node) => `${(node / medianMs).toFixed(1)}×`)
}

/** Starts an echo server. Returns a function that sends one JSON-RPC message and waits for the echo. */
function createRpcCaller(t, host, [program, ...args]) {
  const { child } = startProcess(t, program, args, { input: null, env: host.env })
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  return async (id, method, params) => {
    const line = JSON.stringify({ jsonrpc: '2.0', id, method, params })
    child.stdin.write(`${line}\n`)
    assert.equal((await lines.next()).value, line)
  }
}

async function measureRelay(t, host) {
  await host.startCli(['rules', 'add', 'allow', '--tool', 'mcp__*__look']).done
  const createRoundTrip = (command, method) => {
    const callRpc = createRpcCaller(t, host, command)
    return id => callRpc(id, method, { name: 'look', arguments: { path: `notes/${id}.md` } })
  }
  const times = await measureInterleaved({
    'No relay': createRoundTrip(ECHO, 'tools/call'),
    'A message that is only relayed': createRoundTrip([HITL, 'mcp', '--', ...ECHO], 'resources/read'),
    'A tool call that a rule passes': createRoundTrip([HITL, 'mcp', '--', ...ECHO], 'tools/call'),
  })
  printTimes('A round trip to an MCP server that echoes', times, 'Added', (medianMs, direct) => (medianMs - direct).toFixed(2))
}

/** Measures large calls that a page approves immediately, which isolates the gate's overhead. */
async function measureLargeCalls(t, host) {
  const approvals = await approveAll(t, host)
  const createApprovedHook = (agent, hook_event_name, tool_name, tool_input) => async () => {
    const input = JSON.stringify({ hook_event_name, session_id: 's', cwd: host.workDir, tool_name, tool_input })
    assert.equal((await host.startCli(['hook', agent], { input }).done).code, 0)
  }
  const callThroughRelay = createRpcCaller(t, host, [HITL, 'mcp', '--', ...ECHO])
  const implementations = {}
  for (const lines of [8000, 80_000]) {
    const [file_path, text] = [path.join(host.workDir, `${lines}.rs`), generateSourceLines(lines)]
    const [old_string, new_string] = [`let value_${lines - 9} = old();`, 'let changed = new();']
    host.writeFile(`${lines}.rs`, text)
    const command = `*** Begin Patch\n*** Update File: ${file_path}\n@@\n-${old_string}\n+${new_string}\n*** End Patch\n`
    Object.assign(implementations, {
      [`Claude Code's edit, ${lines} lines`]: createApprovedHook('claude', 'PreToolUse', 'Edit', { file_path, old_string, new_string }),
      [`Codex's patch, ${lines} lines`]: createApprovedHook('codex', 'PreToolUse', 'apply_patch', { command }),
      [`Gemini CLI's edit, ${lines} lines`]: createApprovedHook('gemini', 'BeforeTool', 'replace', { file_path, old_string, new_string }),
      [`An MCP call that holds ${lines} lines`]: id => callThroughRelay(id, 'tools/call', { name: 'save', arguments: { text } }),
    })
  }
  printTimes('A call that is approved at once', await measureInterleaved(implementations, 20), 'Times the first', (medianMs, first) => (medianMs / first).toFixed(1))
  assert.equal(approvals.length, Object.keys(implementations).length * (20 + WARM_UP_COUNT))
}

const t = createScope()
try {
  const host = await startHost(t)
  console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}, load ${os.loadavg()[0].toFixed(1)}`)
  await measureHooks(host)
  await measureRelay(t, host)
  await measureLargeCalls(t, host)
} finally {
  await t.end()
}
