// Compares each preview with the bytes that the agent's real tool writes.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createRandom } from '../bench/harness.js'
import { AGENTS, createPatchCall, setUpAgent } from './support/agents.js'
import { APPROVAL, runSteps, startSharedHost, createFileEdit } from './support/steps.js'

const host = await startSharedHost()
const RANDOM_EDITS = Number(process.env.HITL_RANDOM_EDITS ?? 40)
const SEED = Number(process.env.HITL_SEED ?? 1)
const EDIT_FAILS = Symbol('the file is unchanged')

// Columns: file contents, old text, new text, and the result in Claude Code, Codex and Gemini CLI. A null old text overwrites the file.
const EDGE_CASES = [
  ['a\r\nb\r\nc\r\n', 'a\nb', 'a\nB', 'a\r\nB\r\nc\r\n', 'a\r\nB\r\nc\r\n', 'a\r\nB\r\nc\r\n'],
  ['a\r\nb\r\nc\r\n', 'a\r\nb', 'a\r\nB', EDIT_FAILS, 'a\r\nB\r\nc\r\n', 'a\r\nB\r\nc\r\n'],
  ['a\r\nb\nc\r\n', 'b', 'B', 'a\r\nB\nc\r\n', 'a\r\nB\r\nc\r\n', 'a\r\nB\r\nc\r\n'],
  ['a\nb\nc\r\n', 'b', 'B', 'a\nB\nc\r\n', 'a\nB\nc\r\n', 'a\r\nB\r\nc\r\n'],
  ['\ufeffa\nb\n', 'b', 'B', '\ufeffa\nB\n', '\ufeffa\nB\n', '\ufeffa\nB\n'],
  ['\ufeffa\nb\n', 'a', 'A', '\ufeffA\nb\n', EDIT_FAILS, '\ufeffA\nb\n'],
  ['x\n', 'x', "$$-$&-$'", "$$-$&-$'\n", "$$-$&-$'\n", "$$-$&-$'\n"],
  ['a\nb', 'b', 'B', 'a\nB', 'a\nB\n', 'a\nB'],
  ['a\nb\n', 'b\n', 'B', 'a\nB', 'a\nB\n', 'a\nB\n'],
  ['say “hi”\n', 'say "hi"', 'say "yo"', 'say “yo”\n', 'say "yo"\n', EDIT_FAILS],
  ['  a\n  b\n', 'a\nb', 'a\nB', EDIT_FAILS, 'a\nB\n', '  a\n  B\n'],
  ['f( a,  b )\n', 'f(a, b)', 'g()', EDIT_FAILS, EDIT_FAILS, 'g()\n'],
  ['let timeout = 1000;\n', 'let timeout = 3000;', 'let timeout = 5;', EDIT_FAILS, EDIT_FAILS, 'let timeout = 5;\n'],
  ['a\n', '', 'N', EDIT_FAILS, 'a\nN\n', EDIT_FAILS],
  [null, '', 'N', 'N', EDIT_FAILS, 'N'],
  [' \n', '', 'N', 'N', ' \nN\n', EDIT_FAILS],
  ['a b\nc\n', ' b', '', 'ac\n', EDIT_FAILS, 'a\nc\n'],
  ['a\na\n', 'a', 'A', EDIT_FAILS, 'A\na\n', EDIT_FAILS],
  ['a\r\n', null, 'x\n', 'x\n', 'x\n', 'x\r\n'],
  ['\ufeffa\n', null, 'x\n', '\ufeffx\n', 'x\n', 'x\n'],
  ['\ufeffa\n', null, '\ufeffx\n', '\ufeffx\n', '\ufeffx\n', '\ufeffx\n'],
]

function generateEdit(random) {
  const pickRandom = list => list[Math.floor(random() * list.length)]
  const generateLine = () => pickRandom(['', '', '  ', '\t']) + pickRandom(['let a = 1;', 'f(x, y)', 'say “hi”', "it’s 'so'", 'a — b', '$& $1', '', '}', '中文']) + pickRandom(['', '', '', ' ', ` // ${Math.floor(random() * 99)}`])
  const generateLines = count => Array.from({ length: count }, generateLine)
  const allLines = generateLines(pickRandom([1, 3, 6, 12]))
  const endings = pickRandom([['\n'], ['\n'], ['\r\n'], ['\n', '\r\n'], ['\r\n', '\r\n', '\n']])
  const text = pickRandom(['', '', '', '\ufeff']) + allLines.map(line => line + pickRandom(endings)).join('')
  const startIndex = Math.floor(random() * allLines.length)
  const mutateLine = pickRandom([line => line, line => line, line => line, line => line.trim(), line => line.replace(/[“”]/g, '"').replace('’', "'").replace('—', '-'), line => line.replace(', ', ',')])
  const oldText = allLines.slice(startIndex, startIndex + pickRandom([1, 1, 2, 3])).map(mutateLine).join('\n') + pickRandom(['', '', '\n'])
  return [random() < 0.2 ? text.replace(/\r?\n$/, '') : text, oldText, generateLines(pickRandom([0, 1, 1, 2, 3])).join('\n') + pickRandom(['', '', '\n']), random() < 0.2]
}

function createEditStep(sandbox, file, [oldContent, oldText, text, replaceAll]) {
  if (oldContent !== null) sandbox.writeFile(file, oldContent)
  const { createWriteCall, createEditCall } = AGENTS[sandbox.agent]
  return { file, original: oldContent, call: oldText === null ? createWriteCall(sandbox.resolvePath(file), text) : createEditCall(sandbox.resolvePath(file), oldText, text, replaceAll), decision: APPROVAL }
}

/** Returns true if the card had an exact preview. Throws if the file on disk differs from that preview. */
function checkPreview(sandbox, { file, original: originalText, call, cards: [card], toolResult }) {
  const context = JSON.stringify({ original: originalText, call, toolResult })
  const field = card?.fields[0]
  if (field?.file.guess) return false
  assert.equal(sandbox.readFile(file), field ? field.diff.newText : originalText, context)
  if (field) assert.equal(field.diff.oldText, originalText ?? '', context)
  return Boolean(field)
}

Object.keys(AGENTS).forEach((name, column) => {
  test(`${name}: the preview of an edge-case file is exact and matches the written bytes`, async t => {
    const sandbox = await setUpAgent(t, host, name)
    const steps = await runSteps(host, sandbox, EDGE_CASES.map((row, index) => createEditStep(sandbox, `f${index}.txt`, row.slice(0, 3))))
    steps.forEach((step, index) => {
      const expected = EDGE_CASES[index][3 + column]
      assert.equal(sandbox.readFile(step.file), expected === EDIT_FAILS ? step.original : expected, JSON.stringify(step))
      assert.equal(checkPreview(sandbox, step), expected !== EDIT_FAILS, JSON.stringify(step))
    })
  })

  test(`${name}: the preview of a random edit matches the written bytes, unless it is marked approximate`, async t => {
    const sandbox = await setUpAgent(t, host, name)
    const random = createRandom(SEED)
    const steps = await runSteps(host, sandbox, Array.from({ length: RANDOM_EDITS }, (_, index) => createEditStep(sandbox, `r${index}.txt`, generateEdit(random))))
    const exactCount = steps.filter(step => checkPreview(sandbox, step)).length
    t.diagnostic(`${exactCount} exact, ${steps.filter(step => step.cards[0]?.fields[0].file.guess).length} guessed, of ${steps.length}`)
    assert.ok(exactCount >= steps.length / 4, `only ${exactCount} edits had an exact preview`)

    // Control case: calls refused with HITL_WOULD_FAIL also fail when the hook is removed.
    const refusedSteps = steps.filter(step => step.toolResult.includes('HITL_WOULD_FAIL'))
    if (!refusedSteps.length) return
    await sandbox.startCli(['setup', name, '--remove', '--yes']).done
    for (const step of await runSteps(host, sandbox, refusedSteps)) assert.equal(sandbox.readFile(step.file), step.original, JSON.stringify(step))
  })

  test(`${name}: a file that is not UTF-8 is never shown as text`, async t => {
    const sandbox = await setUpAgent(t, host, name)
    sandbox.writeFile('latin.txt', Buffer.from('caf\xe9\nb\n', 'latin1'))
    const [{ cards: [card] }] = await runSteps(host, sandbox, [{ call: AGENTS[name].createWriteCall(sandbox.resolvePath('latin.txt'), 'x\n') }])
    assert.equal(card.fields[0].file.noPreview, 'not-utf8')
    assert.equal(fs.readFileSync(sandbox.resolvePath('latin.txt'), 'latin1'), 'caf\xe9\nb\n')
  })
})

test('claude: a notebook edit is previewed, and marked approximate', async t => {
  const sandbox = await setUpAgent(t, host, 'claude')
  const cells = [{ cell_type: 'code', id: 'one', source: ['1'], metadata: {}, execution_count: 3, outputs: [] }]
  sandbox.writeFile('n.ipynb', JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }))
  const [, { cards: [{ fields }] }] = await runSteps(host, sandbox, [
    { call: AGENTS.claude.createReadCall(sandbox.resolvePath('n.ipynb')) },
    { call: ['NotebookEdit', { notebook_path: sandbox.resolvePath('n.ipynb'), cell_id: 'one', new_source: 'print(2)' }], decision: APPROVAL },
  ])
  assert.equal(fields[0].file.guess, true)
  assert.equal(sandbox.readFile('n.ipynb'), fields[0].diff.newText)
  assert.equal(fields.find(field => field.param === 'new_source').value, 'print(2)')
})

test('codex: a patch of several files is one card, however it is sent, and each file can be changed or dropped', async t => {
  const sandbox = await setUpAgent(t, host, 'codex')
  const createMultiFilePatch = directory => {
    for (const file of ['update', 'delete', 'move']) sandbox.writeFile(`${directory}/${file}`, 'fn a\nx\nfn b\nx\n')
    return createPatchCall(
      `*** Add File: ${directory}/new/add`, '+added',
      `*** Update File: ${directory}/update`, '@@ fn b', '-x', '+y', '*** End of File',
      `*** Delete File: ${directory}/delete`,
      `*** Update File: ${directory}/move`, `*** Move to: ${directory}/moved`, '@@', ' fn a', '-x', '+z',
    )
  }
  const wrapInShell = ([, text], overrides) => AGENTS.codex.createShellCall(`apply_patch <<'EOF'\n${text}\nEOF\n`, overrides)
  const wrapPatchInCdCommand = (directory, cdArgument) => {
    const text = createMultiFilePatch(directory)[1].replaceAll(`: ${directory}/`, ': ')
    return AGENTS.codex.createShellCall(`cd ${cdArgument} && apply_patch <<'EOF'\n${text}\nEOF\n`)
  }
  const fileEdit = createFileEdit({ add: '', update: 'EOF\nfn b\ny\n', delete: 'fn a\nx\nfn b\nx\n' })
  const steps = await runSteps(host, sandbox, {
    direct: { call: createMultiFilePatch('direct'), decision: APPROVAL },
    shell: { call: wrapInShell(createMultiFilePatch('shell')), decision: APPROVAL },
    dash: { call: wrapInShell(createMultiFilePatch('dash'), { shell: '/bin/sh', login: false }), decision: APPROVAL },
    mine: { call: createMultiFilePatch('mine'), decision: fileEdit },
    shellMine: { call: wrapInShell(createMultiFilePatch('shellMine')), decision: fileEdit },
    cd: { call: wrapPatchInCdCommand('cd', sandbox.resolvePath('cd')), decision: APPROVAL },
    'cd mine': { call: wrapPatchInCdCommand('cd mine', '"./cd mine/"'), decision: fileEdit },
    rejected: { call: wrapInShell(createMultiFilePatch('rejected')) },
  })
  const fullResult = ['added\n', 'fn a\nx\nfn b\ny\n', null, null, 'fn a\nz\nfn b\nx\n']
  const editedResult = [null, 'EOF\nfn b\ny\n', 'fn a\nx\nfn b\nx\n', null, fullResult[4]]
  const unchangedResult = [null, ...Array(3).fill('fn a\nx\nfn b\nx\n'), null]
  for (const [directory, expected] of Object.entries({ direct: fullResult, shell: fullResult, dash: fullResult, mine: editedResult, shellMine: editedResult, cd: fullResult, 'cd mine': editedResult, rejected: unchangedResult })) {
    assert.deepEqual(steps[directory].cards.map(card => card.fields.map(field => field.diff.newText)), [fullResult.toSpliced(3, 1).map(text => text ?? '')], directory)
    assert.deepEqual(['new/add', 'update', 'delete', 'move', 'moved'].map(file => sandbox.readFile(`${directory}/${file}`)), expected, `${directory}: ${steps[directory].toolResult}`)
  }
})

test('codex: a rename is one field, and is kept or dropped as one', async t => {
  const sandbox = await setUpAgent(t, host, 'codex')
  const [originalText, proposedText] = ['a\r\nb\r\n', 'a\r\nB\r\n']
  const createStep = (directory, versions) => {
    sandbox.writeFile(`${directory}/old`, originalText)
    return {
      call: createPatchCall(`*** Update File: ${directory}/old`, `*** Move to: ${directory}/new`, '@@', '-b', '+B', `*** Add File: ${directory}/other`, '+x'),
      decision: versions ? { kind: 'modify', files: Object.entries(versions).map(([name, text]) => ({ path: `${directory}/${name}`, text })) } : APPROVAL,
    }
  }
  for (const directory of ['overwritten', 'spared']) sandbox.writeFile(`${directory}/new`, 'existing\n')
  const steps = await runSteps(host, sandbox, {
    kept: createStep('kept'),
    dropped: createStep('dropped', { old: originalText }),
    inPlace: createStep('inPlace', { old: proposedText }),
    renameOnly: createStep('renameOnly', { new: originalText }),
    edited: createStep('edited', { new: 'mine\r\n' }),
    otherDropped: createStep('otherDropped', { other: '' }),
    allDropped: createStep('allDropped', { old: originalText, other: '' }),
    overwritten: createStep('overwritten', { new: originalText }),
    spared: createStep('spared', { old: originalText }),
  })
  for (const [directory, expected] of Object.entries({
    kept: [null, proposedText, 'x\n'],
    dropped: [originalText, null, 'x\n'],
    inPlace: [proposedText, null, 'x\n'],
    renameOnly: [null, originalText, 'x\n'],
    edited: [null, 'mine\r\n', 'x\n'],
    otherDropped: [null, proposedText, null],
    allDropped: [originalText, null, null],
    overwritten: [null, originalText, 'x\n'],
    spared: [originalText, 'existing\n', 'x\n'],
  })) assert.deepEqual(['old', 'new', 'other'].map(name => sandbox.readFile(`${directory}/${name}`)), expected, `${directory}: ${steps[directory].toolResult}`)
  assert.deepEqual(steps.kept.cards[0].fields.map(field => field.diff), [{ path: 'kept/new', oldText: originalText, newText: proposedText }, { path: 'kept/other', oldText: '', newText: 'x\n' }])
  assert.deepEqual(steps.spared.cards[0].fields[0].file.rename, { from: 'spared/old', resolvedFrom: sandbox.resolvePath('spared/old'), overwrittenText: 'existing\n' })
  assert.match(steps.dropped.toolResult, /dropped the rename of dropped\/old to dropped\/new/)
  assert.match(steps.allDropped.toolResult, /HITL_REJECTED/)
})

test('codex: an ambiguous patch writes only what its card shows', async t => {
  const sandbox = await setUpAgent(t, host, 'codex')
  const patchBuilders = [
    file => [`*** Update File: ${file}`, '@@', '-a', '+A', ' *** Delete File: bystander'],
    file => [`*** Update File: ${file}`, '@@', '-a', '+A', '', '*** Add File: extra', '+x'],
    file => [`*** Update File: ${file}`, '', '@@', '-a', '+A'],
    file => [`*** Update File: ${file}`, '@@', '+end', '@@', '-a', '+A'],
    file => [`*** Update File: ${file}`, '@@ a', '+after a'],
    file => [`*** Update File: ${file}`, '@@', ' @@', '+after'],
    file => [`*** Update File: ${file}  `, '-a', '+A  ', '*** End of File'],
    file => [`  *** Add File: ${file}  `, '+x', '+', '+*** End Patch'],
  ]
  const originalText = 'a\n*** Delete File: bystander\n@@\na\n\n'
  sandbox.writeFile('bystander', 'here')
  const steps = await runSteps(host, sandbox, patchBuilders.map((buildPatch, index) => {
    sandbox.writeFile(`p${index}`, originalText)
    return { file: `p${index}`, original: originalText, call: createPatchCall(...buildPatch(`p${index}`)), decision: APPROVAL }
  }))
  assert.ok(steps.filter(step => checkPreview(sandbox, step)).length >= 6)
  assert.equal(sandbox.readFile('bystander'), 'here')
})

test('gemini: a path that it would search for or decode cannot lead to a file that was not shown', async t => {
  const sandbox = await setUpAgent(t, host, 'gemini')
  for (const file of ['b/x.txt', 'c/twice.txt', 'd/twice.txt', 'at.txt']) sandbox.writeFile(file, 'old\n')
  const { createEditCall, createWriteCall } = AGENTS.gemini
  const steps = await runSteps(host, sandbox, {
    searched: { call: createEditCall('x.txt', 'old', 'new'), decision: APPROVAL },
    marked: { call: createEditCall('@at.txt', 'old', 'new'), decision: APPROVAL },
    ambiguous: { call: createEditCall('twice.txt', 'old', 'new'), decision: APPROVAL },
    encoded: { call: createWriteCall(sandbox.resolvePath('%68idden.txt'), 'new\n'), decision: APPROVAL },
  })
  assert.equal(steps.searched.cards[0].fields[0].file.resolvedPath, sandbox.resolvePath('b/x.txt'))
  assert.deepEqual(['b/x.txt', 'at.txt', 'c/twice.txt', 'd/twice.txt', 'hidden.txt'].map(sandbox.readFile), ['new\n', 'new\n', 'old\n', 'old\n', null])
  assert.match(steps.encoded.toolResult, /would decode/)

  await sandbox.startCli(['setup', 'gemini', '--remove', '--yes']).done
  await runSteps(host, sandbox, [steps.encoded])
  assert.equal(sandbox.readFile('hidden.txt'), 'new\n', 'with no hook, it does write to the other file')
})

test('claude: in a long file of mixed endings, the start of the file determines the ending of a changed line', async t => {
  const sandbox = await setUpAgent(t, host, 'claude')
  const generateText = (lf, crlf) => `${'x\n'.repeat(lf)}${'y\r\n'.repeat(crlf)}b\r\nc\n`
  const steps = await runSteps(host, sandbox, [generateText(810, 3000), generateText(830, 3000)].map((text, index) => createEditStep(sandbox, `f${index}`, [text, 'b', 'B'])))
  assert.deepEqual(steps.map(step => [checkPreview(sandbox, step), sandbox.readFile(step.file).includes('B\r')]), [[true, true], [true, false]])
})
