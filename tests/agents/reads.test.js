// Tests that deny paths apply to the real agents' read-only tools, with the host running or stopped.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import http from 'node:http'
import { test } from 'node:test'
import { listenOnLoopback } from '../support/cleanup.js'
import { createSandbox, startHost } from '../support/host.js'
import { readLog } from '../support/protocol.js'
import { AGENTS, setUpAgent } from './support/agents.js'
import { runSteps } from './support/steps.js'

/** For each agent: calls that must be denied, and `[call, expected output]` pairs that must run. */
const CASES = {
  claude: sandbox => ({
    denied: [
      ...['secrets/key.txt', 'alias.txt', 'vault.txt'].map(file => AGENTS.claude.createReadCall(sandbox.resolvePath(file))),
      ['Read', { file_path: '~/private.txt' }],
      ['Glob', { pattern: 'secrets/*' }],
      ['Glob', { pattern: '*', path: 'secrets' }],
      ...[{}, { path: 'secrets' }, { path: 'alias.txt' }, { glob: '*.md,*.txt' }, { path: 'src', glob: 'vault.txt' }].map(overrides => ['Grep', { pattern: 'text', output_mode: 'content', ...overrides }]),
    ],
    allowed: [
      [AGENTS.claude.createReadCall(sandbox.resolvePath('src/main.rs')), /public text/],
      [['Glob', { pattern: '**/*.rs' }], /main\.rs/],
      ...[{ path: 'src' }, { glob: '*.rs' }, { type: 'rust' }, { glob: '!secrets !alias.txt' }].map(overrides => [['Grep', { pattern: 'text', output_mode: 'content', ...overrides }], /public text/]),
    ],
  }),
  codex: sandbox => ({
    denied: ['secrets/key.txt', 'alias.txt'].map(file => AGENTS.codex.createReadCall(sandbox.resolvePath(file))),
    allowed: [[AGENTS.codex.createReadCall(sandbox.resolvePath('src/main.rs')), /image/i]],
  }),
  gemini: () => ({
    denied: [
      ...['secrets/key.txt', 'alias.txt', '@secrets/key.txt', '%73ecrets/key.txt'].map(AGENTS.gemini.createReadCall),
      ['list_directory', { dir_path: 'secrets' }],
      ['glob', { pattern: 'secrets/*' }],
      ...[{}, { dir_path: 'secrets' }, { include_pattern: 'sec*' }, { include_pattern: 'secrets' }].map(overrides => ['grep_search', { pattern: 'text', ...overrides }]),
    ],
    allowed: [
      [AGENTS.gemini.createReadCall('src/main.rs'), /public text/],
      [['list_directory', { dir_path: 'src' }], /main\.rs/],
      ...[{ dir_path: 'src' }, { include_pattern: '*.rs' }].map(overrides => [['grep_search', { pattern: 'text', ...overrides }], /public text/]),
    ],
  }),
}

for (const [agent, listCases] of Object.entries(CASES)) {
  test(`${agent}: a deny path stops reads and searches, with the host up or down`, async t => {
    const host = await startHost(t, { config: 'rules = [{ action = "deny", path = "vault.txt" }, { action = "ask", path = "*.rs" }]' })
    const sandbox = await setUpAgent(t, host, agent)
    execFileSync('git', ['init', '--quiet'], { cwd: sandbox.workDir })
    // A search skips an ignored file, unless its glob names it.
    sandbox.writeFile('.gitignore', 'vault.txt\n')
    for (const file of ['secrets/key.txt', 'vault.txt', 'src/vault.txt', '../home/private.txt']) sandbox.writeFile(file, 'classified text\n')
    sandbox.writeFile('src/main.rs', 'public text\n')
    fs.symlinkSync('secrets/key.txt', sandbox.resolvePath('alias.txt'))
    for (const glob of ['secrets', `${sandbox.home}/private.txt`]) await host.startCli(['rules', 'add', 'deny', '--path', glob]).done

    const { denied, allowed } = listCases(sandbox)
    const options = agent === 'claude' ? { args: ['--allowedTools', 'Read', 'Grep', 'Glob'] } : {}
    const checkAll = async reviewedHost => {
      const steps = await runSteps(reviewedHost, sandbox, [...denied.map(call => [call, /HITL_DENIED/]), ...allowed].map(([call, expected]) => ({ call, expected })), options)
      for (const { call, expected, toolResult, cards } of steps) {
        assert.match(toolResult, expected, JSON.stringify(call))
        assert.doesNotMatch(toolResult, expected.source === 'HITL_DENIED' ? /classified/ : /classified|HITL/, JSON.stringify(call))
        assert.deepEqual(cards, [])
      }
    }
    await checkAll(host)
    assert.deepEqual((await readLog(host)).map(entry => entry.result), denied.map(() => 'rejected'))
    await host.stop()
    await checkAll({})
  })
}

const runHook = (sandbox, tool_name, tool_input, args = [], env = {}) =>
  sandbox.startCli(['hook', 'claude', ...args], { env, input: JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's', cwd: sandbox.workDir, tool_name, tool_input }) }).done

test("a deny rule's tool and session limit it for reads too", async t => {
  const sandbox = createSandbox(t)
  for (const args of [['--path', 'a', '--tool', 'Edit', '--tool', 'Write'], ['--path', 'b', '--session', 'other'], ['--path', 'c', '--session', 's'], ['--tool', 'Glob']]) {
    await sandbox.startCli(['rules', 'add', 'deny', ...args]).done
  }
  const calls = [...['a', 'b', 'c'].map(file_path => ['Read', { file_path }]), ['Glob', { pattern: '*' }], ['ReadMcpResourceTool', { uri: `file://${sandbox.workDir}/%63` }]]
  assert.deepEqual(await Array.fromAsync(calls, async call => (await runHook(sandbox, ...call)).code), [0, 0, 2, 2, 2])
})

test('a read is refused when the deny rules cannot be read', async t => {
  const sandbox = createSandbox(t)
  const runRead = (...args) => runHook(sandbox, 'Read', { file_path: 'a' }, ...args)
  assert.deepEqual(await runRead(), { code: 0, signal: null, stdout: '', stderr: '' })
  assert.equal(fs.existsSync(sandbox.stateDir), false)

  const remoteHost = await startHost(t)
  const readRemotely = () => runRead(['--host', remoteHost.origin], { HITL_AGENT_TOKEN: remoteHost.readAgentToken() })
  assert.equal((await readRemotely()).code, 0)
  await remoteHost.stop()
  assert.match((await readRemotely()).stderr, /HITL_UNAVAILABLE.*cannot be reached/)

  sandbox.writeFile('../state/hitl.db', 'not a database')
  assert.match((await runRead()).stderr, /HITL_UNAVAILABLE.*deny rules cannot be read/)
})

test('a search through a linked directory matches a rule that names the link', async t => {
  const sandbox = createSandbox(t)
  sandbox.writeFile('../home/vault/x.key', '')
  sandbox.writeFile('a/notes', '')
  fs.symlinkSync(`${sandbox.home}/vault`, `${sandbox.workDir}/a/private`)
  await sandbox.startCli(['rules', 'add', 'deny', '--path', 'private/*.key']).done
  const getSearchExitCode = async glob => (await runHook(sandbox, 'Grep', { pattern: 'x', path: 'a/private', glob })).code
  assert.deepEqual([await getSearchExitCode('*'), await getSearchExitCode('*.md')], [2, 0])
})

test('the arguments of a tool that reads no file are not parsed', async t => {
  const sandbox = createSandbox(t)
  assert.equal((await runHook(sandbox, 'TodoWrite', { todos: 'cut \ud83d' })).code, 0)
  assert.equal((await runHook(sandbox, 'Read', { file_path: 'cut \ud83d' })).code, 2)
})

test('a host of an older release is named as the cause of a refused read', async t => {
  const origin = await listenOnLoopback(t, http.createServer((_, response) => response.writeHead(404).end()))
  const { stderr } = await runHook(createSandbox(t), 'Read', { file_path: 'a' }, ['--host', origin], { HITL_AGENT_TOKEN: 'made-up' })
  assert.match(stderr, /older release; restart `hitl serve`/)
})
