// Bundles source/ into dist/, split so that each command loads only what it runs.
import fs from 'node:fs';
import path from 'node:path';
import * as esbuild from 'esbuild';

// Each is a process or a thread of its own; basics/programs.ts finds them by these names.
const entryPoints = {
	cli: 'source/cli.ts',
	'index-worker': 'source/catalog/index-worker.ts',
	hook: 'source/hook.ts',
	lookup: 'source/commands/lookup.ts',
	engine: 'source/ui/engine/serve.ts',
	indexer: 'source/ui/engine/indexer.ts',
};

// Ink imports React's devtools only under DEV=true, but a bundle must resolve them all the same.
const withoutDevtools = {
	name: 'without-devtools',
	setup(bundler) {
		bundler.onResolve({filter: /^react-devtools-core$/}, ({path}) => ({path, namespace: 'empty'}));
		bundler.onLoad({filter: /./, namespace: 'empty'}, () => ({contents: 'export default {initialize() {}, connectToDevTools() {}}'}));
	},
};

export async function build(root) {
	const outdir = path.join(root, 'dist');
	fs.rmSync(outdir, {recursive: true, force: true});
	await esbuild.build({
		absWorkingDir: root,
		entryPoints,
		outdir,
		bundle: true,
		splitting: true,
		format: 'esm',
		platform: 'node',
		target: 'node20.20',
		mainFields: ['module', 'main'],
		minifyWhitespace: true,
		minifySyntax: true,
		external: ['libsql'],
		define: {'process.env.NODE_ENV': '"production"'},
		banner: {js: 'import {createRequire as createBundleRequire} from "node:module";const require=createBundleRequire(import.meta.url);'},
		plugins: [withoutDevtools],
		logLevel: 'warning',
	});
	fs.chmodSync(path.join(outdir, 'cli.js'), 0o755);
}
