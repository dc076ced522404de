// A scripted model on loopback. It serves the chat completions API, and the Messages API that DSH uses from 0.2.
import http from 'node:http'
import { json } from 'node:stream/consumers'
import { listenOnLoopback, waitUntil } from '../../support/cleanup.js'

const getText = content => (Array.isArray(content) ? content.map(part => part.text).join('') : (content ?? ''))

/** Each API reads a request as `{messages: [{role, text}], tools: [{name, parameters}]}`, and encodes a step as events. */
const CHAT_API = {
  readRequest: ({ messages, tools = [] }) => ({
    messages: messages.map(({ role, content }) => ({ role, text: getText(content) })),
    tools: tools.map(tool => tool.function),
  }),
  encodeStep(step, id) {
    const createToolCall = () => ({ index: 0, id, type: 'function', function: { name: step[0], arguments: JSON.stringify(step[1]) } })
    const choice = typeof step === 'string'
      ? { delta: { content: step }, finish_reason: 'stop' }
      : { delta: { tool_calls: [createToolCall()] }, finish_reason: 'tool_calls' }
    return `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`
  },
}

const MESSAGES_API = {
  readRequest: ({ system, messages, tools = [] }) => ({
    messages: [{ role: 'system', content: system }, ...messages].flatMap(({ role, content }) =>
      role === 'user' && Array.isArray(content)
        ? content.map(block => (block.type === 'tool_result' ? { role: 'tool', text: getText(block.content) } : { role, text: block.text ?? '' }))
        : { role, text: getText(content) }),
    tools: tools.map(({ name, input_schema }) => ({ name, parameters: input_schema })),
  }),
  encodeStep(step, id) {
    const [content_block, delta, stop_reason] = typeof step === 'string'
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: step }, 'end_turn']
      : [{ type: 'tool_use', id, name: step[0], input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(step[1]) }, 'tool_use']
    const usage = { input_tokens: 1, output_tokens: 1 }
    return [
      { type: 'message_start', message: { id: `message_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage } },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ].map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
  },
}

export async function startModel(t) {
  const scripts = new Map()

  /**
   * Registers the steps that the model takes after it receives `prompt`. A step is `[tool, arguments]`, a text
   * that ends the turn, or a function that resolves with either.
   */
  function createScript(...steps) {
    const prompt = `script-${scripts.size + 1}.`
    const script = {
      prompt,
      steps,
      /** From the last request: its tools, its current system prompt, and the tool results and user messages after the prompt. */
      tools: [],
      systemPrompt: undefined,
      toolResults: [],
      userMessages: [],
      ended: false,
      /** Resolves with `toolResults` when the model has no steps left. */
      waitForEnd: () => waitUntil(() => script.ended && script.toolResults, `the end of ${prompt}`),
    }
    scripts.set(prompt, script)
    return script
  }

  async function getNextStep({ messages, tools }) {
    const findPrompt = ({ role, text }) => role === 'user' && /script-\d+\./.exec(text)?.[0]
    const promptIndex = messages.findLastIndex(findPrompt)
    const script = scripts.get(promptIndex >= 0 && findPrompt(messages[promptIndex]))
    if (!script) return 'Nothing to do.'
    const getTexts = role => messages.slice(promptIndex + 1).filter(message => message.role === role).map(message => message.text)
    const systemPrompt = messages.findLast(message => message.role === 'system')?.text
    Object.assign(script, { tools, systemPrompt, toolResults: getTexts('tool'), userMessages: getTexts('user') })
    const step = script.steps[getTexts('assistant').length]
    script.ended = step === undefined
    return (typeof step === 'function' ? await step(script) : step) ?? 'Done.'
  }

  let callCount = 0
  const origin = await listenOnLoopback(t, http.createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(404).end()
    const api = request.url.includes('/messages') ? MESSAGES_API : CHAT_API
    const step = await getNextStep(api.readRequest(await json(request)))
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(api.encodeStep(step, `call_${++callCount}`))
  }))
  return { origin, createScript }
}
