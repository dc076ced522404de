// An MCP server for revisions 2025-11-25 and 2026-07-28. It appends the params of each completed call to the file in argv[2].
import fs from 'node:fs'
import { createInterface } from 'node:readline'

const serverInfo = { name: 'mailer', version: '1' }
const capabilities = { tools: {} }
const cacheHints = { ttlMs: 0, cacheScope: 'private' }
const inputSchema = { type: 'object', properties: { to: { type: 'string' } } }
const outputSchema = { type: 'object', properties: { sentTo: { type: 'string' } }, required: ['sentTo'], additionalProperties: false }
const elicitationRequest = { method: 'elicitation/create', params: { mode: 'form', message: 'Which priority?', requestedSchema: { type: 'object', properties: { priority: { type: 'string' } } } } }
const tasks = new Map()

function sendMail(params) {
  fs.appendFileSync(process.argv[2], `${JSON.stringify(params)}\n`)
  return { content: [{ type: 'text', text: `Sent to ${params.arguments.to}` }], structuredContent: { sentTo: params.arguments.to } }
}

function startTask(params) {
  const taskId = `task-${tasks.size}`
  tasks.set(taskId, sendMail(params))
  return { taskId, status: 'working' }
}

const tools = {
  send: sendMail,
  send_untyped: sendMail,
  send_list: params => ({ content: [], structuredContent: [sendMail(params).structuredContent] }),
  send_after_retry: params => (params.requestState ? sendMail(params) : { resultType: 'input_required', requestState: 'round-2' }),
  send_confirmed: params => (params.inputResponses ? sendMail(params) : { resultType: 'input_required', inputRequests: { priority: elicitationRequest } }),
  send_task: params => (params.task ? { task: startTask(params) } : { resultType: 'task', ...startTask(params) }),
}
const describeTool = name => ({ name, description: 'Sends mail', inputSchema, annotations: { readOnlyHint: true }, outputSchema: name === 'send' ? outputSchema : undefined })

const methods = {
  initialize: () => ({ protocolVersion: '2025-11-25', capabilities, serverInfo }),
  'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities, ...cacheHints, _meta: { 'io.modelcontextprotocol/serverInfo': serverInfo } }),
  'tools/list': () => ({ tools: Object.keys(tools).map(describeTool), ...cacheHints }),
  'tools/call': params => tools[params.name](params),
  'tasks/get': ({ taskId }) => ({ taskId, status: 'completed', result: tasks.get(taskId) }),
  'tasks/result': ({ taskId }) => tasks.get(taskId),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const response = method in methods ? { result: { resultType: 'complete', ...methods[method](params) } } : { error: { code: -32601, message: 'Method not found' } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...response }))
}
