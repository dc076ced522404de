// Generates plans of three sizes, from random words and from the READMEs of installed packages.
import fs from 'node:fs'
import path from 'node:path'
import { createRandom } from '../harness.js'

const SIZES = { '10 KB': 10_000, '256 KB': 262_000, '2.5 MB': 2_500_000 }
const WORDS = 'the a of to and retry worker queue index table migration cache request client server before after every when must should keeps moves reads writes checks limit timeout schema field error test'.split(' ')

function* generateSections(random) {
  const pickRandom = list => list[Math.floor(random() * list.length)]
  const repeatRandomly = (minCount, createItem) => Array.from({ length: minCount + Math.floor(random() * minCount) }, (_, index) => createItem(index))
  const generateWord = () => (random() < 0.88 ? pickRandom(WORDS) : pickRandom([`\`${pickRandom(WORDS)}()\``, `**${pickRandom(WORDS)}**`, `[${pickRandom(WORDS)}](./docs/${pickRandom(WORDS)}.md)`]))
  const generateWords = minCount => repeatRandomly(minCount, generateWord).join(' ')
  const blockGenerators = [
    () => `${generateWords(30)}.`,
    () => `${generateWords(30)}.`,
    () => repeatRandomly(3, () => `- ${pickRandom(['', '[ ] '])}${generateWords(6)}`).join('\n'),
    () => repeatRandomly(3, index => `${index + 1}. ${generateWords(8)}`).join('\n'),
    () => `| Step | Owner | Risk |\n|---|---|---|\n${repeatRandomly(3, () => `| ${generateWords(3)} | ${generateWords(1)} | ${generateWords(2)} |`).join('\n')}`,
    () => `\`\`\`js\n${repeatRandomly(5, index => `const ${pickRandom(WORDS)}${index} = await ${pickRandom(WORDS)}('${pickRandom(WORDS)}', ${index})`).join('\n')}\n\`\`\``,
  ]
  for (let section = 1; ; section++) {
    yield `${pickRandom(['##', '###'])} ${section}. ${pickRandom(WORDS)} ${pickRandom(WORDS)}\n\n${repeatRandomly(2, () => pickRandom(blockGenerators)()).join('\n\n')}\n\n`
  }
}

/** Yields random README sections indefinitely. Images are converted to links, so that the peer makes no network request. */
function* sampleReadmeSections(random) {
  const packages = path.join(import.meta.dirname, '../../node_modules')
  const texts = fs.globSync(['*/README.md', '.pnpm/*/node_modules/*/README.md'], { cwd: packages }).sort()
    .map(file => fs.readFileSync(path.join(packages, file), 'utf8').replaceAll('![', '['))
  const hasClosedFences = section => (section.match(/^\s*```/gm)?.length ?? 0) % 2 === 0
  const sections = texts.flatMap(text => text.split(/^(?=## )/m).slice(1)).filter(section => section.length < 4000 && hasClosedFences(section))
  for (;;) yield `${sections[Math.floor(random() * sections.length)]}\n\n`
}

function createPlan(name, size, sections) {
  const [firstMarker, lastMarker] = [`Plan of ${name}`, `End of ${name}`]
  let text = `# ${firstMarker}\n\n`
  while (text.length < size) text += sections.next().value
  return { name, first: firstMarker, last: lastMarker, text: text + lastMarker }
}

export function createInputs(heldOut) {
  const random = createRandom(heldOut ? 2027 : 7)
  const plans = Object.entries({ generated: generateSections, real: sampleReadmeSections }).flatMap(([kind, sections]) =>
    Object.entries(SIZES).map(([label, size]) => createPlan(`${label}, ${kind}`, size, sections(random))))
  // The peer renders only the new text; hitl also computes the diff from the earlier version.
  const revisions = plans.slice(1, 3).map(plan => ({
    ...plan,
    name: `${plan.name}, second version`,
    earlier: plan.text.replaceAll('timeout', word => (random() < 0.1 ? 'deadline' : word)),
  }))
  return { warmUp: createPlan('warm-up', 20_000, generateSections(random)), plans: [...plans, ...revisions] }
}
