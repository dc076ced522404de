// Tests a host that is suspended, killed, or out of file descriptors.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import net from 'node:net'
import path from 'node:path'
import { test } from 'node:test'
import { TIMEOUT_MS, deferCleanup, waitUntil } from '../support/cleanup.js'
import { HITL, createSandbox, startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { readLog, postCall, connectReviewer, sendRequest, connectSocket, getStatus } from '../support/protocol.js'

const summarizeLog = async host => (await readLog(host)).map(entry => `${entry.headline}: ${entry.result}`).sort()

/** Starts a host in a shell that first runs the commands in `prefix`. */
async function startHostWithShellPrefix(t, prefix) {
  const sandbox = createSandbox(t)
  const server = startProcess(t, 'sh', ['-c', `${prefix}; exec "$0" serve --port 0 --no-open`, HITL], { env: sandbox.env })
  const [, origin, token] = await server.waitForOutput('stdout', /(http:\S+)\/#token=(\S+)\n/)
  const readAgentToken = () => fs.readFileSync(path.join(sandbox.stateDir, 'agent-token'), 'utf8')
  return { ...sandbox, process: server, endpoint: `${origin}/dsh-hitl`, token, readAgentToken }
}

test('a suspended host refuses new and waiting calls with the cause, and logs neither as approved', async t => {
  const host = await startHost(t, { config: 'bashAllow = ["mkdir"]' })
  const page = await connectSocket(t, host)
  await host.startCli(['setup', 'claude', '--yes']).done
  const waitingClient = host.startRun(['touch', 'waiting'])
  const { request } = await page.waitForFrame('request')
  await waitingClient.waitForOutput('stderr', /waiting for a decision/)

  host.process.child.kill('SIGSTOP')
  const decisionPromise = page.sendMessage({ type: 'decide', id: request.id, decision: { kind: 'approve' } })
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's', cwd: host.workDir, tool_name: 'Bash', tool_input: { command: 'mkdir hooked' } })
  const largeClient = host.startAsk({ toolName: 'tool', arguments: { text: 'x'.repeat(16 << 20) } })
  const clients = [waitingClient, host.startCli(['hook', 'claude'], { input }), largeClient, host.startCli(['doctor', 'claude'])]
  await waitUntil(() => clients.every(client => client.exited), 'every client to exit')
  for (const { stdout, stderr } of clients) assert.match(stdout + stderr, /does not respond, and is probably suspended/)
  assert.deepEqual(clients.map(client => client.child.exitCode), [126, 2, 1, 1])

  host.process.child.kill('SIGCONT')
  assert.equal((await decisionPromise).code, 'already-settled')
  assert.equal((await host.startRun(['mkdir', 'resumed']).done).code, 0)
  const log = await summarizeLog(host)
  assert.deepEqual(log.filter(line => line.endsWith('approved')), ['mkdir resumed: approved'])
  assert(log.includes('touch waiting: unanswered'))
  assert.deepEqual(fs.readdirSync(host.workDir), ['resumed'])
})

test('a call whose client disconnected before the host read it is not logged as approved', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "tool" }]' })
  const body = JSON.stringify({ sessionId: 's', toolName: 'tool', arguments: { text: 'gone' } })
  const head = ['POST /dsh-hitl/calls HTTP/1.1', 'host: localhost', `authorization: Bearer ${host.readAgentToken()}`, 'content-type: application/json', `content-length: ${body.length}`]
  host.process.child.kill('SIGSTOP')
  const client = net.connect(host.port, '127.0.0.1').end(`${head.join('\r\n')}\r\n\r\n${body}`)
  await once(client, 'finish')
  client.destroy()
  host.process.child.kill('SIGCONT')
  await postCall(host, { arguments: { text: 'present' } })
  assert.deepEqual((await summarizeLog(host)).filter(line => line.endsWith('approved')), ['present: approved'])
})

test('a call keeps waiting for as long as the host answers its probes', async t => {
  const sandbox = createSandbox(t)
  let probeCount = 0
  const server = http.createServer(async (request, response) => {
    if (request.method === 'HEAD') probeCount += 1
    else await waitUntil(() => probeCount >= 2)
    response.end(JSON.stringify({ id: 'hitl:1', run: true, outcome: 'user' }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  deferCleanup(t, () => server.close())
  const env = { HITL_URL: `http://127.0.0.1:${server.address().port}`, HITL_AGENT_TOKEN: 'token' }
  assert.equal((await sandbox.startRun(['touch', 'm'], { env }).done).code, 0)
})

test('a host that is blocked still answers probes', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "tool" }]' })
  await postCall(host, {})
  // The host reads the rules' backup into its new store, and blocks until this FIFO is closed.
  const backup = path.join(host.stateDir, 'rules-backup.json')
  for (const name of fs.globSync(['hitl.db*', 'rules-backup.json'], { cwd: host.stateDir })) fs.rmSync(path.join(host.stateDir, name))
  execFileSync('mkfifo', [backup])
  const call = postCall(host, {})
  const writer = await waitUntil(() => fs.promises.open(backup, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK).catch(() => null))
  assert.equal((await sendRequest(`${host.endpoint}/ping`, { method: 'HEAD' })).status, 204)
  await writer.write('{"rules": [], "switches": []}')
  await writer.close()
  assert.equal((await call).json.run, true)
})

test('at the open-files limit, new calls are refused with the cause and the reviewer is still served', { timeout: TIMEOUT_MS }, async t => {
  const host = await startHostWithShellPrefix(t, 'ulimit -n 64')
  const agent = new http.Agent({ keepAlive: true })
  deferCleanup(t, () => agent.destroy())
  const verdicts = []
  const calls = Array.from({ length: 120 }, async () => verdicts.push((await postCall(host, {}, { agent })).json))
  await waitUntil(async () => verdicts.length + (await getStatus(host)).pending.length === calls.length)
  assert(verdicts.length > 0 && verdicts.length < calls.length)
  for (const verdict of verdicts.splice(0)) assert.match(verdict.message, /HITL_UNAVAILABLE.*limit of 64 open files/)

  const page = await connectSocket(t, host)
  const { requests } = await page.waitForFrame('snapshot')
  for (const { id } of requests) await page.sendMessage({ type: 'decide', id, decision: { kind: 'approve' } })
  await Promise.all(calls)
  assert.deepEqual(verdicts.map(verdict => verdict.run), requests.map(() => true))
})

for (const signal of ['SIGHUP', 'SIGKILL']) {
  test(`a call that waits when the host gets ${signal} is in the log, once`, async t => {
    const host = await startHost(t)
    const reviewer = await connectReviewer(t, host)
    await reviewer.reviewCall({ arguments: { text: 'decided' } }, { kind: 'approve' })
    const run = host.startRun(['touch', 'm'])
    await reviewer.waitForRequest()
    assert.deepEqual(await summarizeLog(host), ['decided: approved'])
    await run.waitForOutput('stderr', /waiting/)
    await host.stop(signal)
    const { code, stderr } = await run.done
    assert.equal(code, 126)
    const [, entry] = await readLog(host)
    assert.deepEqual([entry.outcome, entry.request.fields[0].value], ['host', 'touch m'])
    assert(stderr.includes(entry.message.replace('HITL: ', '')), stderr)
    await host.start()
    assert.deepEqual(await summarizeLog(host), ['decided: approved', 'touch m: unanswered'])
  })
}

test('the next host logs the calls of a killed one', async t => {
  const host = await startHost(t)
  await host.startRun(['touch', 'm']).waitForOutput('stderr', /waiting/)
  await host.restart('SIGKILL')
  assert.deepEqual(await summarizeLog(host), ['touch m: unanswered'])
})

test('a host started with SIGHUP ignored, as by nohup, keeps running', async t => {
  const host = await startHostWithShellPrefix(t, 'trap "" HUP')
  host.process.child.kill('SIGHUP')
  const { verdict } = await (await connectReviewer(t, host)).reviewCall({}, { kind: 'approve' })
  assert.equal(verdict.run, true)
})
