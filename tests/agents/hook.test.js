// Tests the exact output of `hitl hook` and its handling of invalid input, without an agent.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { HITL, createSandbox, startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { connectReviewer } from '../support/protocol.js'

const EVENTS = { claude: 'PreToolUse', codex: 'PreToolUse', gemini: 'BeforeTool' }
const SHELLS = { claude: 'Bash', codex: 'Bash', gemini: 'run_shell_command' }
const ALLOW = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } }

const buildHookInput = (sandbox, agent, overrides) =>
  JSON.stringify({ hook_event_name: EVENTS[agent], session_id: 's', cwd: sandbox.workDir, tool_name: SHELLS[agent], tool_input: { command: 'touch m' }, ...overrides })
const startHook = (sandbox, agent, overrides) => sandbox.startCli(['hook', agent], { input: typeof overrides === 'string' ? overrides : buildHookInput(sandbox, agent, overrides) })

/** Asserts that the hook exited with code 0 and empty stderr. Returns its parsed stdout, or undefined if that is empty. */
async function readHookOutput({ done: completion }) {
  const { code, stdout, stderr } = await completion
  assert.deepEqual([code, stderr], [0, ''])
  return stdout ? JSON.parse(stdout) : undefined
}

async function decideHookCall(reviewer, hookProcess, decision) {
  const card = await reviewer.waitForRequest()
  await reviewer.decide(card.id, decision)
  return { card, output: await readHookOutput(hookProcess) }
}

for (const agent of Object.keys(EVENTS)) {
  test(`${agent}: invalid input is refused in JSON, on stderr and by status, with the cause`, async t => {
    const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "*" }]' })
    const validInput = buildHookInput(host, agent)
    await readHookOutput(startHook(host, agent, `\ufeff${validInput}\r\n`))
    for (const [input, cause] of [
      ['', /not valid: EOF/],
      [validInput.slice(0, -9), /not valid: EOF/],
      ['[]', /not valid: invalid type/],
      [{ tool_name: 7 }, /no valid `tool_name`/],
      [{ tool_input: 'touch m' }, /no valid `tool_input`/],
      [{ cwd: undefined }, /no valid `cwd`/],
      [{ hook_event_name: 'Später' }, /does not support the event "Später"/],
      [validInput.replace('"command"', '"command":"ls","command"'), /"command" occurs twice/],
      [{ tool_input: { command: 'x'.repeat(33 << 20) } }, /over the limit of 32 MiB/],
    ]) {
      const { code, stdout, stderr } = await startHook(host, agent, input).done
      const reason = stderr.trim()
      assert.equal(code, 2)
      assert.match(reason, cause)
      assert.match(stdout, /^[ -~]+\n$/)
      const denial = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason } }
      assert.deepEqual(JSON.parse(stdout), agent === 'gemini' ? { decision: 'deny', reason } : denial)
    }
  })

  test(`${agent}: an unknown tool and a shell call with no command both create a card`, async t => {
    const host = await startHost(t, { config: 'rules = [{ action = "allow", command = "touch" }]' })
    const reviewer = await connectReviewer(t, host)
    for (const overrides of [{ tool_name: 'launch_rocket' }, { tool_input: { command: ['touch', 'm'] } }]) {
      const { card } = await decideHookCall(reviewer, startHook(host, agent, overrides), { kind: 'approve' })
      assert.deepEqual([card.fields[0].param, card.command], ['command', undefined])
    }
  })
}

test('the hook prints nothing for read-only and bookkeeping tools, even with no host', async t => {
  const sandbox = createSandbox(t)
  for (const [agent, tool_name] of [['claude', 'Read'], ['claude', 'Agent'], ['codex', 'collaborationspawn_agent'], ['gemini', 'write_todos'], ['gemini', 'tracker_create_task']]) {
    assert.equal(await readHookOutput(startHook(sandbox, agent, { tool_name })), undefined)
  }
  assert.equal((await startHook(sandbox, 'claude', { tool_name: 'Agent', tool_input: { isolation: 'remote' } }).done).code, 2)
  assert.equal((await startHook(sandbox, 'gemini', { tool_name: 'read_file', mcp_context: { server_name: 's', tool_name: 'read_file' } }).done).code, 2)
})

test("claude: only a reviewer or a rule yields allow, and a rule never disables the agent's sandbox", async t => {
  const config = 'rules = [{ action = "allow", command = "touch" }]\nprotect = [{ tool = "WebFetch", countdown = { seconds = 1, action = "approve" } }]'
  const host = await startHost(t, { config })
  await connectReviewer(t, host)
  assert.deepEqual(await readHookOutput(startHook(host, 'claude')), ALLOW)
  assert.equal(await readHookOutput(startHook(host, 'claude', { hook_event_name: 'PermissionRequest' })), undefined, 'plan mode and its ask rules still prompt')
  assert.deepEqual(await readHookOutput(startHook(host, 'claude', { tool_name: 'Monitor' })), ALLOW)
  assert.equal(await readHookOutput(startHook(host, 'claude', { tool_input: { command: 'touch m', dangerouslyDisableSandbox: true } })), undefined)
  assert.equal(await readHookOutput(startHook(host, 'claude', { tool_name: 'WebFetch' })), undefined)
})

test("an approval answers the agent's own prompt once, and only for the identical call", async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const runPermissionHook = overrides => readHookOutput(startHook(host, 'claude', { hook_event_name: 'PermissionRequest', ...overrides }))
  await decideHookCall(reviewer, startHook(host, 'claude'), { kind: 'approve' })
  for (const overrides of [{ session_id: 'other' }, { cwd: host.root }, { tool_input: { command: 'touch n' } }]) assert.equal(await runPermissionHook(overrides), undefined)
  assert.deepEqual(await runPermissionHook(), { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } })
  assert.equal(await runPermissionHook(), undefined)
})

test('claude: drafting a plan needs no card, but a symlink cannot escape the plans directory', async t => {
  const sandbox = createSandbox(t)
  const plansDirectory = path.join(sandbox.home, '.claude/plans')
  fs.mkdirSync(plansDirectory, { recursive: true })
  fs.symlinkSync(path.join(sandbox.workDir, 'README.md'), path.join(plansDirectory, 'link.md'))
  const getWriteExitCode = async name => (await startHook(sandbox, 'claude', { tool_name: 'Write', tool_input: { file_path: `${plansDirectory}/${name}`, content: 'x' } }).done).code
  assert.deepEqual([await getWriteExitCode('plan.md'), await getWriteExitCode('link.md'), await getWriteExitCode('../CLAUDE.md'), await getWriteExitCode('run.sh')], [0, 2, 2, 2])
})

test('claude: comments on an approved plan are not lost to a shell prefix that prints', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  host.writeFile('plan.md', '# Plan')
  const input = buildHookInput(host, 'claude', { tool_name: 'ExitPlanMode', tool_input: { plan: '# Plan', planFilePath: 'plan.md' } })
  for (const [prefix, note, status] of [['echo', 'Mind the tests.', 2], ['echo', undefined, 0], ['env', 'Mind the tests.', 0]]) {
    const { done: completion } = host.startCli(['hook', 'claude'], { input, env: { CLAUDE_CODE_SHELL_PREFIX: prefix } })
    await reviewer.decide((await reviewer.waitForRequest()).id, { kind: 'approve', note })
    const { code, stdout } = await completion
    assert.deepEqual([code, stdout.includes('Mind the tests.')], [status, note !== undefined])
  }
})

test('codex: an interactive shell, whose input is not reviewed, shows a warning and no rule suggestion', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  for (const [command, isBare] of [['sh', true], ['sh build.sh', false]]) {
    const hookProcess = startHook(host, 'codex', { tool_input: { command } })
    const card = page.getByRole('dialog')
    await card.getByText('Runs in').waitFor()
    assert.equal(await card.getByText('piped or typed into it').isVisible(), isBare)
    assert.equal(await card.getByRole('button', { name: /Always/ }).count() > 0, !isBare)
    await card.getByRole('button', { name: 'Reject' }).click()
    await hookProcess.done
    await card.waitFor({ state: 'detached' })
  }
})

test("a card is withdrawn when the agent closes stdout or terminates the hook's shell", async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  for (const disconnect of [child => child.stdout.destroy(), child => child.kill('SIGTERM')]) {
    const { child } = startProcess(t, 'sh', ['-c', '"$0" hook gemini || exit 2', HITL], { env: host.env, input: buildHookInput(host, 'gemini') })
    const { id } = await reviewer.waitForRequest()
    disconnect(child)
    assert.equal((await waitUntil(() => reviewer.frames.find(frame => frame.type === 'settled' && frame.id === id))).outcome, 'abort')
  }
})

test('gemini: a call is withdrawn by a cancellation that its transcript records while it waits, and by no other', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const transcript_path = path.join(host.root, 'transcript.jsonl')
  const appendEntry = entry => fs.appendFileSync(transcript_path, `${JSON.stringify(entry)}\n`)
  const createToolCallsEntry = (...statuses) => ({ type: 'gemini', toolCalls: statuses.map(status => ({ status })) })
  const cancellations = [{ type: 'info', content: 'Request cancelled.' }, createToolCallsEntry('success', 'cancelled')]
  cancellations.forEach(appendEntry)
  for (const cancellation of cancellations) {
    const { done: completion } = startHook(host, 'gemini', { transcript_path })
    await reviewer.waitForRequest()
    appendEntry(cancellation)
    assert.match((await completion).stderr, /the agent stopped waiting/)
  }
  const { done: completion } = host.startCli(['hook', 'gemini', '--timeout', '1'], { input: buildHookInput(host, 'gemini', { transcript_path }) })
  appendEntry(createToolCallsEntry('cancelled', 'scheduled'))
  appendEntry({ type: 'gemini', content: 'Request cancelled.' })
  assert.match((await completion).stderr, /Nobody made a decision/)
})

const createPatchInput = (...lines) => ({ tool_name: 'apply_patch', tool_input: { command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') } })

test('codex: no rule answers its prompt to leave the sandbox, for a command or a patch', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "*" }]' })
  const getPromptBehavior = async (call, prompt) => {
    await readHookOutput(startHook(host, 'codex', call))
    return (await readHookOutput(startHook(host, 'codex', { ...call, ...prompt, hook_event_name: 'PermissionRequest' })))?.hookSpecificOutput.decision.behavior
  }
  assert.deepEqual([await getPromptBehavior({}, { tool_input: { command: 'touch m', sandbox_permissions: 'require_escalated' } }), await getPromptBehavior(createPatchInput('*** Add File: ../x', '+x')), await getPromptBehavior({ tool_name: 'mcp__files__write_file' })], [undefined, undefined, 'allow'])
})

test('codex: an approval answers a plain prompt only if a transcript rules out additional permissions', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  host.writeFile('transcript.jsonl', '{}\n')
  for (const [name, expected] of [['transcript.jsonl', 'allow'], ['missing.jsonl', undefined], [null, undefined]]) {
    await decideHookCall(reviewer, startHook(host, 'codex'), { kind: 'approve' })
    const output = await readHookOutput(startHook(host, 'codex', { hook_event_name: 'PermissionRequest', transcript_path: name && path.join(host.workDir, name) }))
    assert.equal(output?.hookSpecificOutput.decision.behavior, expected)
  }
})

test('codex: a patch after a cd to an ambiguous directory is treated as a shell command', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const patch = createPatchInput('*** Add File: x', '+x').tool_input.command
  for (const [directory, toolName] of [['sub', 'apply_patch'], ['~', 'Bash'], ['-', 'Bash'], ['"$X"', 'Bash'], ['su*', 'Bash'], ['link/..', 'Bash'], ['a; rm x', 'Bash'], ['a b', 'Bash']]) {
    const call = { tool_input: { command: `cd ${directory} && apply_patch <<'EOF'\n${patch}\nEOF` } }
    assert.equal((await decideHookCall(reviewer, startHook(host, 'codex', call), { kind: 'approve' })).card.toolName, toolName, directory)
  }
})

test('codex: deleting a symlink is evaluated against the link, and not its target', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", path = "work/**" }]' })
  const [reviewer, link] = [await connectReviewer(t, host), path.join(host.home, 'link')]
  host.writeFile('real.txt', 'x\n')
  fs.symlinkSync(path.join(host.workDir, 'real.txt'), link)
  await readHookOutput(startHook(host, 'codex', createPatchInput('*** Delete File: real.txt')))
  const { card: { fields: [file, patch] } } = await decideHookCall(reviewer, startHook(host, 'codex', createPatchInput(`*** Delete File: ${link}`)), { kind: 'approve' })
  assert.deepEqual([file.diff, file.file.resolvedPath], [{ path: link, oldText: '', newText: '' }, undefined])
  assert.match(patch.value, /Delete File/)
})

test('codex: the page shows a rename as one file, and Drop leaves that file at its path', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  host.writeFile('old.txt', 'a\nb\n')
  host.writeFile('new.txt', 'existing\n')
  const hookProcess = startHook(host, 'codex', createPatchInput('*** Update File: old.txt', '*** Move to: new.txt', '@@', '-b', '+B'))
  await page.getByRole('grid').first().waitFor()
  assert.deepEqual(await page.locator('.diff-summary').allTextContents(), ['apply_patch · old.txt → new.txt (rename): 1 insertion, 1 deletion'])
  await page.getByRole('button', { name: 'Compare with that file' }).click()
  await page.getByRole('grid').getByText('existing').waitFor()
  await page.getByRole('button', { name: 'Back to the proposal' }).click()
  await page.getByRole('group', { name: 'Rename' }).getByRole('button', { name: 'Drop' }).click()
  await page.getByText('The rename overwrites').waitFor({ state: 'detached' })
  await page.reload()
  await page.getByText('Not renamed').waitFor()
  await page.getByRole('button', { name: 'Run my version' }).click()
  assert.deepEqual((await readHookOutput(hookProcess)).hookSpecificOutput.updatedInput, createPatchInput('*** Update File: old.txt', '@@', ' a', '-b', '+B').tool_input)
})

test('codex: the host refuses a decision that would split a rename, and a path rule must cover both paths', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", path = "free/**" }]' })
  const reviewer = await connectReviewer(t, host)
  for (const file of ['old.txt', 'free/old.txt']) host.writeFile(file, 'a\n')
  const startRenameHook = source => startHook(host, 'codex', createPatchInput(`*** Update File: ${source}`, '*** Move to: free/new.txt', '@@', ' a'))
  await readHookOutput(startRenameHook('free/old.txt'))
  const hookProcess = startRenameHook('old.txt')
  const { id } = await reviewer.waitForRequest()
  for (const [files, error] of [
    [[{ path: 'free/new.txt', text: '' }], /would leave no copy of "old.txt"/],
    [[{ path: 'old.txt', text: 'a\n' }, { path: 'free/new.txt', text: 'a\n' }], /name only one of them/],
  ]) assert.match((await reviewer.decide(id, { kind: 'modify', files })).json.message ?? '', error)
  await reviewer.decide(id, { kind: 'approve' })
  assert.equal(await readHookOutput(hookProcess), undefined)
})

test('codex: a rename with no preview still warns that it overwrites a file', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  for (const [name, content] of Object.entries({ text: 'a\n', binary: '\0' })) host.writeFile(name, content)
  for (const [source, destination, overwrittenText] of [['text', 'binary', ''], ['binary', 'text', ''], ['binary', 'missing', undefined]]) {
    const { card: { fields: [{ file }] } } = await decideHookCall(reviewer, startHook(host, 'codex', createPatchInput(`*** Update File: ${source}`, `*** Move to: ${destination}`, '@@', ' a')), { kind: 'approve' })
    assert.deepEqual([file.noPreview, file.rename.from, file.rename.overwrittenText], ['binary', source, overwrittenText])
  }
})

test('an edit whose preview would be wrong or too expensive is refused with the cause', async t => {
  const sandbox = await startHost(t)
  sandbox.writeFile('f', '0\n'.repeat(100_000))
  for (const [agent, call, cause] of [
    ['codex', createPatchInput('*** Update File: f', '*** Move to: f', '@@', '-0', '+1'), /names .* twice/],
    ['codex', createPatchInput('*** Update File: f', '@@', ...Array(2000).fill(' 0'), '-1'), /fuzzy matching exceeded 10000000 comparisons in \S*f;/],
    ['gemini', { tool_name: 'replace', tool_input: { file_path: 'f', old_string: `${'0\n'.repeat(2000)}1`, new_string: '' } }, /fuzzy matching exceeded 10000000 comparisons in \S*f;/],
  ]) assert.match((await startHook(sandbox, agent, call).done).stderr, cause)
})

test('gemini: only a subagent that is known to be local starts with no card', async t => {
  const sandbox = createSandbox(t)
  const getInvokeExitCode = async agent_name => (await startHook(sandbox, 'gemini', { tool_name: 'invoke_agent', tool_input: { agent_name } }).done).code
  assert.deepEqual([await getInvokeExitCode('codebase_investigator'), await getInvokeExitCode('far_away')], [0, 2])
})
