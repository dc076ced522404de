// Benchmark adapter for @codemirror/merge, with its default diff limit and unchanged lines collapsed.
import { javascript } from '@codemirror/lang-javascript'
import { defaultHighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { MergeView } from '@codemirror/merge'
import { EditorState } from '@codemirror/state'
import { EditorView, lineNumbers } from '@codemirror/view'
import { checkCounts } from './counts.js'

export default function (container) {
  const extensions = [lineNumbers(), EditorView.lineWrapping, EditorState.readOnly.of(true), javascript(), syntaxHighlighting(defaultHighlightStyle)]
  let view
  return {
    show({ oldText, newText }) {
      view = new MergeView({ a: { doc: oldText, extensions }, b: { doc: newText, extensions }, collapseUnchanged: { margin: 3 }, parent: container })
      view.dom.style.cssText = 'height: 320px; overflow: auto'
    },
    check(input) {
      const getLineNumber = (side, position) => side.state.doc.lineAt(Math.min(position, side.state.doc.length)).number
      const sumLines = (side, startKey, endKey) => view.chunks.reduce((total, chunk) => total + getLineNumber(side, chunk[endKey]) - getLineNumber(side, chunk[startKey]), 0)
      return checkCounts(input, sumLines(view.b, 'fromB', 'toB'), sumLines(view.a, 'fromA', 'toA'))
    },
    scrollToEnd: () => view.dom.scrollTo(0, 1e9),
    clear: () => view.destroy(),
  }
}
