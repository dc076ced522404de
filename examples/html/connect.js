// Points both elements at the host whose link was pasted.
const form = document.forms[0]

form.addEventListener('submit', event => {
  event.preventDefault()
  const link = new URL(String(new FormData(form).get('link')))
  for (const element of document.querySelectorAll('hitl-panel, hitl-notice')) {
    element.setAttribute('endpoint', `${link.origin}/dsh-hitl`)
    element.setAttribute('token', new URLSearchParams(link.hash.slice(1)).get('token') ?? '')
  }
  form.replaceWith('Calls appear below as agents make them.')
})
