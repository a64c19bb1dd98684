// Native packages such as libsql choose between their glibc and musl builds by asking Node for a diagnostic report.
// A full report takes about half as long as starting Node.
import fs from 'node:fs';
import process from 'node:process';

const maps = '/proc/self/maps';

/** Runs `load` while Node's report says only which C library is in use. Only Linux is ever asked. */
export function withQuickLibcReport<Loaded>(load: () => Loaded): Loaded {
	const {getReport} = process.report;
	process.report.getReport = () => {
		const isMusl = fs.existsSync(maps) && fs.readFileSync(maps).includes('ld-musl');
		return {header: isMusl ? {} : {glibcVersionRuntime: 'unknown'}};
	};

	try {
		return load();
	} finally {
		process.report.getReport = getReport;
	}
}
