// Tests installing the package from each source that DSH supports, with no build step, and alongside the plugins that it replaces.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import test from 'node:test'
import { ROOT, createDirectoryAccessor, createTempDirectory } from '../support/cleanup.js'
import { createBashCall, bootDsh, getCard, installDsh, packPlugin, clickCardButton, sendSlashCommand, createWriteCall } from './support/dsh.js'

function unpackPlugin(t) {
  const directory = createTempDirectory(t)
  execFileSync('tar', ['-xzf', packPlugin(t), '--strip-components=1', '-C', directory])
  return directory
}

function createGitRepository(t) {
  const directory = unpackPlugin(t)
  const runGit = (...args) => execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: directory })
  runGit('init', '--quiet')
  runGit('add', '.')
  runGit('commit', '--quiet', '--message=Release')
  return `git+file://${directory}`
}

test('the package has no script and no dependency, and ships all that its manifest names', t => {
  const directory = unpackPlugin(t)
  const manifest = JSON.parse(createDirectoryAccessor(directory).readFile('package.json'))
  assert.deepEqual(Object.keys(manifest).filter(key => /scripts|dependencies/i.test(key)), [])
  // With `engines.dsh`, a DSH outside the range would skip the plugin and run tools ungated.
  assert.deepEqual(Object.keys(manifest.engines), ['node'])
  for (const file of [manifest.main, manifest.exports['./conflict-check'], manifest.types, manifest.icon, manifest.exports['./client'], manifest.dsh.bundle.patch]) {
    assert(fs.existsSync(path.join(directory, file)), file)
  }
  for (const language of ['en', 'zh']) {
    const script = `JSON.stringify(Object.keys(require('dsh-hitl-rs/locale/${language}.json').meta))`
    assert.deepEqual(JSON.parse(execFileSync(process.execPath, ['--print', script], { cwd: directory })), ['title', 'description'])
  }
})

for (const [sourceName, createSource] of [['a tarball', packPlugin], ['a directory', () => ROOT], ['a git URL', createGitRepository]]) {
  test(`installed from ${sourceName}, it gates a headless run, which has no reviewer`, async t => {
    const dsh = await installDsh(t, { profile: 'headless', source: createSource(t), homeName: 'ends in a space ' })
    fs.writeFileSync(path.join(dsh.profileDir, 'cordis.patch.yml'), '- {id: hitl, config: {protect: [{tool: glob}]}}\n')
    const workDir = createTempDirectory(t)
    const script = dsh.createScript(['glob', { pattern: '*' }], createWriteCall('f', 'new'), createBashCall('touch m'))
    const { code, stderr } = await dsh.startCli(['--profile', 'headless', script.prompt], { cwd: workDir }).done
    assert.equal(code, 0, stderr)
    assert.match(script.toolResults[0], /HITL_UNAVAILABLE/)
    assert.match(script.toolResults[1], /^Error/)
    assert(fs.existsSync(path.join(dsh.home, 'hitl/hitl.db')))
    assert.deepEqual(['f', 'm'].map(createDirectoryAccessor(workDir).readFile), [null, ''])
  })
}

/** Creates a stub with the name and registrations of a plugin that this package replaces. */
function createStubPlugin(t, name, id, source) {
  const directory = createTempDirectory(t)
  const manifest = { name, version: '1.0.0', type: 'module', main: 'index.js', dsh: { bundle: { patch: './patch.yml' } } }
  createDirectoryAccessor(directory).writeFile('package.json', JSON.stringify(manifest))
  createDirectoryAccessor(directory).writeFile('patch.yml', JSON.stringify([{ insert: [{ id, name }] }]))
  createDirectoryAccessor(directory).writeFile('index.js', source)
  return directory
}

/** Stops DSH, runs the `dsh plugin` command at the end of `message`, and restarts DSH. */
async function runSuggestedCommand(dsh, message) {
  await dsh.process.kill('SIGTERM')
  const { code, stdout, stderr } = await dsh.startCli(/dsh (plugin .*?)\.?$/.exec(message)[1].split(' ')).done
  assert.equal(code, 0, stdout + stderr)
  await bootDsh(dsh)
}

test('with dsh-edit-approval still installed, DSH runs, the user is warned, and that plugin keeps its commands', async t => {
  const dsh = await installDsh(t)
  await dsh.addPlugin(createStubPlugin(t, 'dsh-edit-approval', 'edit-approval', `
    export const inject = ['commands']
    export function apply(ctx) {
      const handler = () => ({ kind: 'success', text: 'The older plugin answers.' })
      ctx.commands.register({ name: 'approval-edit', description: 'Older', input: { hint: 'status' }, handler })
    }`))
  const session = await (await bootDsh(dsh)).createSession()
  const page = await session.openPage(t)
  await page.getByRole('alert').getByText(/remove dsh-edit-approval/).waitFor()
  await dsh.process.waitForOutput('stderr', /dsh-edit-approval is still installed/)
  const script = await session.runSteps(createWriteCall('f', 'new'))
  await getCard(page).waitFor()
  await clickCardButton(page, 'Approve')
  await script.waitForEnd()
  await sendSlashCommand(page, '/approval-edit status')
  await page.getByText('The older plugin answers.').waitFor()
})

test('with dsh-plugin-better-plan still installed, DSH runs, the user is warned, and that plugin keeps its tool', async t => {
  const dsh = await installDsh(t)
  await dsh.addPlugin(createStubPlugin(t, '@huanlin/dsh-plugin-better-plan', '@huanlin/dsh-plugin-better-plan', `
    const output = { schema: { type: 'object' }, render: () => [{ type: 'text', text: 'The older plugin answers.' }] }
    const tool = { name: 'exit_plan_mode', description: 'Older', parameters: { type: 'object' }, output, execute: async () => ({}) }
    export const apply = ctx => void ctx.on('agent/created', ({ agent }) => void agent.ctx.tools.register(tool))`))
  const session = await (await bootDsh(dsh)).createSession()
  const page = await session.openPage(t)
  const notice = await page.getByRole('alert').getByText(/better-plan is still installed/).textContent()
  const callPlanTool = async () => (await (await (await dsh.createSession()).runSteps(['exit_plan_mode', { path: 'plan.md' }])).waitForEnd())[0]
  assert.equal(await callPlanTool(), 'The older plugin answers.')
  assert.doesNotMatch(dsh.process.stderr, /cannot set up/)

  await page.close()
  await runSuggestedCommand(dsh, notice)
  assert.match(await callPlanTool(), /plan mode is off/)
})

/** Approves a command under the mount that `dsh-hitl` was configured with. */
async function assertMountApplies(t, dsh) {
  const session = await dsh.createSession()
  const reviewer = await dsh.connectReviewer(t)
  const script = await session.runSteps(createBashCall('touch m'))
  assert.equal((await reviewer.decideNext('approve')).title, 'As before')
  await script.waitForEnd()
  assert.equal(session.readFile('m'), '')
}

test('added after dsh-hitl, the plugin takes over its row and configuration', async t => {
  const dsh = await installDsh(t, { source: createStubPlugin(t, 'dsh-hitl', 'hitl', 'export function apply() {}') })
  dsh.configure({ protect: [{ tool: 'bash', title: 'As before' }] })
  await dsh.addPlugin(packPlugin(t))
  await assertMountApplies(t, await bootDsh(dsh))
})

test('when dsh-hitl is added later and takes the row, calls are refused with a command that restores the gate', async t => {
  const dsh = await installDsh(t)
  dsh.configure({ protect: [{ tool: 'bash', title: 'As before' }] })
  await dsh.addPlugin(createStubPlugin(t, 'dsh-hitl', 'hitl', 'export function apply() {}'))
  const session = await (await bootDsh(dsh)).createSession()
  await dsh.process.waitForOutput('stderr', /^hitl: dsh-hitl has replaced dsh-hitl-rs/m)
  const page = await session.newPage(t)
  await page.goto(dsh.origin)
  await page.getByRole('alert').getByText(/dsh-hitl has replaced dsh-hitl-rs/).waitFor()
  await page.close()
  const [refusal] = await (await session.runSteps(createBashCall('touch m'))).waitForEnd()
  assert.equal(session.readFile('m'), null)
  await runSuggestedCommand(dsh, refusal)
  await assertMountApplies(t, dsh)
})
