// A Vitest reporter for CI. There everything that the tests need is installed, so a skipped test means that something went unchecked.
import process from 'node:process';

export default class FailOnSkip {
	onTestRunEnd(modules) {
		const skipped = modules.flatMap(module => [...module.children.allTests('skipped')]);
		for (const test of skipped) {
			console.error(`Skipped, which CI does not allow: ${test.module.relativeModuleId} > ${test.fullName}. ${test.result().note ?? ''}`);
			process.exitCode = 1;
		}
	}
}
