// Tests `apply_patch`, which is an edit tool by default. The expected texts follow DSH's source for that tool.
import assert from 'node:assert/strict'
import path from 'node:path'
import test from 'node:test'
import { getCard, createFileScope, clickCardButton, startDsh } from './support/dsh.js'

const config = { rules: [{ action: 'deny', path: '**/secrets/**' }, { action: 'allow', path: '**/generated/**' }] }
const dsh = await startDsh(createFileScope(), { config, plugins: ['apply-patch'] })

const createPatchCall = (...lines) => ['apply_patch', { input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') }]
const buildUpdateLines = (file, ...lines) => [`*** Update File: ${file}`, '@@', ...lines]
const wasApplied = session => session.readFile('applied.patch') !== null

test('a patch of several files is one card, and runs only if approved', async t => {
  const session = await dsh.createSession({ files: { 'kept.txt': 'first\n', 'gone.txt': 'obsolete\n', 'old.txt': 'moving\n' } })
  const page = await session.openPage(t)
  const call = createPatchCall(
    '*** Add File: new.txt', '+created', ...buildUpdateLines('kept.txt', '-first', '+second'), '*** Delete File: gone.txt',
    '*** Update File: old.txt', '*** Move to: moved.txt', '@@', '-moving', '+arrived')
  for (const [button, expected] of [['Reject', false], ['Approve', true]]) {
    const script = await session.runSteps(call)
    for (const file of ['new.txt', 'kept.txt', 'gone.txt', 'moved.txt']) await getCard(page).getByText(file).first().waitFor({ state: 'attached' })
    await getCard(page).getByText('created').first().waitFor()
    await clickCardButton(page, button)
    await script.waitForEnd()
    assert.equal(wasApplied(session), expected)
  }
})

for (const [name, before, lines, after] of [
  ['a missing final newline is added', 'a\nb', buildUpdateLines('f', '-a', '+A'), 'A\nb\n'],
  ['CRLF is kept', 'a\r\nb\r\n', buildUpdateLines('f', ' a', '+x'), 'a\r\nx\r\nb\r\n'],
  ['mixed endings are unified', 'a\r\nb\nc\r\n', buildUpdateLines('f', '-a', '+A'), 'A\r\nb\r\nc\r\n'],
  ['a BOM is dropped', '\ufeffa\n', buildUpdateLines('f', '-a', '+A'), 'A\n'],
  ['fuzzy context is written as the patch spells it', '  a\nb\n', buildUpdateLines('f', ' a', '-b', '+B'), 'a\nB\n'],
  ['a final blank line is lost', 'a\n\n', buildUpdateLines('f', '-a', '+A'), 'A\n'],
  ['lines with no context go before a final blank line', 'a\n\n', buildUpdateLines('f', '+z'), 'a\nz\n'],
  ['End of File picks the last match', 'x\ny\nx\n', buildUpdateLines('f', '-x', '+X', '*** End of File'), 'x\ny\nX\n'],
  ['a second update sees the first', 'a\n', [...buildUpdateLines('f', '-a', '+b'), ...buildUpdateLines('./f', '-b', '+c')], 'c\n'],
  ['a file is deleted and added again', 'a\n', ['*** Delete File: f', '*** Add File: f', '+b'], 'b\n'],
  ['an add overwrites', 'a\n', ['*** Add File: f', '+b'], 'b\n'],
]) {
  test(`the preview follows DSH: ${name}`, async t => {
    const reviewer = await dsh.connectReviewer(t)
    const session = await dsh.createSession({ files: { f: before } })
    const script = await session.runSteps(createPatchCall(...lines))
    const { fields } = await reviewer.decideNext('reject')
    assert.deepEqual(fields.map(({ diff, file }) => [file.resolvedPath, diff.oldText, diff.newText]), [[path.join(session.workDir, 'f'), before, after]])
    await script.waitForEnd()
  })
}

test('a move whose destination is updated again is still one renamed file', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession({ files: { a: 'one\n' } })
  const script = await session.runSteps(createPatchCall('*** Update File: a', '*** Move to: b', '@@', '-one', '+two', ...buildUpdateLines('b', '-two', '+three')))
  const { fields } = await reviewer.decideNext('reject')
  assert.deepEqual(fields.map(({ diff, file }) => [file.rename.from, diff.path, diff.oldText, diff.newText]), [['a', 'b', 'one\n', 'three\n']])
  await script.waitForEnd()
})

test('a patch over several large files previews what fits, and lists the rest', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const text = `first\n${`${'x'.repeat(1023)}\n`.repeat(7 * 1024)}`
  const files = { a: text, b: text, c: text }
  const session = await dsh.createSession({ files })
  const script = await session.runSteps(createPatchCall(...Object.keys(files).flatMap(name => buildUpdateLines(name, '-first', '+FIRST'))))
  const { fields } = await reviewer.decideNext('approve')
  assert.deepEqual(fields.filter(field => field.file).map(field => field.file.noPreview), [undefined, undefined, 'over-budget'])
  assert.deepEqual(await script.waitForEnd(), ['Applied.'])
})

test('path rules see every file of a patch, and both ends of a move', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession({ files: { 'secrets/key': 'k\n', 'generated/a': 'a\n' } })
  const createMoveCall = (source, destination, line) => createPatchCall(`*** Update File: ${source}`, `*** Move to: ${destination}`, '@@', ` ${line}`)
  const denied = await session.runSteps(
    createPatchCall('*** Add File: generated/b', '+b', '*** Delete File: secrets/key'), createMoveCall('secrets/key', 'generated/key', 'k'), createMoveCall('generated/a', 'secrets/a', 'a'))
  assert.deepEqual((await denied.waitForEnd()).map(result => result.includes('HITL_DENIED')), [true, true, true])
  const partlyAllowed = await session.runSteps(createPatchCall('*** Add File: generated/b', '+b', '*** Add File: other', '+c'))
  await reviewer.decideNext('reject')
  await partlyAllowed.waitForEnd()
  assert.equal(wasApplied(session), false)
  assert.deepEqual(await (await session.runSteps(createMoveCall('generated/a', 'generated/b', 'a'))).waitForEnd(), ['Applied.'])
  assert.equal(reviewer.getRequests().length, 1)
})

test('a patch that would fail is refused with the cause', async () => {
  const session = await dsh.createSession({ files: { f: 'a\n' } })
  const cases = [
    [createPatchCall(...buildUpdateLines('f', '-b', '+c')), /does not have these lines/],
    [createPatchCall('*** Delete File: f', ...buildUpdateLines('f', '-a')), /f does not exist/],
    [createPatchCall('*** Update File: f', '*** Move to: ./f', '@@', ' a'), /to itself/],
    [['apply_patch', { input: '--- a/f' }], /Begin Patch/],
  ]
  const results = await (await session.runSteps(...cases.map(([call]) => call))).waitForEnd()
  cases.forEach(([, cause], index) => assert.match(results[index], cause))
  assert.equal(wasApplied(session), false)
})

test("a patch's approval is void if any of its files has changed", async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession({ files: { a: 'a\n', b: 'b\n' } })
  const script = await session.runSteps(createPatchCall(...buildUpdateLines('a', '-a', '+A'), '*** Delete File: b'))
  const first = await reviewer.waitForRequest()
  session.writeFile('b', 'b\nunsaved work\n')
  await reviewer.decide(first, { kind: 'approve' })
  const second = await reviewer.waitForRequest()
  assert.deepEqual([second.replaces, second.fields[1].diff.oldText, wasApplied(session)], [first.id, 'b\nunsaved work\n', false])

  // The stub tool emits this event before writing, as the real tool does after its own approval wait.
  await dsh.registerForTest(t, ({ ctx }, file) => ctx.on('fs/delete-intent', (_target, _exec, next) => {
    process.getBuiltinModule('node:fs').appendFileSync(file, 'later work\n')
    return next()
  }, { prepend: true }), path.join(session.workDir, 'b'))
  await reviewer.decide(second, { kind: 'approve' })
  assert.match((await script.waitForEnd())[0], /voids the approval/)
  assert.equal(wasApplied(session), false)
})
