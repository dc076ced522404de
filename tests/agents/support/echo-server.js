// An MCP server that echoes each input line, so that a test can check what the relay forwarded.
process.stdin.pipe(process.stdout)
process.stdin.on('end', () => (process.exitCode = process.env.HITL_AGENT_TOKEN ? 1 : 7))
process.on('SIGTERM', () => process.exit(9))
