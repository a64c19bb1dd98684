import {expect, test} from 'vitest';
import {getTitle} from '../../source/transcript/summary.js';
import {claimTitle} from '../../source/transcript/title.js';
import {newTranscript, reported, summarizeByLine, summaryOf} from './helpers.js';

const review = '<command-message>review</command-message><command-name>/review</command-name><command-args>158</command-args>';

test.each([
	[1, 'The frost alarm fires twice each night, find out why'],
	[2, 'The one that moves the grafting schedule to the database'],
	[3, 'can you please have a look at orchard#88 and fix the ladder bug'],
])('a title is the first prompt that says something: %i', (number, title) => {
	expect(getTitle(summaryOf(reported('title-weak-first-prompt', number)))).toBe(title);
});

test.each([
	[['fix lint', 'and the failing unit tests too'], 'fix lint'],
	[['Hello there!', 'ok go ahead', 'commit it', 'Prune the pear trees'], 'Prune the pear trees'],
	[['https://example.com/a/b/frost?x=1', 'Summarise the frost report'], 'Summarise the frost report'],
	[['https://example.com/a/b/frost?x=1'], 'example.com/…/frost'],
	[['修复登录页面', 'Prune the pear trees'], '修复登录页面'],
	[['hi'], 'hi'],
])('%j gives the title %j, and keeps its first prompt', (prompts, title) => {
	const transcript = newTranscript();
	for (const prompt of prompts) {
		transcript.prompt(prompt);
	}

	const summary = summaryOf(transcript);
	expect([getTitle(summary), summary.firstPrompt]).toEqual([title, prompts[0]]);
});

test('a bare command goes by the heading of its report', () => {
	expect(getTitle(summaryOf(newTranscript().prompt(review).reply('## Review: **frost alarm** timers').prompt('fix the second point first')))).toBe('Review: frost alarm timers');
});

test('a summary belongs to the session that holds its leaf', () => {
	const [owner, holder] = [1, 2].map(number => reported('title-summary-in-other-file', number)).map(({path, id}) => summarizeByLine(path, id));
	expect(getTitle(holder.summary)).toBe('Add a ladder icon');
	expect([owner, holder].map(({chain}) => claimTitle(chain, holder.summary.foreignTitles))).toEqual(['Unused imports in the sprayer module', undefined]);
});
