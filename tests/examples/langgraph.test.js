// Tests the LangGraph example with real LangGraph and the review page.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { ROOT, waitUntil } from '../support/cleanup.js'
import { startHost } from '../support/host.js'
import { startProcess } from '../support/process.js'
import { readLog, getStatus } from '../support/protocol.js'

test('its interrupts are approved, edited and rejected in the inbox, though agent and host both restart', async t => {
  const host = await startHost(t)
  const env = { HOME: host.home, HITL_URL: host.origin, HITL_AGENT_TOKEN: host.readAgentToken(), PYTHONDONTWRITEBYTECODE: '1' }
  const startAgent = () => startProcess(t, process.env.PYTHON, [path.join(ROOT, 'examples/langgraph/agent.py'), 'release'], { cwd: host.workDir, env })

  const firstAgent = startAgent()
  await waitUntil(async () => (await getStatus(host)).pending.length === 3 || (firstAgent.exited && assert.fail(firstAgent.stderr)))
  await firstAgent.kill()
  await host.restart('SIGKILL')
  const second = startAgent()

  const page = await host.openPage()
  const card = page.getByRole('dialog')
  const getTextbox = name => card.getByRole('textbox', { name, exact: true })
  const clickButton = name => card.getByRole('button', { name, exact: true }).click()
  const waitForChannel = channel => waitUntil(async () => (await getTextbox('channel').inputValue()) === channel)
  await waitForChannel('team')
  await clickButton('Approve')
  await waitForChannel('customers')
  await getTextbox('text').fill('Version 2 is out on Monday.')
  await clickButton('Run my version')
  await waitForChannel('press')
  await getTextbox('Reason or note').fill('not until Monday')
  assert.equal(host.readFile('announcements.txt'), null)
  await clickButton('Reject')

  const { code, stdout, stderr } = await second.done
  assert.equal(code, 0, stderr)
  assert.deepEqual(host.readFile('announcements.txt').split('\n').sort(), ['', 'customers: Version 2 is out on Monday.', 'team: Version 2 is out.'])
  assert.match(stdout, /HITL_REJECTED[^]*not until Monday/)
  assert.equal((await readLog(host)).length, 3)
})
