import {expect, test} from 'vitest';
import {commands, globalFlags, picker} from '../../source/commands/definitions/index.js';
import {groupByJob} from '../../source/commands/groups.js';
import {createHome} from '../helpers/home.js';

test('--help names every command on one screen of 80 by 24, with a line left for the prompt', async () => {
	const {stdout} = await createHome().run(['--help']);
	expect(stdout.split('\n').length).toBeLessThan(24);
	expect(stdout.split('\n').filter(line => line.length >= 80)).toEqual([]);
	expect(stdout.split(/[\s,]+/)).toEqual(expect.arrayContaining(commands.map(({name}) => name)));
});

test('--help-all says what each command does, and gives every flag of the picker', async () => {
	const {stdout} = await createHome().run(['--help-all']);
	const flags = Object.keys({...picker.flags, ...globalFlags}).map(name => `--${name} `);
	expect([...commands.map(({summary}) => summary), ...flags].filter(text => !stdout.replaceAll(/\s+/g, ' ').includes(text))).toEqual([]);
});

test('every command is listed under a job, and a new one under “Other”', () => {
	const added = {name: 'brand-new'};
	expect(groupByJob([...commands, added]).at(-1)).toEqual(['Other', [added]]);
});
