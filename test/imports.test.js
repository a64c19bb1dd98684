// The shape of source/: which folder may import which, and no circles.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import {expect, test} from 'vitest';
import {root} from './helpers/home.js';

// A folder may import only those that come before it.
const layers = [
	'basics',
	'platform',
	'config',
	'jsonl',
	'claude',
	'transcript',
	'catalog',
	'memory',
	'fleet',
	'keeping',
	'search',
	'doctor',
	'redaction',
	'changes',
	'render',
	'engine',
	'demo',
	'mcp',
	'ui',
	'commands',
];

const source = path.join(root, 'source');
const files = fs.readdirSync(source, {recursive: true}).filter(file => /\.(?:tsx?|js)$/.test(file));
const requestsOf = file => ts.preProcessFile(fs.readFileSync(path.join(source, file), 'utf8')).importedFiles.map(({fileName}) => fileName);
const withoutEnding = file => file.replace(/\.\w+$/, '');
const byName = new Map(files.map(file => [withoutEnding(file), file]));
const imports = new Map(files.map(file => [
	file,
	requestsOf(file).filter(request => request.startsWith('.')).flatMap(request => byName.get(withoutEnding(path.join(file, '..', request))) ?? []),
]));

// The files at the top are entry points, which may import anything.
const layerOf = file => file.includes('/') ? layers.indexOf(file.split('/')[0]) : layers.length;

test('every folder has its place in the table', () => {
	expect(files.filter(file => layerOf(file) === -1)).toEqual([]);
});

test('imports go one way', () => {
	const upward = [...imports].flatMap(([file, targets]) => targets.filter(target => layerOf(target) > layerOf(file)).map(target => `${file} → ${target}`));
	expect(upward).toEqual([]);
});

test('only ui/ imports Ink or React', () => {
	expect(files.filter(file => !file.startsWith('ui/') && requestsOf(file).some(request => /^(?:ink|react)$/.test(request)))).toEqual([]);
});

test('no file imports itself through others, even for a type', () => {
	const circles = [];
	const seen = new Set();
	const visit = (file, trail) => {
		if (trail.includes(file)) {
			circles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
		} else if (!seen.has(file)) {
			seen.add(file);
			for (const target of imports.get(file)) {
				visit(target, [...trail, file]);
			}
		}
	};

	for (const file of files) {
		visit(file, []);
	}

	expect(circles).toEqual([]);
});

test('no two exported types share a name', () => {
	const names = files.flatMap(file => fs.readFileSync(path.join(source, file), 'utf8').match(/(?<=^export (?:type|interface|class) )\w+/gm) ?? []);
	expect(names).toContain('Session');
	expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
