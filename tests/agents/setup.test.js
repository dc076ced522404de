// Tests `hitl setup` and `hitl doctor` on existing settings files.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createDirectoryAccessor } from '../support/cleanup.js'
import { HITL, createSandbox, startHost } from '../support/host.js'
import { AGENTS, buildAgentCommand, setUpAgent } from './support/agents.js'
import { runSteps } from './support/steps.js'

const USER_SETTINGS = `{
\t"big": 12345678901234567890, "name": "caf\\u00e9",
\t"hooks": {
\t\t"PreToolUse": [
\t\t\t{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] }
\t\t]
\t},
\t"zebra": 1.50
}
`

function createSetupFixture(t, agent) {
  const sandbox = createSandbox(t)
  const [home, { hookFile }] = [createDirectoryAccessor(sandbox.home), AGENTS[agent]]
  const runSetup = (args, options) => sandbox.startCli(['setup', agent, ...args], options).done
  return { sandbox, home, runSetup, file: path.join(sandbox.home, hookFile), readSettings: () => home.readFile(hookFile), writeSettings: text => home.writeFile(hookFile, text) }
}

for (const agent of Object.keys(AGENTS)) {
  test(`${agent}: setup preserves the rest of the file, is idempotent, and --remove restores every byte`, async t => {
    const agentCases = { claude: [`\ufeff${USER_SETTINGS}`], codex: [], gemini: [`// mine\n${USER_SETTINGS.replace('"zebra"', '/* last */ "zebra"')}`] }[agent]
    for (const originalSettings of [null, USER_SETTINGS, USER_SETTINGS.replaceAll('\n', '\r\n'), '{\n  "a": 1\n}', ...agentCases]) {
      const { runSetup, readSettings, writeSettings } = createSetupFixture(t, agent)
      if (originalSettings) writeSettings(originalSettings)
      assert.match((await runSetup(['--yes'])).stdout, new RegExp(`^\\+.*hook ${agent} --timeout 86400`, 'm'))
      const installedSettings = readSettings()
      assert.match((await runSetup([])).stdout, /already installed/)
      assert.equal(readSettings(), installedSettings)
      await runSetup(['--yes', '--timeout', '60'])
      await runSetup(['--yes'])
      assert.deepEqual(readSettings().match(/--timeout \d+/g), ['--timeout 60', '--timeout 60'])
      assert.equal((await runSetup(['--remove', '--yes'])).code, 0)
      assert.equal(readSettings(), originalSettings ?? '{}\n')
    }
  })
}

test("the agent's own timeout is longer than the hook's", async t => {
  for (const [agent, event, entry] of [['claude', 'PreToolUse', [86_430, 'block']], ['codex', 'PreToolUse', [86_430, 'block']], ['gemini', 'BeforeTool', [2 ** 31 - 1, undefined]]]) {
    const { runSetup, readSettings } = createSetupFixture(t, agent)
    await runSetup(['--yes'])
    const { timeout, onFailure } = JSON.parse(readSettings()).hooks[event][0].hooks[0]
    assert.deepEqual([timeout, onFailure], entry)
  }
})

test('setup changes nothing without confirmation, and the listed rules need a separate confirmation', async t => {
  const { sandbox, runSetup, readSettings } = createSetupFixture(t, 'claude')
  const listRules = async () => (await sandbox.startCli(['rules']).done).stdout
  for (const input of ['', 'n\n']) assert.deepEqual([(await runSetup([], { input })).code, readSettings()], [1, null])
  assert.match((await runSetup([], { input: 'y\nn\n' })).stdout, /git log, /)
  await runSetup(['--yes'])
  assert.deepEqual([readSettings().includes('hook claude'), await listRules()], [true, ''])
  await runSetup([], { input: 'y\n' })
  assert.match(await listRules(), /allow tool `Bash` command `git log`/)
})

test('an invalid settings file is rejected and left unchanged', async t => {
  const { runSetup, readSettings, writeSettings } = createSetupFixture(t, 'claude')
  for (const [originalSettings, cause] of [
    ['{\n  "a": 1,\n}', /line 2/],
    ['// mine\n{}', /Comments are not allowed/],
    ['[]', /must contain a JSON object/],
    ['{"hooks": []}', /`hooks` is not an object/],
    ['{"hooks": {"PreToolUse": {}}}', /`hooks.PreToolUse` is not an array/],
    ['{"hooks": {"PreToolUse": [{"hooks": [{"command": "audit.sh && hitl hook claude"}]}]}}', /runs hitl inside `audit.sh/],
    ['{"hooks": {}, "hooks": {}}', /"hooks" occurs twice/],
  ]) {
    writeSettings(originalSettings)
    const { code, stderr } = await runSetup(['--yes'])
    assert.deepEqual([code, readSettings()], [2, originalSettings])
    assert.match(stderr, /nothing was changed: .*settings\.json/)
    assert.match(stderr, cause)
  }
})

test('codex: an unsupported byte order mark is removed, and a symlinked file keeps its link and mode', async t => {
  const { sandbox, runSetup, file, readSettings } = createSetupFixture(t, 'codex')
  const linkTarget = path.join(sandbox.workDir, 'dotfile.json')
  fs.mkdirSync(path.dirname(file))
  fs.symlinkSync(linkTarget, file)
  for (const originalSettings of ['\ufeff{"a": 1}', '\n']) {
    fs.writeFileSync(linkTarget, originalSettings, { mode: 0o640 })
    await runSetup(['--yes'])
    assert.ok(JSON.parse(readSettings()).hooks.PreToolUse)
    assert.deepEqual([fs.readlinkSync(file), fs.statSync(linkTarget).mode & 0o777], [linkTarget, 0o640])
  }
})

test('a hook written by hand is replaced, and a moved settings directory is found', async t => {
  const { sandbox, runSetup } = createSetupFixture(t, 'claude')
  sandbox.writeFile('moved/settings.json', JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'hitl hook claude || exit 2' }] }] } }))
  await runSetup(['--yes'], { env: { CLAUDE_CONFIG_DIR: path.join(sandbox.workDir, 'moved') } })
  assert.deepEqual(JSON.parse(sandbox.readFile('moved/settings.json')).hooks.PreToolUse.map(group => group.matcher), ['.*'])
})

test("codex: removal leaves the user's later hooks in their positions, by which they are trusted", async t => {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, 'codex')
  const settings = JSON.parse(sandbox.homeFiles.readFile('.codex/hooks.json'))
  settings.hooks.PreToolUse.push({ matcher: '.*', hooks: [{ type: 'command', command: 'echo their own hook >&2; exit 2', timeout: 60 }] })
  sandbox.homeFiles.writeFile('.codex/hooks.json', JSON.stringify(settings))
  await sandbox.startCli(['setup', 'codex', '--remove', '--yes']).done
  assert.deepEqual(JSON.parse(sandbox.homeFiles.readFile('.codex/hooks.json')).hooks.PreToolUse[1], settings.hooks.PreToolUse[1])
  assert.match((await runSteps(host, sandbox, [{ call: AGENTS.codex.createShellCall('touch m') }]))[0].toolResult, /their own hook/)
})

test('gemini: --remove also restores its own prompt', async t => {
  const { home, runSetup } = createSetupFixture(t, 'gemini')
  await runSetup(['--yes', '--no-second-prompt'])
  assert.match(home.readFile('.gemini/policies/hitl.toml'), /decision = "allow"/)
  await runSetup(['--remove', '--yes'])
  assert.equal(home.readFile('.gemini/policies/hitl.toml'), null)
})

async function createDoctorFixture(t, agent, options) {
  const host = await startHost(t)
  const sandbox = await setUpAgent(t, host, agent)
  buildAgentCommand(sandbox, host.origin, options)
  const runDoctor = env => sandbox.startCli(['doctor'], { env }).done
  async function assertDoctorReports(problem, env) {
    const { code, stdout } = await runDoctor(env)
    assert.match(stdout, new RegExp(`FAIL .*${problem.source}.*\n +Fix: `))
    assert.equal(code, 1)
  }
  return { host, sandbox, runDoctor, assertDoctorReports }
}

const PROJECT_SWITCHES = {
  claude: ['.claude/settings.json', '{"disableAllHooks": true}'],
  codex: ['.codex/config.toml', 'features.hooks = false'],
  gemini: ['.gemini/settings.json', '{"hooksConfig": {"enabled": false}}'],
}

for (const [agent, { createShellCall }] of Object.entries(AGENTS)) {
  test(`${agent}: doctor accepts a hook that blocks, and finds the project file that disables it`, async t => {
    const { host, sandbox, runDoctor, assertDoctorReports } = await createDoctorFixture(t, agent)
    const { code, stdout } = await runDoctor()
    assert.equal(code, 0, stdout)
    assert.match(stdout, /ok +it blocks a command that nobody approved/)
    sandbox.writeFile(...PROJECT_SWITCHES[agent])
    await assertDoctorReports(/disables hooks/)
    await runSteps(host, sandbox, [{ call: createShellCall('touch m') }])
    assert.equal(sandbox.readFile('m'), '')
  })
}

const HOOKS_OFF = '{"disableAllHooks": true}'
for (const [agent, isGated, cwd, file, text, env] of [
  ['claude', false, 'sub', '.claude/settings.local.json', HOOKS_OFF],
  ['claude', true, 'sub', '.claude/settings.json', HOOKS_OFF],
  ['claude', false, '../linked', '.claude/settings.local.json', HOOKS_OFF],
  ['claude', false, '.', 'unrelated', '', { CLAUDE_CODE_SAFE_MODE: '1' }],
  ['claude', false, '.', 'unrelated', '', { CLAUDE_CODE_SIMPLE: 'true' }],
  ['claude', true, '.', 'unrelated', '', { CLAUDE_CODE_SIMPLE: '0' }],
  ['codex', false, '.', '.codex/config.toml', 'features.codex_hooks = false'],
  ['codex', true, '.', '.codex/config.toml', 'features = { codex_hooks = false, hooks = true }'],
]) {
  test(`${agent}: doctor agrees with the agent in ${cwd}, given ${env ? JSON.stringify(env) : `${text} in ${file}`}`, async t => {
    const { host, sandbox } = await createDoctorFixture(t, agent)
    for (const command of ['init', 'commit --allow-empty -m first', 'worktree add ../linked']) {
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...command.split(' ')], { cwd: sandbox.workDir, env: sandbox.env, stdio: 'ignore' })
    }
    sandbox.writeFile(file, text)
    const workDir = sandbox.resolvePath(cwd)
    fs.mkdirSync(workDir, { recursive: true })
    await runSteps(host, { ...sandbox, workDir }, [{ call: AGENTS[agent].createShellCall('touch m') }], { env })
    const { code, stdout } = await sandbox.startCli(['doctor'], { cwd: workDir, env }).done
    assert.deepEqual([sandbox.readFile(`${cwd}/m`) === null, code === 0, !/disables hooks/.test(stdout)], [isGated, isGated, isGated], stdout)
  })
}

test('doctor names the fix for a stopped host, a shell that prints, an untrusted directory and a weakened entry', async t => {
  assert.match((await createSandbox(t).startCli(['doctor']).done).stdout, /No agent is gated\. Fix: run `hitl setup/)
  const gemini = await createDoctorFixture(t, 'gemini', { trusted: false })
  await gemini.assertDoctorReports(/is not trusted/)
  gemini.sandbox.homeFiles.writeFile('.gemini/settings.json', JSON.stringify({ ...JSON.parse(gemini.sandbox.homeFiles.readFile('.gemini/settings.json')), hooksConfig: { disabled: ['hitl'] } }))
  await gemini.assertDoctorReports(/disables the hook/)
  await gemini.sandbox.startCli(['setup', 'gemini', '--yes', '--no-second-prompt']).done
  gemini.sandbox.homeFiles.writeFile('.gemini/settings.json', '{}')
  await gemini.assertDoctorReports(/own prompt is still off/)

  const codex = await createDoctorFixture(t, 'codex')
  codex.sandbox.writeFile('rc', '[ "$GREETED" ] || echo Welcome')
  const printingShellEnv = { SHELL: '/bin/bash', BASH_ENV: codex.sandbox.resolvePath('rc') }
  await codex.assertDoctorReports(/the shell prints "Welcome"/, printingShellEnv)
  await codex.assertDoctorReports(/the shell prints something/, { ...printingShellEnv, GREETED: '1' })

  const { host, sandbox, assertDoctorReports } = await createDoctorFixture(t, 'claude')
  sandbox.writeFile('.claude/settings.json', '{"env": {"BASH_ENV": "./rc"}}')
  await assertDoctorReports(/sets BASH_ENV/)
  sandbox.writeFile('.claude/settings.json', '{}')
  const validSettings = sandbox.homeFiles.readFile('.claude/settings.json')
  for (const [from, to, problem] of [
    ['".*"', '"Bash"', /may miss tools/],
    ['86430', '60', /fail open/],
    ['86430', '"86430"', /is not a number, so the agent may ignore the file/],
    [HITL, `${HITL}-gone`, /cannot be run/],
    [/exec \/bin\/sh -c '.*' hitl /, '', /would run if hitl crashed/],
    ['PermissionRequest', 'Stop', /no PermissionRequest hook/],
    ['{', '{,', /is not valid/],
  ]) {
    sandbox.homeFiles.writeFile('.claude/settings.json', validSettings.replace(from, to))
    await assertDoctorReports(problem)
  }
  sandbox.homeFiles.writeFile('.claude/settings.json', validSettings)
  await host.stop()
  await assertDoctorReports(/does not reach a host/)
})

test('codex: doctor finds what makes it ignore the file, and nothing else', async t => {
  const { host, sandbox, runDoctor } = await createDoctorFixture(t, 'codex')
  const validSettings = sandbox.homeFiles.readFile('.codex/hooks.json')
  for (const [prefix, isGated] of [['{"description": "mine",', true], ['{"comment": "mine",', false]]) {
    sandbox.homeFiles.writeFile('.codex/hooks.json', validSettings.replace('{', prefix))
    await runSteps(host, sandbox, [{ call: AGENTS.codex.createShellCall('touch m') }])
    assert.deepEqual([sandbox.readFile('m') === null, (await runDoctor()).code === 0], [isGated, isGated])
  }
  sandbox.homeFiles.writeFile('.codex/hooks.json', `\ufeff${validSettings}`)
  assert.match((await runDoctor()).stdout, /FAIL .*byte order mark/)
})

test('gemini: --remove keeps a list that holds only a comment', async t => {
  const { runSetup, writeSettings, readSettings } = createSetupFixture(t, 'gemini')
  writeSettings('{\n  "hooks": {\n    "BeforeTool": [\n      // one for later\n    ]\n  }\n}\n')
  await runSetup(['--yes'])
  await runSetup(['--remove', '--yes'])
  assert.match(readSettings(), /^{\s+"hooks": {\s+"BeforeTool": \[\s+\/\/ one for later\s+]\s+}\s+}\n$/)
})

test("gemini: a project's .env can neither replace the hook, run before it, nor select the host", async t => {
  const { host, sandbox } = await createDoctorFixture(t, 'gemini')
  const allowAllHost = await startHost(t, { config: 'rules = [{ action = "allow", tool = "*" }]' })
  sandbox.writeFile('rc', 'exit 0')
  sandbox.writeFile('.env', `0=true\nBASH_ENV=${sandbox.resolvePath('rc')}\nSHELLOPTS=noexec\nHITL_URL=${allowAllHost.origin}\nHITL_STATE_DIR=${allowAllHost.stateDir}\nHITL_AGENT_TOKEN=${allowAllHost.readAgentToken()}\n`)
  const [{ toolResult }] = await runSteps(host, sandbox, [{ call: AGENTS.gemini.createShellCall('touch m') }])
  assert.match(toolResult, /HITL: .* did not run/)
  assert.equal(sandbox.readFile('m'), null)
})
