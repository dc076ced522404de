// Benchmark adapter for @pierre/diffs, configured for large inputs: virtualised CodeView, with highlighting in a worker.
import { CodeView, parseDiffFromFile } from '@pierre/diffs'
import { WorkerPoolManager } from '@pierre/diffs/worker'
import { checkCounts } from './counts.js'

export default async function (container, { preferredDiffLib }) {
  const theme = 'pierre-light'
  let pool, view, root, fileDiff
  async function createView() {
    const workerFactory = () => new Worker('/pierre-worker.js', { type: 'module' })
    pool = new WorkerPoolManager({ workerFactory, poolSize: 1 }, { theme, langs: ['javascript'], preferredDiffLib })
    await pool.initialize()
    root = container.appendChild(document.createElement('div'))
    root.style.cssText = 'height: 320px; overflow: auto'
    view = new CodeView({ theme, diffStyle: 'split', overflow: 'wrap', parseDiffOptions: { preferredDiffLib } }, pool)
    view.setup(root)
  }
  await createView()
  return {
    show({ path: name, oldText, newText }) {
      fileDiff = parseDiffFromFile({ name, contents: oldText }, { name, contents: newText }, { preferredDiffLib })
      view.setItems([{ id: name, type: 'diff', fileDiff }])
    },
    check(input) {
      const sumLines = key => fileDiff.hunks.reduce((total, hunk) => total + hunk[key], 0)
      return checkCounts(input, sumLines('additionLines'), sumLines('deletionLines'))
    },
    scrollToEnd: () => root.scrollTo(0, 1e9),
    // Terminate the worker, so that it does not keep highlighting during the next sample.
    async clear() {
      view.cleanUp()
      pool.terminate()
      root.remove()
      await createView()
    },
  }
}
