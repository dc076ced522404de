// Validates an implementation's insertion and deletion counts against the minimal diff.

/** Throws if no valid diff has these counts. Returns a note if `insertions` exceeds the minimum by more than 1%. */
export function checkCounts(input, insertions, deletions) {
  if (insertions - deletions !== input.insertions - input.deletions || insertions < input.insertions) {
    throw new Error(`${input.name}: +${insertions} −${deletions}; the minimal diff is +${input.insertions} −${input.deletions}`)
  }
  return insertions > input.insertions * 1.01 ? `inexact (+${insertions} for +${input.insertions})` : undefined
}
