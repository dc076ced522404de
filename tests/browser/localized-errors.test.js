// Tests that the page shows a host error in the page's language, with the error's values.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/host.js'
import { getButton, getCard, getTextbox } from './support.js'

const LOCALES = {
  'en-US': {
    labels: { rulesTab: 'Rules', addRule: 'Add a rule', path: 'Path', saveRule: 'Save rule', runEdited: 'Run my version' },
    globError: '`**` in "keys/**.pem" must be a whole path component, as in `keys/**/*.pem`',
    decisionError: 'the edited call matches a deny rule: deny command `rm`',
  },
  'zh-CN': {
    labels: { rulesTab: '规则', addRule: '添加规则', path: '路径', saveRule: '保存规则', runEdited: '运行我的版本' },
    globError: '“keys/**.pem”中的 `**` 必须单独位于两个斜杠之间，例如 `keys/**/*.pem`',
    decisionError: '有规则禁止你修改后的版本：deny command `rm`',
  },
}

for (const [locale, { labels, globError, decisionError }] of Object.entries(LOCALES)) {
  test(`${locale}: an invalid glob in the Rules tab is reported with the glob`, async t => {
    const host = await startHost(t)
    const page = await host.openPage({ locale })
    await getButton(page, labels.rulesTab).click()
    await getButton(page, labels.addRule).click()
    await getTextbox(page, labels.path).fill('keys/**.pem')
    await getButton(page, labels.saveRule).click()
    assert.equal(await page.getByRole('alert').textContent(), globError)
  })

  test(`${locale}: a decision that a deny rule forbids is reported with the rule`, async t => {
    const host = await startHost(t, { config: 'rules = [{ action = "deny", command = "rm" }]' })
    const page = await host.openPage({ locale })
    host.startRun(['touch', 'm'])
    await getTextbox(page, 'command').fill('rm m')
    await getButton(page, labels.runEdited).click()
    assert.match(await getCard(page).getByRole('alert').textContent(), new RegExp(RegExp.escape(decisionError)))
  })
}
