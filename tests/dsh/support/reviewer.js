// A reviewer that uses only protocol v1, for tests that need no page.
import assert from 'node:assert/strict'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { deferCleanup, waitUntil } from '../../support/cleanup.js'

export async function connectReviewer(t, endpoint, token) {
  const abortController = new AbortController()
  const events = await fetch(`${endpoint}/events?token=${token}`, { signal: abortController.signal })
  assert.equal(events.status, 200)
  deferCleanup(t, () => abortController.abort())

  const frames = []
  let consumedCount = 0
  const getRequests = () => frames.flatMap(frame => frame.request ?? frame.requests ?? [])
  const reviewer = {
    frames,
    getRequests,
    ended: false,
    /** Waits for the next request that this method has not returned yet. */
    waitForRequest: async () => (await waitUntil(() => getRequests().length > consumedCount, 'a request'), getRequests()[consumedCount++]),
    async decide({ id }, decision) {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
      const body = JSON.stringify({ type: 'decide', id, decision })
      const responseBody = await (await fetch(`${endpoint}/decide`, { method: 'POST', headers, body })).json()
      assert.deepEqual(responseBody, { ok: true, accepted: true })
    },
    /** Decides the next request, and returns it. */
    async decideNext(kind) {
      const request = await reviewer.waitForRequest()
      await reviewer.decide(request, { kind })
      return request
    },
  }
  const markEnded = () => (reviewer.ended = true)
  createInterface(Readable.fromWeb(events.body))
    .on('line', line => line && frames.push(JSON.parse(line.slice('data: '.length))))
    .on('close', markEnded)
    .on('error', markEnded)
  await waitUntil(() => frames.length, 'the snapshot')
  return reviewer
}
