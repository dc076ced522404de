// Keeps page WebSockets open from a separate process, as browsers would. Exits when stdin closes.
const [url, token, count] = process.argv.slice(2)
for (let index = 0; index < Number(count); index++) {
  const socket = new WebSocket(url)
  socket.onopen = () => socket.send(JSON.stringify({ type: 'hello', token }))
  await new Promise(resolve => socket.addEventListener('message', resolve, { once: true }))
}
console.log('connected')
process.stdin.resume().on('end', () => process.exit())
