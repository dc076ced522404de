// Tests how mounts build a request from a call, and the agent's message for each decision.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { readLog, postCall, connectReviewer, sendRequest } from '../support/protocol.js'

async function setUpHost(t, config) {
  const host = await startHost(t, { config })
  const reviewer = await connectReviewer(t, host)
  return { host, reviewer, getRequest: async call => (await reviewer.reviewCall(call)).request }
}
const summarizeFields = ({ fields }) => fields.map(field => [field.param, field.render, field.editable, field.value ?? field.diff])

test('only the newest enabled mount that matches applies', async t => {
  const { getRequest } = await setUpHost(t, `protect = [
    { tool = "*", title = "all", labels = ["old"] },
    { tool = ["x", "mcp_*_a?"], title = "glob" },
    { tool = "ignored", matcher = "Exact", title = "exact" },
    { tool = "*", title = "off", enabled = false },
  ]`)
  for (const [toolName, title] of [['x', 'glob'], ['mcp__a?', 'glob'], ['mcp_s_ab', 'all'], ['Exact', 'exact'], ['exact', 'all'], ['ignored', 'all']]) {
    const request = await getRequest({ toolName })
    assert.deepEqual([request.title, request.labels], [title, title === 'all' ? ['old'] : []], toolName)
  }
})

test('with no field list, every argument is shown exactly, in order', async t => {
  const { getRequest } = await setUpHost(t, 'protect = [{ tool = "none", fields = [] }]')
  assert.deepEqual(summarizeFields(await getRequest({ toolName: 'none', arguments: { a: 1 } })), [['(arguments)', 'json', false, '{\n  "a": 1\n}']])
  const buildCallJson = json => `{"sessionId":"s","toolName":"t","arguments":${json},"schema":{"properties":{"z":{"title":"Zed","description":"Last"}}}}`
  const request = await getRequest(buildCallJson('{"z":"a\\nb","n":1.10,"deep":{"big":18446744073709551616,"list":["\\u4e2d",{}]}}'))
  assert.deepEqual(request.fields.map(field => field.value), ['a\nb', '1.10', '{\n  "big": 18446744073709551616,\n  "list": [\n    "中",\n    {}\n  ]\n}'])
  assert.deepEqual(request.fields.map(field => [field.title, field.description]), [['Zed', 'Last'], ['n', undefined], ['deep', undefined]])
  for (const [json, value] of [['{}', '{}'], ['[1]', '[\n  1\n]'], ['"text"', '"text"'], ['null', 'null']]) {
    assert.deepEqual(summarizeFields(await getRequest(buildCallJson(json))), [['(arguments)', 'json', false, value]])
  }
})

test('a field list selects, orders and styles the arguments, and what it hides reaches neither page nor store', async t => {
  const { host, getRequest } = await setUpHost(t, `[[protect]]
    tool = "*"
    layout = "split"
    labels = ["prod", ""]
    buttons = { approve = "Ship", reject = "" }
    reject = { requireFeedback = true, feedbackPrompt = "Why?" }
    diff = { before = "old", after = "new", path = "file" }
    fields = [
      { param = "body", render = "markdown", title = "Body", description = "D", labels = ["l"] },
      { param = "to", render = "text", editable = false },
      { param = "key", render = "hidden" },
      { param = "change", render = "diff" },
      { param = "hint", value = "Look closely", render = "json" },
      "absent",
    ]`)
  const request = await getRequest({ arguments: { key: 'secret-one', other: 'secret-two', to: 'a', body: '# b', old: '1', new: '2', file: 'f' } })
  assert.deepEqual(summarizeFields(request), [
    ['body', 'markdown', true, '# b'], ['to', 'text', false, 'a'], ['key', 'hidden', false, ''],
    ['change', 'diff', false, { path: 'f', oldText: '1', newText: '2' }], ['hint', 'json', false, 'Look closely'], ['absent', 'markdown', true, '(undefined)'],
  ])
  const { title, description, labels, literal } = request.fields[0]
  assert.deepEqual([title, description, labels, literal], ['Body', 'D', ['l'], undefined])
  assert.deepEqual([request.layout, request.labels, request.hiddenArguments], ['split', ['prod'], 2])
  assert.deepEqual(request.buttons, { approve: 'Ship', feedback: { enabled: true, prompt: 'Why?', required: true } })

  const command = { line: 'deploy secret-three', shell: 'bash' }
  const hiddenCommand = await getRequest({ arguments: { key: command.line }, action: { command } })
  await postCall(host, { canEdit: true, arguments: { key: 'secret-four', body: 'kept-in-store' } }, { headers: { 'idempotency-key': 'k' } })
  const storeContents = fs.readdirSync(host.stateDir).map(name => fs.readFileSync(path.join(host.stateDir, name), 'latin1')).join('')
  assert.match(storeContents, /kept-in-store/)
  assert.doesNotMatch(JSON.stringify([request, hiddenCommand]) + storeContents, /secret-/)
})

test('a diff pair replaces its two arguments, and is left out of a call that has neither', async t => {
  const { getRequest } = await setUpHost(t, '[[protect]]\ntool = "*"\ndiff = { before = "old", after = "new" }')
  const request = await getRequest({ arguments: { new: 'b', note: 'n' } })
  assert.deepEqual(summarizeFields(request), [['note', 'markdown', true, 'n'], ['old→new', 'diff', false, { oldText: '', newText: 'b' }]])
  assert.equal(request.fields[1].title, 'diff')
  assert.deepEqual(summarizeFields(await getRequest({ arguments: { note: 'n' } })), [['note', 'markdown', true, 'n']])
})

test('a long value is truncated at a character boundary, is read-only, and can be fetched in full', async t => {
  const { host, reviewer } = await setUpHost(t, '[[protect]]\ntool = "*"\nmaxFieldChars = 4')
  postCall(host, { arguments: { long: 'abc😀def', fits: '中文中文' } }).catch(() => {})
  const { id, fields: [longField, shortField] } = await reviewer.waitForRequest()
  assert.deepEqual([longField.value, longField.truncated, longField.editable, longField.whole], ['abc\n… [cut: 8 characters in all]', true, false, undefined])
  assert.deepEqual([shortField.value, shortField.truncated], ['中文中文', false])
  assert.equal((await reviewer.decide(id, { kind: 'modify', fields: [{ param: 'long', text: 'x' }] })).status, 400)
  assert.equal((await sendRequest(`${host.endpoint}/requests/${id}`, { token: host.token })).json.request.fields[0].whole, 'abc😀def')
})

test('each decision runs or refuses the call, and explains why to the agent', async t => {
  const { host, reviewer } = await setUpHost(t, '[[protect]]\ntool = "inform"\nmodify = { mode = "allow-and-inform" }')
  const longText = 'y'.repeat(9000)
  const modifyDecision = { kind: 'modify', fields: [{ param: 'a', text: longText }] }
  for (const [toolName, decision, run, code, message] of [
    ['t', { kind: 'reject', feedback: ' \n' }, false, 'HITL_REJECTED', /^HITL: the "t" call did not run \(HITL_REJECTED\)\. The user refused it\.$/],
    ['t', { kind: 'reject', feedback: ' not\nnow ' }, false, 'HITL_REJECTED', /refused it\.\n\nTheir reason:\nnot\nnow$/],
    ['t', modifyDecision, false, 'HITL_REVISED', /did not run \(HITL_REVISED\).*again with these changes\.\n\n.*"a":\ny{9000}$/],
    ['inform', modifyDecision, true, undefined, /^HITL: the "inform" call was approved after.*not applied.*\n\n.*"a":\ny{9000}$/],
    ['t', { kind: 'approve', note: 'carry on' }, true, undefined, /approved by the user\.\n\nTheir note:\ncarry on$/],
  ]) {
    const { verdict } = await reviewer.reviewCall({ toolName, arguments: { a: 'x' } }, decision)
    assert.deepEqual([verdict.run, verdict.code, verdict.arguments], [run, code, undefined])
    assert.match(verdict.message, message)
  }
  assert.deepEqual((await readLog(host)).map(entry => entry.result), ['rejected', 'rejected', 'revised', 'approved', 'approved'])

  const param = 'p'.repeat(9000)
  const { verdict } = await reviewer.reviewCall({ arguments: { [param]: 'x' } }, { kind: 'modify', fields: [{ param, text: 'typed' }] })
  assert.match(verdict.message, /^[^]{8000}\n… \[cut: \d+ characters in all\]\ntyped$/)
})

test('a client that can edit gets the new arguments, with the rest untouched', async t => {
  const { host, reviewer } = await setUpHost(t)
  const responsePromise = postCall(host, '{"sessionId":"s","toolName":"t","canEdit":true,"arguments":{"z":1.10,"count":1,"name":"a"}}')
  const { id } = await reviewer.waitForRequest()
  const submitEdit = count => reviewer.decide(id, { kind: 'modify', fields: [{ param: 'count', text: count }, { param: 'name', text: '7' }] })
  assert.match((await submitEdit('two')).json.message, /count must stay valid JSON/)
  await submitEdit('2')
  assert.match((await responsePromise).text, /"run":true,.*"arguments":\{"z":1\.10,"count":2,"name":"7"\}/)
})
