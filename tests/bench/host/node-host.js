// The baseline: a minimal Node `http` server that holds a call, streams it, and stores its decision with the same durability.
import { randomBytes } from 'node:crypto'
import http from 'node:http'
import { DatabaseSync } from 'node:sqlite'

const database = new DatabaseSync(process.argv[2])
database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE decisions (id TEXT, request TEXT, decision TEXT)')
const insert = database.prepare('INSERT INTO decisions VALUES (?, ?, ?)')
const [pendingRequests, subscribers] = [new Map(), new Set()]

function broadcastFrame(frame) {
  const line = `data: ${JSON.stringify(frame)}\n\n`
  for (const subscriber of subscribers) subscriber.write(line)
}

function sendJson(response, body) {
  response.setHeader('content-type', 'application/json').end(JSON.stringify(body))
}

const server = http.createServer((request, response) => {
  if (request.method === 'GET') {
    subscribers.add(response.writeHead(200, { 'content-type': 'text/event-stream' }).on('close', () => subscribers.delete(response)))
    return broadcastFrame({ type: 'snapshot', requests: [] })
  }
  const chunks = []
  request.on('data', chunk => chunks.push(chunk)).on('end', () => {
    const body = JSON.parse(Buffer.concat(chunks))
    if (request.url.endsWith('/calls')) {
      const pendingRequest = { id: `hitl:${randomBytes(16).toString('hex')}`, ...body }
      pendingRequests.set(pendingRequest.id, { request: pendingRequest, response })
      return broadcastFrame({ type: 'request', request: pendingRequest })
    }
    const { id, decision } = body
    const call = pendingRequests.get(id)
    pendingRequests.delete(id)
    insert.run(id, JSON.stringify(call.request), JSON.stringify(decision))
    sendJson(call.response, { ok: true, id, run: decision.kind === 'approve', outcome: 'user' })
    sendJson(response, { ok: true, accepted: true })
    broadcastFrame({ type: 'settled', id, outcome: 'user' })
  })
})
server.listen(0, '127.0.0.1', () => console.log(`port ${server.address().port}`))
