// Reads the host's endpoint and token from DSH's index page.

/** @import { Channel } from './types.js' */

/**
 * Copies the alert that the host adds to the index page when it fails to start into this page, and
 * removes it once the index page no longer has one.
 * @param {string} indexHtml
 */
function updateFailureAlert(indexHtml) {
  const currentAlert = document.getElementById('hitl-failure')
  const servedAlert = new DOMParser().parseFromString(indexHtml, 'text/html').getElementById('hitl-failure')
  if (currentAlert?.isEqualNode(servedAlert)) return
  currentAlert?.remove()
  if (servedAlert) document.body.prepend(servedAlert)
}

export function createChannelProvider() {
  let channel = window.__DSH_HITL__
  let attemptCount = 0

  /** Fetches the index page again. A restarted DSH has a new token, and a reloaded plugin may have a new endpoint. */
  async function refreshChannel() {
    try {
      const indexHtml = await (await fetch(document.baseURI, { cache: 'no-store' })).text()
      const [, json] = /"__DSH_HITL__"\] = (\{.*?\})/.exec(indexHtml) ?? []
      if (json) channel = JSON.parse(json)
      updateFailureAlert(indexHtml)
    } catch {
      // DSH is down. The next connection attempt fetches the page again.
    }
  }

  /** @returns {Channel | undefined} */
  function getChannel() {
    // Newer DSH may be served under a path, which its <base> element specifies.
    const prefix = document.querySelector('base') ? '.' : ''
    return channel && { token: channel.token, endpoint: new URL(prefix + channel.endpoint, document.baseURI).href }
  }

  return {
    getChannel,
    refreshChannel,
    getChannelForAttempt() {
      if (attemptCount++ > 0) refreshChannel()
      return getChannel()
    },
  }
}
