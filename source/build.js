// Bundles source/ into dist/. Whatever is imported with `import()` becomes a file of its own, so a command parses only what it runs.
// esbuild splits only ES modules, and Node loads CommonJS much sooner, so each file is converted after the split.
import fs from 'node:fs';
import path from 'node:path';
import * as esbuild from 'esbuild';
import {loader, writeCodeCaches} from './code-cache.js';

// Each program is a process or a thread of its own, and exports `run`. basics/programs.ts finds them by these names.
const programs = {
	cli: 'source/cli.ts',
	engine: 'source/engine/serve.ts',
	indexer: 'source/engine/indexer.ts',
	'windows-tab': 'source/fleet/terminals/windows-tab.ts',
	'index-worker': 'source/catalog/write/index-worker.ts',
};

// On Windows, npm makes ccmuster.cmd from this line, so it cannot name /bin/sh. It cannot use `env -S` either, which BusyBox lacks.
const shebang = '#!/usr/bin/env node\n';

// The bundle looks at every property of `process` as it loads. On Windows, a look at the title aborts Node if the console has none.
const withoutTitle = 'delete process.title;\n';

/** @satisfies {esbuild.CommonOptions} */
const common = {platform: 'node', target: 'node20.20', minifyWhitespace: true, minifySyntax: true, sourcesContent: false, logLevel: 'warning'};

// Given fetch, Yoga loads Node's whole HTTP client to read its own data: URL.
const define = {
	'import.meta.url': '__filename', 'import.meta.dirname': '__dirname', 'process.env.NODE_ENV': '"production"', fetch: 'undefined',
};

/** @param {string} root */
export async function build(root) {
	const dist = path.join(root, 'dist');
	/** @satisfies {esbuild.BuildOptions} */
	const bundle = {...common, absWorkingDir: root, outdir: dist, bundle: true, mainFields: ['module', 'main'], define};
	const {outputFiles, metafile} = await esbuild.build({
		...bundle,
		entryPoints: Object.entries(programs).map(([name, file]) => ({in: file, out: `${name}-main`})),
		format: 'esm',
		splitting: true,
		sourcemap: 'inline',
		write: false,
		metafile: true,
		plugins: [inkStandIns(root), sharedCore(root)],
		alias: {
			// The readable-stream package is only a copy of Node's own module.
			'readable-stream': 'node:stream',
			// The JavaScript of libsql is bundled and must match its native build, which is why package.json pins its version.
			'@neon-rs/load': './source/platform/native-target.ts',
			'detect-libc': './source/platform/native-target.ts',
		},
	});
	const converted = await Promise.all(outputFiles.map(async file => ({file: file.path, ...await toCommonJs(file.text)})));

	fs.rmSync(dist, {recursive: true, force: true});
	fs.mkdirSync(dist);
	fs.writeFileSync(path.join(dist, 'package.json'), '{"type": "commonjs"}\n');
	for (const {file, code, map} of converted) {
		fs.writeFileSync(file, `${code}//# sourceMappingURL=${path.basename(file)}.map\n`);
		fs.writeFileSync(`${file}.map`, map);
	}

	const loadedFirst = Object.entries(metafile.outputs).filter(([, {entryPoint = ''}]) => /(?:cli\.ts|sessions[\\/](?:search|list|pick)\.js|mount\.js)$/.test(entryPoint));
	const cached = loadedFirst.flatMap(([file, {imports}]) => [file, ...imports.filter(({kind, external}) => kind === 'import-statement' && !external).map(({path}) => path)]);
	writeCodeCaches([...new Set(cached)].map(file => path.join(root, file)));

	for (const name of Object.keys(programs)) {
		// Source maps apply only to what Node itself loads.
		const load = name === 'cli' ? `(process.env.CCMUSTER_DEBUG ? require : ${loader})` : 'require';
		const start = `process.setSourceMapsEnabled(Boolean(process.env.CCMUSTER_DEBUG));\n${load}('./${name}-main.js').run();\n`;
		fs.writeFileSync(path.join(dist, `${name}.js`), shebang + withoutTitle + start, {mode: 0o755});
	}

	// Claude Code waits for the hook, so it is one small file.
	await esbuild.build({...bundle, entryPoints: ['source/hook.ts'], format: 'cjs', banner: {js: withoutTitle}});
}

/**
On its own, esbuild makes a file for each set of entry points that share code, so `ccmuster search` would load seventy files.
This plugin makes every module that is loaded on demand import the search command too, so that a search loads only a few.

@param {string} root
@returns {esbuild.Plugin}
*/
function sharedCore(root) {
	const core = JSON.stringify(path.join(root, 'source/commands/sessions/search.ts'));
	return {
		name: 'shared-core',
		setup(bundler) {
			bundler.onResolve({filter: /^\./}, ({kind, path: request, resolveDir}) => {
				const file = path.relative(root, path.join(resolveDir, request));
				// `status` runs every few seconds, and mostly needs none of it.
				return kind === 'dynamic-import' && file.startsWith('source') && path.basename(file) !== 'status.js' ? {path: file, namespace: 'with-core'} : undefined;
			});
			bundler.onLoad({filter: /./, namespace: 'with-core'}, ({path: file}) => ({
				contents: `import ${core}; export * from ${JSON.stringify(path.join(root, file))};`,
				resolveDir: root,
			}));
		},
	};
}

/** @param {string} code */
async function toCommonJs(code) {
	// Exports would come out as getters, which are slow to make and to call through. None is assigned to later, so plain properties do.
	const plain = code.replace(/export{([^{}]*)};\n(?=\/[*/])/, (_, /** @type {string} */ names) =>
		`module.exports={__esModule:true,${names.replaceAll(/([\w$]+) as ([\w$]+)/g, '$2:$1')}};\n`);
	const converted = await esbuild.transform(plain, {...common, format: 'cjs', sourcemap: 'external', supported: {'dynamic-import': false}});
	// Each import of Node's own modules would copy a hundred properties as getters. The new name is as long as the old, for the source map.
	const helper = 'function __asESM(m){return{__proto__:m,default:m}}\n';
	return {...converted, code: converted.code.replaceAll('__toESM(require("node:', '__asESM(require("node:') + helper};
}

/**
Swaps slow parts of Ink for the quicker ones in ui/ink/, which is why package.json pins Ink's version.
The build fails if a swap finds nothing to replace.

@param {string} root
@returns {esbuild.Plugin}
*/
function inkStandIns(root) {
	const standIn = (/** @type {string} */ name) => JSON.stringify(path.join(root, 'source/ui/ink', name));
	/** @type {Array<[file: string, before: string, after: string]>} */
	const swaps = [
		['ink/build/renderer.js', 'import Output from \'./output.js\';', `import Slow from './output.js';
			import {quickened} from ${standIn('quick-output.ts')}; const Output = quickened(Slow);`],
		['ink/build/output.js', '\'string-width\'', standIn('quick-width.ts')],
		['widest-line/index.js', '\'string-width\'', standIn('quick-width.ts')],
		['cli-truncate/index.js', '\'string-width\'', standIn('quick-width.ts')],
		['wrap-ansi/index.js', '\'string-width\'', standIn('quick-width.ts')],
		// Ink keeps every text that it has ever measured or cut, so a picker that is left open would grow all day.
		['ink/build/measure-text.js', 'cache.set(', 'if (cache.size >= 200) cache.clear(); cache.set('],
		['ink/build/wrap-text.js', 'cache[cacheKey] = wrappedText;', ''],
		// CommonJS has no top-level await, which these two use: one for React's devtools, and one to load Yoga.
		['ink/build/reconciler.js', 'isDev()', 'false'],
		['yoga-layout/dist/src/index.js', 'wrapAssembly(await loadYoga());', `yoga; import {yoga} from ${standIn('yoga.ts')};`],
	];
	return {
		name: 'ink-stand-ins',
		setup(bundler) {
			const unmade = new Set(swaps);
			for (const swap of swaps) {
				const [file, before, after] = swap;
				bundler.onLoad({filter: new RegExp(`/node_modules/${file}$`.replaceAll('/', String.raw`[\\/]`))}, ({path: found}) => {
					const code = fs.readFileSync(found, 'utf8');
					if (code.includes(before)) {
						unmade.delete(swap);
					}

					return {contents: code.replaceAll(before, () => after)};
				});
			}

			bundler.onEnd(() => ({errors: [...unmade].map(([file, before]) => ({text: `Found no ${before} to replace in ${file}.`}))}));
		},
	};
}
