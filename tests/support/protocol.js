// Clients that use the host's protocol directly, with no browser.
import http from 'node:http'
import { createInterface } from 'node:readline'
import { deferCleanup, waitUntil } from './cleanup.js'

/** Sends one HTTP request, with unrestricted headers. `body` is encoded as JSON unless it is a string or a Buffer. */
export function sendRequest(url, { token, body, method = body === undefined ? 'GET' : 'POST', headers, signal, agent = false } = {}) {
  const payload = body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body)
  headers = { ...(payload !== undefined && { 'content-type': 'application/json' }), ...(token && { authorization: `Bearer ${token}` }), ...headers }
  return new Promise((resolve, reject) => {
    const request = http.request(url, { method, headers, signal, agent }, response => {
      response.toArray().then(chunks => {
        const text = Buffer.concat(chunks).toString()
        const json = /json/.test(response.headers['content-type']) && text ? JSON.parse(text) : undefined
        resolve({ status: response.statusCode, headers: response.headers, text, json })
      }, reject)
    })
    request.on('error', reject).end(payload)
  })
}

/** Posts a call with the agent token. It resolves when the call settles, unless it is detached. */
export const postCall = (host, call, options) =>
  sendRequest(`${host.endpoint}/calls`, {
    token: host.readAgentToken(),
    body: typeof call === 'string' ? call : { sessionId: 'test-session', toolName: 'tool', arguments: {}, ...call },
    ...options,
  })

/** Returns the received `frames`, and `waitForFrame`, which consumes the first matching frame of a type. */
function createFrameQueue() {
  const frames = []
  const consumedFrames = new Set()
  const waitForFrame = async (type, predicate = () => true) => {
    const frame = await waitUntil(() => frames.find(candidate => !consumedFrames.has(candidate) && candidate.type === type && predicate(candidate)), `a ${type} frame`)
    consumedFrames.add(frame)
    return frame
  }
  return { frames, waitForFrame }
}

/** Connects a reviewer that uses only the event stream and POST requests. */
export async function connectReviewer(t, host) {
  const { frames, waitForFrame } = createFrameQueue()
  const response = await new Promise((resolve, reject) => http.get(`${host.endpoint}/events?token=${host.token}`, resolve).on('error', reject))
  deferCleanup(t, () => response.destroy())
  createInterface({ input: response })
    .on('error', () => {})
    .on('line', line => line && frames.push(JSON.parse(line.slice('data: '.length))))
  const sendUplink = body => sendRequest(`${host.endpoint}/decide`, { token: host.token, body })
  const reviewer = {
    frames, waitForFrame, response, sendUplink,
    snapshot: (await waitForFrame('snapshot')).requests,
    waitForRequest: async () => (await waitForFrame('request')).request,
    decide: (id, decision) => sendUplink({ type: 'decide', id, decision }),
    setHold: (id, isHeld, holder) => sendUplink({ type: 'hold', id, held: isHeld, holder }),
    /** Submits `call`, sends `decision`, and returns the request and the verdict. */
    async reviewCall(call, decision = { kind: 'reject' }) {
      const responsePromise = postCall(host, call)
      const request = await reviewer.waitForRequest()
      const { json } = await reviewer.decide(request.id, decision)
      if (!json.ok) throw new Error(json.message)
      return { request, verdict: (await responsePromise).json }
    },
    /** Returns the verdict of the `client` process, or `{request}` if its call needs review. That request is then rejected. */
    async getOutcome(client) {
      await waitUntil(() => client.exited || client.stderr.includes('waiting'), 'a card or a verdict')
      if (!client.stderr.includes('waiting')) return client.waitForVerdict()
      const request = await reviewer.waitForRequest()
      await reviewer.decide(request.id, { kind: 'reject' })
      await client.done
      return { request }
    },
  }
  return reviewer
}

/** Connects a WebSocket as a page does. With `token: null` it sends no `hello` message. */
export async function connectSocket(t, host, { token = host.token, headers } = {}) {
  const { frames, waitForFrame } = createFrameQueue()
  const ws = new WebSocket(`${host.endpoint.replace('http', 'ws')}/socket`, { headers })
  deferCleanup(t, () => ws.close())
  ws.onmessage = ({ data }) => frames.push(JSON.parse(data))
  const closePromise = new Promise(resolve => (ws.onclose = resolve))
  await new Promise((resolve, reject) => Object.assign(ws, { onopen: resolve, onerror: () => reject(new Error('the upgrade was refused')) }))
  let lastSeq = 0
  /** Sends `message`, and resolves with the `failure` of its reply, if any. */
  const sendMessage = async message => {
    const seq = ++lastSeq
    ws.send(JSON.stringify({ ...message, seq }))
    return (await waitForFrame('reply', reply => reply.seq === seq)).failure
  }
  const helloFailure = token === null ? undefined : await sendMessage({ type: 'hello', token })
  return { ws, frames, waitForFrame, sendMessage, closed: closePromise, helloFailure }
}

export const getStatus = async host => (await sendRequest(`${host.endpoint}/status`, { token: host.token })).json

export async function readLog(host, ...args) {
  const { stdout, stderr, code } = await host.startCli(['log', '--json', ...args]).done
  if (code !== 0) throw new Error(stderr)
  return stdout.split('\n').filter(Boolean).map(line => JSON.parse(line))
}
