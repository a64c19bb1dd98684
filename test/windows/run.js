// `npm run test:windows`. On Windows it builds and runs the tests that apply there. Elsewhere it runs itself again under Wine.
import path from 'node:path';
import process from 'node:process';
import {spawnSync} from 'node:child_process';

const filters = process.argv.slice(2);
const steps = process.platform === 'win32'
	? [
		[process.execPath, 'source/prepare.js'],
		[process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--config', 'test/vitest.config.js', '--project', 'windows', ...filters],
	]
	: [['bash', 'test/windows/under-wine.sh', ...filters]];

for (const [program, ...args] of steps) {
	const {status} = spawnSync(program, args, {cwd: path.resolve(import.meta.dirname, '../..'), stdio: 'inherit'});
	if (status !== 0) {
		process.exit(status ?? 1);
	}
}
