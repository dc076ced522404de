// Raw TCP clients, so that generating load uses much less CPU than the measured server.
import { once } from 'node:events'
import net from 'node:net'
import { deferCleanup } from '../../support/cleanup.js'
import { connectSocket as pageSocket } from '../../support/protocol.js'

async function connectTcp(t, port) {
  const socket = net.connect({ port, host: '127.0.0.1', noDelay: true })
  deferCleanup(t, () => socket.destroy())
  await once(socket, 'connect')
  return socket.setEncoding('latin1').on('error', () => {})
}

/** Opens a keep-alive connection for `route`. Returns a function that posts a body and resolves with the response body. */
export async function createPoster(t, port, route, token) {
  const socket = await connectTcp(t, port)
  const head = `POST /dsh-hitl/${route} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${token}\r\ncontent-type: application/json\r\n`
  let [reply, resolveReply] = ['']
  socket.on('data', text => {
    reply += text
    if (!reply.endsWith('}')) return
    resolveReply(reply.slice(reply.indexOf('\r\n\r\n') + 4))
    reply = ''
  })
  return (body, header = '') => new Promise(resolve => {
    resolveReply = resolve
    socket.write(`${head}${header}content-length: ${body.length}\r\n\r\n${body}`)
  })
}

/** Reads the event stream, and calls `onRequest` with the id of each new request. */
export async function watchRequests(t, port, token, onRequest) {
  const socket = await connectTcp(t, port)
  socket.write(`GET /dsh-hitl/events?token=${token} HTTP/1.1\r\nhost: localhost\r\n\r\n`)
  await once(socket, 'data')
  let buffer = ''
  socket.on('data', text => {
    const frames = (buffer + text).split('\n\n')
    buffer = frames.pop()
    for (const frame of frames) {
      const id = /"type":"request","request":\{"id":"([^"]+)"/.exec(frame)?.[1]
      if (id) onRequest(id)
    }
  })
}

/** Connects a page that approves each request immediately. Returns the array to which approved requests are appended. */
export async function approveAll(t, host) {
  const [{ ws }, approvals] = [await pageSocket(t, host), []]
  ws.onmessage = ({ data }) => {
    const { type, request } = JSON.parse(data)
    if (type !== 'request') return
    approvals.push(request)
    ws.send(JSON.stringify({ type: 'decide', id: request.id, decision: { kind: 'approve' } }))
  }
  return approvals
}
