// Tests "Always allow" and the Rules tab.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { waitUntilDecidable, getButton, getCard, waitForHidden, hasFocus, waitForText, waitForValue, getTextbox } from './support.js'

async function setUpReview(t, config) {
  const host = await startHost(t, { config })
  const page = await host.openPage()
  const submitCommand = (command, overrides, options) => host.startAsk({ toolName: 'bash', arguments: { command }, ...overrides }, options)
  const assertAllowed = async (...call) => {
    const { run, outcome } = await submitCommand(...call).waitForVerdict()
    assert.deepEqual({ run, outcome }, { run: true, outcome: 'rule' })
  }
  const assertPrompts = async (...call) => {
    const client = submitCommand(...call)
    await waitForValue(getTextbox(page, 'command'), call[0])
    await client.kill()
    await waitForHidden(getCard(page))
  }
  /** Clicks "Always allow" on `command`, calls `editForm`, and saves the rule. */
  const allowAlways = async (command, editForm) => {
    const client = submitCommand(command)
    await getButton(page, 'Always allow…').click()
    await editForm?.()
    await getButton(page, 'Save and approve').click()
    assert.equal((await client.waitForVerdict()).run, true)
    await waitForHidden(getCard(page))
  }
  return { host, page, submitCommand, assertAllowed, assertPrompts, allowAlways }
}

const getRuleRows = page => page.getByRole('region', { name: 'Standing rules' }).getByRole('listitem')

test('always allow suggests rules only for the commands that needed review', async t => {
  const { page, assertAllowed, assertPrompts, allowAlways } = await setUpReview(t, 'bashAllow = ["pwd"]')
  await allowAlways('pwd && git log -3', () => waitForValue(getTextbox(page, 'Command'), 'git log'))
  await assertAllowed('git log -5')
  await assertPrompts('git push')
  await assertPrompts('git log --output=m')
})

test('always allow does not extend to dangerous extra arguments', async t => {
  const { assertAllowed, assertPrompts, allowAlways } = await setUpReview(t)
  await allowAlways('python3 -V')
  await allowAlways("find . -name '*.rs'")
  await assertAllowed('python3 -V')
  await assertPrompts(`python3 -c 'open("m","w")'`)
  await assertPrompts('find . -delete')
})

test('a rule applies in the scope that was chosen', async t => {
  const { host, page, assertAllowed, assertPrompts, allowAlways } = await setUpReview(t)
  const otherDirectory = path.join(host.root, 'elsewhere')
  fs.mkdirSync(otherDirectory)
  const [otherSession, otherProject] = [[{ sessionId: 'other' }], [{ sessionId: 'other' }, { cwd: otherDirectory }]]
  await allowAlways('make a')
  await allowAlways('make b', () => page.getByLabel('This project').check())
  await allowAlways('make c', () => page.getByLabel('Everywhere').check())
  await assertAllowed('make a')
  await assertPrompts('make a', ...otherSession)
  await assertAllowed('make b', ...otherSession)
  await assertPrompts('make b', ...otherProject)
  await assertAllowed('make c', ...otherProject)
})

test('a proposed rule can be edited, shows its expiry and last use, and can be revoked', async t => {
  const { page, assertAllowed, assertPrompts, allowAlways } = await setUpReview(t, 'bashAllow = ["pwd"]')
  await allowAlways('make test', async () => {
    await getTextbox(page, 'Command').fill(' ')
    await getButton(page, 'Save and approve').click()
    await waitForText(page.getByRole('alert'), 'none of them may be blank')
    await getTextbox(page, 'Command').fill('make')
    await page.getByLabel('With more arguments too').check()
    await page.getByLabel('Expiry').selectOption('For 1 hour')
    await page.reload()
  })
  await assertAllowed('make lint')
  await getButton(page, 'Rules').click()
  await waitForText(getRuleRows(page), /Starts withmake.*Expires.*Last used/)
  await waitForText(getRuleRows(page), /pwd.*In the configuration/)
  await getButton(page, 'Revoke').click()
  await getButton(page, 'Undo').waitFor()
  await getButton(page, 'Inbox').click()
  await assertPrompts('make lint')
})

test('always allow moves focus to the scope selector', async t => {
  const { page, submitCommand, assertAllowed } = await setUpReview(t)
  const client = submitCommand('make a')
  await waitUntilDecidable(page)
  await page.keyboard.press('w')
  await waitUntil(() => hasFocus(page.getByLabel('This session')))
  await page.keyboard.press('ArrowDown')
  await getButton(page, 'Save and approve').click()
  await client.done
  await assertAllowed('make a', { sessionId: 'other' })
})

test('the open list shows a rule that was added in a terminal, and its use', async t => {
  const { host, page, assertAllowed } = await setUpReview(t)
  await getButton(page, 'Rules').click()
  await page.getByText('No rules yet').waitFor()
  await host.startCli(['rules', 'add', 'allow', '--command', 'make']).done
  await assertAllowed('make lint')
  await waitForText(getRuleRows(page), /make.*Last used/)
})

test('an edited call is not offered as a rule', async t => {
  const { page, submitCommand } = await setUpReview(t)
  submitCommand('make test', { canEdit: true })
  await getButton(page, 'Always allow…').click()
  await getTextbox(page, 'command').fill('make lint')
  await getButton(page, 'Run my version').waitFor()
  assert.equal(await getButton(page, 'Always allow…').or(getTextbox(page, 'Command')).count(), 0)
})

test('a deny rule added in the page refuses, and the history names it', async t => {
  const { page, submitCommand } = await setUpReview(t)
  await getButton(page, 'Rules').click()
  await getButton(page, 'Add a rule').click()
  await getTextbox(page, 'Path').fill('/a/[')
  await getButton(page, 'Save rule').click()
  await page.getByRole('alert').waitFor()
  await getTextbox(page, 'Path').fill('')
  await getTextbox(page, 'Command').fill('git push')
  await page.getByLabel('Action').selectOption('Deny')
  await getButton(page, 'Save rule').click()
  await waitForText(getRuleRows(page), /Deny.*git push/)
  await getButton(page, 'History').click()
  await page.getByText('No decisions found').waitFor()
  assert.equal((await submitCommand('git push origin').waitForVerdict()).code, 'HITL_DENIED')
  await waitForText(page.getByRole('article'), /Rejected.*By a rule.*deny command `git push`/s)
})

/** Presses `key`, then lets it repeat until the page has had time to handle each repetition. */
async function holdKey(page, key, waitForPage) {
  for (let repetition = 0; repetition < 4; repetition++) {
    await page.keyboard.down(key)
    await waitForPage()
  }
  await page.keyboard.up(key)
}

test('a held Enter or a double-click revokes one rule, and Undo restores it with its expiry', async t => {
  const { host, page, submitCommand } = await setUpReview(t)
  const listRules = async () => (await host.startCli(['rules', '--json']).done).stdout.split('\n').filter(Boolean).map(line => JSON.parse(line))
  for (const args of [['rm', '--for', '1d'], ['dd'], ['mkfs']]) await host.startCli(['rules', 'add', 'deny', '--command', ...args]).done
  const [firstRule, ...otherRules] = await listRules()
  await getButton(page, 'Rules').click()
  await getButton(page, 'Revoke').first().focus()
  await holdKey(page, 'Enter', listRules)
  assert.deepEqual(await listRules(), otherRules)
  await waitForText(getRuleRows(page).first(), /rm.*Revoked.*Undo/)

  await page.keyboard.press('Enter')
  await waitForText(getRuleRows(page).first(), /rm.*Revoke$/)
  assert.deepEqual(await listRules(), [...otherRules, { ...firstRule, id: 4 }])
  assert.equal((await submitCommand('rm x').waitForVerdict()).code, 'HITL_DENIED')

  await getButton(page, 'Revoke').nth(1).click()
  await getButton(page, 'Undo').dispatchEvent('click', { detail: 2 })
  await getButton(page, 'Revoke').last().click()
  await waitUntil(async () => (await listRules()).length === 1)
  assert.equal(await getButton(page, 'Undo').count(), 2)
})

test('a held key removes one proposed rule, and opens the form once', async t => {
  const { page, submitCommand } = await setUpReview(t)
  submitCommand('make a; make b; make c; make d')
  await waitUntilDecidable(page)
  const waitForFrame = () => page.evaluate(() => new Promise(requestAnimationFrame))
  await holdKey(page, 'w', waitForFrame)
  assert.equal(await getTextbox(page, 'Command').count(), 4)
  await getButton(page, 'Leave this rule out').first().focus()
  await holdKey(page, 'Enter', waitForFrame)
  assert.equal(await getTextbox(page, 'Command').count(), 3)
})

for (const scope of ['This session', 'Everywhere']) {
  test(`a relative glob typed on a card starts at its project, in the scope "${scope}"`, async t => {
    const { host, page } = await setUpReview(t)
    for (const project of ['project', 'sibling']) host.writeFile(`src/${project}/.env`, '')
    const submitWrite = (file_path, cwd = 'src/project') => host.startAsk({ toolName: 'write', arguments: { file_path, content: 'x' }, cwd })
    const client = submitWrite('src/main.rs')
    await getButton(page, 'Always allow…').click()
    await page.getByLabel(scope).check()
    await getTextbox(page, 'Path').fill('src/**')
    await getButton(page, 'Save and approve').click()
    assert.equal((await client.waitForVerdict()).run, true)
    assert.equal((await submitWrite('src/lib.rs').waitForVerdict()).outcome, 'rule')
    for (const args of [['.env'], ['../sibling/.env'], ['src/main.rs', 'src/sibling']]) await submitWrite(...args).waitForOutput('stderr', /waiting/)
  })
}

test("the form says when its rules would not cover the card's own call", async t => {
  const { host, page, submitCommand } = await setUpReview(t, 'bashAllow = ["pwd"]')
  const warning = page.getByText('would not cover this call')
  const expectWarnings = async (name, texts) => {
    await getButton(page, 'Always allow…').click()
    for (const [text, state] of texts) {
      await getTextbox(page, name).first().fill(text)
      await warning.waitFor({ state })
    }
  }
  const client = host.startAsk({ toolName: 'write', arguments: { file_path: 'app/[id]/page.tsx', content: 'x' } })
  await expectWarnings('Path', [['app', 'visible'], ['app/**', 'hidden'], ['app/[id]/**', 'visible'], ['app/*/*.tsx', 'hidden']])
  await page.getByText(`A relative path starts at ${host.workDir}.`).waitFor()
  await client.kill()
  await waitForHidden(getCard(page))

  submitCommand('pwd && make test && make lint')
  await expectWarnings('Command', [['make', 'visible'], ['make test', 'hidden']])
  await getButton(page, 'Leave this rule out').last().click()
  await warning.waitFor()
})
