import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['bench/cases/', 'dist/', '**/testdata/']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  // The preload runs in Node, and sends functions to the page.
  { files: ['probe/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.ts'], extends: [typescript.configs.recommended] },
);
