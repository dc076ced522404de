// Tests that a Chinese page translates the errors of the DSH plugin.
import test from 'node:test'
import { clickCardButton, createBashCall, createFileScope, getCard, startDsh } from './support/dsh.js'

const dsh = await startDsh(createFileScope(), { config: { protect: [{ tool: 'bash' }, { title: 'No tool' }] } })

async function openChinesePage(t) {
  const session = await dsh.createSession()
  return { session, page: await session.openPage(t, { locale: 'zh-CN' }) }
}

test('a configuration problem is translated, including its nested error', async t => {
  const { page } = await openChinesePage(t)
  await page.getByRole('alert').getByText('未生效：config.protect[1]：`tool` 必须至少指定一个工具').waitFor()
})

test('the error of a failed Stop is translated', async t => {
  const { session, page } = await openChinesePage(t)
  await session.runSteps(createBashCall('touch m'))
  await page.route(`**/api/${dsh.release.encodeRpc('session.cancel', {}).method}`, route => route.abort())
  await page.route('**/dsh-hitl/stop/*', route => route.continue({ url: `${dsh.origin}/dsh-hitl/stop/gone` }))
  await clickCardButton(page, '停止')
  await getCard(page).getByRole('alert').getByText(`未能停止智能体。智能体 ${session.id} 可能已不在 DSH 中运行`).waitFor()
})
