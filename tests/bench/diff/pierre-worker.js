// The highlighting worker of @pierre/diffs.
import '@pierre/diffs/worker/worker.js'
