// A real `systemd --user` for a scratch home. In a mount namespace of its own, /run and the cgroup tree are empty stand-ins,
// so it can neither see nor signal anything of this machine's. KillMode and lingering cannot be tried this way.
import fs from 'node:fs';
import {execa} from 'execa';
import {expect, onTestFinished} from 'vitest';
import {findProgram} from '../../source/platform/shell.js';

const program = ['/usr/lib/systemd/systemd', '/lib/systemd/systemd'].find(file => fs.existsSync(file));

// It runs only under `unshare --mount`. Its arguments are the manager and the services that need a place in the tree.
const start = `
	set -e
	manager=$1; shift
	mount -t tmpfs none /run
	mount -t tmpfs none /sys/fs/cgroup
	mkdir -p /run/systemd/system
	tree=/sys/fs/cgroup/systemd$(sed -n 's/^[0-9]*:name=systemd://p' /proc/self/cgroup)
	for group in . init.scope app.slice $(printf 'app.slice/%s ' "$@"); do
		mkdir -p "$tree/$group"
		ln -sf /dev/null "$tree/$group/cgroup.procs"
		ln -sf /dev/null "$tree/$group/tasks"
	done
	exec "$manager" --user --log-target=console
`;

/** As a login does. Skips the test, with the reason, where it cannot run. The home's `systemctl` reaches it. */
export async function startSystemd(home, {skip}, services) {
	skip(!program || !findProgram('systemctl') || !findProgram('nsenter'), 'systemd is not installed');
	// These take the place of the machine's own units, none of which is loaded.
	for (const [name, text] of Object.entries({default: 'Wants=timers.target', timers: '', basic: ''})) {
		home.write(`.run/base-units/${name}.target`, `[Unit]\nDefaultDependencies=no\n${text}\n`);
	}

	const env = {...home.env, SYSTEMD_UNIT_PATH: `${home.at('.config/systemd/user')}:${home.at('.run/base-units')}`};
	const manager = execa('unshare', ['--mount', 'sh', '-c', start, 'sh', program, ...services], {env, extendEnv: false, reject: false, all: true});
	const stop = async () => {
		// With none of the machine's units, it has no orderly way out.
		manager.kill('SIGKILL');
		return manager;
	};

	onTestFinished(stop);
	const wrapper = `#!/bin/sh\nexec nsenter --mount=/proc/${manager.pid}/ns/mnt ${findProgram('systemctl')} "$@"\n`;
	home.write('bin/systemctl', wrapper, {mode: 0o755});
	const systemctl = async (...args) => {
		const {stdout} = await execa(home.at('bin/systemctl'), ['--user', ...args], {env: home.env, extendEnv: false, reject: false});
		return stdout;
	};

	const hasEnded = () => manager.exitCode !== null || manager.signalCode !== null;
	await expect.poll(async () => hasEnded() || await systemctl('is-active', 'default.target') === 'active').toBe(true);
	if (hasEnded()) {
		const {all} = await manager;
		skip(`systemd cannot run in a private mount namespace here: ${all || 'it left without a word'}`);
	}

	const property = (unit, name) => systemctl('show', '--value', `--property=${name}`, unit);
	return {
		systemctl,
		property,
		stop,
		/** Waits until the service has ended later than at `after`, and gives when that was. */
		async waitForRun(service, after = 0) {
			const endedAt = async () => Number(await property(service, 'ExecMainExitTimestampMonotonic'));
			await expect.poll(endedAt).toBeGreaterThan(after);
			return endedAt();
		},
	};
}
