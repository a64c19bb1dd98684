import path from 'node:path';
import {defineConfig} from 'vitest/config';

export default defineConfig({
	root: path.resolve(import.meta.dirname, '../../..'),
	test: {include: ['test/bench/baselines/real-picker-run.js'], setupFiles: ['test/helpers/setup.js'], testTimeout: 600_000},
});
