// A home of about 1.2 MB a session. Its needles.json lists words that occur in exactly one session, and where.
import fs from 'node:fs';
import path from 'node:path';
import {Random} from './random.js';
import {Text} from './text.js';
import {Transcript} from './transcript.js';

const day = 86_400_000;
const places = ['prompt', 'reply', 'tool input', 'tool output', 'subagent', 'chinese'];
const sessionsToANeedle = 17;

export function writeFleet(home, count) {
	const random = new Random(1);
	const text = new Text(random);
	const projects = Array.from({length: Math.ceil(1.5 * Math.sqrt(count))}, (_, index) => path.join(home, 'work', `${text.vocabulary[200 + index]}-${index}`));
	const fleet = {text, random, claudeDir: path.join(home, '.claude'), history: []};
	const needles = [];
	for (let number = 0; number < count; number++) {
		const session = {
			number,
			id: random.uuid(),
			cwd: projects[Math.floor(projects.length * (random.fraction() ** 2))],
			branch: random.oneIn(2) ? 'main' : `feat/${text.word()}-${text.word()}`,
			isHeadless: random.oneIn(4),
			time: Date.now() - day - random.below(26 * day),
		};
		const place = number % sessionsToANeedle === 0 ? places[needles.length % places.length] : undefined;
		const needle = place && text.needle(place === 'chinese');
		if (place) {
			needles.push({place, needle, id: session.id});
		}

		fs.mkdirSync(session.cwd, {recursive: true});
		writeSession(fleet, session, place ? {[place]: needle} : {});
	}

	const history = fleet.history.toSorted((a, b) => a.timestamp - b.timestamp);
	fs.writeFileSync(path.join(fleet.claudeDir, 'history.jsonl'), history.map(row => `${JSON.stringify(row)}\n`).join(''));
	fs.writeFileSync(path.join(home, 'needles.json'), `${JSON.stringify(needles, undefined, '\t')}\n`);
}

function writeSession(fleet, session, hidden) {
	const {text, random, claudeDir} = fleet;
	const transcript = new Transcript(text, claudeDir, session);
	// Every fleet has one session far longer than the rest.
	const turns = session.number === 1 ? 250 : random.size(3, 1, 60);
	const hidingTurn = random.below(turns);
	transcript.fact('permission-mode', {permissionMode: 'default'});
	for (let turn = 0; turn < turns; turn++) {
		writeTurn(fleet, transcript, turn === hidingTurn ? hidden : {}, turn === 0);
	}

	if (session.number % 5 === 0) {
		transcript.fact('custom-title', {customTitle: `${text.word()}-${text.word()}-${session.number}`});
	}

	if (!session.isHeadless) {
		transcript.fact('ai-title', {aiTitle: text.capitalised(5)});
	}

	transcript.fact('cost-state', {totalCostUSD: 0.31 * turns});
	transcript.save();
}

/** `hidden` has a needle under the name of its place. */
function writeTurn({text, random, claudeDir, history}, transcript, hidden, isFirst) {
	const {session} = transcript;
	const length = random.size(80, 1.2, 6000);
	const prompt = hidden.chinese || session.number % 20 === 3
		? text.chinese(length) + (hidden.chinese ?? '') + text.chinese(12)
		: withNeedle(text.prose(length), hidden.prompt);
	transcript.prompt(prompt);
	if (!session.isHeadless) {
		history.push({display: prompt, pastedContents: {}, timestamp: session.time, project: session.cwd, sessionId: session.id});
	}

	if (isFirst) {
		transcript.attachment('skill_listing', 14_000);
	}

	transcript.calls(random.size(9, 0.7, 80));
	transcript.call(hidden['tool input'], hidden['tool output']);
	if (hidden.subagent || random.oneIn(8)) {
		const run = new Transcript(text, claudeDir, session, random.hex(17));
		run.prompt(text.prose(400));
		run.calls(random.size(5, 0.7, 40));
		run.reply(withNeedle(text.prose(900), hidden.subagent));
		run.save();
	}

	transcript.reply(withNeedle(`## ${text.words(3)}\n\n${text.prose(random.size(600, 0.8, 9000))}`, hidden.reply));
	transcript.fact('last-prompt', {lastPrompt: prompt.slice(0, 200)});
}

function withNeedle(text, needle) {
	return needle ? `${text} ${needle}` : text;
}
