// Formats errors and logs warnings. They go to stderr, because DSH's logger prints nothing under `dsh web`.

/** @param {string} message */
export function logWarning(message) {
  process.stderr.write(`hitl: ${message}\n`)
}

/**
 * Returns the message of any thrown value, including one whose string conversion throws.
 * @param {unknown} error
 */
export function formatError(error) {
  try {
    return String(error instanceof Error ? error.message : error).toWellFormed()
  } catch {
    return 'an unknown error'
  }
}

/**
 * Runs a set-up step that the gate can work without. If it throws, logs a warning and returns the error's message.
 * @param {string} featureName
 * @param {() => unknown} setUpFeature
 */
export function runOptionalStep(featureName, setUpFeature) {
  try {
    setUpFeature()
    return undefined
  } catch (error) {
    const message = formatError(error)
    logWarning(`cannot set up ${featureName}: ${message}`)
    return message
  }
}
