// Instantiates the wasm module and the stylesheet that the bundle embeds.
import { compressedModule, createGlue, styles } from 'hitl-generated'

/** @typedef {ReturnType<typeof createGlue>} Bundle The exports of `frontend/src`. */

/** @type {Promise<Bundle> | undefined} */
let bundle
/** @type {CSSStyleSheet | undefined} */
let sheet

/** Resolves with the module's exports. The first call instantiates it. */
export function loadBundle() {
  return (bundle ??= instantiateModule())
}

/** Returns the shared stylesheet, for shadow roots to adopt. */
export function getStyleSheet() {
  if (!sheet) {
    sheet = new CSSStyleSheet()
    sheet.replaceSync(styles)
  }
  return sheet
}

async function instantiateModule() {
  // A Blob's stream would copy the bytes to the browser process and back.
  const compressedStream = new ReadableStream({
    start(controller) {
      controller.enqueue(compressedModule)
      controller.close()
    },
  })
  const moduleStream = compressedStream.pipeThrough(new DecompressionStream('gzip'))
  const response = new Response(moduleStream, { headers: { 'content-type': 'application/wasm' } })
  const glue = createGlue()
  await glue({ module_or_path: response })
  return glue
}
