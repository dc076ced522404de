// Tests that every tool of each agent is classified as gated or harmless.
// When an upgrade adds a tool, list it here. If it is harmless, also add it to the agent's list in host/agents.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startProcess } from '../support/process.js'
import { FILE_SERVER, AGENTS, buildAgentCommand, setUpAgent } from './support/agents.js'
import { runSteps, startSharedHost } from './support/steps.js'
import { openTerminal } from './support/terminal.js'

const host = await startSharedHost()
const splitWords = text => text.trim().split(/\s+/)

const TOOLS = {
  claude: {
    harmless: splitWords(`Agent AskUserQuestion CronList EnterPlanMode ListAgents ListMcpResourcesTool McpTaskCheck Read ReadMcpResourceTool
      ReportFindings StructuredOutput SubagentHandback ToolSearch WaitForMcpServers`),
    gated: splitWords(`Bash CronCreate CronDelete DeferredToolPlaceholder Edit EnterWorktree ExitPlanMode ExitWorktree Monitor NotebookEdit
      ScheduleWakeup SendMessage Skill TaskStop WebFetch WebSearch Workflow Write`),
  },
  codex: {
    harmless: splitWords(`clock__curr_time clock__sleep collaboration__followup_task collaboration__interrupt_agent collaboration__list_agents
      collaboration__send_message collaboration__spawn_agent collaboration__wait_agent goals__create_goal goals__get_goal goals__update_goal
      list_agent_models list_mcp_resource_templates list_mcp_resources message_user__request_user_input multi_agent_v1__close_agent
      multi_agent_v1__resume_agent multi_agent_v1__send_input multi_agent_v1__spawn_agent multi_agent_v1__wait_agent read_mcp_resource
      request_user_input_async send_message_to_user_async view_image`),
    gated: ['apply_patch', 'exec_command'],
    // Codex sends no PreToolUse event for these.
    unhooked: ['exec', 'tool_search', 'wait', 'web_search', 'write_stdin'],
  },
  gemini: {
    harmless: splitWords(`ask_user enter_plan_mode exit_plan_mode glob grep_search list_background_processes list_directory read_background_output
      read_file update_topic write_todos`),
    gated: splitWords('activate_skill google_web_search invoke_agent replace run_shell_command web_fetch write_file'),
  },
}

function assertClassified(name, offeredTools) {
  const classifiedTools = Object.values(TOOLS[name]).flat()
  assert.ok(offeredTools.includes(AGENTS[name].createShellCall('')[0]), `the tool list was not found: ${offeredTools}`)
  assert.deepEqual([...new Set(offeredTools)].filter(tool => !classifiedTools.includes(tool) && !tool.startsWith('mcp_')), [])
}

/** Returns the tools in a request to the model. Codex nests some in a namespace. */
function listTools(request) {
  const tools = [...(request.tools ?? []), ...(request.input ?? []).flatMap(item => item.tools ?? [])]
  return tools.flatMap(tool => tool.functionDeclarations ?? tool.tools?.map(nestedTool => ({ ...nestedTool, namespace: tool.name })) ?? tool)
}

for (const [name, modes] of Object.entries({
  claude: [{ args: ['--json-schema', '{"type":"object"}'] }, { interactive: true, env: { ENABLE_TOOL_SEARCH: 'false' } }],
  gemini: [{ args: ['--approval-mode', 'plan'] }, { args: ['--yolo'] }, { interactive: true }],
})) {
  test(`${name}: each tool that it offers is classified, and only a gated one needs the host`, async t => {
    const offeredTools = []
    for (const mode of modes) {
      const sandbox = await setUpAgent(t, host, name)
      const step = { call: request => (offeredTools.push(...listTools(request).map(tool => tool.name)), AGENTS[name].createReadCall(sandbox.resolvePath('missing'))) }
      const options = { ...mode, mcp: [...FILE_SERVER, sandbox.workDir] }
      if (mode.interactive) await (await openTerminal(t, host, sandbox, [step], options)).waitFor(() => step.toolResult !== undefined)
      else await runSteps(host, sandbox, [step], options)
    }
    assertClassified(name, offeredTools)

    const sandbox = await setUpAgent(t, host, name)
    for (const [tools, expectedCode] of [[TOOLS[name].harmless, 0], [TOOLS[name].gated, 2]]) {
      for (const tool_name of tools) {
        const input = JSON.stringify({ hook_event_name: name === 'claude' ? 'PreToolUse' : 'BeforeTool', session_id: 's', cwd: sandbox.workDir, tool_name, tool_input: {} })
        assert.equal((await sandbox.startCli(['hook', name], { input }).done).code, expectedCode, tool_name)
      }
    }
  })
}

test('codex: each tool that it offers to any model is classified, and a harmless one raises no card', async t => {
  const sandbox = await setUpAgent(t, host, 'codex')
  const { argv: [node, script], env } = buildAgentCommand(sandbox, host.origin)
  const { models } = JSON.parse((await startProcess(t, node, [script, 'debug', 'models', '--bundled'], { env, cwd: sandbox.workDir }).done).stdout)
  // Codex runs the hook before it rejects these arguments.
  const INVALID_ARGUMENTS = { timeout_ms: 'invalid' }
  const untestedTools = new Set(TOOLS.codex.harmless)
  const offeredTools = []
  for (const { slug } of models) {
    const options = { args: [...AGENTS.codex.permissiveArgs, '--model', slug] }
    let directTools
    const [{ toolResult }] = await runSteps(host, sandbox, [{ call: request => ((directTools = listTools(request)), ['exec', 'text(JSON.stringify(ALL_TOOLS.map(tool => tool.name)))']) }], options)
    const nestedTools = directTools.some(tool => tool.name === 'exec') ? JSON.parse(/\[".*"\]/.exec(toolResult)[0]) : []
    const calls = new Map([
      ...nestedTools.map(tool => [tool, ['exec', `await tools.${tool}(${JSON.stringify(INVALID_ARGUMENTS)})`]]),
      ...directTools.map(({ type, name = type, namespace = 'functions' }) => (namespace === 'functions' ? [name, [name, INVALID_ARGUMENTS]] : [`${namespace}__${name}`, [name, INVALID_ARGUMENTS, namespace]])),
    ])
    offeredTools.push(...calls.keys())
    const steps = Object.fromEntries([...calls].filter(([tool]) => untestedTools.delete(tool)).map(([tool, call]) => [tool, { call }]))
    if (!Object.keys(steps).length) continue
    await runSteps(host, sandbox, { ...steps, control: { call: AGENTS.codex.createShellCall('true') } }, options).then(({ control }) => assert.equal(control.cards.length, 1, control.toolResult))
    assert.deepEqual(Object.keys(steps).filter(tool => steps[tool].cards.length), [], slug)
  }
  assertClassified('codex', offeredTools)
  assert.deepEqual([...untestedTools], [], 'no model is offered these tools any more')
})
