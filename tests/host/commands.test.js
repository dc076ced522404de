// Tests which shell commands a command rule allows, and what the card reports for the others.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { connectReviewer, connectSocket } from '../support/protocol.js'

async function setUpHost(t, config) {
  const host = await startHost(t, { config })
  const reviewer = await connectReviewer(t, host)
  const submitCommand = (command, overrides, toolName = 'bash') => reviewer.getOutcome(host.startAsk({ toolName, arguments: { command, ...overrides } }))
  return {
    host, reviewer, submitCommand,
    assertAllowed: async (...lines) => {
      for (const line of lines) assert.equal((await submitCommand(line)).run, true, line)
    },
    expectPrompt: async line => (await submitCommand(line)).request ?? assert.fail(`${line} did not ask`),
  }
}
const listUncoveredCommands = ({ command }) => command.commands.filter(innerCommand => !innerCommand.covered).map(innerCommand => innerCommand.text)

test('a rule for the first command of a chain does not allow the others', async t => {
  const { assertAllowed, expectPrompt } = await setUpHost(t, 'bashAllow = ["  ls ", "", "git   status"]')
  await assertAllowed('ls -l', ' ls\t-l  ', 'ls | ls && git  status -s', "'ls' # touch m", 'ls \\\n -l')
  for (const line of ['ls && touch m', 'ls; touch m', 'ls & touch m', 'ls\ntouch m', 'ls || touch m', 'ls | touch m']) {
    assert.deepEqual(listUncoveredCommands(await expectPrompt(line)), ['touch m'])
  }
  for (const line of ['lsblk', 'LS', './ls', 'git statuses', 'git']) await expectPrompt(line)
})

test('a substitution inside an allowed command is checked separately', async t => {
  const { assertAllowed, expectPrompt } = await setUpHost(t, 'bashAllow = ["cargo check"]')
  await assertAllowed('cargo check --all $FLAGS "${MORE}" X=1')
  for (const line of ['V=$(touch m) cargo check', 'cargo check "$(touch m)"', 'cargo check <(touch m)', 'cargo check `touch m`', 'if cargo check; then touch m; fi']) {
    assert.deepEqual(listUncoveredCommands(await expectPrompt(line)), ['touch m'])
  }
  for (const line of ['V=1 cargo check', '$CARGO check', 'cargo check $(cargo check)', '(cargo check)', 'time cargo check']) await expectPrompt(line)
})

test('a redirection into a file asks and names it, and quoted text is only text', async t => {
  const { assertAllowed, expectPrompt } = await setUpHost(t, 'bashAllow = ["echo"]')
  await assertAllowed("echo 'a > b'", 'echo hi 2>&1', 'echo hi >/dev/null 2>&-', "echo 'write $(date) && go'", 'echo a\\;b < in.txt')
  for (const operator of ['>', '>>', '>|', '&>', '>&', '<>', '2>']) {
    assert.deepEqual((await expectPrompt(`echo hi ${operator} "notes.txt"`)).command.writes, ['notes.txt'])
  }
  for (const line of ['echo {PATH}>/dev/null', 'echo a &>/dev/null touch m', 'echo < /dev/stdin']) await expectPrompt(line)
  assert.equal((await expectPrompt("echo 'oops")).command.unparsed, 'syntax')
})

test('syntax that the parser cannot handle safely asks, and is reported as unparsed', async t => {
  const { assertAllowed, expectPrompt, submitCommand } = await setUpHost(t, 'bashAllow = ["echo", "cat", "printf", "test"]')
  for (const line of [
    'cat <<"" ', "cat <<-'' ", 'cat <<a$(  ', 'echo a 2147483648>&1', 'echo ~99999999999999999999', `echo ${'${a['.repeat(6)}0${']}'.repeat(6)}`,
    '('.repeat(26), `${'{ '.repeat(600)}echo${'; }'.repeat(600)}`, '( ( touch m ) )', 'echo ${a:-$(touch m)}', 'echo $(( $(touch m) ))',
    "echo '$(touch m)'; echo ${_@P}", 'echo $\\\n{a:-x}', 'echo a\rtouch m',
  ]) {
    assert.equal((await expectPrompt(line)).command.unparsed, 'too-complex', line)
  }
  assert.equal((await expectPrompt(`echo ${'a'.repeat(8192)}`)).command.unparsed, 'too-long')
  assert.equal((await submitCommand('echo hi', {}, 'pwsh')).request.command.unparsed, 'other-shell')
  for (const line of ['echo !(touch m)', "printf -v 'a[$(touch m)]' x", "test -v 'a[$(touch m)]'", "[[ 'a[$(touch m)]' -eq 1 ]]", '((echo) )']) await expectPrompt(line)
  await assertAllowed(`echo ${'a'.repeat(8000)}`, 'printf')
})

test('the card has the description as its title, and shows the command once with where and how it runs', async t => {
  const { host, submitCommand } = await setUpHost(t)
  const { request } = await submitCommand('touch m', { description: 'Make m', workdir: '../b', timeoutMs: 5, run_in_background: true })
  assert.deepEqual([request.title, request.command.cwd], ['bash · Make m', `${host.root}/b`])
  assert.deepEqual(request.fields.map(field => [field.param, field.value]), [['command', 'touch m'], ['workdir', '../b'], ['timeoutMs', '5'], ['run_in_background', 'true']])
  assert.equal((await submitCommand('touch m')).request.title, 'bash')
})

test('a prefix rule does not allow an option that writes a file', async t => {
  const { assertAllowed, expectPrompt } = await setUpHost(t, 'bashAllow = ["git", "sort", "find . -delete"]')
  await assertAllowed('git blame -L1,5 f', 'git commit -m x', 'sort -rk2 f', 'find . -delete -name x')
  for (const line of ['git blame --output=m f', 'git log --output=m', 'sort -ro m f']) await expectPrompt(line)
})

test('"always allow" suggests rules only for the commands that needed review', async t => {
  const { host, assertAllowed, expectPrompt } = await setUpHost(t, 'bashAllow = ["pwd"]')
  const page = await connectSocket(t, host)
  const allowAlways = async (line, rules) => {
    const { suggestedRules = [] } = await expectPrompt(line)
    assert.deepEqual(suggestedRules, rules.map(rule => ({ action: 'allow', ...rule })), line)
    assert.equal(await page.sendMessage({ type: 'saveRules', rules: suggestedRules }), undefined)
  }
  await allowAlways('pwd && git log -3', [{ command: 'git log' }])
  await allowAlways('python3 -V', [{ command: 'python3 -V', exact: true }])
  await allowAlways("find . -name '*.rs'", [{ command: 'find' }])
  await allowAlways('rg --pre=x a', [{ command: 'rg --pre=x a', exact: true }])
  for (const line of ['python3', 'sh -i', 'rm $TARGET', 'echo a > b', 'echo $(date)', 'cp a .git/config']) await allowAlways(line, [])

  await assertAllowed('git log -5', 'git log --oneline -n3 -- src/*.rs', 'python3 "-V"', 'find src -type f -mtime -1', 'rg --pre=x a')
  for (const line of [
    'git push', 'git log --output=m', 'git log --out{put,}=m', 'git log $OPTION', 'git log *', 'python3 -V -c 1',
    `python3 -c 'open("m","w")'`, 'find . -delete', "find . '-exec' touch m ';'", 'find . -fprint m', 'find . -dele\\te',
  ]) await expectPrompt(line)
})
