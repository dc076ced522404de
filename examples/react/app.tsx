// A React app that keeps its own queue, and uses <hitl-panel> with no host to decide it.
// Run `npm install && npm start` in this directory.
import 'dsh-hitl-rs/elements'
import type { HitlDecideEvent, HitlDecision, HitlRequest } from 'dsh-hitl-rs/elements'
import { StrictMode, useState } from 'react'
import { createRoot } from 'react-dom/client'

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'hitl-panel': { request?: HitlRequest, 'onhitl-decide'?: (event: HitlDecideEvent) => void }
    }
  }
}

const CALLS: HitlRequest[] = [
  {
    id: 'email',
    toolName: 'send_email',
    modify: 'run-edited',
    fields: [
      { param: 'to', render: 'text', editable: true, value: 'everyone@example.com' },
      { param: 'body', render: 'markdown', editable: true, value: 'Version **2.0** is out.' },
    ],
  },
  {
    id: 'limits',
    toolName: 'write_file',
    buttons: { feedback: { enabled: true } },
    fields: [{ param: 'change', render: 'diff', diff: { path: 'limits.toml', oldText: 'retries = 3\n', newText: 'retries = 300\n' } }],
  },
]

function App() {
  const [decisions, setDecisions] = useState<Record<string, HitlDecision>>({})
  const recordDecision = ({ detail }: HitlDecideEvent) => setDecisions({ ...decisions, [detail.id]: detail.decision })
  const pendingCall = CALLS.find(call => !(call.id in decisions))
  return (
    <main>
      <h1>Release assistant</h1>
      {pendingCall ? <hitl-panel request={pendingCall} onhitl-decide={recordDecision} /> : <p>All decided.</p>}
      <ol aria-label="Decisions">
        {Object.entries(decisions).map(([id, decision]) => <li key={id}><code>{id}: {JSON.stringify(decision)}</code></li>)}
      </ol>
    </main>
  )
}

createRoot(document.getElementById('app')!).render(<StrictMode><App /></StrictMode>)
