// Benchmark adapter for markdown-it plus DOMPurify, in a scroll container of the card's height, without syntax highlighting.
import DOMPurify from 'dompurify'
import markdownIt from 'markdown-it'

export default function (container) {
  const markdown = markdownIt()
  const scroller = container.appendChild(document.createElement('div'))
  scroller.style.cssText = 'max-height: 52vh; overflow: auto; font: 14.5px/1.6 Inter, sans-serif'
  return {
    show: ({ text }) => scroller.replaceChildren(DOMPurify.sanitize(markdown.render(text), { RETURN_DOM_FRAGMENT: true })),
    check({ first }) {
      if (scroller.querySelector('h1').textContent !== first) throw new Error('the plan is not formatted')
    },
    scrollToEnd: () => scroller.scrollTo(0, 1e9),
    clear: () => scroller.replaceChildren(),
  }
}
