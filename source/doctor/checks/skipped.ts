import {plural} from '../../basics/wording.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';

/** What the search index skipped. A new release of Claude Code can add a kind of record to every file, so all harmless skips make one finding. */
export function checkSkipped({catalog}: CheckContext): Finding[] {
	const skipped = catalog.skipped();
	const losses = skipped.filter(skip => skip.isLoss).map(({path, reason}): Finding => ({
		check: 'transcript-skipped',
		severity: 'warning',
		path,
		message: `The search index skipped some or all of this: ${reason}. Search cannot find what was skipped.`,
		fix: 'If it matters, make it readable or restore it from a backup. It is read again once it changes.',
	}));
	const [first, ...others] = skipped.filter(skip => !skip.isLoss);
	return first
		? [...losses, {
			check: 'records-passed-over',
			severity: 'note',
			path: first.path,
			message: `The search index passed over ${first.reason} here${others.length > 0 ? `, and the like in ${plural(others.length, 'other file')}` : ''}. The rest is searchable.`,
			fix: 'Nothing to do: a line is read once it is finished, and a newer ccmuster may know more types of record.',
		}]
		: losses;
}
