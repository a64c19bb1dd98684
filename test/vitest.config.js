import os from 'node:os';
import path from 'node:path';
import {defineConfig} from 'vitest/config';

// The offline tests that need no shell, tmux, git or symlink, and that have something to say about paths, files or the screen on Windows.
const portable = [
	'commands/reading/show-parts',
	'commands/sessions/search',
	'engine/{export,watch}',
	'fleet/status/waits',
	'jsonl/*',
	'keeping/other-systems',
	'mcp/calls',
	'memory/run-knowledge',
	'transcript/conversation',
	'ui/finding',
];

function project(options) {
	return {
		// The tests use the same production build of React that the program is bundled with. It is also quicker.
		oxc: {jsx: {development: false}},
		test: {
			env: {NODE_ENV: 'production'},
			setupFiles: ['test/helpers/setup.js'],
			// The timeouts only end a test that hangs: nothing here is timed.
			testTimeout: 120_000,
			hookTimeout: 120_000,
			expect: {poll: {timeout: 30_000, interval: 25}},
			// Keeps compiled TypeScript from one run to the next.
			experimental: {fsModuleCache: true},
			...options,
		},
	};
}

export default defineConfig({
	root: path.dirname(import.meta.dirname),
	test: {
		// Many tests spend their time waiting for tmux or systemd, so one more worker than cores keeps the cores busy.
		maxWorkers: os.availableParallelism() + 1,
		projects: [
			project({name: 'offline', include: ['test/**/*.test.js'], exclude: ['test/real-claude/**', 'test/windows/**']}),
			project({name: 'claude', include: ['test/real-claude/**/*.test.js']}),
			project({name: 'windows', include: ['test/windows/*.test.js', ...portable.map(name => `test/${name}.test.js`)]}),
		],
	},
});
