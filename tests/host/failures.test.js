// Tests startup errors and store failures.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { listenOnLoopback } from '../support/cleanup.js'
import { HITL, createSandbox, startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { readLog, postCall, connectReviewer, getStatus } from '../support/protocol.js'

async function expectStartFailure(sandbox, args = []) {
  const { code, stdout, stderr } = await sandbox.startCli(['serve', '--no-open', ...(args.includes('--port') ? [] : ['--port', '0']), ...args]).done
  assert.deepEqual([code, stdout], [2, ''])
  return stderr
}

test('an invalid configuration fails startup with its line and key', async t => {
  const sandbox = createSandbox(t)
  for (const [text, cause] of [
    ['holdGraceMs = 5\nprotect = [', /line 2: .*protect/],
    ['\nholdGracems = 5', /line 2: holdGracems: unknown field/],
    ['holdGraceMs = 0', /line 1: holdGraceMs: /],
    ['endpoint = "/a b"', /line 1: endpoint: /],
    ['[[protect]]\ntool = "a"\n\n[[protect]]\ntool = "b"\nlayout = "wide"', /line 6: protect\[1\]\.layout: .*`stacked` or `split`/],
    ['[[protect]]\ntool = "a"\n[protect.countdown]\nseconds = 0', /line 4: protect\[0\]\.countdown\.seconds: /],
    ['[[protect]]\ntool = "a"\nfields = [\n"x",\n{ param = "y", render = "html" }]', /line 5: protect\[0\]\.fields\[1\]\.render: /],
    ['\n[[protect]]\ntitle = "no tool"', /line 2: protect\[0\]: `tool` must/],
    ['[[protect]]\ntool = { "$js" = 1, description = "/a/" }', /line 1: protect\[0\]: .*only in DSH/],
    ['[[rules]]\naction = "allow"\ncomand = "ls"', /line 3: rules\[0\]\.comand: unknown field/],
    ['[[rules]]\naction = "allow"', /line 1: rules\[0\]: a rule needs/],
    ['[[rules]]\naction = "deny"\npath = "a[b"', /line 1: rules\[0\]: .*unclosed/],
    ['bashAllow = [\n"ls",\n"ls | wc"]', /line 3: bashAllow\[1\]: .*not a single simple command/],
    ['allowedOrigins = ["*"]', /line 1: allowedOrigins\[0\]: /],
  ]) {
    sandbox.writeFile('bad.toml', text)
    const stderr = await expectStartFailure(sandbox, ['--config', 'bad.toml'])
    assert.match(stderr, /bad\.toml: line/)
    assert.match(stderr, cause)
  }
  assert.match(await expectStartFailure(sandbox, ['--config', 'absent.toml']), /cannot read the configuration absent\.toml/)
})

test("the user's config file is read with a BOM and CRLF, and files in the working directory are ignored", async t => {
  const host = await startHost(t)
  const buildMountConfig = tool => `\ufeff\r\n[[protect]]\r\n\r\ntool = "${tool}"  \r\n`
  for (const name of ['config.toml', 'hitl.toml', 'hitl/config.toml']) host.writeFile(name, buildMountConfig('planted'))
  host.writeFile('../home/.config/hitl/config.toml', buildMountConfig('chosen'))
  await host.restart()
  assert.deepEqual((await getStatus(host)).protecting.map(entry => entry.matcher), ['chosen'])
})

test('a port in use, an unwritable state directory and a second host are each named', async t => {
  const sandbox = createSandbox(t)
  const { port } = new URL(await listenOnLoopback(t, http.createServer()))
  assert.match(await expectStartFailure(sandbox, ['--port', port]), new RegExp(`port ${port} is in use`))
  sandbox.writeFile('file', '')
  assert.match(await expectStartFailure(sandbox, ['--state-dir', 'file/state']), /cannot write to the state directory .*file\/state: Not a directory/)

  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const run = host.startRun(['touch', 'm'])
  const { id } = await reviewer.waitForRequest()
  assert.match(await expectStartFailure(host, ['--reset-tokens']), new RegExp(`another host is using the state directory .* at ${host.origin}`))
  await reviewer.decide(id, { kind: 'approve' })
  assert.equal((await run.done).code, 0)
})

test('a corrupt store and a newer one fail startup, and are left unchanged', async t => {
  const sandbox = createSandbox(t)
  const file = path.join(sandbox.stateDir, 'hitl.db')
  await sandbox.startCli(['rules', 'add', 'deny', '--tool', 'x']).done
  const database = new DatabaseSync(file)
  database.exec('PRAGMA user_version = 999')
  database.close()
  for (const [bytes, cause] of [[fs.readFileSync(file), /format 999, written by a newer release/], [Buffer.alloc(8192, 'junk'), /not a database/]]) {
    fs.writeFileSync(file, bytes)
    assert.match(await expectStartFailure(sandbox), cause)
    assert.match((await sandbox.startCli(['log']).done).stderr, cause)
    assert.deepEqual(fs.readFileSync(file), bytes)
  }
})

test('an invalid saved rule fails startup, and can be revoked', async t => {
  const sandbox = createSandbox(t)
  await sandbox.startCli(['rules', 'add', 'deny', '--path', 'keys/*.pem']).done
  const database = new DatabaseSync(path.join(sandbox.stateDir, 'hitl.db'))
  database.exec("UPDATE rules SET rule = replace(rule, '*', '**')")
  database.close()
  assert.match(await expectStartFailure(sandbox), /saved rule cannot be used: .*`hitl rules revoke 1`/)
  await sandbox.startCli(['rules', 'revoke', '1']).done
  await sandbox.startCli(['serve', '--port', '0', '--no-open']).waitForOutput('stdout', /token=/)
})

test('while the store is locked nothing is released, and the decision can be sent again', async t => {
  const host = await startHost(t, { config: 'bashAllow = ["mkdir"]' })
  const reviewer = await connectReviewer(t, host)
  const run = host.startRun(['touch', 'm'])
  const { id } = await reviewer.waitForRequest()

  const lockingConnection = new DatabaseSync(path.join(host.stateDir, 'hitl.db'))
  lockingConnection.exec('BEGIN IMMEDIATE')
  const { status: actualStatus, json } = await reviewer.decide(id, { kind: 'approve' })
  assert.deepEqual([actualStatus, json.code], [500, 'host-gone'])
  assert.match(json.message, /locked/)
  assert.equal((await host.startRun(['mkdir', 'd']).done).code, 126)
  assert.deepEqual(fs.readdirSync(host.workDir), [])
  lockingConnection.close()

  await reviewer.decide(id, { kind: 'approve' })
  assert.deepEqual([(await run.done).code, (await host.startRun(['mkdir', 'd']).done).code], [0, 0])
})

test('when the disk is full a call is refused with the cause, and the log keeps what ran', async t => {
  const sandbox = createSandbox(t)
  await sandbox.startCli(['rules', 'add', 'allow', '--tool', 'tool']).done
  // A file size limit makes writes fail as on a full disk, without a small file system.
  const limitedHost = startProcess(t, 'sh', ['-c', 'trap "" XFSZ; ulimit -f 2000; exec "$0" serve --port 0 --no-open', HITL], { env: sandbox.env })
  const [, origin] = await limitedHost.waitForOutput('stdout', /(http:\S+)\/#/)
  const host = { endpoint: `${origin}/dsh-hitl`, readAgentToken: () => fs.readFileSync(path.join(sandbox.stateDir, 'agent-token'), 'utf8') }
  const verdicts = []
  do verdicts.push((await postCall(host, { arguments: { text: 'x'.repeat(100_000) } })).json)
  while (verdicts.at(-1).run && verdicts.length < 100)

  assert.match(verdicts.pop().message, /fails closed.*store cannot be used: .*disk/)
  await limitedHost.kill()
  assert.ok(verdicts.length > 0)
  assert.deepEqual((await readLog(sandbox)).map(entry => entry.id), verdicts.map(verdict => verdict.id))
})
