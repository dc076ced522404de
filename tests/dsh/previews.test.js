// Tests edge-case edits through DSH's real tools: the previewed bytes must equal the written bytes.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import test from 'node:test'
import { createFileScope, startDsh, createWriteCall } from './support/dsh.js'

const fileScope = createFileScope()
/** No shipped preset has this tool from 0.1.5, but a profile can add it. */
const rows = [{ insert: [{ id: 'editor', name: '@deepseek-ai/dsh-tool-str-replace-editor' }] }]
const dsh = await startDsh(fileScope, { rows, config: { editTools: ['write', 'edit', 'str_replace_editor'] } })
const reviewer = await dsh.connectReviewer(fileScope)

const BOM = '\ufeff'
const createEditCall = (old_string, new_string, overrides) => ['edit', { file_path: 'f', old_string, new_string, ...overrides }]
const createEditorCall = (command, overrides) => ['str_replace_editor', { command, ...overrides }]
const createReplaceCall = (old_str, new_str) => createEditorCall('str_replace', { old_str, new_str })
const createInsertCall = (insert_line, new_str) => createEditorCall('insert', { insert_line, new_str })

/** Starts a session that reads the file `f`, as DSH requires, and then makes the call. */
async function startCall(before, [tool, args], prepare = () => {}) {
  const isEditor = tool === 'str_replace_editor'
  const session = await dsh.createSession({ files: before === null ? {} : { f: before } })
  prepare(session)
  const file = path.join(session.workDir, 'f')
  const readCall = isEditor ? createEditorCall('view', { path: file }) : ['read', { file_path: args.file_path }]
  const script = await session.runSteps(readCall, [tool, isEditor ? { path: file, ...args } : args])
  return { session, getResult: async () => (await script.waitForEnd())[1] }
}

const EDITS = [
  ['a new file', null, createWriteCall('f', 'one\n'), 'one\n'],
  ['a new, empty file', null, createWriteCall('f', ''), ''],
  ['emptying a file', 'one\n', createWriteCall('f', ''), ''],
  ['filling an empty file', '', createWriteCall('f', 'one'), 'one'],
  ['writing LF over CRLF', 'a\r\nb\r\n', createWriteCall('f', 'a\nb\n'), 'a\nb\n'],
  ['writing over a BOM', `${BOM}a\n`, createWriteCall('f', 'a\n'), 'a\n'],
  ['writing a BOM', 'a\n', createWriteCall('f', `${BOM}a\n`), `${BOM}a\n`],
  ['dropping the final newline', 'a\n', createWriteCall('f', 'a'), 'a'],
  ['an edit with no final newline', 'a\nb', createEditCall('b', 'B'), 'a\nB'],
  ['a two-line edit of a CRLF file', 'a\r\nb\r\nc\r\n', createEditCall('a\nb', 'a\nB'), 'a\r\nB\r\nc\r\n'],
  ['CRLF in the strings of an LF file', 'a\nb\n', createEditCall('a\r\nb', 'A\r\nB'), 'A\nB\n'],
  ['mixed endings, mostly CRLF', 'a\r\nb\nc\r\n', createEditCall('b', 'B'), 'a\r\nB\r\nc\r\n'],
  ['mixed endings, evenly split', 'a\r\nb\n', createEditCall('b', 'B'), 'a\nB\n'],
  ['CRLF only past the sampled start', `${'😀'.repeat(2048)}\r\nb\r\n`, createEditCall('b', 'B'), `${'😀'.repeat(2048)}\nB\n`],
  ['lone and doubled CRs', 'a\rb\r\r\nc\r\n', createEditCall('c', 'C'), 'a\rb\r\nC\r\n'],
  ['an edit of a file with a BOM', `${BOM}a\n`, createEditCall('a', 'b'), 'b\n'],
  ['two BOMs', `${BOM}${BOM}a\n`, createEditCall('a', 'b'), `${BOM}b\n`],
  ['dollar signs', 'id=X;end', createEditCall('X', "$$-$&-$'"), "id=$$-$&-$';end"],
  ['repeated matches', 'x x\nx\n', createEditCall('x', 'xx', { replace_all: true }), 'xx xx\nxx\n'],
  ['overlapping matches', 'aaa', createEditCall('aa', 'b'), 'ba'],
  ['editing all of a file away', 'gone', createEditCall('gone', ''), ''],
  ['editor: create', null, createEditorCall('create', { file_text: 'a\r\nb' }), 'a\r\nb'],
  ['editor: mixed endings stay', 'a\r\nb\nc\r\n', createReplaceCall('b', '$&'), 'a\r\n$&\nc\r\n'],
  ['editor: no new_str, and a BOM', `${BOM}ab\n`, createReplaceCall('a'), 'b\n'],
  ['editor: insert at the top of a CRLF file', 'a\r\n', createInsertCall(0, 'z'), 'z\na\r\n'],
  ['editor: insert after the final newline', 'a\n', createInsertCall(2, 'z\n'), 'a\n\nz\n'],
  ['editor: insert into an empty file', '', createInsertCall(1, 'z'), '\nz'],
]

for (const [name, before, call, after] of EDITS) {
  test(`the preview matches the written bytes: ${name}`, async () => {
    const { session, getResult } = await startCall(before, call)
    const request = await reviewer.waitForRequest()
    assert.equal(session.readFile('f'), before)
    await reviewer.decide(request, { kind: 'approve' })
    assert.doesNotMatch(await getResult(), /^Error/)
    const [{ diff }] = request.fields
    assert.equal(diff.oldText, before ?? '')
    assert.deepEqual(fs.readFileSync(path.join(session.workDir, 'f')), Buffer.from(diff.newText))
    assert.equal(diff.newText, after)
  })
}

for (const [name, link, target, call, expectedPath] of [
  ['a linked file', 'link', 'real/f', ['edit', { file_path: 'link', old_string: 'old', new_string: 'new' }], 'real/f'],
  ['a new file in a linked directory', 'link', 'real', createWriteCall('link/g', 'new'), 'real/g'],
  ['`..` after a linked directory', 'link', 'real/deep', createWriteCall('link/../g', 'new'), 'real/g'],
]) {
  test(`the card names the file that is really written: ${name}`, async () => {
    const { session, getResult } = await startCall(null, call, session => {
      session.writeFile('real/f', 'old')
      session.writeFile('real/deep/f', 'old')
      fs.symlinkSync(target, path.join(session.workDir, link))
    })
    const [{ diff, file }] = (await reviewer.decideNext('approve')).fields
    assert.doesNotMatch(await getResult(), /^Error/)
    assert.equal(file.resolvedPath, path.join(session.workDir, expectedPath))
    assert.deepEqual([diff.newText, session.readFile(expectedPath)], ['new', 'new'])
  })
}

test('`..` in a session whose directory is a link starts from the real directory', async () => {
  const { workDir, readFile } = await dsh.createSession({ files: { 'real/deep/keep': '' } })
  fs.symlinkSync('real/deep', path.join(workDir, 'link'))
  const { sessionId } = await dsh.callRpc('session.create', { cwd: path.join(workDir, 'link') })
  const script = dsh.createScript(createWriteCall('../g', 'new'))
  await dsh.callRpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text: script.prompt }] })
  assert.equal((await reviewer.decideNext('approve')).fields[0].file.resolvedPath, path.join(workDir, 'real/g'))
  await script.waitForEnd()
  assert.equal(readFile('real/g'), 'new')
})

const FAILURES = [
  ['no match', 'a', createEditCall('b', 'c')],
  ['two matches', 'a a', createEditCall('a', 'b')],
  ['an empty old_string', 'a', createEditCall('', 'b')],
  ['no change asked for', 'a', createEditCall('a', 'a')],
  ['a missing file', null, createEditCall('a', 'b')],
  ['a directory', null, createWriteCall('.', 'a')],
  ['a blank path', null, createWriteCall(' ', 'a')],
  ['content that is no string', 'a', createWriteCall('f', 7)],
  ['editor: create over a file', 'a', createEditorCall('create', { file_text: 'b' })],
  ['editor: LF against CRLF', 'a\r\nb', createReplaceCall('a\nb', 'c')],
  ['editor: a line past the end', 'a', createInsertCall(2, 'b')],
]

test('a call that would fail is refused without a card', async () => {
  const initialRequestCount = reviewer.getRequests().length
  for (const [name, before, call] of FAILURES) {
    const { session, getResult } = await startCall(before, call)
    assert.match(await getResult(), /HITL_WOULD_FAIL/, name)
    assert.equal(session.readFile('f'), before, name)
  }
  assert.equal(reviewer.getRequests().length, initialRequestCount)
})

for (const [noPreview, before] of [
  ['binary', Buffer.from([1, 0, 2])],
  ['not-utf8', Buffer.from([0x63, 0x61, 0x66, 0xe9])],
  ['too-large', 'a line\n'.repeat(1_300_000)],
]) {
  test(`a file with no preview asks, and reports why: ${noPreview}`, async () => {
    const { getResult } = await startCall(before, createWriteCall('f', 'new'))
    const { fields } = await reviewer.decideNext('reject')
    assert.equal(fields[0].file.noPreview, noPreview)
    assert.equal(fields.find(field => field.param === 'content').value, 'new')
    assert.match(await getResult(), /HITL_REJECTED/)
  })
}

test('a path that cannot be resolved asks', async () => {
  const { getResult } = await startCall(null, createWriteCall('loop', 'new'), ({ workDir }) => fs.symlinkSync('loop', path.join(workDir, 'loop')))
  assert.equal((await reviewer.decideNext('reject')).fields[0].file.noPreview, 'unreadable')
  assert.match(await getResult(), /HITL_REJECTED/)
})

test('text with a lone surrogate is refused with the cause', async () => {
  const { session, getResult } = await startCall(null, createWriteCall('f', 'a\ud800'))
  assert.match(await getResult(), /HITL_UNAVAILABLE.*surrogate/)
  assert.equal(session.readFile('f'), null)
})

test('with the check off, DSH itself fails each call that was predicted to fail', async () => {
  await dsh.reconfigure({ editEnabled: false })
  for (const [name, before, call] of FAILURES) {
    assert.match(await (await startCall(before, call)).getResult(), /^Error: (?!HITL)/, name)
  }
})
