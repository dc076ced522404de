// Tests the host-side changes that DSH's upgrade guides announce after 0.2.1, each emulated on 0.2.1.
import assert from 'node:assert/strict'
import test from 'node:test'
import { waitUntil } from '../support/cleanup.js'
import { createBashCall, createFileScope, startDsh, createWriteCall } from './support/dsh.js'

const dsh = await startDsh(createFileScope(), { config: { bashEnabled: true } })

test("the index page has the token for DSH's owner, and not for a guest", async () => {
  const pages = await dsh.evaluate(({ ctx }) => ['owner', 'share-viewer'].map(kind => {
    const rows = []
    ctx.emit('webserver/index-inject', rows, { principal: { kind } })
    return JSON.stringify(rows) + ctx.get('webServer').applyIndexTaps('<head></head><body></body>')
  }))
  const token = await dsh.getToken()
  assert.deepEqual(pages.map(page => page.includes(token)), [true, false])
})

test("a client with only the gate's token is served where routes require DSH's cookie by default", async t => {
  await dsh.registerForTest(t, ({ ctx }) => {
    const { prefixes, upgrades } = ctx.get('webServer')
    const routes = [prefixes.get('/dsh-hitl'), upgrades.get('/dsh-hitl/socket')]
    const handlers = routes.map(route => route.handler)
    for (const route of routes.filter(route => route.auth !== 'anonymous')) route.handler = (_, output) => output.destroy()
    return () => routes.forEach((route, index) => (route.handler = handlers[index]))
  })
  assert.equal((await dsh.connectReviewer(t)).frames[0].type, 'snapshot')
  const socket = new WebSocket(`ws://127.0.0.1:${dsh.port}/dsh-hitl/socket`)
  assert.equal(await new Promise(resolve => (socket.onopen = socket.onerror = event => resolve(event.type))), 'open')
  socket.close()
})

test('a tool is described by exec.definition where the registry does not find it', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession()
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('tools/pre-execute', (exec, next) => {
    const { parameters } = ctx.get('tools').get(exec.name, exec.agent)
    exec.definition = { parameters: { ...parameters, properties: { ...parameters.properties, workdir: { description: 'From the definition' } } } }
    return next()
  }, { prepend: true }))
  const script = await session.runSteps(createBashCall('touch m', { workdir: '.' }))
  assert.match(JSON.stringify((await reviewer.decideNext('approve')).fields), /From the definition/)
  await script.waitForEnd()
  assert.equal(session.readFile('m'), '')
})

test("a subagent whose parent is gone has its root's permissions", async t => {
  const reviewer = await dsh.connectReviewer(t)
  const [root, parent] = [await dsh.createSession(), await dsh.createSession()]
  await dsh.evaluate(({ ctx }, id) => void ctx.get('agents').get(id).session.append('approval/policy', { policy: 'never' }), root.id)
  const runSubagent = async file => {
    const child = dsh.createScript(createWriteCall(file, 'new'))
    await parent.runSteps(['subagent', { description: 'Helper', prompt: child.prompt, run_in_background: false }])
    return child
  }
  const promptedScript = await runSubagent('asked')
  await reviewer.decideNext('reject')
  await promptedScript.waitForEnd()
  await dsh.registerForTest(t, ({ ctx }, id) => {
    const subagents = ctx.get('subagents')
    subagents.lineageOf = agent => (agent.session.header.origin === 'subagent' ? { root: ctx.get('agents').get(id) } : undefined)
    return () => delete subagents.lineageOf
  }, root.id)
  await (await runSubagent('unasked')).waitForEnd()
  assert.deepEqual(['asked', 'unasked'].map(parent.readFile), [null, 'new'])
})

test('a plan policy that stays in the prompt after plan mode keeps its correction', async t => {
  const getSystemPrompt = async () => {
    const script = await (await dsh.createSession()).runSteps()
    await script.waitForEnd()
    return script.systemPrompt
  }
  assert.doesNotMatch(await getSystemPrompt(), /delivered as a file/)
  await dsh.registerForTest(t, ({ ctx }) => ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
    const assembly = await next()
    return { ...assembly, sections: [...assembly.sections.filter(section => section.name !== 'plan:policy'), { name: 'plan:policy', text: 'Kept rules.' }] }
  }))
  assert.match(await getSystemPrompt(), /Kept rules\.\n\nIn this session a plan is delivered as a file\. While plan mode is on/)
})

test('a decision on a plan whose agent no longer takes input is not announced as delivered', async t => {
  const reviewer = await dsh.connectReviewer(t)
  const session = await dsh.createSession({ files: { 'plan.md': '# Plan\n' } })
  await dsh.evaluate(({ ctx }, id) => {
    const agent = ctx.get('agents').get(id)
    ctx.get('agentPresets').serviceFor(agent, 'planMode').set(agent, true)
  }, session.id)
  await session.runSteps(['exit_plan_mode', { path: 'plan.md' }])
  const request = await reviewer.waitForRequest()
  await dsh.evaluate(({ ctx }, id) => {
    ctx.get('agents').get(id).steer = () => {
      throw Object.assign(new Error('the agent is closed'), { code: 'AGENT_CLOSED' })
    }
  }, session.id)
  await reviewer.decide(request, { kind: 'approve' })
  await dsh.process.waitForOutput('stderr', /review ended early: the agent is closed/)
  await waitUntil(async () => (await dsh.getStatus()).pending.length === 0)
  assert.deepEqual(reviewer.frames.filter(frame => frame.type === 'planEnded'), [])
  await waitUntil(() => reviewer.frames.some(frame => frame.type === 'void' && frame.approval.id === request.id))
})
