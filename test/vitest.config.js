import path from 'node:path';
import {defineConfig} from 'vitest/config';

// Timeouts only end a test that hangs: nothing here is timed.
const shared = {testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ['test/helpers/setup.js'], expect: {poll: {timeout: 30_000, interval: 25}}};

export default defineConfig({
	root: path.dirname(import.meta.dirname),
	test: {
		maxWorkers: 2,
		projects: [
			{test: {...shared, name: 'offline', include: ['test/**/*.test.js'], exclude: ['test/real-claude/**']}},
			{test: {...shared, name: 'claude', include: ['test/real-claude/**/*.test.js']}},
		],
	},
});
