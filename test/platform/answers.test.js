import {expect, test} from 'vitest';
import {answersFile, collectAnswers, recordings} from '../helpers/answers.js';
import {createHome} from '../helpers/home.js';

test('the recordings give the answers that test/windows expects of Windows too', async () => {
	const home = createHome().stage(...recordings);
	await expect(await collectAnswers(home, args => home.json(args))).toMatchFileSnapshot(answersFile);
});
