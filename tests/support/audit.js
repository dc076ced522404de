// Runs axe-core on the current page, in the light and dark colour schemes.
import assert from 'node:assert/strict'
import axe from 'axe-core'

export async function auditAccessibility(page, viewName) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  for (const scheme of ['light', 'dark']) {
    const { violations } = await page.evaluate(scheme => {
      document.documentElement.style.cssText = `color-scheme: ${scheme}; background: Canvas`
      return window.axe.run({ resultTypes: ['violations'] })
    }, scheme)
    const seriousViolations = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    const descriptions = seriousViolations.flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html} ${node.failureSummary}`))
    assert.deepEqual(descriptions, [], `${viewName}, ${scheme}`)
  }
}
