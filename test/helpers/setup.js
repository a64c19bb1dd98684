// Source that a test imports runs in the test's process, so that process gets a scratch home too.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import fc from 'fast-check';
import {afterAll} from 'vitest';

for (const name of Object.keys(process.env).filter(name => /^(?:CLAUDE|ANTHROPIC|CCMUSTER|XDG_|TMUX|NO_COLOR|DBUS_)/.test(name))) {
	delete process.env[name];
}

// Read before HOME changes, for the tests that install packages.
process.env.npm_config_userconfig ??= path.join(os.homedir(), '.npmrc');
process.env.npm_config_cache ??= path.join(os.homedir(), '.npm');

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ccm-')));
process.env.HOME = home;
process.env.USERPROFILE = home;
process.env.TZ = 'UTC';
afterAll(() => {
	fs.rmSync(home, {recursive: true, force: true});
});

fc.configureGlobal({seed: 20_261_225, numRuns: 100});
