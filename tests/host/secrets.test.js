// Tests that a secret is unmasked on its card and for its agent, and masked everywhere else.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { readLog, postCall, connectReviewer, connectSocket } from '../support/protocol.js'

// Assembled here, so that secret scanners do not report this file.
const TOKEN = ['ghp', 'Zq7'.repeat(12)].join('_')
const SECRETS = /Zq7|hunter\d/

async function assertNothingLeaks(host) {
  assert.doesNotMatch((await host.startCli(['log', '--full']).done).stdout + JSON.stringify(await readLog(host)), SECRETS)
  for (const name of fs.globSync('hitl.db*', { cwd: host.stateDir })) {
    assert.doesNotMatch(fs.readFileSync(path.join(host.stateDir, name), 'latin1').toLowerCase(), /zq7zq7|hunter\d/, name)
  }
}

test('a command runs with its secrets, which only its card shows', async t => {
  const host = await startHost(t)
  const page = await connectSocket(t, host)
  const run = host.startRun(['env', 'DB_PASSWORD=hunter2', 'sh', '-c', 'echo $DB_PASSWORD $0', TOKEN])
  const { request: summary } = await page.waitForFrame('request')
  assert.match(summary.headline, /DB_PASSWORD=\[masked\].* \[masked\]$/)
  await page.sendMessage({ type: 'open', id: summary.id })
  assert.match((await page.waitForFrame('body')).request.fields[0].value, new RegExp(`hunter2.*${TOKEN}`))
  await page.sendMessage({ type: 'decide', id: summary.id, decision: { kind: 'approve' } })

  const { stdout, stderr } = await run.done
  assert.equal(stdout, `hunter2 ${TOKEN}\n`)
  assert.match(stderr, /waiting for a decision on .*\[masked\]/)
  assert.doesNotMatch(stderr, SECRETS)
  assert.equal((await readLog(host, 'db_password')).length, 1)
  await assertNothingLeaks(host)
})

test('arguments, edits, notes, files and truncated values are masked in the log', async t => {
  const host = await startHost(t, { config: 'bashAllow = ["true"]' })
  const reviewer = await connectReviewer(t, host)
  const call = { canEdit: true, arguments: { password: 'hunter2', options: { apiKey: 'hunter3' }, text: `${'word '.repeat(20_000)}${TOKEN}` } }
  const { verdict } = await reviewer.reviewCall(call, { kind: 'modify', fields: [{ param: 'password', text: 'hunter4' }], note: `Use ${TOKEN}` })
  assert.equal(verdict.arguments.password, 'hunter4')
  assert(verdict.message.includes(TOKEN))
  await reviewer.reviewCall({ arguments: { text: `${'x'.repeat(140)} ${TOKEN}` } })
  await reviewer.getOutcome(host.startAsk({ toolName: 'write', arguments: { file_path: '.env', content: 'PORT=80\nSTRIPE_KEY=hunter5\n' } }))
  assert.equal((await host.startRun(['true', TOKEN]).done).code, 0)

  assert.match((await readLog(host))[2].request.fields[0].value, /\+PORT=80\n\+STRIPE_KEY=\[masked\]\n/)
  await assertNothingLeaks(host)
})

test("a plan's earlier version is compared unmasked", async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const text = '# Plan\n\nSet API_KEY=hunter2 first.\n'
  host.writeFile('plan.md', text)
  await reviewer.getOutcome(host.startCli(['plan', 'plan.md']))
  const { request } = await reviewer.getOutcome(host.startCli(['plan', 'plan.md']))
  assert.deepEqual(request.plan.earlier.map(version => version.text), [text])
  await assertNothingLeaks(host)
})

test('a rule that names a token is masked in the log', async t => {
  const host = await startHost(t, { config: `rules = [{ action = "deny", command = "true ${TOKEN}" }]` })
  await host.startRun(['true', TOKEN]).done
  const [entry] = await readLog(host)
  assert.match(entry.rules[0], /true \[masked\]/)
  assert.doesNotMatch(JSON.stringify(entry), SECRETS)
})

test('an entry that an earlier release stored unmasked is masked when it is read', async t => {
  const host = await startHost(t, { config: 'rules = [{ action = "allow", tool = "tool" }]' })
  await postCall(host, { arguments: { text: 'PLACEHOLDER' } })
  using database = new DatabaseSync(path.join(host.stateDir, 'hitl.db'))
  database.exec(`UPDATE decision_contents SET entry = replace(entry, 'PLACEHOLDER', '${TOKEN}'), detail = replace(detail, 'PLACEHOLDER', '${TOKEN}')`)
  const page = await connectSocket(t, host)
  await page.sendMessage({ type: 'search', query: {} })
  await page.sendMessage({ type: 'openEntry', entry: 1 })
  const visibleJson = JSON.stringify([page.frames, await readLog(host)])
  assert.equal(visibleJson.match(/\[masked\]/g).length, 4)
  assert.doesNotMatch(visibleJson, SECRETS)
})
