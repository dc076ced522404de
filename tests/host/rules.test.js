// Tests standing rules: precedence, scope, expiry, protected paths, and the commands that manage rules.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { readLog, connectReviewer, connectSocket } from '../support/protocol.js'

async function setUpHost(t, options) {
  const host = await startHost(t, options)
  const reviewer = await connectReviewer(t, host)
  const runCli = async (...args) => {
    const { code, stdout, stderr } = await host.startCli(args).done
    assert.equal(code, 0, stderr)
    return stdout
  }
  const getOutcome = async call => {
    const { request, run, code } = await reviewer.getOutcome(host.startAsk(call))
    return request ? 'asks' : run ? 'passes' : code
  }
  const assertOutcomes = async cases => {
    for (const [call, expected] of cases) assert.equal(await getOutcome(call), expected, JSON.stringify(call))
  }
  return { host, reviewer, runCli, getOutcome, assertOutcomes }
}
const createBashCall = (command, overrides, workdir) => ({ toolName: 'bash', arguments: { command, workdir }, ...overrides })
const createWriteCall = (file_path, overrides) => ({ toolName: 'write', arguments: { file_path, content: 'x' }, ...overrides })
const DENIED = 'HITL_DENIED'

test('deny overrides ask, ask overrides allow, and a possible match asks', async t => {
  const { assertOutcomes } = await setUpHost(t, { config: `rules = [
    { action = "allow", tool = "*" },
    { action = "ask", command = "git push" },
    { action = "deny", command = "git push --force" },
    { action = "deny", command = "rm" },
    { action = "deny", path = ".env" },
    { action = "ask", tool = "mail_*" },
  ]` })
  await assertOutcomes([
    [createBashCall('git status > out'), 'passes'], [createBashCall('git push'), 'asks'], [createBashCall('git push --force x'), DENIED],
    [createBashCall('ls && /bin/rm x'), DENIED], [createBashCall('echo $(\\rm x)'), DENIED], [createBashCall('rmdir x'), 'passes'],
    [createBashCall('sudo rm x'), 'asks'], [createBashCall("sh -c 'ls;rm x'"), 'asks'], [createBashCall('git -C a push'), 'asks'], [createBashCall('$X y'), 'asks'], [createBashCall('cat <<E\nE'), 'asks'],
    [createWriteCall('a/.env'), DENIED], [createWriteCall('.ENV'), DENIED], [createWriteCall('a.env'), 'passes'], [createBashCall('echo > .env'), DENIED], [createBashCall('cat .env'), 'asks'],
    [{ toolName: 'read', arguments: { paths: ['a', '.env'] } }, 'asks'], [{ toolName: 'mail_send' }, 'asks'], [{ toolName: 'read' }, 'passes'],
  ])
})

test('a deny rule is named to the model, and applies to an edited call too', async t => {
  const { host, reviewer } = await setUpHost(t, { config: 'rules = [{ action = "deny", command = "rm" }]' })
  host.writeFile('m', '')
  const deniedRun = await host.startRun(['rm', 'm']).done
  assert.equal(deniedRun.code, 126)
  assert.match(deniedRun.stderr, /HITL_DENIED.*deny command `rm`/)

  const run = host.startRun(['true'])
  const { id } = await reviewer.waitForRequest()
  const submitEdit = text => reviewer.decide(id, { kind: 'modify', fields: [{ param: 'command', text }] })
  assert.match((await submitEdit('ls; rm m')).json.message, /the edited call matches a deny rule: deny command `rm`/)
  await submitEdit('mv m n')
  await run.done
  assert.deepEqual(fs.readdirSync(host.workDir), ['n'])
})

test('a rule applies to only its session or project, and a path rule only the resolved path', async t => {
  const { host, runCli, assertOutcomes } = await setUpHost(t)
  for (const directory of ['a/src', 'a2', 'b']) fs.mkdirSync(path.join(host.workDir, directory), { recursive: true })
  fs.symlinkSync('../../b', path.join(host.workDir, 'a/src/link'))
  await runCli('rules', 'add', 'allow', '--command', 'make', '--session', 'mine')
  await runCli('rules', 'add', 'allow', '--command', 'touch', '--project', 'a')
  await runCli('rules', 'add', 'allow', '--command', 'cd')
  await runCli('rules', 'add', 'allow', '--path', 'src/**', '--project', 'a')
  await runCli('rules', 'add', 'allow', '--path', '~/notes/*.md')
  const inA = { cwd: 'a' }
  await assertOutcomes([
    [createBashCall('make', { sessionId: 'mine' }), 'passes'], [createBashCall('make'), 'asks'],
    [createBashCall('touch m', inA), 'passes'], [createBashCall('cd src && touch m', inA), 'passes'], [createBashCall('touch m', { cwd: 'a2' }), 'asks'],
    [createBashCall('touch m', inA, '../b'), 'asks'], [createBashCall('touch m', inA, 'src/link'), 'asks'], [createBashCall('cd ../b && touch m', inA), 'asks'], [createBashCall('cd; touch m', inA), 'asks'],
    [createBashCall('cd .. && touch m', { cwd: 'a/src' }), 'passes'], [createBashCall('cd .. && cd .. && touch m', { cwd: 'a/src' }), 'asks'],
    [createBashCall('touch m', { ...inA, action: { command: { line: 'touch m', shell: 'bash' } } }), 'asks'],
    [createWriteCall('src/new/m', inA), 'passes'], [createWriteCall('m', inA), 'asks'], [createWriteCall('src/../../b/m', inA), 'asks'], [createWriteCall('src/link/m', inA), 'asks'],
    [createWriteCall(`${host.home}/notes/a.md`), 'passes'], [createWriteCall(`${host.home}/notes/deep/a.md`), 'asks'],
    [{ toolName: 'other', arguments: { command: 'touch m', path: 'src/m' }, ...inA }, 'asks'],
  ])
})

test('no rule or countdown passes a write to the gate, an agent\'s settings or .git', async t => {
  const config = 'rules = [{ action = "allow", tool = ["write", "bash", "other"] }]\nprotect = [{ tool = "edit", countdown = { seconds = 1, action = "approve" } }]'
  const { host, assertOutcomes } = await setUpHost(t, { config, env: { DSH_HOME: 'moved-dsh' } })
  for (const name of ['.git/config', 'plain']) host.writeFile(name, 'a')
  fs.symlinkSync('.git', path.join(host.workDir, 'innocent'))
  const protectedPaths = [
    '.git/hooks/pre-commit', 'sub/.GIT/config', 'innocent/config', '.claude/settings.json', '.claude/plans/../settings.local.json', '.codex/config.toml',
    '.gemini/settings.json', 'moved-dsh/cordis.patch.yml', `${host.stateDir}/new`, `${host.root}/config.toml`, `${host.home}/.config/hitl/config.toml`,
  ]
  await assertOutcomes([
    ...protectedPaths.map(file => [createWriteCall(file), 'asks']),
    ...['.gitignore', '.github/ci.yml', '.claude/plans/a.md'].map(file => [createWriteCall(file), 'passes']),
    [createBashCall('echo x > .git/config'), 'asks'], [createBashCall('cp a ~/.claude/settings.json'), 'asks'], [createBashCall('touch config', {}, '.git'), 'asks'],
    [createBashCall('cat > .git/config <<E\nE'), 'asks'], [createBashCall('echo x > out'), 'passes'], [{ toolName: 'other', arguments: { path: '.git/config' } }, 'asks'],
  ])
  const getTimeoutVerdict = file_path => host.startAsk({ toolName: 'edit', arguments: { file_path, old_string: 'a', new_string: 'b' } }).waitForVerdict()
  assert.deepEqual((await Promise.all(['.git/config', 'plain'].map(getTimeoutVerdict))).map(verdict => verdict.run), [false, true])
})

test('a path is detected in every form in which a call can name it', async t => {
  const config = 'rules = [{ action = "allow", tool = "*" }, { action = "deny", path = ".env" }, { action = "deny", path = "secrets/" }, { action = "deny", command = "git push" }]'
  const { host, assertOutcomes } = await setUpHost(t, { config })
  const createOtherCall = args => ({ toolName: 'other', arguments: args })
  await assertOutcomes([
    ...[
      `cat /${host.stateDir}/agent-token`, 'cat < .e""nv', 'cd .. && echo x > config.toml', 'cd secrets && cat x', 'cd "$X" && cat x', 'cat secrets', 'cat .en?', 'cat sec*/x',
      "sh -c 'echo x > .git/config'", 'F=.git/config; echo x > $F', 'for f in .git/config; do :; done', 'echo x > .gi?/config', 'git show HEAD:.env', 'git -C . $P', 'env git pu?h',
    ].map(line => [createBashCall(line), 'asks']),
    ...['cd sub && cat x', 'cat < in', 'cat *.rs', 'git diff src/*.rs'].map(line => [createBashCall(line), 'passes']),
    [createOtherCall({ edits: [{ path: '.git/config' }] }), 'asks'], [createOtherCall({ command: 'git push' }), 'asks'], [createOtherCall({ command: 'view' }), 'passes'],
    [{ ...createOtherCall({ list: Array(5000).fill('a') }), cwd: `/${'deep/'.repeat(800)}` }, 'asks'], [createOtherCall({ list: Array(5000).fill('a') }), 'passes'],
  ])
})

test('a deny glob matches every expected path, and an invalid glob is rejected', async t => {
  const { host, runCli, assertOutcomes } = await setUpHost(t, { config: 'rules = [{ action = "allow", tool = "*" }]' })
  for (const glob of ['.env{,.local}', 'k?y', 'É.txt', '中.txt', 'keys/**/*.pem']) await runCli('rules', 'add', 'deny', '--path', glob)
  await assertOutcomes([
    ...['.env', '.env.local', 'kéy', 'é.txt', '中.txt', 'keys/a/b.pem'].map(file => [createWriteCall(file), DENIED]),
    ...['.envy', 'keey', '文.txt'].map(file => [createWriteCall(file), 'passes']),
    [createBashCall('touch .git{,x}/config'), 'asks'], [createBashCall('touch a{,x}/config'), 'passes'],
  ])
  for (const [glob, cause] of [['keys/**.pem', /must be a whole path component/], ['../up/**', /never match/], ['a//b', /never match/], ['?'.repeat(100_000), /over the limit/]]) {
    const { code, stderr } = await host.startCli(['rules', 'add', 'deny', '--path', glob]).done
    assert.equal(code, 2)
    assert.match(stderr, cause)
  }
})

test('a configured rule follows a link to its directory', async t => {
  const { host, assertOutcomes } = await setUpHost(t, { config: '' })
  host.writeFile('real/sub/f', '')
  fs.symlinkSync('real', path.join(host.workDir, 'link'))
  const denials = `{ action = "deny", command = "make", project = "${host.workDir}/link" }, { action = "deny", path = "${host.workDir}/link/sub/*" }`
  host.writeFile('../config.toml', `rules = [{ action = "allow", tool = "*" }, ${denials}]`)
  await host.restart()
  await assertOutcomes([[createBashCall('make', { cwd: 'link' }), DENIED], [createBashCall('make'), 'passes'], [createWriteCall('real/sub/f'), DENIED], [createWriteCall('real/f'), 'passes']])
})

test('a countdown does not approve an edit with no preview, or once a deny rule is added', async t => {
  const { host, reviewer, runCli } = await setUpHost(t, { config: 'protect = [{ tool = "*", countdown = { seconds = 1, action = "approve" } }, { tool = "late", countdown = { seconds = 8, action = "approve" } }]' })
  host.writeFile('binary', Buffer.from([0]))
  const isApproved = async client => (await client.waitForVerdict()).run
  assert.deepEqual(await Promise.all([createWriteCall('binary'), createWriteCall('text')].map(call => isApproved(host.startAsk(call)))), [false, true])
  const client = host.startAsk({ toolName: 'late' })
  const { id } = (await reviewer.waitForFrame('request', frame => frame.request.toolName === 'late')).request
  await reviewer.setHold(id, true)
  await runCli('rules', 'add', 'deny', '--tool', 'late')
  await reviewer.setHold(id, false)
  assert.equal(await isApproved(client), false)
})

test('a rule expires', async t => {
  const { host, runCli, getOutcome } = await setUpHost(t)
  const page = await connectSocket(t, host)
  await runCli('rules', 'add', 'allow', '--tool', 'lasting', '--for', '7d')
  await page.sendMessage({ type: 'saveRules', rules: [{ action: 'allow', tool: 'brief' }], expiresInMs: 1000 })
  await waitUntil(async () => (await getOutcome({ toolName: 'brief' })) === 'asks')
  assert.equal(await getOutcome({ toolName: 'lasting' }), 'passes')
  assert.match(await runCli('rules'), /^ +1 {2}allow tool `lasting` {2}\(last used .*, expires .*\)\n$/)
})

test('a page and the command line list, save and revoke the same rules', async t => {
  const { host, runCli, getOutcome } = await setUpHost(t, { config: 'bashAllow = ["pwd"]' })
  const [page, otherPage] = [await connectSocket(t, host), await connectSocket(t, host)]
  const rule = { action: 'allow', command: 'ls' }
  assert.match((await page.sendMessage({ type: 'saveRules', rules: [rule, { action: 'allow', command: 'a; b' }] })).message, /not a single simple command/)
  assert.equal(await getOutcome(createBashCall('ls')), 'asks')
  await page.sendMessage({ type: 'saveRules', rules: [rule] })
  assert.deepEqual((await otherPage.waitForFrame('rules')).rules, [{ rule: { action: 'allow', command: 'pwd' } }, { id: 1, rule }])

  await host.restart()
  assert.equal((await host.startAsk(createBashCall('pwd && ls')).waitForVerdict()).outcome, 'rule')
  const logEntry = (await readLog(host)).at(-1)
  assert.deepEqual(logEntry.rules, ['allow command `pwd`', 'allow command `ls`'])
  assert.deepEqual((await runCli('rules', '--json')).trim().split('\n').map(line => JSON.parse(line).lastUsedAt), [logEntry.settledAt, logEntry.settledAt])

  await runCli('rules', 'revoke', '1')
  await host.startAsk(createBashCall('ls')).waitForOutput('stderr', /waiting/)
  assert.match((await host.startCli(['rules', 'revoke', '1']).done).stderr, /no saved rule 1/)
})

test('explain reports why a call would pass, ask or be refused, and submits nothing', async t => {
  const { host, runCli } = await setUpHost(t, { config: 'bashAllow = ["ls"]\nrules = [{ action = "deny", command = "rm" }]' })
  assert.equal(await runCli('explain', 'ls', '-l'), 'The call passes, by: allow command `ls`\n')
  assert.equal(await runCli('explain', 'ls; rm x'), 'The call is refused, by the rule: deny command `rm`\n')
  assert.equal(await runCli('explain', 'ls | git log -3'), [
    'The call asks, since no rule allows it', '  allowed  ls', '  no rule  git log -3', '  this rule would allow it: allow command `git log`', '',
  ].join('\n'))
  assert.match(await runCli('explain', 'ls $(ls) > out'), /writes to out[^]*substitution/)
  assert.match(await runCli('explain', '--dsh', 'make'), /delegated to DSH/)
  assert.match((await host.startCli(['explain'], { input: JSON.stringify(createWriteCall('.git/config')) }).done).stdout, /\.git\/config may be protected/)
  assert.deepEqual(await readLog(host), [])
})
