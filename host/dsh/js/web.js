// Serves the gate's routes and socket on DSH's web server, and passes the token to the page.

/** @import { IncomingMessage } from 'node:http' */
/** @import { Readable, Writable } from 'node:stream' */
/** @import { Callbacks, JobCallbacks, Wasm } from './bridge.js' */
/** @import { Engine } from './engine.js' */
/** @import { Context, Services } from './types.js' */

/** The gate checks its own token. Later DSH also requires its cookie by default, which protocol clients lack. */
const ROUTE_AUTH = 'anonymous'

/**
 * @param {Context & Pick<Services, 'webServer'>} ctx
 * @param {Engine} engine
 * @param {string} token
 * @param {() => Wasm.SetupProblem[]} getProblems
 */
export function registerRoutes(ctx, engine, token, getProblems) {
  const { webServer } = ctx
  const endpoint = engine.callGate(gate => gate.getEndpoint())

  /** @type {Callbacks['stopAgent']} */
  const stopAgent = agentId => {
    const agent = ctx.get('agents')?.get(agentId)
    if (!agent) throw new Error(`DSH is running no agent ${agentId}`)
    agent.cancel({ kind: 'user' }, { keepInbox: true })
  }

  ctx.effect(() => webServer.register({
    kind: 'prefix',
    path: endpoint,
    auth: ROUTE_AUTH,
    async handler(request, response) {
      /** @type {JobCallbacks<'serveHttp'>} */
      const callbacks = {
        readChunk: createReader(request),
        writeChunk: createResponseWriter(response),
        writeHead: ({ status, headers }) => void response.writeHead(status, headers),
        stopAgent,
      }
      try {
        await engine.runJob('serveHttp', getRequestHead(request), callbacks, createCloseSignal(response))
      } catch {
        if (response.headersSent) return response.destroy()
        response.writeHead(500, { 'content-type': 'application/json; charset=utf-8' })
        response.write(JSON.stringify({ ok: false, code: 'host-gone', message: 'the gate failed; see its log for the cause' }))
      }
      // Discards a body that was refused, so that the client can read the error response.
      request.removeAllListeners('readable').resume()
      response.end()
    },
  }))

  ctx.effect(() => webServer.registerUpgrade({
    path: `${endpoint}/socket`,
    auth: ROUTE_AUTH,
    async handler(request, socket, head) {
      socket.unshift(head)
      const upgrade = { head: getRequestHead(request), problems: getProblems() }
      const callbacks = { readChunk: createReader(socket), writeChunk: createSocketWriter(socket) }
      // Errors are ignored, because the page reconnects.
      await engine.runJob('serveSocket', upgrade, callbacks, createCloseSignal(socket)).catch(() => {})
      socket.destroy()
    },
  }))

  const channel = { token, endpoint }
  // Later DSH also serves its page to guests, who must not get the token.
  ctx.on('webserver/index-inject', (rows, peer) => {
    if (!peer || peer.principal?.kind === 'owner') rows.push({ kind: 'global', name: '__DSH_HITL__', value: channel })
  })
  // 0.1.0-rc.8 has no such event. `tapIndex` applies to every peer, so it is used only there.
  if (!webServer.collectIndexInjections) {
    const script = `<script>globalThis["__DSH_HITL__"] = ${JSON.stringify(channel)}</script>`
    ctx.effect(() => webServer.tapIndex(html => html.replace(/<head[^>]*>/i, head => head + script)))
  }
}

/**
 * @param {IncomingMessage} request
 * @returns {Wasm.RequestHead}
 */
function getRequestHead({ method = '', url = '', rawHeaders, socket }) {
  return { method, url, headers: rawHeaders, peerAddress: socket.remoteAddress }
}

/**
 * @param {Readable} input
 * @returns {Callbacks['readChunk']}
 */
function createReader(input) {
  const chunks = input.iterator({ destroyOnReturn: false })
  return async () => (await chunks.next()).value
}

/**
 * Each write resolves once it is flushed, so that destroying the socket loses no close frame.
 * @param {Writable} socket
 * @returns {Callbacks['writeChunk']}
 */
function createSocketWriter(socket) {
  return bytes => new Promise((resolve, reject) => socket.write(bytes, error => (error ? reject(error) : resolve(null))))
}

/**
 * DSH's gzip middleware never calls the callback of `write`, so backpressure relies on `drain`.
 * It also cannot remove a `drain` listener, so one listener serves the whole response.
 * @param {Writable} response
 * @returns {Callbacks['writeChunk']}
 */
function createResponseWriter(response) {
  let onDrain = () => {}
  response.on('drain', () => onDrain())
  return bytes => (response.write(bytes) ? null : new Promise(resolve => (onDrain = () => resolve(null))))
}

/** @param {Writable} stream */
function createCloseSignal(stream) {
  const controller = new AbortController()
  stream.once('close', () => controller.abort())
  return controller.signal
}
