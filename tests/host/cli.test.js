// Tests `hitl run`, `hitl ask` and `hitl demo`.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { createSandbox, startHost } from '../support/host.js'
import { readLog, connectReviewer } from '../support/protocol.js'

test('run shows its arguments quoted, runs them with no shell, and exits as the command does', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const run = host.startRun(['sh', '-c', 'touch "$0"; exit 7', 'a b; touch x'])
  const { id, fields, command } = await reviewer.waitForRequest()
  assert.equal(fields[0].value, `sh -c 'touch "$0"; exit 7' 'a b; touch x'`)
  assert.equal(command.cwd, host.workDir)
  await run.waitForOutput('stderr', new RegExp(`waiting for a decision on \`sh -c.* at ${host.origin}/\n`))
  await reviewer.decide(id, { kind: 'approve' })
  const { code, stderr } = await run.done
  assert.deepEqual([code, fs.readdirSync(host.workDir)], [7, ['a b; touch x']])
  assert.ok(!stderr.includes(host.token) && !stderr.includes(host.readAgentToken()))
})

test('run refuses with the reason, or runs only the edited text', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const runWithDecision = async (argv, decision) => {
    const run = host.startRun(argv)
    await reviewer.decide((await reviewer.waitForRequest()).id, decision)
    return run.done
  }
  const rejectedRun = await runWithDecision(['touch', 'm'], { kind: 'reject', feedback: 'not that one' })
  assert.deepEqual([rejectedRun.code, fs.readdirSync(host.workDir)], [126, []])
  assert.match(rejectedRun.stderr, /not that one/)

  const editedRun = await runWithDecision(['touch', 'm'], { kind: 'modify', fields: [{ param: 'command', text: 'echo hi > n' }] })
  assert.deepEqual([editedRun.code, fs.readdirSync(host.workDir), host.readFile('n')], [0, ['n'], 'hi\n'])

  const missingProgramRun = await runWithDecision(['no-such-program'], { kind: 'approve' })
  assert.equal(missingProgramRun.code, 125)
  assert.match(missingProgramRun.stderr, /cannot run no-such-program/)
})

test("run distinguishes its own usage errors from its command's exit code, and an empty variable counts as unset", async t => {
  const host = await startHost(t, { config: 'bashAllow = ["touch"]' })
  for (const [args, status] of [[['run'], 125], [['run', '--sesion', 'x', 'ls'], 125], [['run', '--help'], 0], [['log', '--nonsense'], 2]]) {
    assert.equal((await host.startCli(args).done).code, status, args.join(' '))
  }
  const { code, stderr } = await host.startRun(['touch', 'm'], { env: { HITL_SESSION: '', HITL_URL: '' } }).done
  assert.deepEqual([code, host.readFile('m')], [0, ''], stderr)
  const noHostResult = await host.startRun(['touch', 'n'], { env: { HITL_STATE_DIR: '' } }).done
  assert.match(noHostResult.stderr, /^hitl: the "run" call did not run .*no host is running/)
})

test('an edited command finds a shell that is not on PATH', async t => {
  const host = await startHost(t)
  const [reviewer, run] = [await connectReviewer(t, host), host.startRun(['true'], { env: { PATH: host.workDir } })]
  await reviewer.decide((await reviewer.waitForRequest()).id, { kind: 'modify', fields: [{ param: 'command', text: 'echo hi > n' }] })
  assert.deepEqual([(await run.done).code, host.readFile('n')], [0, 'hi\n'])
})

test('ask exits 0 to run, 1 when refused and 2 on an error', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  for (const [kind, code] of [['approve', 0], ['reject', 1]]) {
    const client = host.startAsk({ toolName: 'send_mail', arguments: { to: 'a' } })
    await reviewer.decide((await reviewer.waitForRequest()).id, { kind })
    assert.deepEqual([(await client.done).code, (await client.waitForVerdict()).run], [code, code === 0])
  }
  for (const [input, cause] of [
    ['', /EOF/], ['{"toolName": oops}', /line 1 column 14/], [' '.repeat((32 << 20) + 1), /32 MiB/],
    ['{"sessionId":"s","toolName":"bash","arguments":{"command":"ls","command":"touch m"}}', /occurs twice/],
  ]) {
    const { code, stdout, stderr } = await host.startCli(['ask'], { input }).done
    assert.deepEqual([code, JSON.parse(stdout).ok], [2, false])
    assert.match(stderr, cause)
  }
})

test('with no host, or after it is killed or stopped, a client refuses the call', async t => {
  const hostlessSandbox = createSandbox(t)
  const refusedRun = await hostlessSandbox.startRun(['touch', 'm']).done
  assert.deepEqual([refusedRun.code, hostlessSandbox.readFile('m')], [126, null])
  assert.match(refusedRun.stderr, /run `hitl serve`/)

  const host = await startHost(t)
  for (const [signal, cause] of [['SIGKILL', /host stopped while the call was waiting/], ['SIGTERM', /withdrawn unanswered/]]) {
    const run = host.startRun(['touch', 'm'])
    await run.waitForOutput('stderr', /waiting/)
    await host.stop(signal)
    assert.deepEqual([(await run.done).code, host.readFile('m')], [126, null])
    assert.match(run.stderr, cause)
    assert.match((await host.startAsk({ toolName: 't' }).waitForVerdict()).message, /no host is running/, 'the old address is not trusted')
    await host.start()
  }
})

test('when a client is killed, its request is withdrawn', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const run = host.startRun(['touch', 'm'])
  const { id } = await reviewer.waitForRequest()
  await run.kill()
  assert.deepEqual(await reviewer.waitForFrame('settled'), { type: 'settled', id, outcome: 'abort', version: 1 })
})

test("control characters in an agent's text are escaped in terminal output", async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const text = 'a\x1b[2Jb\u202ec\x9bd\re 中文 مرحبا'
  const client = host.startAsk({ toolName: 'bash', sessionId: text, arguments: { command: text } })
  await reviewer.decide((await reviewer.waitForRequest()).id, { kind: 'reject', feedback: text })
  await client.done
  const outputs = [client.stderr, client.stdout]
  for (const args of [['log'], ['log', '--full'], ['log', '--json'], ['explain', '--', 'echo \u202e中文 مرحبا']]) outputs.push((await host.startCli(args).done).stdout)
  for (const output of outputs) {
    assert.ok(![...'\x1b\u202e\x9b\r'].some(character => output.includes(character)), output)
    assert.match(output, /中文 مرحبا/)
  }
  assert.equal((await readLog(host))[0].headline, text)
})

test("the demo's commands and edits go through the gate, really run, and are cleaned up", async t => {
  const host = await startHost(t, { command: 'demo' })
  const [, project] = await host.process.waitForOutput('stdout', /working in (\S+)\. /)
  const readProjectFile = name => fs.readFileSync(path.join(project, name), 'utf8')
  const reviewer = await connectReviewer(t, host)
  const listRequests = () => [...reviewer.snapshot, ...reviewer.frames.flatMap(frame => frame.request ?? [])]
  const approveMatching = async predicate => reviewer.decide((await waitUntil(() => listRequests().find(predicate))).id, { kind: 'approve' })
  assert.ok(!fs.existsSync(path.join(project, 'failures.txt')))

  await approveMatching(request => request.command)
  await host.process.waitForOutput('stdout', /\$ grep/)
  assert.equal(readProjectFile('failures.txt'), '2\n')
  await approveMatching(request => request.toolName === 'write')
  await host.process.waitForOutput('stdout', /Wrote src\/retry\.py/)
  assert.match(readProjectFile('src/retry.py'), /ATTEMPTS = 5/)

  await host.stop()
  assert.ok(!fs.existsSync(project))
})
