// A home with one transcript of a chosen size, which has landmarks in its middle and at its end.
import fs from 'node:fs';
import path from 'node:path';
import {Random} from './random.js';
import {Text} from './text.js';
import {Transcript} from './transcript.js';

/** `nearMatch` is too far from `match` to be in the list's snippet, so only the conversation itself can show it. */
export const landmarks = {match: 'kwmidway', nearMatch: 'kwbeside', end: 'kwfinale'};

export function writeSingle(home, bytes) {
	const random = new Random(2);
	const text = new Text(random);
	const session = {id: random.uuid(), cwd: path.join(home, 'work'), branch: 'main', time: Date.now() - (28 * 86_400_000)};
	const transcript = new Transcript(text, path.join(home, '.claude'), session);
	const growTo = size => {
		while (transcript.bytes < size) {
			transcript.prompt(text.prose(80));
			transcript.calls(10);
			transcript.reply(text.prose(600));
			transcript.save();
		}
	};

	fs.mkdirSync(session.cwd, {recursive: true});
	growTo(bytes / 2);
	transcript.prompt(`${landmarks.match} ${text.prose(150)} ${landmarks.nearMatch}`);
	growTo(bytes);
	transcript.prompt(text.prose(80));
	transcript.reply(landmarks.end);
	transcript.fact('cost-state', {totalCostUSD: 1});
	transcript.save();
	return transcript;
}
