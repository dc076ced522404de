// The in-page part of the harness: times an implementation until the end of the frame that shows its result.

/** A shorter gap between two event loop iterations is measurement overhead, and is not counted. */
const IDLE_GAP_MS = 0.25
/** The measurement fails after the page has been idle for this long. */
const IDLE_TIMEOUT_MS = 2000
const SHADOW_HOSTS = 'hitl-panel, diffs-container'

const container = document.querySelector('#container')
let implementation

const loadImplementation = async ({ url, options }) => (await import(url)).default(container, options)
const loadInput = async url => (await fetch(url)).json()
const waitForFrame = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))

/** Returns true if `text` occurs in `root`, including nested shadow roots. */
function containsText(root, text) {
  if ([...root.children].some(child => child.textContent.includes(text))) return true
  return [...root.querySelectorAll(SHADOW_HOSTS)].some(element => element.shadowRoot && containsText(element.shadowRoot, text))
}

/**
 * Runs `action`, and resolves after the first frame in which `isDone()` is true after layout.
 * `busy` is the total duration of main-thread tasks, which excludes waiting for a frame or a worker. `wall` is elapsed time.
 */
function measureAction(action, isDone, idleTimeoutMs = IDLE_TIMEOUT_MS) {
  return new Promise((resolve, reject) => {
    const channel = new MessageChannel()
    const startTime = performance.now()
    let [lastTime, busyMs, longestTask, checkMs, done] = [startTime, 0, 0, 0, false]
    // An observer is called after every animation frame callback and after layout, just before painting.
    const observer = new ResizeObserver(() => {
      const checkStartTime = performance.now()
      observer.disconnect()
      done ||= isDone()
      checkMs += performance.now() - checkStartTime
      if (!done) requestAnimationFrame(() => observer.observe(container))
    })
    channel.port1.onmessage = () => {
      const now = performance.now()
      const gap = now - lastTime - checkMs
      ;[lastTime, checkMs] = [now, 0]
      if (gap > IDLE_GAP_MS) busyMs += gap
      longestTask = Math.max(longestTask, gap)
      if (done || now - startTime - busyMs > idleTimeoutMs) {
        resolve({ done, busy: busyMs, longestTask, wall: now - startTime })
        done = true
      } else channel.port2.postMessage(null)
    }
    observer.observe(container)
    Promise.resolve(action()).catch(reject)
    channel.port2.postMessage(null)
  })
}

async function measureInputRender(input) {
  const timing = await measureAction(() => implementation.show(input), () => containsText(container, input.first))
  if (!timing.done) throw new Error(`${input.name}: the page went idle without showing "${input.first}"`)
  return timing
}

export async function measureWarmRender(module, inputUrl) {
  implementation ??= await loadImplementation(module)
  const input = await loadInput(inputUrl)
  await waitForFrame()
  const showTiming = await measureInputRender(input)
  const note = implementation.check(input)
  const endTiming = await measureAction(() => implementation.scrollToEnd(input), () => containsText(container, input.last) || void implementation.scrollToEnd(input))
  await implementation.clear()
  return { firstFrame: showTiming.busy, end: endTiming.done ? showTiming.busy + endTiming.busy : Infinity, longestTask: Math.max(showTiming.longestTask, endTiming.longestTask), note }
}

export async function measureColdRender(module, inputUrl) {
  const input = await loadInput(inputUrl)
  const startTime = performance.now()
  // `measureAction` occupies a CPU core, so it starts only after the implementation has loaded.
  implementation = await loadImplementation(module)
  const loadMs = performance.now() - startTime
  const { wall } = await measureInputRender(input)
  return { firstFrame: loadMs + wall, note: implementation.check(input) }
}

/** Renders the input without clearing it, so that the harness can scroll and type in it. */
export async function showInput(module, inputUrl) {
  implementation ??= await loadImplementation(module)
  await measureInputRender(await loadInput(inputUrl))
}

let stopMeasuring

/** Starts recording the longest task, until `stopTaskMonitor` is called. */
export function startTaskMonitor() {
  let isStopped = false
  const timing = measureAction(() => {}, () => isStopped, Infinity)
  stopMeasuring = () => ((isStopped = true), timing)
}

export async function stopTaskMonitor() {
  return (await stopMeasuring()).longestTask
}
