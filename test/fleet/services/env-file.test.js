import {expect, test} from 'vitest';
import {attempt} from '../../../source/basics/errors.js';
import {readEnvFile} from '../../../source/fleet/services/supervise.js';
import {createHome} from '../../helpers/home.js';

test.each([
	'\uFEFFA=1\r\n\r\nKEY="two words"\r\n',
	'A=1\n \t\nKEY="two words"',
	'A=1\n  # For the API\nexport KEY="two words"\n',
	'# Keys\rA=1\rKEY="two words"\r',
])('the env file %j is read like a clean one', text => {
	expect(readEnvFile(createHome().write('keys.env', text))).toEqual({A: '1', KEY: 'two words'});
});

test('a stray line never changes the next name: an older Node refuses the file, and a newer one skips the line', () => {
	const file = createHome().write('keys.env', 'My keys\nKEY=1\n');
	expect([undefined, {KEY: '1'}]).toContainEqual(attempt(() => readEnvFile(file)));
});
