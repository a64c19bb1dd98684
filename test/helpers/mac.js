// Makes the program that a home runs take its macOS branches on any system, with stand-ins that print what Apple's programs do.
import fs from 'node:fs';
import process from 'node:process';
import {execaSync} from 'execa';

// It runs before the program. /Library and Apple's programs are found under the home's `mac` folder, and there is no /proc.
const preload = String.raw`
const fs = require('node:fs');
const childProcess = require('node:child_process');
const Module = require('node:module');
const root = process.env.HOME + '/mac';
if (process.platform === 'linux') {
	const resolve = Module._resolveFilename;
	Module._resolveFilename = function (name, ...rest) {
		return resolve.call(this, name.replace(/^@libsql\/darwin-(\w+)$/, '@libsql/linux-$1-gnu'), ...rest);
	};
}

Object.defineProperty(process, 'platform', {value: 'darwin'});
for (const name of ['accessSync', 'existsSync', 'openSync', 'readFileSync', 'readdirSync', 'statSync']) {
	const real = fs[name];
	fs[name] = (file, ...rest) => {
		if (name !== 'existsSync' && process.env.MAC_DENIED && String(file).startsWith(process.env.MAC_DENIED)) {
			throw Object.assign(new Error('Operation not permitted'), {code: 'EPERM', syscall: name});
		}

		return real(/^\/(?:Library|proc)\b/.test(file) ? root + file : file, ...rest);
	};
}

// APFS ignores letter case. Here only the name Auth.md does.
const {native} = fs.realpathSync;
const {statSync} = fs;
const folded = file => String(file).replace(/Auth\.md$/, 'auth.md');
fs.realpathSync.native = file => native(folded(file));
fs.statSync = (file, options) => statSync(folded(file), options);

const {execFileSync} = childProcess;
childProcess.execFileSync = (program, ...rest) => execFileSync(fs.existsSync(root + program) ? root + program : program, ...rest);
`;

// Apple's ps prints ?? for no terminal, and pads a start time with spaces.
const ps = home => String.raw`#!/bin/sh
echo "$*" >> '${home.at('mac/ps.log')}'
shift
/bin/ps -ww "$@" | /usr/bin/env PATH=/usr/bin:/bin sed -E 's/ \?$/ ??/; s#pts/([0-9]+)$#ttys00\1#; s/$/    /'
`;

// A job that was booted out stays for two more calls, and until it has gone it cannot be bootstrapped. ~/mac/print is its state.
const launchctl = String.raw`#!/bin/sh
cd "$HOME/mac"
state=$(cat job 2>/dev/null)
case $state in stopping) echo stopped > job;; stopped) rm job;; esac
case $1 in
	bootout) [ "$state" = loaded ] || exit 3; echo stopping > job;;
	bootstrap) [ -z "$state" ] || { echo 'Bootstrap failed: 5: Input/output error' >&2; exit 5; }; echo loaded > job;;
	print) [ -n "$state" ] || { echo 'Could not find service "x" in domain for user gui: 501' >&2; exit 113; }; cat print;;
esac
`;

/** Call it after the last `endSession`, which sets NODE_OPTIONS too. */
export function pretendMac(home) {
	home.env.NODE_OPTIONS = `${home.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(home.write('mac/preload.cjs', preload))}`;
	home.write('mac/bin/ps', ps(home), {mode: 0o755});
	home.write('mac/ps.log', '');
	home.write('mac/print', 'gui/501/job = {\n\tstate = running\n}\n');
	home.write('bin/launchctl', launchctl, {mode: 0o755});
	// The tests' profiles are JSON already.
	home.write('mac/usr/bin/plutil', `#!/bin/sh\n[ "$1 $2 $3 $4" = '-convert json -o -' ] && cat "${home.at('mac')}$5"\n`, {mode: 0o755});
	return {psRuns: () => fs.readFileSync(home.at('mac/ps.log'), 'utf8').split('\n').filter(Boolean)};
}

/** The fields of a Mac's pid file that identify a process. */
export function macIdentity(pid = process.pid) {
	const {stdout} = execaSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], {env: {LC_ALL: 'C', TZ: 'UTC'}});
	return {pid, pidDomain: 'darwin', procStart: stdout.trim()};
}
