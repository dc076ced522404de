// Describes the differences between DSH releases that affect starting and controlling one.
import { randomUUID } from 'node:crypto'
import path from 'node:path'
import { ROOT } from '../../support/cleanup.js'

export const NPM_VERSION = '0.1.0-rc.8'
/** `cargo xtask test dsh` installs the release that `HITL_DSH_VERSION` names. */
export const DEFAULT_VERSION = process.env.HITL_DSH_VERSION ?? '0.2.1rc2'

const createDisabledRow = id => ({ id, disabled: true })
/** These plugins would request a title from the model, and send searches to the internet. */
const OFFLINE_ROWS = ['session-title-llm', 'web-search-deepseek'].map(createDisabledRow)
/** `office-to-pdf` needs files that are not in the executable. `welcomeNoticeVersion` dismisses the welcome dialog. */
const CURRENT_ROWS = [createDisabledRow('office-to-pdf'), { id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } }]

export function getRelease(version) {
  const isFromNpm = version === NPM_VERSION
  const isBefore02 = version.startsWith('0.1.')
  const directory = path.join(ROOT, isFromNpm ? 'tests/dsh' : `target/tools/dsh/${version}`)
  return {
    version,
    isBefore02,
    entryPoint: path.join(directory, 'node_modules/@deepseek-ai/dsh/lib/bin.js'),
    rows: isBefore02 ? OFFLINE_ROWS : [...OFFLINE_ROWS, ...CURRENT_ROWS],
    settings: isBefore02 && "ui-onboarding: {welcomeNoticeVersion: '2026-08-13.1'}\n",
    encodeRpc(name, request) {
      if (isFromNpm) return { method: name, payload: request }
      const requestId = name === 'session.prompt' ? randomUUID() : undefined
      return { method: name.replace('.', '/'), payload: { args: { request: { ...request, requestId } } } }
    },
  }
}
