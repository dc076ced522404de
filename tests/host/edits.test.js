// Tests file previews and reviewed edits through `hitl ask`.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { readLog, connectReviewer } from '../support/protocol.js'

async function setUpHost(t, config) {
  const host = await startHost(t, { config })
  return { host, reviewer: await connectReviewer(t, host) }
}
const createWriteCall = (content, file_path = 'f') => ({ toolName: 'write', arguments: { file_path, content } })
const createEditCall = (old_string, new_string, overrides) => ({ toolName: 'edit', arguments: { file_path: 'f', old_string, new_string, ...overrides } })
const createEditorCall = (command, overrides) => ({ toolName: 'str_replace_editor', arguments: { command, path: 'f', ...overrides } })
const generateLines = changes => Array.from({ length: 40 }, (_, index) => `${changes[index + 1] ?? 'line'} ${index + 1}\n`).join('')

function resetFile(host, oldContent) {
  fs.rmSync(path.join(host.workDir, 'f'), { force: true, recursive: true })
  if (oldContent !== null) host.writeFile('f', oldContent)
}

test("the request contains the file's current text and each tool's result", async t => {
  const { host, reviewer } = await setUpHost(t)
  for (const [oldContent, call, newContent, operation = 'modify'] of [
    [null, createWriteCall(''), '', 'create'],
    ['a\n', createWriteCall(''), '', 'delete'],
    ['a\r\n', createWriteCall('a\n'), 'a\n'],
    ['a\r\nb\r\nc\r\n', createEditCall('a\nb', 'a\nB'), 'a\r\nB\r\nc\r\n'],
    ['a\r\nb\nc\r\n', createEditCall('b', 'B'), 'a\r\nB\r\nc\r\n'],
    ['\ufeffa\nb', createEditCall('b', 'B'), 'a\nB'],
    ['id=X;end', createEditCall('X', "$$-$&-$'"), "id=$$-$&-$';end"],
    ['aaa a', createEditCall('aa', 'b', { replace_all: true }), 'ba a'],
    [null, createEditorCall('create', { file_text: 'x' }), 'x', 'create'],
    ['a\r\nb', createEditorCall('str_replace', { old_str: 'a\r\n' }), 'b'],
    ['a\nb\n', createEditorCall('insert', { insert_line: 1, new_str: 'x\ny' }), 'a\nx\ny\nb\n'],
    ['', createEditorCall('insert', { insert_line: 1, new_str: 'x' }), '\nx'],
  ]) {
    resetFile(host, oldContent)
    const { request: { fields } } = await reviewer.getOutcome(host.startAsk(call))
    assert.deepEqual(fields.map(field => [field.diff, field.file.operation]), [[{ path: 'f', oldText: oldContent ?? '', newText: newContent }, operation]])
    assert.equal(host.readFile('f'), oldContent, 'previewing never writes')
  }
})

test('a call that would fail is refused with the reason, even where a rule allows the tool', async t => {
  const { host, reviewer } = await setUpHost(t, '[[rules]]\naction = "allow"\ntool = "*"')
  execFileSync('mkfifo', [path.join(host.workDir, 'pipe')])
  for (const [oldContent, call, cause] of [
    ['a', { toolName: 'write', arguments: [] }, /must be an object/],
    ['a', createWriteCall('x', ' '), /blank/],
    ['a', createWriteCall(5), /`content` must be a string/],
    ['a', createWriteCall('x', '.'), /not a regular file/],
    ['a', createWriteCall('x', 'pipe'), /not a regular file/],
    [null, createEditCall('a', 'b'), /does not exist/],
    ['a', createEditCall('', 'b'), /empty/],
    ['a', createEditCall('z', 'b'), /not in the file/],
    ['a a', createEditCall('a', 'b'), /2 times/],
    ['a', createEditorCall('create', { file_text: 'x' }), /exists already/],
    ['a', createEditorCall('insert', { insert_line: 2, new_str: 'x' }), /from 0 to 1/],
    ['a', createEditorCall('undo'), /no command "undo"/],
  ]) {
    resetFile(host, oldContent)
    const verdict = await reviewer.getOutcome(host.startAsk(call))
    assert.deepEqual([verdict.run, verdict.code], [false, 'HITL_WOULD_FAIL'])
    assert.match(verdict.message, cause)
  }
  assert.equal((await reviewer.getOutcome(host.startAsk(createEditCall('a', 'b')))).run, true)
})

test('a file with no preview asks despite a rule, reports why, and shows the arguments instead', async t => {
  const { host, reviewer } = await setUpHost(t, '[[rules]]\naction = "allow"\npath = "**"')
  for (const [oldContent, call, cause] of [
    [Buffer.from([1, 0, 2]), createWriteCall('x'), 'binary'],
    [Buffer.from([0xe9, 0x41]), createWriteCall('x'), 'not-utf8'],
    ['x'.repeat((8 << 20) + 1), createWriteCall('x'), 'too-large'],
    ['a'.repeat(1 << 20), createEditCall('a', 'b'.repeat(10_000), { replace_all: true }), 'too-large'],
  ]) {
    resetFile(host, oldContent)
    const { request: { fields: [file, ...rest] } } = await reviewer.getOutcome(host.startAsk(call))
    assert.deepEqual([file.file.noPreview, rest.map(field => field.param)], [cause, Object.keys(call.arguments)])
  }
  fs.symlinkSync('loop', path.join(host.workDir, 'loop'))
  assert.equal((await reviewer.getOutcome(host.startAsk(createWriteCall('x', 'loop')))).request.fields[0].file.noPreview, 'unreadable')
  resetFile(host, 'x'.repeat(8 << 20))
  assert.equal((await reviewer.getOutcome(host.startAsk(createWriteCall('x')))).run, true)
})

test('a save made while the card is open voids the approval, and the next card shows it', async t => {
  const { host, reviewer } = await setUpHost(t)
  host.writeFile('f', 'one\n')
  const client = host.startAsk(createWriteCall('two\n'))
  const firstRequest = await reviewer.waitForRequest()
  host.writeFile('f', 'one\nmine\n')
  await reviewer.decide(firstRequest.id, { kind: 'approve' })
  const second = await reviewer.waitForRequest()
  assert.deepEqual([second.replaces, second.fields[0].diff.oldText, client.exited], [firstRequest.id, 'one\nmine\n', false])
  await reviewer.decide(second.id, { kind: 'approve' })
  assert.equal((await client.waitForVerdict()).run, true)

  for (const [oldContent, call, newContent] of [['one\n', createEditCall('one', '1'), 'lost\n'], [Buffer.from([0, 1]), createWriteCall('x'), Buffer.from([0, 2])]]) {
    host.writeFile('f', oldContent)
    const staleClient = host.startAsk(call)
    const { id } = await reviewer.waitForRequest()
    host.writeFile('f', newContent)
    await reviewer.decide(id, { kind: 'approve' })
    if (call.toolName === 'write') await reviewer.decide((await reviewer.waitForRequest()).id, { kind: 'reject' })
    assert.equal((await staleClient.waitForVerdict()).run, false)
  }
  assert.deepEqual((await readLog(host)).map(entry => entry.void ?? false), [true, false, true, true, false])
})

test('kept hunks become the arguments, and the model is told what ran, what was dropped and why', async t => {
  const { host, reviewer } = await setUpHost(t)
  host.writeFile('f', generateLines({}))
  const keptText = generateLines({ 2: 'changed' })
  const comments = [{ path: 'f', line: 38, quote: 'footer 38', text: 'leave the footer' }]
  const reviewEdit = async (call, text = keptText) => {
    const client = host.startAsk(call)
    const request = await reviewer.waitForRequest()
    await reviewer.decide(request.id, { kind: 'modify', files: [{ path: 'f', text }], comments })
    return { request, verdict: await client.waitForVerdict() }
  }
  const proposedCall = createWriteCall(generateLines({ 2: 'changed', 38: 'footer' }))

  const { verdict } = await reviewEdit({ ...proposedCall, canEdit: true })
  assert.deepEqual([verdict.run, verdict.arguments], [true, { file_path: 'f', content: keptText }])
  assert.match(verdict.message, /f, line 38 of your proposal:\n> footer 38\nleave the footer/)
  assert.match(verdict.message, /Their version of f[^]*\+changed 2[^]*differs from your proposal[^]*-footer 38\n\+line 38/)
  const [{ request: loggedRequest, decision }] = await readLog(host)
  assert.doesNotMatch(JSON.stringify([loggedRequest, decision]), /line 20/, 'the log keeps hunks, not files')
  assert.match(loggedRequest.fields[0].value, /\+footer 38/)

  const viaEdit = await reviewEdit({ ...createEditCall('line 38', 'footer 38'), canEdit: true })
  assert.deepEqual(viaEdit.verdict.arguments, { file_path: 'f', old_string: generateLines({}), new_string: keptText })
  const allDropped = await reviewEdit({ ...proposedCall, canEdit: true }, generateLines({}))
  assert.deepEqual([allDropped.verdict.run, allDropped.verdict.code], [false, 'HITL_REJECTED'])

  for (const [call, text] of [[{ ...createEditCall('line 38', 'footer 38'), canEdit: true }, 'edit cannot write\r\nthese endings\n'], [proposedCall, keptText]]) {
    const { verdict: revised } = await reviewEdit(call, text)
    assert.deepEqual([revised.run, revised.code, revised.arguments], [false, 'HITL_REVISED', undefined])
    assert.match(revised.message, /leave the footer[^]*Their version of f/)
  }

  const getRetryFileInfo = async (call, sessionId = 'test-session') => (await reviewer.getOutcome(host.startAsk({ ...call, sessionId }))).request.fields[0].file
  assert.equal((await getRetryFileInfo(createWriteCall(keptText), 'another')).rejectedText, undefined)
  const ownVersionInfo = await getRetryFileInfo(createWriteCall(keptText))
  assert.deepEqual([ownVersionInfo.ownVersion, ownVersionInfo.rejectedText], [true, proposedCall.arguments.content])
  const nextInfo = await getRetryFileInfo(createWriteCall('other\n'))
  assert.deepEqual([nextInfo.ownVersion, nextInfo.rejectedText], [undefined, keptText])
})
