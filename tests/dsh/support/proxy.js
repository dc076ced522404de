// A reverse proxy on loopback that serves DSH under a path, and nothing outside that path.
import http from 'node:http'
import net from 'node:net'
import { pipeline } from 'node:stream'
import { listenOnLoopback, deferCleanup } from '../../support/cleanup.js'

/** Returns the URL of DSH's index behind the proxy. `prefix` starts with a slash. */
export async function startPathProxy(t, dsh, prefix) {
  const target = { host: '127.0.0.1', port: dsh.port }
  const rewriteRequest = ({ url, method, headers }) => url.startsWith(`${prefix}/`) && {
    method,
    path: url.slice(prefix.length),
    headers: { ...headers, host: new URL(dsh.origin).host, ...(headers.origin && { origin: dsh.origin }) },
  }
  const ignoreError = () => {}

  const server = http.createServer((request, response) => {
    const options = rewriteRequest(request)
    if (!options) return response.writeHead(404).end()
    const forwarded = http.request({ ...target, ...options }, upstreamResponse => {
      pipeline(upstreamResponse, response.writeHead(upstreamResponse.statusCode, upstreamResponse.headers), ignoreError)
    })
    pipeline(request, forwarded, ignoreError)
  })
  const sockets = []
  server.on('upgrade', (request, socket) => {
    const options = rewriteRequest(request)
    if (!options) return socket.destroy()
    const upstream = net.connect(target)
    const headerLines = Object.entries(options.headers).map(([name, value]) => `${name}: ${value}\r\n`)
    upstream.write(`GET ${options.path} HTTP/1.1\r\n${headerLines.join('')}\r\n`)
    pipeline(socket, upstream, socket, ignoreError)
    sockets.push(socket)
  })
  deferCleanup(t, () => sockets.forEach(socket => socket.destroy()))
  return `${await listenOnLoopback(t, server)}${prefix}/`
}
