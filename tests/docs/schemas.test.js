// Tests that the JSON Schemas match what the host accepts and sends.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { createSandbox, startHost } from '../support/host.js'
import { connectReviewer, connectSocket } from '../support/protocol.js'

async function loadSchema(sandbox, name) {
  const ajv = new Ajv2020({ validateFormats: false })
  return ajv.addSchema(JSON.parse((await sandbox.startCli(['schema', name]).done).stdout), name)
}

test('the configuration schema accepts and rejects the same values as the host', async t => {
  const ajv = await loadSchema(createSandbox(t), 'config')
  const mount = { tool: ['a', 'b*'], enabled: true, countdown: false, fields: ['x', { param: 'y', render: 'text', value: 'v' }], diff: { before: 'a', after: 'b' } }
  const validConfig = { endpoint: '/gate', protect: [mount, { tool: 'c', countdown: { seconds: 5 } }], rules: [{ action: 'deny', path: '.env' }] }
  assert.ok(ajv.validate('config', validConfig), ajv.errorsText())
  for (const invalidConfig of [{ holdGracems: 1 }, { holdGraceMs: 0 }, { protect: [{ tool: 'a', layout: 'wide' }] }, { protect: [{ tool: { $js: 1, description: '' } }] }, { rules: [{ tool: 'a' }] }]) {
    assert.ok(!ajv.validate('config', invalidConfig), JSON.stringify(invalidConfig))
  }
})

test('the protocol schema validates a real exchange', async t => {
  const host = await startHost(t, { config: 'protect = [{ tool = "*", countdown = { seconds = 600 } }]' })
  const ajv = await loadSchema(host, 'protocol')
  const matchesSchema = (name, value) => ajv.validate(`protocol#/properties/${name}`, value)
  const [reviewer, page] = [await connectReviewer(t, host), await connectSocket(t, host)]
  const files = [{ path: 'f', resolvedPath: '/f', after: 'new', exact: true }]
  const decision = { kind: 'modify', files: [{ path: 'f', text: 'mine' }], comments: [{ path: 'f', line: 1, text: 'why' }] }
  const call = { sessionId: 's', toolName: 'save', arguments: { n: 1 }, canEdit: true, action: { files } }
  const { request, verdict } = await reviewer.reviewCall(call, decision)
  await page.sendMessage({ type: 'search', query: {} })
  await page.sendMessage({ type: 'openEntry', entry: 1 })

  const messages = [['call', call], ['verdict', verdict], ['uplink', { type: 'decide', id: request.id, decision }]]
  messages.push(...reviewer.frames.map(frame => ['event', frame]), ...page.frames.map(frame => ['socketFrame', frame]))
  for (const [name, value] of messages) assert.ok(matchesSchema(name, value), `${name}: ${ajv.errorsText()}`)
  assert.deepEqual([matchesSchema('call', { arguments: {} }), matchesSchema('uplink', { type: 'decide', id: 'x', decision: { kind: 'maybe' } })], [false, false])
})
