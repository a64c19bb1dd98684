// Bundles source/ into dist/. As split ES modules, loading took longer than a whole search may, so:
//   program.js, program.cache   our own code as one script, with V8's bytecode for it; a module is still run only when imported
//   cli.js, engine.js, …        a few lines each, from launch.js, that start one of its programs
//   lib/                        Ink and the other large libraries, as ES modules that are loaded on demand
import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import vm from 'node:vm';
import * as esbuild from 'esbuild';

// Each is a process or a thread of its own; basics/programs.ts finds them by these names.
const programs = {
	cli: './source/cli.ts',
	lookup: './source/commands/lookup.ts',
	engine: './source/engine/serve.ts',
	indexer: './source/engine/indexer.ts',
	'index-worker': './source/catalog/index-worker.ts',
};

const onDemand = /^(?:execa|marked|yaml|picomatch|fuse\.js\/basic|highlight\.js\/.*|\.\/components\/mount\.js)$/;

export async function build(root) {
	const dist = path.join(root, 'dist');
	const write = (name, content, mode) => fs.writeFileSync(path.join(dist, name), content, {mode});
	fs.rmSync(dist, {recursive: true, force: true});
	fs.mkdirSync(dist);
	write('package.json', '{"type": "commonjs"}\n');

	const libraries = {};
	const table = Object.entries(programs).map(([name, file]) => `'${name}': () => import('${file}')`).join(',');
	const code = await bundleScript(root, {stdin: {contents: `module.exports = {${table}}`, resolveDir: root}, plugins: [leaveOut(libraries)]});
	// A script that comes from bytecode cannot use import() itself, so it is handed one.
	const program = `(function (module, require, __filename, __dirname, importModule) {${code.replaceAll(/\bimport\((?="(?:\.\/lib\/|node:))/g, 'importModule(')}\n})`;
	write('program.js', program);
	write('program.cache', bytecodeOf(program));

	const launcher = await bundleScript(root, {entryPoints: ['source/launch.js']});
	for (const name of Object.keys(programs)) {
		// Without the dashes, Node takes our --env-file for its own flag.
		write(`${name}.js`, `#!/usr/bin/env -S node --\n${launcher}module.exports.launch('${name}');\n`, 0o755);
	}

	write('hook.js', await bundleScript(root, {entryPoints: ['source/hook.ts']}));
	await bundleLibraries(root, libraries);
}

const common = {
	bundle: true,
	platform: 'node',
	target: 'node20.20',
	mainFields: ['module', 'main'],
	minifyWhitespace: true,
	minifySyntax: true,
	logLevel: 'warning',
};

async function bundleScript(root, options) {
	const define = {'import.meta.url': '__filename', 'import.meta.dirname': '__dirname'};
	const {outputFiles} = await esbuild.build({...common, absWorkingDir: root, format: 'cjs', define, write: false, ...options});
	return outputFiles[0].text;
}

/** Points each import of a large library at its own file, and notes in `libraries` what to make that from. */
function leaveOut(libraries) {
	return {
		name: 'leave-out',
		setup(bundler) {
			bundler.onResolve({filter: onDemand}, ({path: request, resolveDir, kind}) => {
				const name = request.replaceAll(/^\.\/|\.js$/g, '').replaceAll('/', '-');
				libraries[name] = request.startsWith('.') ? path.join(resolveDir, request) : request;
				return kind === 'dynamic-import' ? {path: `./lib/${name}.mjs`, external: true} : {errors: [{text: `${request} is slow to load: use await import().`}]};
			});
		},
	};
}

// Every function is compiled now, not at its first call. Another release of Node ignores the result and compiles as usual.
function bytecodeOf(program) {
	v8.setFlagsFromString('--no-lazy');
	const script = new vm.Script(program, {filename: 'program.js'});
	v8.setFlagsFromString('--lazy');
	return script.createCachedData();
}

function bundleLibraries(root, entryPoints) {
	return esbuild.build({
		...common,
		absWorkingDir: root,
		entryPoints,
		outdir: 'dist/lib',
		outExtension: {'.js': '.mjs'},
		format: 'esm',
		// Given fetch, Yoga loads Node's whole HTTP client to read its own data: URL.
		define: {'process.env.NODE_ENV': '"production"', fetch: 'undefined'},
		banner: {js: 'import {createRequire as createBundleRequire} from "node:module";const require=createBundleRequire(import.meta.url);'},
		plugins: [inkStandIns(root)],
	});
}

// These reach into Ink, which is why package.json pins its version.
function inkStandIns(root) {
	const standIn = name => ({path: path.join(root, 'source/ui/components', name)});
	return {
		name: 'ink-stand-ins',
		setup(bundler) {
			bundler.onResolve({filter: /^string-width$/}, () => standIn('ink-width.ts'));
			bundler.onResolve({filter: /^\.\/output\.js$/}, ({importer}) => importer.endsWith('/ink/build/renderer.js') ? standIn('ink-output.ts') : undefined);
			// Ink imports React's devtools only under DEV=true, but a bundle must resolve them all the same.
			bundler.onResolve({filter: /^react-devtools-core$/}, ({path}) => ({path, namespace: 'empty'}));
			bundler.onLoad({filter: /./, namespace: 'empty'}, () => ({contents: 'export default {initialize() {}, connectToDevTools() {}}'}));
		},
	};
}
