// Reads a unit as its service manager would, so that its command line can be run for real.
import fs from 'node:fs';
import {execa} from 'execa';
import {parse} from 'plist';

export function readUnit(file) {
	const text = fs.readFileSync(file, 'utf8');
	if (file.endsWith('.plist')) {
		const {ProgramArguments: command, EnvironmentVariables: env} = parse(text);
		return {command, env};
	}

	const settings = key => [...text.matchAll(new RegExp(`^${key}=(.*)$`, 'gm'))].flatMap(([, value]) => systemdWords(value));
	return {
		// A variable that is not set expands to nothing.
		command: settings('ExecStart').map(word => word.replaceAll(/\$(\$|{\w+})/g, (_, what) => what === '$' ? '$' : '')),
		env: Object.fromEntries(settings('Environment').map(setting => /^(\w+)=(.*)$/s.exec(setting).slice(1))),
	};
}

/** With only what the unit and a service manager provide. Never rejects. */
export function runUnit(home, file, fromManager = {}) {
	const {command: [program, ...args], env} = readUnit(file);
	return execa(program, args, {
		cwd: '/', env: {HOME: home.path, XDG_RUNTIME_DIR: home.env.XDG_RUNTIME_DIR, TMUX_TMPDIR: home.env.TMUX_TMPDIR, ...fromManager, ...env}, extendEnv: false, stdin: 'ignore', reject: false,
	});
}

/** What `systemd-analyze verify` has to say about the files: nothing, if they are sound. */
export async function verifyUnits(home, files) {
	const {all, exitCode} = await execa('systemd-analyze', ['--user', 'verify', ...files], {
		env: home.env, extendEnv: false, all: true, reject: false,
	});
	return exitCode === 0 ? all.split('\n').filter(line => line.includes('ccmuster')).join('\n') : all || 'it failed';
}

// The escapes that we write are JSON's too.
function systemdWords(value) {
	const expanded = value.replaceAll(/%(.)/g, (_, specifier) => specifier === '%' ? '%' : '<a specifier>');
	return expanded.match(/"(?:[^"\\]|\\.)*"|\S+/g).map(word => word.startsWith('"') ? JSON.parse(word) : word);
}
