// Tests authentication, and the Host and Origin checks.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { postCall, connectReviewer, sendRequest, connectSocket, getStatus } from '../support/protocol.js'

test('over SSH it stays on loopback and prints a port forward, and only a reviewer on its own origin decides', async t => {
  const host = await startHost(t, { env: { SSH_CONNECTION: '127.0.0.1 1 127.0.0.1 22' } })
  await host.process.waitForOutput('stdout', new RegExp(`ssh -L ${host.port}:127.0.0.1:${host.port}`))
  await assert.rejects(sendRequest(`http://127.0.0.2:${host.port}/`), /ECONNREFUSED/)

  const reviewer = await connectReviewer(t, host)
  const run = host.startRun(['touch', 'm'])
  const body = { type: 'decide', id: (await reviewer.waitForRequest()).id, decision: { kind: 'approve' } }
  const { token } = host
  for (const [query, options, cause] of [
    ['', {}, /missing/],
    ['', { token: host.readAgentToken() }, /invalid reviewer token/],
    ['?token=wrong', { token }, /invalid reviewer token/],
    ['', { token, headers: { origin: 'https://elsewhere.example' } }, /Origin/],
    ['', { token, headers: { origin: 'http://127.0.0.1:1' } }, /Origin/],
    ['', { token, headers: { origin: 'null' } }, /Origin/],
    ['', { token, headers: { host: `rebound.example:${host.port}`, origin: `http://rebound.example:${host.port}` } }, /Host/],
    ['', { token, headers: { host: '127.0.0.1.rebound.example' } }, /Host/],
  ]) {
    const { status: actualStatus, json } = await sendRequest(`${host.endpoint}/decide${query}`, { body, ...options })
    assert.deepEqual([actualStatus, json.code], [401, 'unauthorized'])
    assert.match(json.message, cause)
  }
  assert.equal(host.readFile('m'), null)

  assert.equal((await sendRequest(`${host.endpoint}/decide?token=`, { body, token, headers: { origin: host.origin } })).status, 200)
  await run.done
  assert.equal(host.readFile('m'), '')
})

test('each token opens only its own routes', async t => {
  const host = await startHost(t)
  for (const route of ['/events', '/requests/x']) {
    assert.equal((await sendRequest(host.endpoint + route, { token: host.readAgentToken() })).status, 401)
  }
  const { status: actualStatus, json } = await postCall(host, { arguments: { padding: 'x'.repeat(8 << 20) } }, { token: host.token })
  assert.deepEqual([actualStatus, json.message], [401, 'invalid agent token'])

  const refusedSocket = await connectSocket(t, host, { token: host.readAgentToken() })
  assert.equal(refusedSocket.helloFailure.code, 'unauthorized')
  await refusedSocket.closed
  assert.equal((await connectSocket(t, host)).helloFailure, undefined)
})

test('every route checks Host, and trusted hosts and allowed origins widen only what they name', async t => {
  const host = await startHost(t, { config: 'trustedHosts = ["gate.example"]\nallowedOrigins = ["https://app.example"]' })
  for (const route of ['/', '/client.js', '/dsh-hitl/', '/dsh-hitl/status']) {
    const getStatusForHost = async name => (await sendRequest(host.origin + route, { token: host.token, headers: { host: name } })).status
    assert.deepEqual([await getStatusForHost('other.example'), await getStatusForHost('gate.example:8443'), await getStatusForHost('localhost'), await getStatusForHost('[::1]:1')], [401, 200, 200, 200])
  }
  assert.equal((await sendRequest(`${host.endpoint}/status`, { headers: { host: 'gate.example' } })).status, 401)

  await assert.rejects(connectSocket(t, host, { headers: { origin: 'https://other.example' } }), /refused/)
  assert.equal((await connectSocket(t, host, { headers: { origin: 'https://app.example' } })).helloFailure, undefined)
  const sendPreflight = origin => sendRequest(`${host.endpoint}/decide`, { method: 'OPTIONS', headers: { origin } })
  assert.equal((await sendPreflight('https://app.example')).headers['access-control-allow-origin'], 'https://app.example')
  assert.equal((await sendPreflight('https://other.example')).headers['access-control-allow-origin'], undefined)
})

test('the review page cannot be framed, runs only its own script, and holds no token', async t => {
  const host = await startHost(t)
  const { headers, text } = await sendRequest(`${host.origin}/`)
  assert.match(headers['content-security-policy'], /default-src 'none'; script-src 'self' 'wasm-unsafe-eval';.*frame-ancestors 'none'/)
  assert.ok(!text.includes(host.token))
  const { etag } = (await sendRequest(`${host.origin}/client.js`)).headers
  assert.equal((await sendRequest(`${host.origin}/client.js`, { headers: { 'if-none-match': etag } })).status, 304)
})

test('old links survive a restart until the tokens are reset, and only hashes are stored', async t => {
  const host = await startHost(t)
  const [firstToken, agentToken] = [host.token, host.readAgentToken()]
  await host.restart('SIGKILL')
  assert.notEqual(host.token, firstToken)
  assert.equal((await connectSocket(t, host, { token: firstToken })).helloFailure, undefined)
  assert.deepEqual([(await getStatus(host)).tokens, host.readAgentToken()], [2, agentToken])

  assert.equal(fs.statSync(host.stateDir).mode & 0o777, 0o700)
  for (const name of fs.readdirSync(host.stateDir)) {
    const file = path.join(host.stateDir, name)
    assert.equal(fs.statSync(file).mode & 0o077, 0, name)
    assert.ok(![firstToken, host.token].some(token => fs.readFileSync(file).includes(token)), name)
  }

  await host.stop()
  await host.startCli(['serve', '--port', String(host.port), '--no-open', '--reset-tokens']).waitForOutput('stdout', /token=/)
  assert.equal((await connectSocket(t, host, { token: firstToken })).helloFailure.code, 'unauthorized')
  assert.notEqual(host.readAgentToken(), agentToken)
})

test("a remote client finds the host by URL, and omits the token from its child's environment and its output", async t => {
  const host = await startHost(t, { env: { HITL_AGENT_TOKEN: 'made-up-token' } })
  const reviewer = await connectReviewer(t, host)
  const env = { HITL_STATE_DIR: path.join(host.root, 'none'), HITL_URL: host.origin, http_proxy: 'http://127.0.0.1:1' }

  const wrongTokenResult = await host.startRun(['touch', 'm'], { env: { ...env, HITL_AGENT_TOKEN: 'wrong-token' } }).done
  assert.deepEqual([wrongTokenResult.code, wrongTokenResult.stderr, host.readFile('m')], [125, 'hitl: invalid agent token\n', null])

  const run = host.startRun(['env'], { env: { ...env, HITL_AGENT_TOKEN: 'made-up-token' } })
  await reviewer.decide((await reviewer.waitForRequest()).id, { kind: 'approve' })
  const { stdout, stderr } = await run.done
  assert.match(stdout, /HITL_URL=/)
  assert.doesNotMatch(stdout + stderr, /made-up-token/)
})
