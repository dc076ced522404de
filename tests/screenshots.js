// Captures the screenshots in docs/images from the real host and page. Run by `cargo xtask screenshots`.
import path from 'node:path'
import { waitUntilDecidable, getButton } from './browser/support.js'
import { SAMPLE, addComment, getPlanDocument } from './plan/support.js'
import { ROOT, createScope, waitUntil } from './support/cleanup.js'
import { startHost } from './support/host.js'
import { postCall } from './support/protocol.js'

const PROJECT = '/home/me/shop'
const CONFIG = `
bashAllow = ["cargo test"]

[[protect]]
tool = "deploy"
labels = ["production"]
countdown = { seconds = 120 }
reject = { feedback = true }
`
const BEFORE = `/// What the customer pays.
pub fn total(cart: &Cart, off: Money) -> Money {
    let sum = cart.items().map(price).sum();
    sum - off
}

pub fn shipping(cart: &Cart) -> Money {
    match cart.weight_grams() {
        0 => Money::ZERO,
        1..=500 => Money::cents(390),
        501..=2000 => Money::cents(690),
        _ => Money::cents(1290),
    }
}

pub fn ships_free(total: Money) -> bool {
    total >= Money::cents(5000)
}
`
const AFTER = BEFORE
  .replace('    sum - off', '    // A coupon never pays the customer.\n    sum - off.min(sum)')
  .replace('cents(5000)', 'cents(3500)')
const FILE = `${PROJECT}/src/pricing.rs`

const createCommandCall = (line, description) => ({ toolName: 'Bash', arguments: { command: line, description }, previewed: ['command'], action: { command: { line, shell: 'bash', cwd: PROJECT } } })
const claude = { agent: 'Claude Code', sessionId: 'session-7f3a9c21', cwd: PROJECT, canEdit: true }
const codex = { agent: 'Codex', sessionId: 'session-b04e51d8', cwd: PROJECT }
const CALLS = [
  { ...claude, toolName: 'Write', arguments: { content: AFTER }, previewed: ['content'], action: { files: [{ path: FILE, resolvedPath: FILE, before: BEFORE, after: AFTER, exact: true }] } },
  { ...claude, ...createCommandCall('cargo test && git log --oneline -5', 'Test, then list recent commits') },
  { ...codex, ...createCommandCall('rm -rf build && npm run build > build.log', 'Rebuild the storefront') },
  { ...codex, toolName: 'deploy', arguments: { service: 'checkout', replicas: 3 } },
]

const t = createScope()
try {
  const host = await startHost(t, { config: CONFIG })
  for (const [index, call] of CALLS.entries()) await postCall(host, call, { headers: { 'idempotency-key': String(index) } })

  const takeScreenshot = async (name, options, rowIndex, prepare) => {
    const page = await host.openPage({ deviceScaleFactor: 1.5, ...options })
    await waitUntil(async () => (await page.title()).startsWith(`(${CALLS.length})`))
    await page.locator('.row > button').nth(rowIndex).dispatchEvent('click')
    await waitUntilDecidable(page)
    await prepare?.(page)
    await page.screenshot({ path: path.join(ROOT, 'docs/images', `${name}.png`), animations: 'disabled' })
    console.log(`Wrote docs/images/${name}.png`)
  }
  await takeScreenshot('review', { viewport: { width: 1280, height: 730 } }, 0)
  await takeScreenshot('always-allow', { viewport: { width: 1100, height: 560 }, colorScheme: 'dark' }, 1, page => getButton(page, 'Always allow…').click())
  await takeScreenshot('phone', { viewport: { width: 360, height: 480 }, locale: 'zh-CN' }, 2)

  const planHost = await startHost(t)
  const page = await planHost.openPage({ deviceScaleFactor: 1.5, viewport: { width: 1180, height: 940 } })
  const submitPlan = text => postCall(planHost, { ...claude, toolName: 'plan', arguments: { path: 'retries.md' }, previewed: ['path'], action: { plan: { path: `${PROJECT}/docs/plans/retries.md`, text } } })
  const firstSubmission = submitPlan(SAMPLE)
  await getPlanDocument(page).waitFor()
  await addComment(page, '60 seconds', 'Comment', 'Why 60?')
  await addComment(page, 'five attempts', 'Comment', 'Too many for a payment.')
  await getButton(page, 'Keep planning').click()
  await firstSubmission
  submitPlan(SAMPLE.replace('five attempts', 'three attempts').replace('   - Ignore a date that lies in the past.\n', '')).catch(() => {})
  await page.getByText('Plan · version 2').waitFor()
  await getPlanDocument(page).getByText('warning level').waitFor({ state: 'attached' })
  await addComment(page, 'warning level', 'Replace', 'info level, and the last one as an error')
  await getButton(page, 'Full height').click()
  await getButton(page, 'Spread the attempts').click()
  await waitUntil(() => getPlanDocument(page).evaluate(scroller => scroller.scrollTop > 0))
  await page.screenshot({ path: path.join(ROOT, 'docs/images/plan.png'), animations: 'disabled' })
  console.log('Wrote docs/images/plan.png')
} finally {
  await t.end()
}
