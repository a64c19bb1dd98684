import fs from 'node:fs';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {answersFile, collectAnswers, recordings} from '../helpers/answers.js';
import {createHome, root} from '../helpers/home.js';
import {npm} from '../helpers/windows.js';

test('the installed ccmuster.cmd gives the same sessions, agents and findings as Linux', {timeout: 900_000}, async () => {
	const home = createHome().stage(...recordings);
	// Packing the checkout itself would build it again, under the other tests.
	for (const name of ['dist', 'node_modules/stemmer']) {
		fs.cpSync(`${root}/${name}`, home.at('package', name), {recursive: true});
	}

	home.write('package/package.json', JSON.stringify({...JSON.parse(fs.readFileSync(`${root}/package.json`, 'utf8')), scripts: {}}));
	const packed = await npm(['--silent', 'pack'], home.at('package'));
	await npm(['install', '--global', '--prefix', home.at('prefix'), `./${packed.stdout.trim()}`], home.at('package'));

	async function json(args) {
		const {stdout, stderr} = await execa(home.at('prefix/ccmuster.cmd'), [...args, '--json'], {cwd: home.path, env: home.env, extendEnv: false, reject: false});
		expect(stderr).not.toContain('Error');
		return stdout.split('\n').filter(Boolean).map(line => JSON.parse(line));
	}

	expect(await collectAnswers(home, json)).toBe(fs.readFileSync(answersFile, 'utf8'));
});
