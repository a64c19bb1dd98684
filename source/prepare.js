// Makes a checkout runnable: installs what it lacks, then builds dist/.
// It may import only Node's own modules, since it runs before anything is installed.
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';

const root = path.dirname(import.meta.dirname);
const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

releaseGlobalLink();
installMissing();
const {build} = await import('./build.js');
await build(root);

function installMissing() {
	const names = Object.keys({...manifest.dependencies, ...manifest.devDependencies});
	if (names.every(name => fs.existsSync(path.join(root, 'node_modules', name, 'package.json')))) {
		return;
	}

	// The flags undo what an outer `npm install --global` or `npm pack --dry-run` hands down.
	const flags = '--global=false --dry-run=false --prefix . --include=dev --ignore-scripts --no-audit --no-fund';
	// On Windows, npm is a .cmd file, which only a shell can run.
	const {status} = spawnSync(`npm install ${flags}`, {shell: true, cwd: root, stdio: ['ignore', process.stderr, process.stderr]});
	if (status !== 0) {
		throw new Error('Could not install the dependencies. Run `npm install` to see why.');
	}
}

// For `npm install --global git+…`, npm links its temporary clone into the global folder and then
// unpacks through that link, which leaves no working command. An empty folder in its place mends that.
// Nothing else is being unpacked there meanwhile, since npm does a package with `bundleDependencies` first and alone.
function releaseGlobalLink() {
	const prefix = process.env.npm_config_global_prefix;
	const entry = process.env._PACOTE_NO_PREPARE_ && prefix && path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', manifest.name);
	const isLink = entry && fs.lstatSync(entry, {throwIfNoEntry: false})?.isSymbolicLink();
	if (isLink && path.resolve(path.dirname(entry), fs.readlinkSync(entry)) === root) {
		fs.unlinkSync(entry);
		fs.mkdirSync(entry);
	}
}
