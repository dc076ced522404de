// Tests that each installation method produces a binary that works outside the checkout.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { newPage } from '../support/browser.js'
import { ROOT, createTempDirectory } from '../support/cleanup.js'
import { startProcess } from '../support/process.js'

const runProgram = (program, args, cwd = ROOT) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] })

function installWithCargo(t, ...source) {
  const root = createTempDirectory(t)
  runProgram('cargo', ['install', '--locked', '--root', root, '--target-dir', path.join(ROOT, 'target'), ...source], root)
  return path.join(root, 'bin/hitl')
}

/** Creates a git repository from the working tree, so that uncommitted changes are tested too. */
function createRepository(t) {
  const directory = createTempDirectory(t)
  const files = runProgram('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0')
  for (const file of files.filter(name => name && fs.existsSync(path.join(ROOT, name)))) fs.cpSync(path.join(ROOT, file), path.join(directory, file))
  for (const args of ['init', 'add .', '-c user.name=Test -c user.email=test@example.com commit -m Release']) runProgram('git', args.split(' '), directory)
  return `file://${directory}`
}

function unpackArchive(t) {
  const directory = createTempDirectory(t)
  const [archive, plugin] = runProgram('cargo', ['xtask', 'pack']).trim().split('\n').slice(-2)
  runProgram('tar', ['-xzf', archive, '--strip-components=1', '-C', directory])
  for (const file of ['LICENSE', 'README.md', 'docs/security.md', 'completions/_hitl', 'config.schema.json']) assert.ok(fs.statSync(path.join(directory, file)).size, file)
  assert.match(fs.readFileSync(path.join(directory, 'THIRD-PARTY-NOTICES.txt'), 'utf8'), /^(?=[^]*\nrusqlite v)(?=[^]*\nleptos v)[^]*Permission is hereby granted/)
  assert.match(runProgram('tar', ['-tzf', plugin]), /^(?=[^]*LICENSE)[^]*THIRD-PARTY-NOTICES/)
  return path.join(directory, 'hitl')
}

const INSTALLERS = {
  'the archive': unpackArchive,
  'cargo install from a path': t => installWithCargo(t, '--path', path.join(ROOT, 'host/cli')),
  'cargo install from a git URL': t => {
    // Without this, Cargo would reuse the checkout's build artifacts and not compile the clone.
    runProgram('cargo', ['clean', '--release', '--workspace'])
    return installWithCargo(t, '--git', createRepository(t), 'hitl')
  },
}

for (const [method, install] of Object.entries(INSTALLERS)) {
  test(`${method} holds a command until it is approved in the page`, async t => {
    const binaryPath = install(t)
    const home = createTempDirectory(t)
    const options = { cwd: home, env: { HOME: home, PATH: process.env.PATH } }
    const [link] = await startProcess(t, binaryPath, ['serve', '--port', '0'], options).waitForOutput('stdout', /http\S+(?=\n)/)
    const client = startProcess(t, binaryPath, ['run', '--', 'touch', 'm'], options)
    const page = await newPage(t)
    await page.goto(link)
    const approveButton = page.getByRole('button', { name: 'Approve', exact: true })
    await approveButton.waitFor()
    assert.ok(!fs.existsSync(path.join(home, 'm')))
    await approveButton.click()
    assert.equal((await client.done).code, 0)
    assert.ok(fs.existsSync(path.join(home, 'm')))
  })
}
