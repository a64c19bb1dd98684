// What in a transcript will go wrong if it is resumed. The briefing and `show` both say so.
import type {Summary} from '../../transcript/summary.js';
import {shortId} from '../text/format.js';

type ResumeProblem = {label: string; text: string};

export function resumeProblems({id, rejection, brokenLinkAt}: Summary & {id: string}): ResumeProblem[] {
	const problems: ResumeProblem[] = [];
	// One rejection may be about that prompt alone, such as an image that was too large.
	if (rejection && rejection.turns > 1) {
		const advice = 'If it happens again, use /rewind to go back to an earlier turn';
		problems.push({label: 'Rejected', text: `The API rejected the last ${rejection.turns} turns with “${rejection.error}”. ${advice}`});
	}

	if (brokenLinkAt !== undefined) {
		const advice = `\`ccmuster show ${shortId(id)} --until ${brokenLinkAt}\` prints them`;
		problems.push({label: 'Damaged', text: `A message is missing from the transcript, so Claude will not see the turns before it. ${advice}`});
	}

	return problems;
}
