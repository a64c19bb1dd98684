// The memory folders, with the faults that the doctor is there to find.
import path from 'node:path';
import {day} from '../../basics/time.js';
import {projectFolderName} from '../../claude/paths.js';
import {idFor} from '../ids.js';
import type {HomeFile} from './agents.js';
import {folders, indexLine, noteText, notes, type DemoNote} from './notes.js';

const modules = 'cart checkout orders refunds invoices coupons catalogue search stock shipping tax accounts sessions reviews gift-cards exports emails'.split(' ');
const testingHabits = [
	'build fixtures with the factory',
	'roll back after each test',
	'assert on cents, not on text',
	'freeze the clock first',
	'cover the empty and last page',
	'stub the provider over HTTP',
	'seed ids, or snapshots churn',
	'check the audit row too',
	'run as guest and as staff',
	'keep contract tests apart',
	'drain the job queue first',
	'test locks on two connections',
];

const components = 'Header Footer CartDrawer ProductCard Gallery SizePicker Filters SearchBox Checkout AddressForm Toast Modal Tabs Rating Pagination Breadcrumbs Banner'.split(' ');
const accessibilityChecks = [
	'tab order follows the visual order',
	'contrast holds in both themes',
	'the focus ring is never clipped',
	'icons have names or are hidden',
	'usable at 200% zoom',
	'animation respects reduced motion',
	'touch targets are at least 44 px',
	'changes are announced politely',
	'mirrors correctly right to left',
	'visible in forced-colours mode',
];

// What follows the notes' own entries in each index.
const laterLines: Record<string, string[]> = {
	[folders.reviewer]: [
		'- [Error envelope](error-envelope.md) — every 4xx has a code and a request id',
		'- Money is integer cents; a float in a diff is a blocker',
		'- List endpoints page by cursor, never by offset',
		'- Card numbers and tokens never reach a log line',
		'- Every outgoing call has a timeout',
		'- The formatter owns style, so do not comment on it',
	],
	[folders.debugger]: ['- LOG_SQL=1 prints each query with its timing', '- A hang at start-up is nearly always a held migration lock', '- The worker’s inspector is on port 9230'],
	[folders.writer]: ['- Headings in sentence case', '- Say “merchant”, never “client” or “user”', '- Errors go in a table, with what to do about each', '- End a guide with a way to check it'],
	[folders.tester]: [
		...eachWithEach(modules, testingHabits),
		'- payments: webhook retries arrive out of order, so test paid before created',
		'- payments: sign test events with the fixture secret',
		'- payments: webhook retries stop after three days; cover the dead-letter path',
	],
	[folders.accessibility]: eachWithEach(components, accessibilityChecks).slice(1),
};

const freeze: Omit<DemoNote, 'folder'> = {
	slug: 'deploy-freeze',
	title: 'Deploy freeze',
	hook: 'no schema changes from Friday noon to Monday',
	type: `project\n  originSessionId: ${idFor('order-index')}`,
	body: 'Migrations wait until Monday.\n\n**Why:** weekend traffic is three times a weekday’s, and only one person is on call.',
	age: 3 * day,
};

export function demoMemoryFiles(home: string): HomeFile[] {
	const autoFolder = `.claude/projects/${projectFolderName(path.join(home, 'work/shop-api'))}/memory`;
	const all: DemoNote[] = [...Object.values(notes), {...freeze, folder: autoFolder}];
	return [
		...all.map(note => ({file: `${note.folder}/${note.slug}.md`, content: noteText(note), age: note.age})),
		...[...Object.values(folders), autoFolder].map(folder => indexOf(folder, all.filter(note => note.folder === folder))),
	];
}

export function indexOf(folder: string, held: DemoNote[]): HomeFile {
	const lines = [...held.map(note => indexLine(note)), ...laterLines[folder] ?? []];
	return {file: `${folder}/MEMORY.md`, content: `${lines.join('\n')}\n`, age: Math.min(...held.map(note => note.age))};
}

/** Each pass over the subjects shifts the remarks, so that no pair repeats and neighbouring lines differ. */
function eachWithEach(subjects: string[], remarks: string[]): string[] {
	return remarks.flatMap((_, pass) => subjects.map((subject, index) => `- ${subject}: ${remarks[(pass + index) % remarks.length]}`));
}
