// Runs on every system. Each archive in the fixtures was written by `pack` on the system that it is named after.
import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {fixtures} from '../helpers/home.js';
import {createKeepingHome, projectFolder, read} from './helpers.js';

test.for(['linux', 'windows'])('an archive from %s unpacks here, with this system’s paths', async system => {
	const home = createKeepingHome();
	const cwd = home.at('work/app');
	fs.mkdirSync(cwd, {recursive: true});
	const [{id, ...row}] = await home.json(['unpack', path.join(fixtures, `archives/${system}.tar.gz`), '--yes']);
	expect(row).toMatchObject({outcome: 'added', cwd});
	expect(await home.json(['list', 'ledger'])).toMatchObject([{id, cwd}]);

	const output = path.join(projectFolder(home, cwd), id, 'tool-results/b1.txt');
	expect(read(output)).toBe('output ledger');
	expect(read(path.join(projectFolder(home, cwd), `${id}.jsonl`))).toContain(JSON.stringify(`Full output saved to: ${output}`));
});
