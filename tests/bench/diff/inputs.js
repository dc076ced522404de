// Generates text pairs for the diff benchmark: real and generated source, edited at seeded random positions.
import { spawnSync } from 'node:child_process'
import { createDirectoryAccessor, createTempDirectory } from '../../support/cleanup.js'
import { readInstalledFile, createRandom } from '../harness.js'

/** Optimise against `tuning` only. `heldOut` checks that the gains generalise. */
export const INPUT_SETS = {
  tuning: { seed: 1, source: 'typescript/lib/_tsc.js', from: 20_000 },
  heldOut: { seed: 2, source: 'playwright-core/lib/utilsBundle.js', from: 5000 },
}

const [firstMarker, lastMarker] = ['firstChange', 'lastChange']

export function createInputs(t, { seed, source, from }) {
  const random = createRandom(seed)
  const pickRandom = list => list[Math.floor(random() * list.length)]
  const generateName = () => pickRandom(['user', 'order', 'cache', 'token', 'index', 'queue']) + pickRandom(['Id', 'Count', 'List', 'Name']) + Math.floor(random() * 1e5)
  const generateStatement = () => pickRandom([`  const ${generateName()} = ${generateName()}(${generateName()}, 42);`, `  if (${generateName()} > 0) return "${generateName()}";`, `  // Keeps ${generateName()} in step.`])
  const generateLines = count => Array.from({ length: count }, generateStatement)
  const realLines = readInstalledFile(source).split('\n').slice(from)

  /** Modifies, inserts or deletes lines at `count` positions, including the first and last lines. */
  function applyRandomEdits(lines, count) {
    const result = [...lines]
    const interval = Math.floor(lines.length / (count - 1))
    for (let editIndex = count - 3; editIndex >= 0; editIndex--) {
      const lineIndex = Math.floor((editIndex + 0.5 + random() * 0.9) * interval)
      const alteredLine = result[lineIndex].replace(/[a-z]\w+|$/, generateName())
      pickRandom([() => (result[lineIndex] = alteredLine), () => result.splice(lineIndex, 0, generateStatement(), generateStatement()), () => result.splice(lineIndex, 1)])()
    }
    return addMarkers(result)
  }
  const addMarkers = lines => [`// ${firstMarker}`, ...lines.slice(1, -1), `// ${lastMarker}`]
  // Both sides get the end marker, because either can be rendered last.
  const createRewritePair = (oldLines, newLines) => [[...oldLines.slice(0, -1), `// ${lastMarker}, before`], addMarkers(newLines)]
  const createEditPair = (lines, count) => [lines, applyRandomEdits(lines, count)]
  const longLine = generateLines(60_000).filter(line => !line.includes('//')).join('').slice(0, 2_000_000)

  const pairs = {
    '200 lines': createEditPair(realLines.slice(0, 200), 6),
    '5,000 lines': createEditPair(realLines.slice(0, 5000), 100),
    '80,000 lines, 1,000 changes': createEditPair(realLines.slice(0, 80_000), 1000),
    'The same, generated': createEditPair(generateLines(80_000), 1000),
    '5,000-line rewrite': createRewritePair(realLines.slice(0, 5000), realLines.slice(40_000, 45_000)),
    'Rewrite, generated': createRewritePair(generateLines(5000), generateLines(5000)),
    'One 2 MB line': [[longLine], [`${firstMarker} ${longLine.slice(0, 1e6)} middle ${longLine.slice(1e6)} ${lastMarker}`]],
  }
  return Object.entries(pairs).map(([name, sides]) => {
    const [oldText, newText] = sides.map(lines => `${lines.join('\n')}\n`)
    return { name, path: 'source.js', first: firstMarker, last: lastMarker, oldText, newText, ...countMinimalDiff(t, oldText, newText) }
  })
}

/** Returns the minimal counts from GNU diff, which shares no code with the measured implementations. */
function countMinimalDiff(t, oldText, newText) {
  const cwd = createTempDirectory(t)
  createDirectoryAccessor(cwd).writeFile('old', oldText)
  createDirectoryAccessor(cwd).writeFile('new', newText)
  const { stdout } = spawnSync('diff', ['--minimal', 'old', 'new'], { cwd, encoding: 'utf8', maxBuffer: Infinity })
  const countLines = sign => stdout.split('\n').filter(line => line.startsWith(sign)).length
  return { insertions: countLines('>'), deletions: countLines('<') }
}
