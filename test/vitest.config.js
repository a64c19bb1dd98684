import os from 'node:os';
import path from 'node:path';
import {defineConfig} from 'vitest/config';

export default defineConfig({
	root: path.dirname(import.meta.dirname),
	// The tests use the same production build of React that the program is bundled with. It is also much quicker.
	oxc: {jsx: {development: false}},
	test: {
		env: {NODE_ENV: 'production'},
		setupFiles: ['test/helpers/setup.js'],
		// The timeouts only end a test that hangs: nothing here is timed.
		testTimeout: 120_000,
		hookTimeout: 120_000,
		expect: {poll: {timeout: 30_000, interval: 25}},
		// Many tests spend their time waiting for tmux or systemd, so one more worker than cores keeps the cores busy.
		maxWorkers: os.availableParallelism() + 1,
		// Keeps compiled TypeScript from one run to the next.
		experimental: {fsModuleCache: true},
		projects: [
			{extends: true, test: {name: 'offline', include: ['test/**/*.test.js'], exclude: ['test/real-claude/**']}},
			{extends: true, test: {name: 'claude', include: ['test/real-claude/**/*.test.js']}},
		],
	},
});
