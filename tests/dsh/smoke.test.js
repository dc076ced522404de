// Tests the main flows on each older DSH release. The other test files use the current release.
import assert from 'node:assert/strict'
import test from 'node:test'
import { getPlanDocument } from '../plan/support.js'
import { waitUntil } from '../support/cleanup.js'
import { createBashCall, getCard, clickCardButton, sendSlashCommand, startDsh, createWriteCall } from './support/dsh.js'
import { NPM_VERSION } from './support/releases.js'

const PLAN_FILE = 'docs/plans/2030-01-02-retries.md'

for (const version of ['0.1.5rc1', NPM_VERSION]) {
  test(`DSH ${version}`, async t => {
    const dsh = await startDsh(t, { version, config: { bashEnabled: true } })

    await t.test('an edit and a command stop in the composer, and run only if approved', async t => {
      const session = await dsh.createSession()
      const page = await session.openPage(t)
      const script = await session.runSteps(createWriteCall('f', 'rejected text'), createWriteCall('g', 'approved text'), createBashCall('touch rejected'), createBashCall('touch approved'))
      for (const [text, button] of [['rejected text', 'Reject'], ['approved text', 'Approve'], ['touch rejected', 'Reject'], ['touch approved', 'Approve']]) {
        await waitUntil(() => getCard(page).evaluate((element, text) => (element.textContent + element.querySelector('textarea')?.value).includes(text), text))
        await clickCardButton(page, button)
      }
      assert.deepEqual((await script.waitForEnd()).map(text => text.includes('HITL_REJECTED')), [true, false, true, false])
      assert.deepEqual(['f', 'g', 'rejected', 'approved'].map(session.readFile), [null, 'approved text', null, ''])
    })

    await t.test('a plan stops in the composer, and work starts once it is approved', async t => {
      const session = await dsh.createSession({ files: { [PLAN_FILE]: '# Retries\n' } })
      const page = await session.openPage(t)
      await sendSlashCommand(page, '/plan ')
      await page.getByRole('button', { name: /Plan mode on/ }).waitFor()
      const script = await session.runSteps(['exit_plan_mode', { path: PLAN_FILE }], ['glob', { pattern: '*' }])
      await getPlanDocument(page).waitFor()
      assert.equal(script.ended, false)
      await clickCardButton(page, 'Approve')
      await script.waitForEnd()
      assert.match(script.userMessages.join(), /approved the plan/)
    })

    await t.test('a reload withdraws the open card, and tells the model why', async t => {
      const reviewer = await dsh.connectReviewer(t)
      const session = await dsh.createSession()
      const script = await session.runSteps(createBashCall('touch m'))
      await reviewer.waitForRequest()
      await dsh.reconfigure({})
      assert.match((await script.waitForEnd())[0], /HITL_WITHDRAWN/)
      assert.equal(session.readFile('m'), null)
    })
  })
}
