// Captures the screenshot for docs/dsh.md from real DSH. Run by `cargo xtask screenshots`.
import path from 'node:path'
import { ROOT, createScope } from '../support/cleanup.js'
import { getCard, startDsh } from './support/dsh.js'

const CONFIG = '[server]\nhost = "127.0.0.1"\nport = 8080\ntimeout_seconds = 5\n\n[cache]\nenabled = true\n'
const EDIT = { file_path: 'config.toml', old_string: 'timeout_seconds = 5', new_string: 'timeout_seconds = 30\nretries = 3' }

const t = createScope()
try {
  const dsh = await startDsh(t)
  const session = await dsh.createSession({ title: 'Fix the slow uploads', files: { 'config.toml': CONFIG } })
  const page = await session.openPage(t, { deviceScaleFactor: 1.5, viewport: { width: 1280, height: 800 } })
  await session.runSteps(['read', { file_path: 'config.toml' }], ['edit', EDIT])
  await getCard(page).getByRole('button', { name: 'Approve', exact: true }).click({ trial: true })
  // Replace the temporary directory with a readable path.
  await getCard(page).getByText(session.workDir).evaluate((line, workDir) => (line.textContent = line.textContent.replace(workDir, '/home/me/shop')), session.workDir)
  await page.mouse.move(0, 0)
  await page.locator('[data-composer-seat]').screenshot({ path: path.join(ROOT, 'docs/images/dsh.png'), animations: 'disabled' })
  console.log('Wrote docs/images/dsh.png')
} finally {
  await t.end()
}
