// Compiling is a fifth of a quick command's time, so the build saves V8's bytecode for the files that most commands load.
// Node's own compile cache is missing from Node 20, and would write outside our folders.
import fs from 'node:fs';
import process from 'node:process';
import v8 from 'node:v8';
import vm from 'node:vm';

const wrapperStart = '(function(require,module,exports,__filename,__dirname){';

/** Takes the place of `require` in dist/cli.js. Another Node finds no bytecode under its own name, and compiles as usual. */
export const loader = `(() => {
	const [fs, {Script}, modules] = [require('node:fs'), require('node:vm'), {}];
	return function load(id) {
		if (id.startsWith('./') && !modules[id]) {
			const [filename, module] = [require('node:path').join(__dirname, id), modules[id] = {exports: {}}];
			const cache = [filename, process.version, process.platform, process.arch].join('.');
			const options = {filename, cachedData: fs.existsSync(cache) ? fs.readFileSync(cache) : undefined};
			new Script('${wrapperStart}' + fs.readFileSync(filename, 'utf8') + '})', options).runInThisContext()(load, module, module.exports, filename, __dirname);
		}

		return modules[id]?.exports ?? require(id);
	};
})()`;

/** @param {string[]} files */
export function writeCodeCaches(files) {
	// V8 leaves a function uncompiled until its first call, and takes bytecode only from a process that had the same flags when it saved it.
	v8.setFlagsFromString('--no-lazy');
	const scripts = files.map(file => ({file, script: new vm.Script(`${wrapperStart}${fs.readFileSync(file, 'utf8')}})`)}));
	v8.setFlagsFromString('--lazy');
	for (const {file, script} of scripts) {
		fs.writeFileSync([file, process.version, process.platform, process.arch].join('.'), script.createCachedData());
	}
}
