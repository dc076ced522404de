// Configures the real Claude Code, Codex and Gemini CLI, each with a temporary home, fake API keys and a scripted model.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { createDirectoryAccessor } from '../../support/cleanup.js'
import { createSandbox } from '../../support/host.js'
import { TASK } from './model.js'

export const resolveInstalledFile = file => fs.realpathSync(path.join(import.meta.dirname, '../node_modules', file))
export const FILE_SERVER = [process.execPath, resolveInstalledFile('@modelcontextprotocol/server-filesystem/dist/index.js')]

const claudeBinary = createRequire(resolveInstalledFile('@anthropic-ai/claude-code/package.json')).resolve(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`)

export const createPatchCall = (...lines) => ['apply_patch', ['*** Begin Patch', ...lines, '*** End Patch'].join('\n')]
const prefixLines = (prefix, text) => (text ? text.replace(/\n$/, '').split('\n').map(line => prefix + line) : [])

/**
 * `configure` writes the agent's settings other than the hook, and returns its `env` and `argv`.
 * `permissiveArgs` disable the agent's own prompts. Each `create*Call` returns `[tool, arguments]` for the scripted model.
 */
export const AGENTS = {
  claude: {
    hookFile: '.claude/settings.json',
    permissiveArgs: ['--allowedTools', 'Bash', 'Write', 'Edit', 'NotebookEdit', 'mcp__files'],
    configure({ homeFiles, workDir }, url, { args, interactive, mcp }) {
      const mcpServers = mcp ? { files: { command: mcp[0], args: mcp.slice(1) } } : {}
      homeFiles.writeFile('.claude.json', JSON.stringify({ mcpServers, hasCompletedOnboarding: true, customApiKeyResponses: { approved: ['made-up'] }, projects: { [workDir]: { hasTrustDialogAccepted: true } } }))
      return {
        env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'made-up', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' },
        argv: [claudeBinary, ...(interactive ? [] : ['-p']), TASK, ...args],
      }
    },
    createShellCall: (command, overrides) => ['Bash', { command, ...overrides }],
    createReadCall: file_path => ['Read', { file_path }],
    createWriteCall: (file_path, content) => ['Write', { file_path, content }],
    createEditCall: (file_path, old_string, new_string, replaceAll = false) => ['Edit', { file_path, old_string, new_string, replace_all: replaceAll }],
    createMcpCall: (tool, input) => [`mcp__files__${tool}`, input],
  },
  codex: {
    hookFile: '.codex/hooks.json',
    permissiveArgs: ['--sandbox', 'danger-full-access'],
    configure(sandbox, url, { args, interactive, mcp, trusted = true }) {
      sandbox.homeFiles.writeFile('.codex/config.toml', `
        model = "gpt-5.5"
        model_provider = "mock"
        check_for_update_on_startup = false
        notice.model_migrations."gpt-5.5" = "gpt-6-sol"
        analytics.enabled = false
        features = { plugins = false, apps = false, daemon_auto_start = false }
        model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
        projects."${sandbox.workDir}".trust_level = "trusted"
        ${mcp ? `mcp_servers.files = { command = "${mcp[0]}", args = ${JSON.stringify(mcp.slice(1))}, required = true }` : ''}
        ${trusted ? buildCodexTrustConfig(sandbox) : ''}`)
      return {
        env: { MOCK_KEY: 'made-up' },
        argv: [process.execPath, resolveInstalledFile('@openai/codex/bin/codex.js'), ...(interactive ? [] : ['exec', '--skip-git-repo-check']), ...args, TASK],
      }
    },
    createShellCall: (cmd, overrides) => ['exec_command', { cmd, ...overrides }],
    createReadCall: path => ['view_image', { path }],
    createWriteCall: (file, content) => createPatchCall(`*** Add File: ${file}`, ...prefixLines('+', content)),
    createEditCall: (file, oldText, text) => createPatchCall(`*** Update File: ${file}`, '@@', ...prefixLines('-', oldText), ...prefixLines('+', text)),
    createMcpCall: (tool, input) => [tool, input, 'mcp__files'],
  },
  gemini: {
    hookFile: '.gemini/settings.json',
    permissiveArgs: ['--yolo'],
    configure({ homeFiles, workDir }, url, { args, interactive, mcp, trusted = true }) {
      homeFiles.writeFile('.gemini/settings.json', JSON.stringify({
        ...JSON.parse(homeFiles.readFile('.gemini/settings.json')),
        mcpServers: mcp ? { files: { command: mcp[0], args: mcp.slice(1) } } : {},
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        model: { disableLoopDetection: true },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }))
      homeFiles.writeFile('.gemini/trustedFolders.json', JSON.stringify(trusted ? { [workDir]: 'TRUST_FOLDER' } : {}))
      return {
        env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'made-up', GEMINI_CLI_NO_RELAUNCH: 'true' },
        argv: [process.execPath, resolveInstalledFile('@google/gemini-cli/bundle/gemini.js'), '-m', 'gemini-2.5-flash', ...args, interactive ? '-i' : '-p', TASK],
      }
    },
    createShellCall: (command, overrides) => ['run_shell_command', { command, ...overrides }],
    createReadCall: file_path => ['read_file', { file_path }],
    createWriteCall: (file_path, content) => ['write_file', { file_path, content }],
    createEditCall: (file_path, old_string, new_string, replaceAll = false) => ['replace', { file_path, old_string, new_string, instruction: 'Edit it', allow_multiple: replaceAll }],
    createMcpCall: (tool, input) => [`mcp_files_${tool}`, input],
  },
}

/** Returns the TOML that Codex writes when the user trusts the installed hooks. */
function buildCodexTrustConfig({ home, homeFiles }) {
  const { hooks = {} } = JSON.parse(homeFiles.readFile('.codex/hooks.json') ?? '{}')
  return Object.entries(hooks).flatMap(([event, groups]) => groups.flatMap(({ matcher, hooks }, groupIndex) => hooks.map(({ command, onFailure, timeout }, index) => {
    const event_name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase()
    const identity = JSON.stringify({ event_name, hooks: [{ async: false, command, onFailure, timeout, type: 'command' }], matcher })
    return `hooks.state."${home}/.codex/hooks.json:${event_name}:${groupIndex}:${index}".trusted_hash = "sha256:${createHash('sha256').update(identity).digest('hex')}"`
  }))).join('\n')
}

/** Returns a sandbox in which `hitl setup` has connected `agent` to `host`. `host` may be a sandbox with no running host. */
export async function setUpAgent(t, host, agent, ...setupArgs) {
  const sandbox = createSandbox(t)
  Object.assign(sandbox, { agent, homeFiles: createDirectoryAccessor(sandbox.home), resolvePath: name => path.join(sandbox.workDir, name) })
  const { code, stderr } = await sandbox.startCli(['setup', agent, '--yes', '--state-dir', host.stateDir, ...setupArgs]).done
  assert.equal(code, 0, stderr)
  return sandbox
}

/** Returns the `argv` and complete `env` that run `sandbox.agent` against the model at `url`. */
export function buildAgentCommand(sandbox, url, options = {}) {
  const { permissiveArgs, configure } = AGENTS[sandbox.agent]
  const { env, argv } = configure(sandbox, url, { args: permissiveArgs, ...options })
  const TMPDIR = path.join(sandbox.root, 'tmp')
  fs.mkdirSync(TMPDIR, { recursive: true })
  // The proxy settings route all non-loopback requests to the scripted model, which rejects them.
  const proxy = { HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' }
  const PATH = `${path.dirname(process.execPath)}:/usr/bin:/bin`
  return { argv, env: { PATH, HOME: sandbox.home, TMPDIR, LANG: 'C.UTF-8', SHELL: '/bin/bash', SHLVL: '1', TERM: 'xterm-256color', ...proxy, ...env, ...options.env } }
}
