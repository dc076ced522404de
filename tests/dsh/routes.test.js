// Tests the gate's routes and socket on DSH's web server.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import http from 'node:http'
import { json } from 'node:stream/consumers'
import test from 'node:test'
import { deferCleanup, waitUntil } from '../support/cleanup.js'
import { createBashCall, bootDsh, createFileScope, installDsh, clickCardButton, loadDshPage } from './support/dsh.js'

const trustedHosts = { __jsExpr: "['dsh.test', ...ctx.webStartup.trustedHosts]" }
const dsh = await installDsh(createFileScope(), { rows: [{ id: 'connection', config: { trustedHosts } }] })
dsh.configure({ protect: [{ tool: 'bash', countdown: { seconds: 600 } }] })
// Chromium resolves this name to loopback, and neither DSH nor the gate trusts it by default.
const PROXY_HOST = 'proxy.localhost'
await bootDsh(dsh, { args: ['--trusted-host', PROXY_HOST] })
const token = await dsh.getToken()

/** Sends a request with `node:http`, because `fetch` cannot set `Host` or request an upgrade. */
async function sendRequest(route, { body, ...options } = {}) {
  const request = http.request(`${dsh.origin}/dsh-hitl${route}`, { agent: false, ...options }).end(body)
  const [response] = await Promise.race([once(request, 'response'), once(request, 'upgrade')])
  const responseBody = response.statusCode === 101 ? response.socket.destroy() && {} : await json(response)
  return [response.statusCode, responseBody.code]
}

async function openSocket(t, helloToken) {
  const socket = new WebSocket(`${dsh.origin.replace('http', 'ws')}/dsh-hitl/socket`)
  const frames = []
  socket.onmessage = ({ data }) => frames.push(JSON.parse(data))
  deferCleanup(t, () => socket.close())
  await once(socket, 'open')
  const sendMessage = message => socket.send(JSON.stringify(message))
  sendMessage({ type: 'hello', token: helloToken })
  return { socket, frames, sendMessage, waitForFrame: type => waitUntil(() => frames.find(frame => frame.type === type)) }
}

test('a decision needs the token, a known Host and no foreign Origin', async () => {
  const body = JSON.stringify({ type: 'decide', id: 'hitl:none', decision: { kind: 'approve' } })
  const postDecision = headers =>
    sendRequest('/decide', { method: 'POST', body, headers: { 'content-type': 'application/json', authorization: `Bearer ${token}`, ...headers } })
  for (const headers of [{}, { host: 'dsh.test' }]) assert.deepEqual(await postDecision(headers), [404, 'unknown-request'])
  for (const headers of [{ authorization: 'Bearer wrong' }, { host: 'other.test' }, { host: 'other.localhost' }, { origin: 'http://other.test' }]) {
    assert.deepEqual(await postDecision(headers), [401, 'unauthorized'])
  }
  assert.deepEqual(await sendRequest('/stop/anyone', { method: 'POST' }), [401, 'unauthorized'])
  assert.deepEqual(await sendRequest('/calls', { method: 'POST' }), [404, 'bad-payload'])
  assert(!(dsh.process.stdout + dsh.process.stderr).includes(token))
})

test('a page under a --trusted-host name gets cards', async t => {
  const session = await dsh.createSession()
  const page = await loadDshPage(await dsh.newPage(t), dsh.launchUrl.replace('127.0.0.1', PROXY_HOST))
  const script = await session.runSteps(createBashCall('touch m'))
  await clickCardButton(page, 'Approve')
  await script.waitForEnd()
  assert.deepEqual([new URL(page.url()).hostname, session.readFile('m')], [PROXY_HOST, ''])
})

test('an oversized body gets its refusal, whether or not it declares its length', async () => {
  const oversized = Buffer.alloc(17 << 20, ' ')
  for (const body of [oversized, new Blob([oversized]).stream()]) {
    const headers = { 'content-type': 'application/json' }
    const response = await fetch(`${dsh.origin}/dsh-hitl/decide?token=${token}`, { method: 'POST', headers, body, duplex: 'half' })
    assert.deepEqual([response.status, (await response.json()).code], [413, 'bad-payload'])
  }
})

test('the socket refuses a foreign Origin, and sends nothing for a wrong token', async t => {
  const upgrade = { connection: 'upgrade', upgrade: 'websocket', 'sec-websocket-version': '13', 'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==' }
  assert.deepEqual(await sendRequest('/socket', { headers: upgrade }), [101, undefined])
  assert.deepEqual(await sendRequest('/socket', { headers: { ...upgrade, origin: 'http://other.test' } }), [401, 'unauthorized'])
  const { socket, frames } = await openSocket(t, 'wrong')
  await waitUntil(() => socket.readyState === WebSocket.CLOSED)
  assert.deepEqual(frames.map(frame => frame.failure.code), ['unauthorized'])
})

test('a socket that closes releases its hold, and another delivers a very long decision intact', async t => {
  const [holder, decider] = [await openSocket(t, token), await openSocket(t, token)]
  await Promise.all([holder.waitForFrame('snapshot'), decider.waitForFrame('snapshot')])
  const script = await (await dsh.createSession()).runSteps(createBashCall('touch m'))
  const { id } = (await holder.waitForFrame('request')).request
  holder.sendMessage({ type: 'hold', id, held: true })
  assert.equal((await decider.waitForFrame('holdAck')).held, true)
  holder.socket.close()
  await waitUntil(() => decider.frames.some(frame => frame.held === false))

  decider.sendMessage({ type: 'hold', id, held: false, seq: 1, padding: '界'.repeat(1 << 20) })
  assert.equal((await decider.waitForFrame('reply')).failure, undefined)
  const feedback = '界'.repeat(9000)
  decider.sendMessage({ type: 'decide', id, decision: { kind: 'reject', feedback } })
  assert((await script.waitForEnd())[0].endsWith(feedback))
})

test('the routes and the boot data move with the endpoint', async () => {
  await dsh.applyConfig({ endpoint: 'approvals/' })
  await waitUntil(async () => (await dsh.fetchIndex()).includes('"endpoint":"/approvals"'))
  assert.equal((await (await fetch(`${dsh.origin}/approvals/status`)).json()).ok, true)
  assert.equal(await dsh.getStatus(), undefined)
})
