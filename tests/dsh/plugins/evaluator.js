// A plugin that evaluates test functions inside DSH, with access to the `hitl` service.
export const inject = ['hitl']

/** Shared between evaluations. */
const state = {}

export function apply(ctx) {
  async function evaluateMessage({ id, source, args }) {
    try {
      const { default: callback } = await import(`data:text/javascript,export default ${encodeURIComponent(source)}`)
      process.send({ id, value: await callback({ ctx, hitl: ctx.hitl, state }, ...args) })
    } catch (error) {
      process.send({ id, error: String(error) })
    }
  }
  ctx.effect(() => {
    process.on('message', evaluateMessage)
    process.send({ ready: true })
    return () => process.off('message', evaluateMessage)
  })
}
