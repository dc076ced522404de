// Benchmark adapter for diff2html, with line matching and highlighting off for large inputs. jsdiff generates its input patch.
import { createPatch } from 'diff'
import { html, parse } from 'diff2html'
import 'diff2html/bundles/css/diff2html.min.css'
import { checkCounts } from './counts.js'

export default async function (container) {
  await new Promise(onload => document.head.append(Object.assign(document.createElement('link'), { rel: 'stylesheet', href: '/diff2html.css', onload })))
  container.style.cssText += 'position: relative; height: 320px; overflow: auto'
  let files
  return {
    show({ path, oldText, newText }) {
      files = parse(createPatch(path, oldText, newText, undefined, undefined, { context: 3 }))
      container.innerHTML = html(files, { outputFormat: 'side-by-side', matching: 'none', drawFileList: false })
    },
    check: input => checkCounts(input, files[0].addedLines, files[0].deletedLines),
    scrollToEnd: () => container.scrollTo(0, 1e9),
    clear: () => container.replaceChildren(),
  }
}
