// Tests store compatibility. A release wrote each directory in stores/; never modify one, because later releases must load all its data.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { readLog, connectReviewer, sendRequest, connectSocket } from '../support/protocol.js'

const STORES = path.join(import.meta.dirname, 'stores')

/** Sets the timestamps in the store `file` to now, so that the host does not expire its entries. */
function refreshTimestamps(file) {
  const database = new DatabaseSync(file)
  const now = Date.now()
  database.exec(`UPDATE decisions SET settled_at = ${now}; UPDATE reviewers SET used_at = ${now}; UPDATE detached_calls SET created_at = ${now}, updated_at = ${now}`)
  database.close()
}

for (const format of fs.readdirSync(STORES)) {
  test(`a store of ${format} loads completely`, async t => {
    const expected = JSON.parse(fs.readFileSync(path.join(STORES, format, 'expected.json')))
    const host = await startHost(t)
    await host.stop()
    for (const name of fs.globSync('hitl.db*', { cwd: host.stateDir })) fs.rmSync(path.join(host.stateDir, name))
    fs.copyFileSync(path.join(STORES, format, 'hitl.db'), path.join(host.stateDir, 'hitl.db'))
    refreshTimestamps(path.join(host.stateDir, 'hitl.db'))
    await host.start()

    assert.partialDeepStrictEqual(await readLog(host), expected.log)
    const page = await connectSocket(t, host, { token: expected.reviewerToken })
    assert.partialDeepStrictEqual(page.frames.flatMap(frame => frame.approval ?? []), expected.voidApprovals ?? [])
    for (const type of ['listRules', 'listSwitches']) assert.equal(await page.sendMessage({ type }), undefined)
    assert.partialDeepStrictEqual([await page.waitForFrame('rules'), await page.waitForFrame('switches')], expected.settings)

    const fetchVerdict = async id => (await sendRequest(`${host.endpoint}/calls/${id}`, { token: host.readAgentToken() })).json
    assert.partialDeepStrictEqual(await fetchVerdict(expected.verdict.id), expected.verdict)
    const reviewer = await connectReviewer(t, host)
    assert.partialDeepStrictEqual(reviewer.snapshot, [expected.waiting])
    await reviewer.decide(expected.waiting.id, { kind: 'modify', fields: [{ param: 'command', text: 'make test' }] })
    assert.deepEqual((await fetchVerdict(expected.waiting.id)).arguments, { command: 'make test' })

    host.writeFile('plan.md', '# Plan\n\nThird.\n')
    host.startCli(['plan', '--session', expected.plan.session, 'plan.md'])
    assert.partialDeepStrictEqual((await reviewer.waitForRequest()).plan.earlier, expected.plan.earlier)
  })
}
