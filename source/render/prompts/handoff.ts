// The first prompt of a session that takes over from another.
import {isInside} from '../../basics/paths.js';
import type {Session} from '../../catalog/session.js';
import {shellWords} from '../../platform/shell.js';
import type {Item} from '../../transcript/item.js';
import {asReply, type Turn} from '../../transcript/key-messages.js';
import {callSubject} from '../conversation/tool-call.js';
import {briefSections, sectionText, type Brief} from '../sessions/brief.js';
import {formatTime} from '../text/format.js';
import {
	excerpt, joinPrompt, literal, promptLimit, quote, quotingRule,
} from './quote.js';

// What is left of the limit for the quoted part, after our own words.
const quotedLimit = promptLimit - 2500;

const firstStep = 'The files may have changed since. Look at their present state, tell me briefly what is done and what is left, and wait for my go-ahead.';

const openings = {brief: 'Take over the work on', turn: 'Pick up from one turn of an earlier session,'};

export function isHandoffPrompt(text: string): boolean {
	return Object.values(openings).some(opening => text.startsWith(opening));
}

export function briefPrompt(brief: Brief): string {
	const {session} = brief;
	const sections = briefSections(brief).map(section => `## ${section.title}\n${sectionText(section)}`);
	const command = (...words: string[]) => shellWords(['ccmuster', ...words]);
	const readMore = session.path === undefined
		? `\`${command('show', session.id)}\` prints all of its prompts.`
		: `\`${command('show', reference(session), '--tail', '3')}\` prints its last turns, and \`${command('changes', reference(session))}\` its diffs. `
			+ `The transcript is ${literal(session.path)}.`;
	return joinPrompt([
		`${openings.brief} ${literal(session.title)} from an earlier session. Below is where it stood${describeWhen(session)}. ${quotingRule}`,
		quoteWithinLimit(sections),
		`To read more of it: ${readMore}`,
		firstStep,
	]);
}

export function turnPrompt(session: Session, {prompt, items}: Turn, at: string): string {
	const steps = items.flatMap(item => describeStep(item, session.cwd) ?? []);
	const command = shellWords(['ccmuster', 'show', reference(session), '--around', at, '--tools']);
	return joinPrompt([
		`${openings.turn} ${literal(session.title)}. ${quotingRule}`,
		quoteWithinLimit([
			...prompt ? [`## The prompt\n${excerpt(prompt.text, quotedLimit / 3)}`] : [],
			`## What followed\n${steps.length === 0 ? 'Nothing.' : excerpt(steps.join('\n'), quotedLimit / 2, 0.7)}`,
		]),
		`To read more of it: \`${command}\` prints that turn and those beside it, with the tools’ output.`,
		firstStep,
	]);
}

/** A transcript that was given by its path may lie outside the Claude directory, where its id finds nothing. */
function reference({id, path, claudeDir, isKept}: Session): string {
	return path === undefined || isKept || isInside(path, claudeDir) ? id : path;
}

function describeStep(item: Item, cwd: string | undefined): string | undefined {
	if (item.kind === 'prompt') {
		return `The user: ${item.text}`;
	}

	const reply = asReply(item)?.text;
	if (reply !== undefined || item.kind !== 'call') {
		return reply;
	}

	return `- ${item.tool} ${callSubject(item, cwd).slice(0, 200)}${item.result?.isError ? ' (failed)' : ''}`;
}

function describeWhen({lastActiveAt, branch}: Session): string {
	return `${lastActiveAt === undefined ? '' : ` on ${formatTime(lastActiveAt)}`}${branch === undefined ? '' : `, on the branch ${literal(branch)}`}`;
}

/** Each section is bounded already. This holds the whole to the limit too, since quoting can double a text of short lines. */
function quoteWithinLimit(sections: string[]): string {
	const quoted = joinPrompt([quote(sections.join('\n\n'))]);
	return quoted.length <= quotedLimit ? quoted : `${quoted.slice(0, quotedLimit)}\n> […]`;
}
