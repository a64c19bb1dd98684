// Starts one of the programs in dist/program.js from its bytecode. See build.js.
import fs from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import vm from 'node:vm';

export async function launch(name) {
	const file = path.join(import.meta.dirname, 'program.js');
	const cachedData = fs.readFileSync(path.join(import.meta.dirname, 'program.cache'));
	const programs = {};
	const define = new vm.Script(fs.readFileSync(file, 'utf8'), {filename: file, cachedData}).runInThisContext();
	define(programs, createRequire(file), file, import.meta.dirname, request => import(request));
	const {run} = await programs.exports[name]();
	await run();
}
