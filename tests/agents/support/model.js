// A scripted model that serves each agent's API on loopback.
import http from 'node:http'
import { listenOnLoopback } from '../../support/cleanup.js'

export const TASK = 'MAINTASK'
export const FINAL_MESSAGE = 'ALL DONE'

const getText = value => (typeof value === 'string' ? value : Array.isArray(value) ? value.map(part => part.text ?? JSON.stringify(part)).join('\n') : JSON.stringify(value))
const encodeEvents = events => events.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')

// For each API: functions that extract a request's turns and the agent's text, and encode a tool call or the final message.
const APIS = {
  claude: {
    getTurns: body => body.messages,
    getAgentTexts: turn => (turn.role === 'assistant' ? [] : [turn.content].flat().map(part => getText(part.content ?? part.text ?? part))),
    encodeResponse: (call, id) => encodeEvents([
      { type: 'message_start', message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage: { input_tokens: 1, output_tokens: 1 } } },
      { type: 'content_block_start', index: 0, content_block: call ? { type: 'tool_use', id, name: call[0], input: {} } : { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: call ? { type: 'input_json_delta', partial_json: JSON.stringify(call[1]) } : { type: 'text_delta', text: FINAL_MESSAGE } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    ]),
  },
  codex: {
    getTurns: body => body.input,
    getAgentTexts: turn => (/_call$/.test(turn.type) ? [] : [getText(turn.output ?? turn.content ?? '')]),
    encodeResponse: (call, id) => encodeEvents([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: createCodexItem(call, id) },
      { type: 'response.completed', response: { id } },
    ]),
  },
  gemini: {
    getTurns: body => body.contents,
    getAgentTexts: turn => (turn.role === 'model' ? [] : turn.parts.flatMap(part => part.text ?? Object.values(part.functionResponse?.response ?? {}).map(getText))),
    encodeResponse(call) {
      const parts = [call ? { functionCall: { name: call[0], args: call[1] } } : { text: FINAL_MESSAGE }]
      return `data: ${JSON.stringify({ candidates: [{ finishReason: 'STOP', content: { role: 'model', parts } }] })}\n\n`
    },
  },
}

function createCodexItem(call, id) {
  if (!call) return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: FINAL_MESSAGE }] }
  const [name, input, namespace] = call
  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id: id, name, input }
    : { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) }
}

/**
 * Starts the model and returns its origin. `getNextCall(toolResult, request)` receives the agent's text since the
 * previous call. It returns `[tool, arguments, namespace?]`, or undefined to end the task.
 */
export async function startModel(t, agent, getNextCall) {
  const api = APIS[agent]
  let callCount = 0
  const server = http.createServer(async (request, response) => {
    const bytes = Buffer.concat(await request.toArray())
    const body = request.url.startsWith('/v1') && bytes.length ? JSON.parse(bytes) : {}
    const turns = api.getTurns(body)
    if (/count_?tokens/i.test(request.url)) return response.setHeader('content-type', 'application/json').end('{"input_tokens":1,"totalTokens":1}')
    if (!turns || /:generateContent/.test(request.url)) return response.writeHead(404).end()
    // Agents also request titles and summaries; those requests declare no tools.
    const isTask = (body.tools?.length || turns.some(turn => turn.tools)) && !body.text?.format && JSON.stringify(turns).includes(TASK)
    const lastCallIndex = turns.findLastIndex(turn => !api.getAgentTexts(turn).length)
    const call = isTask ? await getNextCall(turns.slice(lastCallIndex + 1).flatMap(api.getAgentTexts).join('\n'), body) : undefined
    response.setHeader('content-type', 'text/event-stream').end(api.encodeResponse(call, `call_${++callCount}`))
  })
  return listenOnLoopback(t, server)
}
