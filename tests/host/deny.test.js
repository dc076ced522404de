// Tests deny and ask rules: which paths they match, when they apply, and what a refused edit discloses.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { HITL, startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { readLog, postCall, connectReviewer, connectSocket } from '../support/protocol.js'

const ALLOW_ALL = 'rules = [{ action = "allow", tool = "*" }]'
const DENIED = 'HITL_DENIED'
const createBashCall = command => ({ toolName: 'bash', arguments: { command } })
const createWriteCall = (file_path, overrides) => ({ toolName: 'write', arguments: { file_path, content: 'x' }, ...overrides })
const createEditCall = (file_path, old_string) => ({ toolName: 'edit', arguments: { file_path, old_string, new_string: 'MODE=prod' } })

async function setUpHost(t, options) {
  const host = await startHost(t, options)
  const reviewer = await connectReviewer(t, host)
  const runRules = async (...args) => {
    const result = await host.startCli(['rules', ...args]).done
    assert.equal(result.code, 0, result.stderr)
    return result
  }
  const expectResult = async (expected, calls) => {
    for (const call of calls) {
      const { request, run, code } = await reviewer.getOutcome(host.startAsk(call))
      assert.equal(request ? 'asks' : run ? 'passes' : code, expected, JSON.stringify(call))
    }
  }
  const listRules = async () => (await runRules('--json')).stdout.split('\n').filter(Boolean).map(line => JSON.parse(line))
  return { host, reviewer, runRules, listRules, expectResult }
}

/** `[glob, covered paths, other paths]` */
const GLOB_CASES = [
  ['secrets', ['secrets', 'secrets/key', 'a/Secrets/b/key'], ['secrets2/key', 'my-secrets']],
  ['certs/*', ['certs/a', 'certs/old/a'], ['certs.txt']],
  ['app/[id]/**', ['app/[id]/page.tsx', 'app/i/page.tsx'], ['app/id/page.tsx']],
  ['web/[user-id]', ['web/[user-id]/page.tsx'], ['web/u/page.tsx']],
  ['web/[[...slug]]/v[0-9].{ts,js}', ['web/[[...slug]]/v1.ts'], ['web/[[...slug]]/vx.ts']],
  ['{{name}}/config', ['{{name}}/config'], ['{{name}}/other']],
  ['shop/\\[sku\\]/**', ['shop/[sku]/page.tsx'], ['shop/sku/page.tsx']],
  ['infra\\prod', ['infra/prod/main.tf'], ['infra/test/main.tf']],
  ['caf\u00e9', ['cafe\u0301/menu', 'CAF\u00c9'], ['cafe/menu']],
  ['re\u0301sume\u0301.*', ['r\u00e9sum\u00e9.pdf'], ['resume.pdf']],
  ['ΟΔΟΣ', ['οδος/a'], ['οδο/a']],
  ['key[a-Z].pem', ['keyb.pem'], ['key1.pem']],
  ['upper/[!a-z]*', ['upper/Name'], ['upper/name']],
  ['$HOME/.ssh', ['../home/.ssh/id', '../HOME/.ssh/id'], ['.ssh/id']],
]

for (const [action, expected] of [['deny', DENIED], ['ask', 'asks']]) {
  test(`${action} paths cover their contents and every spelling of their names`, async t => {
    const { runRules, expectResult } = await setUpHost(t, { config: ALLOW_ALL })
    for (const [glob] of GLOB_CASES) await runRules('add', action, '--path', glob)
    await expectResult(expected, GLOB_CASES.flatMap(([, coveredFiles]) => coveredFiles).map(file => createWriteCall(file)))
    await expectResult('passes', GLOB_CASES.flatMap(([, , others]) => others).map(file => createWriteCall(file)))
    await expectResult('asks', [createBashCall('cat secrets/key'), createBashCall("cat 'app/[id]/page.tsx'")])
  })
}

test('a deny path in a project follows .gitignore conventions, and an unclosed brace is an error', async t => {
  const { host, runRules, expectResult } = await setUpHost(t, { config: ALLOW_ALL })
  for (const glob of ['.env', '/build', 'src/gen']) await runRules('add', 'deny', '--path', glob, '--project', 'a')
  await expectResult(DENIED, ['a/.env', 'a/sub/.env', 'A/.env', 'a/build/x', 'a/src/gen/x'].map(file => createWriteCall(file)))
  await expectResult('passes', ['b/.env', 'a/sub/build/x', 'a/sub/src/gen/x'].map(file => createWriteCall(file)))
  assert.match((await host.startCli(['rules', 'add', 'deny', '--path', '.env{,.local']).done).stderr, /unclosed alternate/)
})

test('a deny path covers the target of a symbolic link, even one created after the rule', async t => {
  const { host, runRules, expectResult } = await setUpHost(t, { config: ALLOW_ALL })
  for (const glob of ['.env', '~/.aws', `${host.workDir}/current/*.pem`]) await runRules('add', 'deny', '--path', glob)
  const targets = ['local.env', 'dotfiles/aws/credentials', 'release/key.pem']
  for (const file of targets) host.writeFile(file, '')
  await expectResult('passes', targets.map(file => createWriteCall(file)))
  for (const [target, link] of [['local.env', '.env'], ['dotfiles/aws', '../home/.aws'], ['release', 'current']]) {
    fs.symlinkSync(path.join(host.workDir, target), path.join(host.workDir, link))
  }
  await expectResult(DENIED, targets.map(file => createWriteCall(file)))
  await expectResult('passes', [createWriteCall('release/notes.md')])
})

test('a relative allow glob without a project ignores the directories above the working directory', async t => {
  const { host, runRules, expectResult } = await setUpHost(t)
  host.writeFile('src/project/.env', '')
  await runRules('add', 'allow', '--path', 'src/**')
  const cwd = 'src/project'
  await expectResult('passes', [createWriteCall('src/main.rs', { cwd }), createWriteCall('crate/src/lib.rs', { cwd }), createWriteCall('lib.rs', { cwd: `${cwd}/src` })])
  await expectResult('asks', [createWriteCall('.env', { cwd }), createWriteCall('../sibling/src/main.rs', { cwd }), createWriteCall('project/.env', { cwd: 'src' })])
})

test('a wildcard name covers directories below the working directory, and not those above it', async t => {
  const { host, runRules, expectResult } = await setUpHost(t, { config: ALLOW_ALL })
  const cwd = '.config/next.js'
  host.writeFile(`${cwd}/README`, '')
  for (const glob of ['*.js', '.*']) await runRules('add', 'deny', '--path', glob)
  await expectResult('passes', [createWriteCall('README', { cwd }), createWriteCall('../notes', { cwd }), { ...createBashCall('ls'), cwd }])
  await expectResult(DENIED, ['a.js', 'lib/a.js/index', '.cache/a', '../other.js/a'].map(file => createWriteCall(file, { cwd })))
})

test('a new deny rule stops the waiting calls that it covers, from the command line or a page', async t => {
  const { host, reviewer, runRules } = await setUpHost(t)
  const page = await connectSocket(t, host)
  const submitCall = async call => ({ client: host.startAsk(call), id: (await reviewer.waitForRequest()).id })
  const [command, file, tool, otherResult] = [await submitCall(createBashCall('git push')), await submitCall(createWriteCall('keys/a')), await submitCall({ toolName: 'mail' }), await submitCall(createBashCall('make'))]

  await runRules('add', 'deny', '--command', 'git push')
  await reviewer.decide(command.id, { kind: 'approve' })
  assert.equal((await command.client.waitForVerdict()).code, DENIED)

  await runRules('add', 'deny', '--path', 'keys')
  assert.equal((await reviewer.waitForFrame('settled', frame => frame.id === file.id)).outcome, 'rule')
  assert.match((await file.client.waitForVerdict()).message, /HITL_DENIED.*deny path `keys`/)

  await page.sendMessage({ type: 'saveRules', rules: [{ action: 'deny', tool: 'mail' }] })
  assert.equal((await tool.client.waitForVerdict()).code, DENIED)

  await reviewer.decide(otherResult.id, { kind: 'approve' })
  assert.equal((await otherResult.client.waitForVerdict()).run, true)
  assert.deepEqual((await readLog(host)).map(entry => entry.result), ['rejected', 'rejected', 'rejected', 'approved'])
})

test('a deny rule added while the host is down stops a restored detached call', async t => {
  const { host, runRules } = await setUpHost(t)
  const calls = {
    command: { arguments: { command: 'git push' }, action: { command: { line: 'git push', shell: 'bash' } } },
    file: { action: { files: [{ path: 'a', resolvedPath: '/keys/a', after: 'x', exact: true }] } },
    other: {},
  }
  const submitAll = () => Array.fromAsync(Object.entries(calls), async ([key, call]) => (await postCall(host, call, { headers: { 'idempotency-key': key } })).json)
  await submitAll()
  await host.stop()
  await runRules('add', 'deny', '--command', 'git push')
  await runRules('add', 'deny', '--path', 'keys')
  await host.start()
  assert.deepEqual((await submitAll()).map(({ code, pending }) => code ?? pending), [DENIED, DENIED, true])
})

const ENV_FILE = 'ABOVE=neighbour-one\nMODE=test\nBELOW=neighbour-two\n'
const readStoreFiles = host => fs.readdirSync(host.stateDir).filter(name => name.startsWith('hitl.db')).map(name => fs.readFileSync(path.join(host.stateDir, name), 'latin1')).join()

test('a denied edit gets the same message whether or not it applies, and its file is never read', async t => {
  const { host, runRules } = await setUpHost(t)
  for (const file of ['.env', 'plain']) host.writeFile(file, ENV_FILE)
  await runRules('add', 'deny', '--path', '.env')
  // With `relatime`, a read updates an access time that is older than the modification time.
  for (const file of ['.env', 'plain']) fs.utimesSync(path.join(host.workDir, file), 1, 2)
  const wasRead = file => fs.statSync(path.join(host.workDir, file)).atimeMs !== 1000
  const getMessages = () => Array.fromAsync([['.env', 'MODE=test'], ['.env', 'MODE=other'], ['.env', 'neighbour'], ['missing/.env', 'a']], async args => (await host.startAsk(createEditCall(...args)).waitForVerdict()).message)

  const messages = await getMessages()
  assert.match(messages[0], /HITL_DENIED/)
  assert.equal(new Set(messages).size, 1)
  assert.deepEqual((await readLog(host)).map(({ kind, headline }) => [kind, path.basename(headline)]), Array(4).fill(['edit', '.env']))
  assert.match((await host.startCli(['explain'], { input: JSON.stringify(createEditCall('.env', 'MODE=other')) }).done).stdout, /by the rule: deny path/)
  assert.equal((await host.startAsk(createEditCall('plain', 'MODE=other')).waitForVerdict()).code, 'HITL_WOULD_FAIL')

  // A client that builds its own `action.files` sends the file contents.
  const files = [{ path: '.env', resolvedPath: '/.env', before: ENV_FILE, after: '', exact: true }]
  assert.equal((await postCall(host, { action: { files } })).json.code, DENIED)
  assert.doesNotMatch(readStoreFiles(host), /neighbour-/)

  await host.stop()
  assert.deepEqual(await getMessages(), messages)
  assert.equal(wasRead('.env'), false)
})

test('a refused edit stores its changed lines and no neighbouring ones', async t => {
  const { host, reviewer } = await setUpHost(t)
  host.writeFile('.env', ENV_FILE)
  const reviewEdit = async respond => {
    const client = host.startAsk(createEditCall('.env', 'MODE=test'))
    const { id } = await reviewer.waitForRequest()
    await respond(id, client)
    await reviewer.waitForFrame('settled', frame => frame.id === id)
  }
  await reviewEdit(id => reviewer.decide(id, { kind: 'reject' }))
  await reviewEdit((_, client) => client.kill())
  for (const text of [ENV_FILE, ENV_FILE.replace('test', 'staging')]) await reviewEdit(id => reviewer.decide(id, { kind: 'modify', files: [{ path: '.env', text }] }))
  assert.match(readStoreFiles(host), /-MODE=test\\n\+MODE=prod/)
  assert.doesNotMatch(readStoreFiles(host), /neighbour-/)
  await reviewEdit(id => reviewer.decide(id, { kind: 'approve' }))
  assert.match(readStoreFiles(host), /neighbour-/)
})

test('saving an equal rule can postpone its expiry but never advance it', async t => {
  const { runRules, listRules } = await setUpHost(t)
  const saveRule = async (...args) => JSON.parse((await runRules('add', 'deny', '--command', 'rm', '--json', ...args)).stdout).expiresAt
  const [day, hour, week] = [await saveRule('--for', '1d'), await saveRule('--for', '1h'), await saveRule('--for', '7d')]
  assert.equal(hour, day)
  assert(week > day)
  assert.deepEqual([await saveRule(), await saveRule('--for', '1h')], [undefined, undefined])
  assert.deepEqual(await listRules(), [{ id: 1, rule: { action: 'deny', command: 'rm' } }])
})

test('revoke prints a command that restores the rule', async t => {
  const { host, runRules, listRules } = await setUpHost(t)
  await runRules('add', 'deny', '--tool', 'a*', '--tool', 'b', '--command', 'git commit -m "it\'s"', '--exact', '--project', '.', '--for', '1h')
  const [savedRule] = await listRules()
  const [, command] = /to undo: hitl (.*)/.exec((await runRules('revoke', '1')).stderr)
  assert.deepEqual(await listRules(), [])
  await startProcess(t, 'sh', ['-c', `"$0" ${command}`, HITL], { env: host.env }).done
  const [restoredRule] = await listRules()
  assert.deepEqual(restoredRule.rule, savedRule.rule)
  assert(restoredRule.expiresAt >= savedRule.expiresAt)
})
