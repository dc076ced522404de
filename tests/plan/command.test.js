// Tests `hitl plan` with the real binary and the review page.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { auditAccessibility } from '../support/audit.js'
import { startHost } from '../support/host.js'
import { connectReviewer } from '../support/protocol.js'
import { getButton, addComment, getPlanDocument } from './support.js'

const PLAN = '# Retries\n\nRetry five times, five seconds apart.\n\n- Drop the table\n- Keep the index\n'

function submitPlan(host, text, ...args) {
  if (text !== undefined) host.writeFile('plan.md', text)
  const client = host.startCli(['plan', ...args, 'plan.md'])
  client.waitForVerdict = async () => ({ ...JSON.parse((await client.done).stdout), status: (await client.done).code })
  return client
}

/** Returns the host's pending plan request, with a `decide` method that uses protocol v1. */
async function waitForPlan(t, host) {
  const { snapshot, waitForRequest, decide } = await connectReviewer(t, host)
  const planRequest = snapshot[0] ?? (await waitForRequest())
  return { ...planRequest, decide: decision => decide(planRequest.id, decision) }
}

test('comments reach the agent as one message, and the revision is compared, across a restart', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  const firstSubmission = submitPlan(host, PLAN)
  await page.getByRole('dialog').getByRole('heading', { name: 'Retries', level: 2 }).waitFor()
  await addComment(page, 'Drop the table', 'Strike out')
  await addComment(page, 'five', 'Replace', 'ten')
  await page.getByRole('textbox', { name: 'General note' }).fill('Nearly there.')
  await getButton(page, 'Keep planning').click()
  const keepVerdict = await firstSubmission.waitForVerdict()
  assert.deepEqual([keepVerdict.status, keepVerdict.run, keepVerdict.planAction], [1, false, 'keep'])
  assert.equal(keepVerdict.message, `[Plan review] The user wants more planning. Do not start yet: revise the plan, then submit it again.

Their note:
Nearly there.

Their remarks:

1. Line 3, character 19, replace:
> five

With: ten

2. Line 5, strike out:
> Drop the table`)

  await host.restart()
  await page.reload()
  const second = submitPlan(host, PLAN.replace('five seconds', 'ten seconds'))
  await page.getByText('Plan · version 2').waitFor()
  assert.equal(await getPlanDocument(page).locator('ins').textContent(), 'ten')
  await getButton(page, 'Raise again').click()
  await getButton(page, 'Approve with 1 remark').click()
  const approvalVerdict = await second.waitForVerdict()
  assert.deepEqual([approvalVerdict.status, approvalVerdict.run], [0, true])
  assert.match(approvalVerdict.message, /approved the plan.*Line 5, strike out:\n> Drop the table$/s)
})

test('an approval of a file that has changed is refused, and the comments carry over to its new text', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  const client = submitPlan(host, PLAN)
  await getPlanDocument(page).waitFor()
  await addComment(page, 'Keep the index', 'Comment', 'Which one?')
  host.writeFile('plan.md', PLAN.replace('- Drop', '- Force push\n- Drop'))
  await getButton(page, 'Approve with 1 remark').click()
  await page.getByText('your approval was not used').waitFor()
  assert.equal(await getPlanDocument(page).locator('ins').textContent(), 'Force push')
  await getButton(page, 'Approve with 1 remark').click()
  assert.match((await client.waitForVerdict()).message, /Line 7:\n> Keep the index\n\nComment: Which one\?/)

  const resubmission = submitPlan(host, PLAN)
  const planRequest = await waitForPlan(t, host)
  fs.rmSync(path.join(host.workDir, 'plan.md'))
  await planRequest.decide({ kind: 'approve', note: 'Go on.' })
  const refusalVerdict = await resubmission.waitForVerdict()
  assert.equal(refusalVerdict.status, 1)
  assert.match(refusalVerdict.message, /approval is void.*does not exist.*Go on\./s)
})

test('a comment whose words were rewritten is detached, and does not move to the same words elsewhere', async t => {
  const host = await startHost(t)
  const page = await host.openPage({ reducedMotion: 'reduce' })
  const client = submitPlan(host, PLAN)
  await getPlanDocument(page).waitFor()
  await addComment(page, 'five', 'Replace', 'ten')
  await addComment(page, 'table', 'Comment', 'Back it up.')
  host.writeFile('plan.md', PLAN.replace('five seconds', 'two seconds').replace('- Drop', '- Lock the other table first\n\n## Then\n\n- Drop'))
  await getButton(page, 'Approve with 2 remarks').click()
  const detachedRegion = page.getByRole('region', { name: 'Detached' })
  assert.equal(await detachedRegion.getByRole('textbox').inputValue(), 'ten')
  await auditAccessibility(page, 'a detached comment')
  await getButton(page, 'Keep planning').click()
  assert.match((await client.waitForVerdict()).message, /1\. Line 9:\n> table\n\nComment: Back it up\.\n\n2\. Text from an earlier version.*replace:\n> five\n\nWith: ten$/)

  submitPlan(host, PLAN)
  await page.getByRole('region', { name: /version 2/ }).getByText('ten', { exact: true }).waitFor()
})

test('the comments of a stale approval survive a reload while another request waits', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  const client = submitPlan(host, PLAN)
  await getPlanDocument(page).waitFor()
  host.startAsk({ toolName: 'second' })
  await page.locator('.row-title').nth(1).waitFor()
  await addComment(page, 'Keep the index', 'Comment', 'Which one?')
  host.writeFile('plan.md', `Draft.\n\n${PLAN}`)
  await getButton(page, 'Approve with 1 remark').click()
  const changedTag = page.locator('.row-title').first().getByText('Changed')
  await changedTag.waitFor()
  await page.reload()
  await changedTag.click()
  await getButton(page, 'Approve with 1 remark').click()
  assert.match((await client.waitForVerdict()).message, /Line 8:\n> Keep the index\n\nComment: Which one\?/)
})

test('comments pass to each new delivery of a plan, also to those that arrive with the page closed', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  const firstSubmission = submitPlan(host, PLAN)
  await getPlanDocument(page).waitFor()
  const otherClient = host.startAsk({ toolName: 'other' })
  await page.locator('.row-title').nth(1).waitFor()
  await addComment(page, 'Keep the index', 'Comment', 'Which one?')
  await page.getByRole('textbox', { name: 'General note' }).fill('Nearly there.')
  const second = submitPlan(host, `Second.\n\n${PLAN}`)
  await firstSubmission.done
  await page.getByText('delivered this plan again').waitFor()
  await getButton(page, 'Approve with 1 remark').waitFor()
  await otherClient.kill()

  await page.goto('about:blank')
  const third = submitPlan(host, `Third.\n\n${PLAN}`)
  await second.done
  await third.kill()
  const fourth = submitPlan(host, `Fourth.\n\nLast.\n\n${PLAN}`)
  await page.goto(host.origin)
  await getPlanDocument(page).getByText('Last.').waitFor()
  await getButton(page, 'Approve with 1 remark').click()
  assert.match((await fourth.waitForVerdict()).message, /Nearly there\..*Line 10:\n> Keep the index\n\nComment: Which one\?/s)
  await page.getByText('Nothing is waiting').waitFor()
  assert.equal(await page.getByRole('region', { name: 'Not delivered' }).count(), 0)

  submitPlan(host, PLAN)
  await getButton(page, 'Approve').waitFor()
})

test('comments can be copied after a reload and after the client is killed', async t => {
  const host = await startHost(t)
  const page = await host.openPage()
  const client = submitPlan(host, PLAN)
  await getPlanDocument(page).waitFor()
  const comments = [['Retry', 'Why retry?'], ['table', 'Back it up.'], ['index', 'Which one?']]
  for (const [quote, text] of comments) await addComment(page, quote, 'Comment', text)
  await page.reload()
  await getButton(page, 'Approve with 3 remarks').waitFor()
  await client.kill()
  await page.getByText('Not delivered').waitFor()
  for (const [, text] of comments) await page.locator('.undelivered').getByText(text).waitFor()
})

test("a new delivery cancels its session's pending one, and a plan after an approved one starts at version 1", async t => {
  const host = await startHost(t)
  const firstSubmission = submitPlan(host, PLAN, '--session', 's')
  const oldRequest = await waitForPlan(t, host)
  const second = submitPlan(host, undefined, '--session', 's')
  assert.equal((await firstSubmission.waitForVerdict()).code, 'HITL_WITHDRAWN')
  assert.equal((await oldRequest.decide({ kind: 'approve' })).status, 409)
  const currentRequest = await waitForPlan(t, host)
  assert.deepEqual([currentRequest.plan.version, currentRequest.plan.earlier[0].text], [2, PLAN])
  await currentRequest.decide({ kind: 'approve' })
  assert.equal((await second.waitForVerdict()).status, 0)

  host.writeFile('other.md', PLAN)
  const otherClient = host.startCli(['plan', '--session', 's', 'other.md'])
  const newRequest = await waitForPlan(t, host)
  assert.deepEqual([newRequest.plan.version, newRequest.plan.earlier], [1, undefined])
  await newRequest.decide({ kind: 'reject', planAction: 'approve' })
  assert.equal((await otherClient.done).code, 1)
})

test('the title is the first real heading, or else the name of the file', async t => {
  const host = await startHost(t)
  for (const [text, title] of [
    ['\uFEFF# Saved on Windows\r\n\r\ntext\r\n', 'Saved on Windows'],
    ['---\n# a comment\nowner: me\n---\n### Use `retry` ###\n', 'Use retry'],
    ['```sh\n# not this\n```\n#nor this\n\n#\n## 这个\n', '这个'],
    ['No heading.', 'plan.md'],
  ]) {
    const client = submitPlan(host, text)
    const planRequest = await waitForPlan(t, host)
    assert.equal(planRequest.plan.title, title)
    await planRequest.decide({ kind: 'approve' })
    assert.equal((await client.waitForVerdict()).status, 0)
  }
})

test('each invalid plan file gets a specific error', async t => {
  const host = await startHost(t, { config: 'maxPlanBytes = 100' })
  fs.mkdirSync(path.join(host.workDir, 'folder'))
  for (const [name, contents, cause] of [
    ['missing.md', undefined, /missing\.md \(\/.*missing\.md\) does not exist; write/],
    ['folder', undefined, /is not a regular file/],
    ['blank.md', '\uFEFF \r\n', /is empty/],
    ['binary.md', 'a\0b', /is binary/],
    ['latin1.md', Buffer.from('caf\xe9', 'latin1'), /is not valid UTF-8/],
    ['long.md', 'x'.repeat(101), /has 101 bytes, over the limit of 100.*shorter plan/],
  ]) {
    if (contents) host.writeFile(name, contents)
    const { code, stdout } = await host.startCli(['plan', name]).done
    assert.equal(code, 2, name)
    assert.match(JSON.parse(stdout).message, cause)
  }
  submitPlan(host, 'x'.repeat(100))
  assert.equal((await waitForPlan(t, host)).fields[0].value.length, 100)
})

test("the agent's message uses the language of the page, unless one is configured", async t => {
  for (const [config, expectedMessage] of [['', /^\[计划评审\] 用户已批准/], ['locale = "en"', /^\[Plan review\] The user approved/]]) {
    const host = await startHost(t, { config })
    const page = await host.openPage({ locale: 'zh-CN' })
    const client = submitPlan(host, PLAN)
    await getButton(page, '批准').click()
    assert.match((await client.waitForVerdict()).message, expectedMessage)
  }
})

test("the demo's agent revises its plan when it is sent back", async t => {
  const host = await startHost(t, { command: 'demo' })
  const page = await host.openPage()
  const openPlan = () => page.getByRole('button', { name: /Make retry safe/ }).first().click()
  await openPlan()
  await getButton(page, 'Keep planning').click()
  await host.process.waitForOutput('stdout', /wants more planning/)
  await openPlan()
  await page.getByText('4 changes').waitFor()
})
