// Benchmark adapter for hitl's complete edit card, including the review controls.
import { mountPanel } from '../panel.js'
import { checkCounts } from './counts.js'

export default async function (container) {
  // Force the split view, because the peers use it for all line lengths.
  localStorage.setItem('hitl:diff-split', 'true')
  const panel = await mountPanel(container)
  const queryPanel = selector => panel.shadowRoot.querySelector(selector)
  return {
    show({ path, oldText, newText }) {
      const field = { param: path, render: 'diff', diff: { path, oldText, newText }, file: { operation: 'modify' } }
      panel.request = { id: crypto.randomUUID(), toolName: 'edit', fields: [field] }
    },
    check: input => checkCounts(input, parseInt(queryPanel('.diff-plus').textContent), parseInt(queryPanel('.diff-minus').textContent)),
    scrollToEnd: () => queryPanel('.diff-grid').scrollTo(0, 1e9),
    async clear() {
      panel.request = null
      await new Promise(requestAnimationFrame)
    },
  }
}
