// Runs the real `hitl` binary in a temporary home. Importing this module builds the binary unless HITL_BIN is set.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { newPage } from './browser.js'
import { ROOT, createDirectoryAccessor, createTempDirectory } from './cleanup.js'
import { startProcess } from './process.js'

export const HITL = process.env.HITL_BIN ?? buildBinary(process.env.HITL_PROFILE ?? 'dev')

function buildBinary(profile) {
  const args = ['build', '--quiet', '--package=hitl', `--profile=${profile}`, '--message-format=json-render-diagnostics']
  const messages = execFileSync('cargo', args, { cwd: ROOT, encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'inherit'] })
  return messages.trim().split('\n').map(line => JSON.parse(line)).findLast(message => message.executable).executable
}

/**
 * Creates a home directory, a working directory and a state directory path, with no host running.
 * With `limits`, each `hitl` process is terminated when it exceeds `mib` of memory or `seconds` of CPU time.
 */
export function createSandbox(t, { limits } = {}) {
  const root = createTempDirectory(t)
  const [home, workDir, stateDir] = ['home', 'work', 'state'].map(name => path.join(root, name))
  fs.mkdirSync(home)
  fs.mkdirSync(workDir)
  const env = { PATH: process.env.PATH, HOME: home, HITL_STATE_DIR: stateDir }

  const [program, ...leadingArgs] = limits ? ['sh', '-c', `ulimit -d ${limits.mib * 1024} && ulimit -t ${limits.seconds} && exec "$0" "$@"`, HITL] : [HITL]
  /** Starts `hitl ...args` in `workDir`; see `startProcess` for the result. */
  const startCli = (args, options = {}) => startProcess(t, program, [...leadingArgs, ...args], { cwd: workDir, ...options, env: { ...env, ...options.env } })
  return {
    root, home, workDir, stateDir, env, startCli,
    startRun: (argv, options) => startCli(['run', '--', ...argv], options),
    /** Starts `hitl ask`. `waitForVerdict()` returns its parsed output. */
    startAsk(call, options) {
      const input = JSON.stringify({ sessionId: 'test-session', arguments: {}, ...call })
      const client = startCli(['ask'], { input, ...options })
      client.waitForVerdict = async () => {
        const { stdout, stderr } = await client.done
        if (!stdout) throw new Error(`hitl ask printed no verdict: ${stderr}`)
        return JSON.parse(stdout)
      }
      return client
    },
    ...createDirectoryAccessor(workDir),
  }
}

/** Returns a sandbox in which `hitl serve` is running. `config` is TOML text. */
export async function startHost(t, { config, args = [], env, command = 'serve', limits } = {}) {
  const host = { ...createSandbox(t, { limits }), port: 0 }
  const configFile = path.join(host.root, 'config.toml')
  if (config !== undefined) fs.writeFileSync(configFile, config)
  const configArgs = config === undefined ? [] : ['--config', configFile]

  /** Starts the host. After a restart it uses the same port. */
  host.start = async () => {
    host.process = host.startCli([command, '--port', String(host.port), '--no-open', ...configArgs, ...args], { env })
    const [, reviewUrl, origin, port, token] = await host.process.waitForOutput('stdout', /((http:\/\/127\.0\.0\.1:(\d+))\/#token=(\S+))\n/)
    Object.assign(host, { reviewUrl, origin, port: Number(port), token, endpoint: `${origin}/dsh-hitl` })
  }
  host.stop = (signal = 'SIGTERM') => host.process.kill(signal)
  host.restart = async signal => {
    await host.stop(signal)
    await host.start()
  }
  host.readAgentToken = () => fs.readFileSync(path.join(host.stateDir, 'agent-token'), 'utf8').trim()
  /** Opens the review page. `options` go to `newPage`. */
  host.openPage = async options => {
    const page = await newPage(t, options)
    await page.goto(host.reviewUrl)
    return page
  }
  await host.start()
  return host
}
