// Mounts hitl's panel in a benchmark's container.

/** Loads the bundle, and returns a `<hitl-panel>`. */
export async function mountPanel(container) {
  await new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement('script'), { src: '/client.js', onload, onerror })))
  return container.appendChild(document.createElement('hitl-panel'))
}
