// Tests the proxy example: real nginx with TLS in front of the real host.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { test } from 'node:test'
import { newPage } from '../support/browser.js'
import { ROOT, waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'

// Chromium resolves every *.localhost name to loopback, but the host does not trust this name by default.
const PROXY_HOST = 'gate.localhost'

async function findFreePort() {
  const server = net.createServer()
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve))
  const { port } = server.address()
  await new Promise(resolve => server.close(resolve))
  return port
}

async function startProxy(t, host) {
  const port = await findFreePort()
  const server = fs.readFileSync(path.join(ROOT, 'examples/proxy/nginx.conf'), 'utf8')
    .replace('listen 443', `listen 127.0.0.1:${port}`).replace(':3090', `:${host.port}`).replaceAll('gate.example', PROXY_HOST)
  const tempPathDirectives = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(name => `${name}_temp_path ${name};`).join(' ')
  // As root, nginx's default worker group does not exist on every system.
  const user = process.getuid() === 0 ? 'user root; ' : ''
  host.writeFile('../nginx.conf', `${user}daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${tempPathDirectives}\n${server}}`)
  const opensslArgs = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${PROXY_HOST} -keyout gate.key -out gate.crt`
  execFileSync('openssl', opensslArgs.split(' '), { cwd: host.root, stdio: 'ignore' })
  const nginx = startProcess(t, process.env.NGINX_BIN, ['-p', host.root, '-c', 'nginx.conf', '-e', 'stderr'])
  await waitUntil(() => fs.existsSync(path.join(host.root, 'nginx.pid')) || (nginx.exited && assert.fail(nginx.stderr)))
  return `https://${PROXY_HOST}:${port}`
}

test('behind a TLS proxy, a trusted name decides a call and reaches nothing else', async t => {
  const host = await startHost(t, { config: `trustedHosts = ["${PROXY_HOST}"]` })
  const page = await newPage(t, { ignoreHTTPSErrors: true, viewport: { width: 360, height: 640 } })
  const run = host.startRun(['touch', 'm'])
  await page.goto(`${await startProxy(t, host)}/#token=${host.token}`)
  await page.getByRole('button', { name: 'Approve', exact: true }).click()
  await run.done
  assert.equal(host.readFile('m'), '')

  const statuses = await page.evaluate(() => Promise.all(['status', 'calls'].map(async route => (await fetch(`/dsh-hitl/${route}`)).status)))
  assert.deepEqual(statuses, [401, 404])
})

test('a name that is not trusted is refused, even with the token', async t => {
  const host = await startHost(t)
  const page = await newPage(t, { ignoreHTTPSErrors: true })
  const response = await page.goto(`${await startProxy(t, host)}/dsh-hitl/status?token=${host.token}`)
  assert.equal(response.status(), 401)
  assert.match(await response.text(), /trustedHosts/)
})
