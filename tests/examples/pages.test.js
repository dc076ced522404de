// Tests the plain HTML and React example pages.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import esbuild from 'esbuild'
import { getButton, getCard, getCssValue, getReasonBox, waitForText, getTextbox } from '../browser/support.js'
import { newPage, serveBlankPage } from '../support/browser.js'
import { ROOT, createTempDirectory } from '../support/cleanup.js'
import { startHost } from '../support/host.js'

const readProjectFile = file => fs.readFileSync(path.join(ROOT, file), 'utf8')

test('the plain page decides a real call, under the policy that the docs give', async t => {
  const servedFiles = ['examples/html/index.html', 'examples/html/connect.js', 'examples/html/style.css', 'dist/client.js']
  const origin = await serveBlankPage(t, { csp: null, files: Object.fromEntries(servedFiles.map(file => [`/${file}`, readProjectFile(file)])) })
  const host = await startHost(t, { config: readProjectFile('examples/html/hitl.toml').replace('http://127.0.0.1:8000', origin) })
  const page = await newPage(t)
  await page.goto(`${origin}/examples/html/index.html`)
  assert(readProjectFile('docs/embedding.md').includes(await page.locator('meta[http-equiv]').getAttribute('content')))
  await page.getByLabel('Review link').fill(host.reviewUrl)
  await getButton(page, 'Connect').click()
  const run = host.startRun(['touch', 'm'])
  assert.equal(await getCssValue(getButton(getCard(page), 'Approve'), 'backgroundColor'), 'rgb(79, 70, 229)')
  await getButton(getCard(page), 'Approve').click()
  assert.equal((await run.done).code, 0)
  assert.equal(host.readFile('m'), '')
})

test('the React app imports the packed elements with their types, and gets its decisions', async t => {
  const appDirectory = createTempDirectory(t)
  const modulesDirectory = path.join(appDirectory, 'node_modules')
  const runProgram = (program, ...args) => execFileSync(program, args, { cwd: appDirectory, encoding: 'utf8' })
  fs.cpSync(path.join(ROOT, 'examples/react'), appDirectory, { recursive: true, filter: file => !file.endsWith('node_modules') })
  fs.mkdirSync(path.join(modulesDirectory, 'dsh-hitl-rs'), { recursive: true })
  for (const name of ['react', 'react-dom', '@types']) fs.symlinkSync(path.join(import.meta.dirname, 'node_modules', name), path.join(modulesDirectory, name))
  runProgram('pnpm', '--dir', ROOT, 'pack', '--out', path.join(appDirectory, 'package.tgz'))
  runProgram('tar', '-xzf', 'package.tgz', '--strip-components=1', '-C', 'node_modules/dsh-hitl-rs')

  runProgram(process.execPath, path.join(ROOT, 'tests/node_modules/typescript/bin/tsc'))
  // Server-side rendering imports the module without a `window` global.
  runProgram(process.execPath, '--input-type=module', '--eval', 'import "dsh-hitl-rs/elements"')
  const { outputFiles } = await esbuild.build({ absWorkingDir: appDirectory, entryPoints: ['app.tsx'], bundle: true, format: 'esm', write: false })
  const page = await newPage(t)
  await page.goto(await serveBlankPage(t, { csp: null, files: { '/': readProjectFile('examples/react/index.html'), '/app.js': outputFiles[0].text } }))

  await getTextbox(page, 'to').fill('team@example.com')
  await getButton(page, 'Run my version').click()
  await waitForText(page.locator('[data-line]').first(), 'retries')
  await getReasonBox(page).fill('too many')
  await getButton(page, 'Reject').click()
  await page.getByText('All decided.').waitFor()
  assert.deepEqual(await page.getByRole('listitem').allInnerTexts(), [
    'email: {"kind":"modify","fields":[{"param":"to","text":"team@example.com"}]}',
    'limits: {"kind":"reject","feedback":"too many"}',
  ])
})
