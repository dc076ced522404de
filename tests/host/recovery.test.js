// Tests recovery when the store's files are corrupt, or are deleted or replaced while the host runs.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { createSandbox, startHost } from '../support/host.js'
import { readLog, postCall, connectReviewer, connectSocket } from '../support/protocol.js'

const addRule = (sandbox, action, tool) => sandbox.startCli(['rules', 'add', action, '--tool', tool]).done
const getCode = async (host, toolName) => (await postCall(host, { toolName })).json.code
const removeFiles = (...names) => host => names.forEach(name => fs.rmSync(path.join(host.stateDir, name)))

const CHANGES = {
  'all its files are deleted': removeFiles('hitl.db', 'hitl.db-wal', 'hitl.db-shm'),
  'its main file is deleted': removeFiles('hitl.db'),
  'its -wal and -shm files are deleted': removeFiles('hitl.db-wal', 'hitl.db-shm'),
  'it is replaced by another': async (host, t) => {
    const otherSandbox = createSandbox(t)
    await addRule(otherSandbox, 'deny', 'earlier')
    removeFiles('hitl.db-wal', 'hitl.db-shm')(host)
    fs.renameSync(path.join(otherSandbox.stateDir, 'hitl.db'), path.join(host.stateDir, 'hitl.db'))
  },
}

for (const [name, change] of Object.entries(CHANGES)) {
  test(`a running host reopens its store when ${name}, and doctor reports it`, async t => {
    const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "*" }, { action = "ask", tool = "detached" }]' })
    await host.startCli(['setup', 'claude', '--yes']).done
    await addRule(host, 'deny', 'earlier')
    const submitDetached = async () => (await postCall(host, { toolName: 'detached' }, { headers: { 'idempotency-key': 'key' } })).json
    const { id } = await submitDetached()
    assert.equal(await getCode(host, 'later'), undefined)
    assert.equal((await host.startCli(['doctor']).done).code, 0)

    await change(host, t)
    await addRule(host, 'deny', 'later')
    assert.deepEqual([await getCode(host, 'later'), await getCode(host, 'earlier'), await getCode(host, 'other')], ['HITL_DENIED', 'HITL_DENIED', undefined])
    assert.deepEqual((await readLog(host, '-n', '3')).map(entry => entry.toolName), ['later', 'earlier', 'other'])
    const doctor = await host.startCli(['doctor']).done
    assert.equal(doctor.code, 1)
    assert.match(doctor.stdout, /FAIL +the store's files were deleted or replaced/)

    const { token } = host
    await host.restart()
    assert.equal((await host.startCli(['doctor']).done).code, 0)
    assert.equal(await (await connectSocket(t, host, { token })).sendMessage({ type: 'decide', id, decision: { kind: 'approve' } }), undefined)
    assert.equal((await submitDetached()).run, true)
  })
}

test('a call that waits while the store is deleted is decided into the new one', async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const run = host.startRun(['touch', 'm'])
  const { id } = await reviewer.waitForRequest()
  CHANGES['all its files are deleted'](host)
  await reviewer.decide(id, { kind: 'approve' })
  assert.equal((await run.done).code, 0)
  assert.deepEqual((await readLog(host)).map(entry => [entry.id, entry.result]), [[id, 'approved']])
  assert.equal(fs.statSync(path.join(host.stateDir, 'hitl.db')).mode & 0o777, 0o600)
})

test('a switch is kept when the store is deleted, with or without a running host', async t => {
  const host = await startHost(t)
  const listSwitches = async () => {
    const page = await connectSocket(t, host)
    await page.sendMessage({ type: 'listSwitches' })
    return page.waitForFrame('switches')
  }
  const configuredSwitches = await listSwitches()
  assert.equal(await (await connectSocket(t, host)).sendMessage({ type: 'setSwitch', switch: 'bashEnabled', on: !configuredSwitches.bashEnabled }), undefined)
  removeFiles('hitl.db', 'rules-backup.json')(host)
  assert.equal((await listSwitches()).bashEnabled, !configuredSwitches.bashEnabled)
  await host.stop()
  removeFiles('hitl.db')(host)
  await host.start()
  assert.equal((await listSwitches()).bashEnabled, !configuredSwitches.bashEnabled)
})

test("a corrupt store's error names the file and a recovery, which keeps the rules", async t => {
  const host = await startHost(t)
  const file = path.join(host.stateDir, 'hitl.db')
  for (const [action, tool] of [['allow', 'revoked'], ['deny', 'denied'], ['allow', 'allowed']]) await addRule(host, action, tool)
  await host.startCli(['rules', 'revoke', '1']).done
  const rules = (await host.startCli(['rules']).done).stdout
  await host.stop()

  fs.writeFileSync(file, Buffer.alloc(8192, 'junk'))
  for (const args of [['serve', '--port', '0', '--no-open'], ['log'], ['rules']]) {
    const { stderr } = await host.startCli(args).done
    assert(stderr.includes(`${file} is corrupt`), stderr)
    assert.match(stderr, /move that file away.* the saved rules, which are kept in rules-backup\.json/)
  }
  fs.renameSync(file, `${file}.corrupt`)
  assert.equal((await host.startCli(['rules']).done).stdout, rules)
  await host.start()
  assert.deepEqual([await getCode(host, 'denied'), await getCode(host, 'allowed')], ['HITL_DENIED', undefined])
})

test('the rules of a format 1 store are kept when its log is corrupt', async t => {
  const sandbox = createSandbox(t)
  const file = path.join(sandbox.stateDir, 'hitl.db')
  fs.cpSync(path.join(import.meta.dirname, 'stores/format-1/hitl.db'), file)
  const database = new DatabaseSync(file)
  const { rootpage } = database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'decisions'").get()
  const rules = database.prepare('SELECT rule FROM rules').all()
  database.close()
  fs.writeFileSync(file, fs.readFileSync(file).fill('junk', (rootpage - 1) * 4096, rootpage * 4096))

  assert.match((await sandbox.startCli(['log']).done).stderr, /hitl\.db is corrupt.*kept in rules-backup\.json/)
  fs.rmSync(file)
  assert.equal((await sandbox.startCli(['rules']).done).code, 0)
  using recovered = new DatabaseSync(file)
  assert(rules.length > 0)
  assert.deepEqual(recovered.prepare('SELECT rule FROM rules').all(), rules)
})
