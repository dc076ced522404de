// Tests `hitl mcp` between the official MCP client and filesystem server, and with raw JSON-RPC lines.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { deferCleanup, waitUntil } from '../support/cleanup.js'
import { HITL, startHost } from '../support/host.js'
import { connectReviewer } from '../support/protocol.js'
import { FILE_SERVER } from './support/agents.js'

const RELAY = [HITL, 'mcp', '--']

/** Connects an MCP client. The server requests its root directory from the client, so this exercises both directions. */
async function connectClient(t, host, [command, ...args]) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } })
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(host.workDir).href }] }))
  const transport = new StdioClientTransport({ command, args, env: host.env, stderr: 'pipe' })
  let log = ''
  transport.stderr.on('data', text => (log += text))
  await client.connect(transport)
  deferCleanup(t, () => client.close())
  await waitUntil(() => log.includes('Updated allowed directories'))
  return client
}

async function setUpRelay(t) {
  const host = await startHost(t)
  const [reviewer, client] = [await connectReviewer(t, host), await connectClient(t, host, [...RELAY, ...FILE_SERVER])]
  await client.listTools()
  const callWriteTool = (name, options) => client.callTool({ name: 'write_file', arguments: { path: path.join(host.workDir, name), content: 'theirs' } }, undefined, options)
  return { host, reviewer, client, callWriteTool }
}

test('the relay is transparent to the client, apart from the wait', async t => {
  const { host, reviewer, client } = await setUpRelay(t)
  const directClient = await connectClient(t, host, FILE_SERVER)
  assert.deepEqual([client.getServerVersion(), client.getServerCapabilities()], [directClient.getServerVersion(), directClient.getServerCapabilities()])
  assert.deepEqual(await client.listTools(), await directClient.listTools())
  const file = path.join(host.workDir, '中文.txt')
  for (const call of [
    { name: 'write_file', arguments: { path: file, content: '🙂\r\n'.repeat(200_000) } },
    { name: 'read_text_file', arguments: { path: file } },
    { name: 'read_text_file', arguments: { path: `${file}.missing` } },
    { name: 'list_allowed_directories' },
    { name: 'no_such_tool', arguments: {} },
  ]) {
    const result = client.callTool(call)
    const { id, toolName } = await reviewer.waitForRequest()
    assert.match(toolName, new RegExp(`^mcp__node-[0-9a-f]{8}__${call.name}$`), "no other server's rule, and no agent's, has this name")
    assert.deepEqual(await client.ping(), {}, 'other messages go through meanwhile')
    await reviewer.decide(id, { kind: 'approve' })
    assert.deepEqual(await result, await directClient.callTool(call))
  }
})

test("a rejection is a failed result with the reason, and an edit runs with a note after the server's result", async t => {
  const { host, reviewer, callWriteTool } = await setUpRelay(t)
  const [rejectedCall, firstRequest] = [callWriteTool('rejected'), await reviewer.waitForRequest()]
  const [editedCall, secondRequest] = [callWriteTool('edited'), await reviewer.waitForRequest()]
  await reviewer.decide(secondRequest.id, { kind: 'modify', fields: [{ param: 'content', text: 'mine' }] })
  assert.match((await editedCall).content.map(part => part.text).join('|'), /^Successfully wrote.*\|HITL: .*edited by the user/)
  await reviewer.decide(firstRequest.id, { kind: 'reject', feedback: 'Not there.' })
  assert.equal((await rejectedCall).isError, true)
  assert.match((await rejectedCall).content[0].text, /Not there\./)
  assert.deepEqual([host.readFile('rejected'), host.readFile('edited')], [null, 'mine'])
})

test("a card names the server, and describes its fields from the server's schema", async t => {
  const { reviewer, client } = await setUpRelay(t)
  client.callTool({ name: 'read_text_file', arguments: { path: 'x', tail: 2 } }).catch(() => {})
  const { agent, fields } = await reviewer.waitForRequest()
  assert.equal(agent, 'MCP secure-filesystem-server')
  assert.match(fields[1].description, /last N lines/)
})

test('progress increases while a call waits, and a cancelled call is withdrawn and never runs', async t => {
  const { host, reviewer, callWriteTool } = await setUpRelay(t)
  const [controller, progress] = [new AbortController(), []]
  const cancelledCall = callWriteTool('cancelled', { signal: controller.signal, onprogress: report => progress.push(report.progress) })
  const { id } = await reviewer.waitForRequest()
  await waitUntil(() => progress.length === 2)
  assert.ok(progress[1] > progress[0])
  controller.abort()
  await assert.rejects(cancelledCall)
  assert.equal((await reviewer.waitForFrame('settled')).outcome, 'abort')
  assert.equal((await reviewer.decide(id, { kind: 'approve' })).json.ok, false)
  const control = callWriteTool('control')
  await reviewer.decide((await reviewer.waitForRequest()).id, { kind: 'approve' })
  await control
  assert.deepEqual([host.readFile('cancelled'), host.readFile('control')], [null, 'theirs'])
})

test('with no host a call is refused, and the same relay works again once there is one', async t => {
  const { host, callWriteTool } = await setUpRelay(t)
  await host.startCli(['rules', 'add', 'allow', '--tool', 'mcp__*__write_file']).done
  await host.stop()
  assert.match((await callWriteTool('m')).content[0].text, /run `hitl serve`/)
  assert.equal(host.readFile('m'), null)
  await host.start()
  await callWriteTool('m')
  assert.equal(host.readFile('m'), 'theirs')
})

function startEchoRelay(host, ...args) {
  const relay = host.startCli(['mcp', ...args, '--', process.execPath, path.join(import.meta.dirname, 'support/echo-server.js')], { input: null, env: { HITL_AGENT_TOKEN: host.readAgentToken() } })
  let lineIndex = 0
  const readLine = async () => (await waitUntil(() => relay.stdout.split('\n').slice(0, -1).slice(lineIndex)[0] && relay.stdout.split('\n')))[lineIndex++]
  const sendLine = line => relay.child.stdin.write(`${line}\n`)
  return { relay, sendLine, readLine, exchangeLine: line => (sendLine(line), readLine()) }
}
const buildToolCall = (id, name = 'tool') => `{"jsonrpc":"2.0", "id":${id},"method":"tools\\/call","params":{"name":"${name}","arguments":{"n":12345678901234567890.10,"list":[]},"_meta":{"x":1}}}`

test('lines are forwarded byte for byte, and lines that could hide a call are rejected', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "mcp__echo__free" }]' })
  const { relay, exchangeLine } = startEchoRelay(host, '--name', 'echo')
  for (const [line, code] of [
    ['{"method":"tools/call"', -32700],
    ['{"id":1,"method":"ping","method":"tools/call"}', -32700],
    [`{"id":1,"method":"ping"}${buildToolCall(2)}`, -32700],
    [`"${'x'.repeat(33 << 20)}"`, -32700],
    [`{"x":\r${buildToolCall(1)}\r}`, -32700],
    [`[${buildToolCall(1)}]`, -32600],
    [buildToolCall(null), -32600],
    ['{"id":1,"method":"tools/call","params":{}}', -32602],
  ]) assert.equal(JSON.parse(await exchangeLine(line)).error.code, code, line.slice(0, 80))
  for (const line of ['{ "id":"é", "method":"server/discover" }\r', '{"id":1,"result":{"n":1.0}}', buildToolCall(1, 'free')]) assert.equal(await exchangeLine(line), line)
  relay.child.stdin.end()
  assert.equal((await relay.done).code, 7, "the server's status, from a server that was given no token")
})

test('an edit leaves the rest of the call as it was, on one line', async t => {
  const host = await startHost(t)
  const [reviewer, { exchangeLine }] = [await connectReviewer(t, host), startEchoRelay(host)]
  const forwardedCall = exchangeLine(buildToolCall('"a"'))
  const { id } = await reviewer.waitForRequest()
  await reviewer.decide(id, { kind: 'modify', fields: [{ param: 'list', text: '[\n1\n]' }] })
  assert.equal((await forwardedCall).replaceAll(' ', ''), buildToolCall('"a"').replace('[]', '[1]').replace(' ', ''))
})

test('a call that a rule passes is not forwarded once it has been cancelled', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "mcp__*__tool" }]' })
  const { sendLine, exchangeLine } = startEchoRelay(host)
  const ping = '{"id":9,"method":"ping"}'
  host.process.child.kill('SIGSTOP')
  sendLine(buildToolCall(1))
  sendLine('{"method":"notifications/cancelled","params":{"requestId":1}}')
  assert.equal(await exchangeLine(ping), ping)
  host.process.child.kill('SIGCONT')
  await waitUntil(async () => (await host.startCli(['log']).done).stdout.includes('tool'))
  assert.equal(await exchangeLine(buildToolCall(2)), buildToolCall(2))
})

test('closing stdin or sending a signal withdraws the card, and is forwarded to the server', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  for (const [disconnect, code] of [[child => child.stdin.end(), 7], [child => child.kill('SIGTERM'), 9]]) {
    const { relay, sendLine, exchangeLine } = startEchoRelay(host)
    const ping = await exchangeLine('{"id":0,"method":"ping"}')
    sendLine(buildToolCall(1))
    await reviewer.waitForRequest()
    disconnect(relay.child)
    assert.equal((await reviewer.waitForFrame('settled')).outcome, 'abort')
    const { code: status, stdout } = await relay.done
    assert.deepEqual([status, stdout], [code, `${ping}\n`])
  }
})
