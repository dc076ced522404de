// Lints all of the project's JavaScript. `cargo xtask lint` runs it from the repository root.
import js from '@eslint/js'
import globals from 'globals'

export default [
  { ignores: ['dist/', 'target/'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'no-eval': 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['frontend/**', 'examples/**', 'tests/**'], languageOptions: { globals: globals.browser } },
  { files: ['host/**', 'examples/**', 'tests/**'], languageOptions: { globals: globals.node } },
]
