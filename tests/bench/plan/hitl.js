// Benchmark adapter for hitl's complete plan card, including the outline, toolbar and decision buttons.
import { mountPanel } from '../panel.js'

export default async function (container) {
  const panel = await mountPanel(container)
  const queryPanel = selector => panel.shadowRoot.querySelector(selector)
  return {
    show({ text, earlier }) {
      const plan = { param: 'plan', path: '/plan.md', title: 'Plan', earlier: earlier && [{ version: 1, text: earlier }] }
      panel.request = { id: crypto.randomUUID(), toolName: 'plan', fields: [{ param: 'plan', render: 'markdown', value: text }], plan }
    },
    check({ first, earlier }) {
      const bottom = queryPanel('.plan-page').getBoundingClientRect().bottom
      if (queryPanel('.md h1').textContent !== first) throw new Error('the plan is not formatted')
      if (queryPanel('.md > :empty')?.getBoundingClientRect().top < bottom) throw new Error('part of the screen is blank')
      return earlier && queryPanel('.plan-changes span').textContent
    },
    scrollToEnd: () => queryPanel('.plan-page').scrollTo(0, 1e9),
    async clear() {
      panel.request = null
      await new Promise(requestAnimationFrame)
    },
  }
}
