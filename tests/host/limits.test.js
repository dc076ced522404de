// Tests values just below and above each limit, with memory and CPU time limits on every `hitl` process.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { Readable, pipeline } from 'node:stream'
import { test } from 'node:test'
import { createSandbox, startHost } from '../support/host.js'
import { postCall, sendRequest, connectSocket, getStatus } from '../support/protocol.js'

const MIB = 1 << 20
const MAX_JSON_VALUES = 250_000
/** The CPU time limit is high because tests use an unoptimised build. */
const RESOURCE_LIMITS = { mib: 512, seconds: 120 }

const buildCallJson = (fieldsJson, json = '{}') => `{"sessionId":"s","toolName":"tool",${fieldsJson}"arguments":${json}}`
const buildArrayJson = (item, count) => `[${`${item},`.repeat(count - 1)}${item}]`
const buildNestedJson = (depth, innerJson = '') => '['.repeat(depth) + innerJson + ']'.repeat(depth)

/** Starts a host and a page that opens and approves each request. `page.openedRequests` collects the requests. */
async function startApprovingHost(t, options) {
  const host = await startHost(t, { limits: RESOURCE_LIMITS, ...options })
  const page = Object.assign(await connectSocket(t, host), { openedRequests: [] })
  page.ws.addEventListener('message', () => {
    const { type, request } = page.frames.at(-1)
    if (type === 'request') page.ws.send(JSON.stringify({ type: 'open', id: request.id }))
    if (type !== 'body') return
    page.openedRequests.push(request)
    page.ws.send(JSON.stringify({ type: 'decide', id: request.id, decision: { kind: 'approve' } }))
  })
  return { host, page }
}

async function runDetached(host, body, key) {
  const { json } = await postCall(host, body, { headers: { 'idempotency-key': key } })
  return json.pending ? (await sendRequest(`${host.endpoint}/calls/${json.id}?wait`, { token: host.readAgentToken() })).json : json
}

/** Writes an unterminated JSON string to the process's stdin until it closes. */
function writeEndlessInput(handle) {
  const generateChunks = function* () {
    yield '{"text":"'
    for (const chunk = Buffer.alloc(MIB, 'x'); ; ) yield chunk
  }
  pipeline(Readable.from(generateChunks()), handle.child.stdin, () => {})
  return handle
}

test('the memory limit terminates a process that exceeds it', async t => {
  const input = buildCallJson('', `{"text":"${'x'.repeat(31 * MIB)}"}`)
  const { signal, stderr } = await createSandbox(t, { limits: { ...RESOURCE_LIMITS, mib: 24 } }).startCli(['ask'], { input }).done
  assert.match(`${signal} ${stderr}`, /SIGABRT|memory/)
})

test('a call above a limit is refused with that limit, and one just below is decided', async t => {
  const { host } = await startApprovingHost(t)
  const createFiles = length => Array.from({ length }, (_, index) => ({ path: `${index}`, resolvedPath: `/${index}`, after: '', exact: true }))
  const buildObjectJson = count => `{${Array.from({ length: count }, (_, index) => `"${index}":0`)}}`
  let key = 0
  for (const [limit, cause, buildCall] of [
    [32 * MIB - 100, /32 MiB/, size => buildCallJson('', `{"text":"${'x'.repeat(size)}"}`)],
    [100, /100 levels/, depth => buildCallJson('', buildNestedJson(depth))],
    [MAX_JSON_VALUES - 200, /250000 JSON values/, count => buildCallJson('', buildNestedJson(99, buildArrayJson(0, count)))],
    [MAX_JSON_VALUES - 100, /250000 JSON values/, count => buildCallJson('', buildObjectJson(count))],
    [MAX_JSON_VALUES / 2 - 100, /250000 JSON values/, count => buildCallJson(`"schema":${buildArrayJson('{"a":0}', count)},`)],
    [1024, /toolName is over the limit of 1024/, size => ({ toolName: 'x'.repeat(size) })],
    [4096, /4096 bytes/, size => ({ cwd: '/'.repeat(size) })],
    [1000, /1000 files/, count => ({ action: { files: createFiles(count) } })],
  ]) {
    const { json } = await postCall(host, buildCall(limit < 5000 ? limit + 1 : limit + 200))
    assert.deepEqual([json.code, (await getStatus(host)).pending], ['bad-payload', []])
    assert.match(json.message, cause)
    assert.equal((await runDetached(host, buildCall(limit), ++key)).run, true, String(cause))
  }
  for (const fieldsJson of [`"schema":${buildArrayJson(0, 15 * MIB)},`, `"action":{"files":${buildArrayJson('{}', 10 * MIB)}},`]) {
    assert.match((await postCall(host, buildCallJson(fieldsJson))).json.message, /250000 JSON values/)
  }
})

test("a page's message above a limit decides nothing, and one just below is accepted", async t => {
  const host = await startHost(t, { limits: RESOURCE_LIMITS })
  const [unauthenticatedSocket, page] = [await connectSocket(t, host, { token: null }), await connectSocket(t, host)]
  const responsePromise = postCall(host, {})
  const { id } = (await page.waitForFrame('request')).request
  const buildRejection = fieldsJson => `{"type":"decide","seq":99,"id":"${id}","decision":{"kind":"reject",${fieldsJson}}}`

  const tooManyValues = buildRejection(`"padding":${buildArrayJson('[0]', 3 * MIB)}`)
  unauthenticatedSocket.ws.send(tooManyValues)
  await unauthenticatedSocket.closed
  page.ws.send(tooManyValues)
  assert.match((await page.waitForFrame('reply', ({ seq }) => seq === 99)).failure.message, /250000 JSON values/)
  assert.match((await sendRequest(`${host.endpoint}/decide`, { token: host.token, body: tooManyValues })).json.message, /250000 JSON values/)

  const buildLongRejection = size => buildRejection(`"feedback":"${'x'.repeat(size)}"`)
  assert.match((await sendRequest(`${host.endpoint}/decide`, { token: host.token, body: buildLongRejection(16 * MIB) })).json.message, /16 MiB/)
  page.ws.send(buildLongRejection(16 * MIB))
  await page.closed
  assert.equal((await getStatus(host)).pending.length, 1)

  const newSocket = await connectSocket(t, host)
  newSocket.ws.send(buildLongRejection(16 * MIB - 200))
  assert.equal((await responsePromise).json.code, 'HITL_REJECTED')
})

test('endless input is refused by each command that reads stdin', async t => {
  const { host } = await startApprovingHost(t)
  for (const args of [['ask'], ['hook', 'claude']]) {
    const { code, stderr } = await writeEndlessInput(host.startCli(args, { input: null })).done
    assert.equal(code, 2)
    assert.match(stderr, /32 MiB/)
  }
  const relay = writeEndlessInput(host.startCli(['mcp', '--', 'cat'], { input: null }))
  await relay.waitForOutput('stdout', /32 MiB/)
})

test('a hook and the MCP relay pass a call just below the limits, and refuse one above them', async t => {
  const { host } = await startApprovingHost(t)
  for (const [json, refusal] of [[`{"text":"${'x'.repeat(31 * MIB)}"}`], [`{"rows":${buildArrayJson('{"a":0}', MAX_JSON_VALUES / 2 - 100)}}`], [`{"rows":${buildArrayJson('{"a":0}', 3 * MIB)}}`, /250000 JSON values/]]) {
    const input = `{"hook_event_name":"PreToolUse","session_id":"s","cwd":".","tool_name":"mcp__db__insert","tool_input":${json}}`
    const { code, stdout } = await host.startCli(['hook', 'claude'], { input }).done
    assert.match(stdout, refusal ?? /"allow"/)
    assert.equal(code, refusal ? 2 : 0)

    // The server prints the byte length of the line that it receives.
    const line = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"insert","arguments":${json}}}\n`
    const relay = host.startCli(['mcp', '--', 'sh', '-c', 'head -n 1 | wc -c'], { input: null })
    relay.child.stdin.write(line)
    await once(relay.child.stdout, 'data')
    assert.match(relay.stdout, refusal ?? new RegExp(`^ *${line.length}`))
    await relay.kill()
  }
})

test('a file above the size limit asks with no preview, and one at the limit is previewed', async t => {
  const { host, page } = await startApprovingHost(t)
  const edit = { toolName: 'edit', arguments: { file_path: 'big.txt', old_string: 'old', new_string: 'new' } }
  const text = 'old\n'.padEnd(8 * MIB, 'a line\n')
  const getFileField = async () => {
    assert.equal((await host.startAsk(edit).waitForVerdict()).run, true)
    return page.openedRequests.at(-1).fields.find(field => field.file)
  }
  host.writeFile('big.txt', text)
  assert.ok((await getFileField()).diff.newText === text.replace('old', 'new'))
  for (const size of [8 * MIB + 1, 64 * 1024 * MIB]) {
    fs.truncateSync(path.join(host.workDir, 'big.txt'), size)
    assert.equal((await getFileField()).file.noPreview, 'too-large')
  }
})

test('a plan above the size limit is refused, and one at the limit is reviewed', async t => {
  const { host } = await startApprovingHost(t)
  host.writeFile('plan.md', '# Plan\n'.padEnd(262_144, '- A step\n'))
  assert.equal((await host.startCli(['plan', 'plan.md']).done).code, 0)
  for (const size of [262_145, 64 * 1024 * MIB]) {
    fs.appendFileSync(path.join(host.workDir, 'plan.md'), '\n')
    fs.truncateSync(path.join(host.workDir, 'plan.md'), size)
    const { code, stdout, stderr } = await host.startCli(['plan', 'plan.md']).done
    assert.notEqual(code, 0)
    assert.match(stdout + stderr, /262144|8388608 bytes/)
  }
})

test('a command too long to parse asks despite a rule, and one at the limit is allowed by it', async t => {
  const { host } = await startApprovingHost(t, { config: 'rules = [{ action = "allow", command = "echo" }]' })
  const getOutcome = async size => (await host.startAsk({ toolName: 'bash', arguments: { command: 'echo'.padEnd(size, ' a') } }).waitForVerdict()).outcome
  assert.deepEqual([await getOutcome(8192), await getOutcome(8193), await getOutcome(8 * MIB)], ['rule', 'user', 'user'])
})

test('a call above the pending limit is refused until another settles', async t => {
  const host = await startHost(t, { limits: RESOURCE_LIMITS })
  // Use keep-alive, because one connection per call would exhaust the ephemeral ports.
  const agent = new http.Agent({ keepAlive: true })
  const submitCall = async key => (await postCall(host, {}, { agent, headers: { 'idempotency-key': key } })).json
  let [count, lastReply] = [0]
  await Promise.all(Array.from({ length: 16 }, async () => {
    while (count < 20_000) assert.ok((lastReply = await submitCall(++count)).pending)
  }))
  assert.match((await submitCall('over')).message, /20000 pending calls/)
  await sendRequest(`${host.endpoint}/calls/${lastReply.id}`, { token: host.readAgentToken(), method: 'DELETE' })
  assert.ok((await submitCall('over')).pending)
})
