// Tests the decision log.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { readLog, postCall, connectReviewer, connectSocket } from '../support/protocol.js'

test('every decision is kept with what was shown and sent back, and can be searched', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "read" }]' })
  const reviewer = await connectReviewer(t, host)
  const { request, verdict } = await reviewer.reviewCall({ toolName: 'mail', arguments: { subject: "Über 100% 'sure'" } }, { kind: 'reject', feedback: '不要发送' })
  await reviewer.reviewCall({ toolName: 'mail', arguments: { subject: 'Other' } }, { kind: 'approve' })
  await postCall(host, { toolName: 'read' })
  await host.restart('SIGKILL')

  const [firstEntry] = await readLog(host)
  assert.deepEqual([firstEntry.id, firstEntry.request.fields, firstEntry.decision, firstEntry.message], [request.id, request.fields, { kind: 'reject', feedback: '不要发送' }, verdict.message])
  assert.ok(firstEntry.createdAt <= firstEntry.settledAt)
  for (const [args, expectedSeqs] of [
    [[], [1, 2, 3]], [['-n', '2'], [2, 3]], [['MAIL'], [1, 2]], [['über', 'mail'], [1]], [['发送'], [1]], [["'sure'"], [1]], [['%'], [1]], [['_'], []],
    [['mail', 'read'], []], [['--outcome', 'rule'], [3]], [['--result', 'approved', 'mail'], [2]],
  ]) {
    assert.deepEqual((await readLog(host, ...args)).map(entry => entry.seq), expectedSeqs, args.join(' '))
  }
  assert.match((await host.startCli(['log']).done).stdout, /^\d{4}-\d\d-\d\d [\d:]{8} {2}rejected +user +mail {2}Über 100% 'sure'\n {4}reason: 不要发送\n/)

  const page = await connectSocket(t, host)
  await page.sendMessage({ type: 'search', query: { kind: 'call', before: 3, limit: 1 } })
  assert.deepEqual((await page.waitForFrame('log')).entries.map(entry => entry.seq), [2])
  await page.sendMessage({ type: 'openEntry', entry: 1 })
  assert.equal((await page.waitForFrame('logDetail')).detail.message, verdict.message)
})

test('with historyDays = 0, the log records that a call was decided but none of its contents', async t => {
  const host = await startHost(t, { config: 'historyDays = 0' })
  await (await connectReviewer(t, host)).reviewCall({ toolName: 'kept-name', arguments: { text: 'private-text' } }, { kind: 'reject', feedback: 'private-reason' })
  assert.deepEqual((await readLog(host)).map(entry => [entry.toolName, entry.result]), [['kept-name', 'rejected']])
  const storeContents = fs.readdirSync(host.stateDir).map(name => fs.readFileSync(path.join(host.stateDir, name), 'latin1')).join('')
  assert.match(storeContents, /kept-name/)
  assert.doesNotMatch(storeContents, /private-/)
})

test('expired entries are erased from every file of the store while the host runs', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "tool" }]' })
  for (let index = 0; index < 200; index++) await postCall(host, { arguments: { text: 'private-text' } })
  await host.stop()
  const database = new DatabaseSync(path.join(host.stateDir, 'hitl.db'))
  database.exec('UPDATE decisions SET settled_at = 1')
  database.close()
  const isStored = () => fs.globSync('hitl.db*', { cwd: host.stateDir }).some(name => fs.readFileSync(path.join(host.stateDir, name)).includes('private-text'))
  assert(isStored())
  await host.start()
  await postCall(host, { arguments: { text: 'recent' } })
  await waitUntil(() => !isStored())
  assert.deepEqual((await readLog(host)).map(entry => entry.headline), ['recent'])
})
