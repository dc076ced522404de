// Tests the manual's examples and links.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { ROOT } from '../support/cleanup.js'
import { HITL, createSandbox, startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { connectReviewer } from '../support/protocol.js'

const pages = fs.globSync(['*.md', 'docs/*.md'], { cwd: ROOT })
const readProjectFile = page => fs.readFileSync(path.join(ROOT, page), 'utf8')
const findCodeBlocks = (page, language) => [...readProjectFile(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(match => match[1])
const stripCodeBlocks = page => readProjectFile(page).replaceAll(/^```[^]*?^```/gm, '')

function runShell(t, host, line, env) {
  const PATH = [path.dirname(HITL), process.env.PATH].join(path.delimiter)
  return startProcess(t, 'sh', ['-c', line], { cwd: host.workDir, env: { ...host.env, PATH, ...env } }).done
}

for (const page of pages) {
  for (const config of findCodeBlocks(page, 'toml')) {
    test(`${page}: a host starts with "${config.split('\n')[0]}"`, async t => {
      assert.ok((await startHost(t, { config })).port)
    })
  }

  for (const transcript of findCodeBlocks(page, 'console')) {
    test(`${page}: "${transcript.split('\n')[0]}" prints what is shown`, async t => {
      const host = await startHost(t)
      for (const step of transcript.split(/^\$ /m).slice(1)) {
        const [line, ...expectedLines] = step.split('\n')
        const { code, stdout, stderr } = await runShell(t, host, line)
        assert.equal(code, 0, stderr)
        assert.match(stdout, new RegExp(`^${expectedLines.join('\n').split('…').map(RegExp.escape).join('.*')}$`))
      }
    })
  }

  test(`${page}: every link resolves`, () => {
    for (const [, file, anchor] of stripCodeBlocks(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page
      assert.ok(fs.existsSync(path.join(ROOT, target)), target)
      if (!anchor) continue
      const headings = [...stripCodeBlocks(target).matchAll(/^#+ (.*)/gm)].map(([, text]) => text.toLowerCase().replaceAll(/[^\p{L}\d -]/gu, '').replaceAll(' ', '-'))
      assert.ok(headings.includes(anchor), `${target}#${anchor}`)
    }
  })
}

test("the protocol's example call is held and decided by its example messages", async t => {
  const host = await startHost(t)
  const reviewer = await connectReviewer(t, host)
  const [curl] = findCodeBlocks('docs/protocol.md', 'sh')
  const [approve, reject, modify, hold] = findCodeBlocks('docs/protocol.md', 'json')[0].trim().split('\n').map(line => JSON.parse(line))
  for (const [decision, code] of [[approve, undefined], [reject, 'HITL_REJECTED'], [modify, 'HITL_REVISED']]) {
    const curlResult = runShell(t, host, curl, { HITL_URL: host.origin, HITL_AGENT_TOKEN: host.readAgentToken() })
    const { id } = await reviewer.waitForRequest()
    for (const message of [hold, decision]) assert.equal((await reviewer.sendUplink({ ...message, id })).status, 200)
    assert.equal(JSON.parse((await curlResult).stdout).code, code)
  }
})

test('both READMEs name the Rust and Node versions that the manifests require', async t => {
  const { stdout } = await startProcess(t, 'cargo', ['metadata', '--no-deps', '--format-version=1'], { cwd: ROOT }).done
  const getRustVersion = name => JSON.parse(stdout).packages.find(item => item.name === name).rust_version
  assert.equal(getRustVersion('xtask'), getRustVersion('hitl'))
  const nodeVersion = JSON.parse(readProjectFile('package.json')).engines.node.replace('>=', '')
  for (const page of ['README.md', 'README.zh.md']) {
    assert.deepEqual(readProjectFile(page).match(/(Rust|Node) [\d.]*\d/g), [`Rust ${getRustVersion('hitl')}`, `Node ${nodeVersion}`], page)
  }
})

test('every command has an example in its help, a line in the manual, and a completion', async t => {
  const sandbox = createSandbox(t)
  const getCliOutput = async (...args) => (await sandbox.startCli(args).done).stdout
  assert.equal(await getCliOutput('--version'), `hitl ${JSON.parse(readProjectFile('package.json')).version}\n`)
  const commands = [...(await getCliOutput('--help')).split('Options:')[0].matchAll(/^ {2}(?!help)(\w+) /gm)].map(match => match[1])
  assert.ok(commands.length >= 14, commands.join())
  const completionResult = await startProcess(t, 'bash', ['-c', `${await getCliOutput('completions', 'bash')}\nCOMP_WORDS=(hitl ''); COMP_CWORD=1; _hitl hitl '' hitl; echo "\${COMPREPLY[@]}"`]).done
  for (const command of commands) {
    assert.match(await getCliOutput(command, '--help'), new RegExp(`Examples?:\n[^]*hitl ${command}`), command)
    assert.ok(readProjectFile('docs/commands.md').includes(`\`${command}`), command)
    assert.ok(completionResult.stdout.split(/\s/).includes(command), command)
  }
})
