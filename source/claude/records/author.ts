// Decides who wrote the text of a `user` record. Claude Code writes much there that nobody typed, and marks only some of it.
// So the record's fields decide where they can, and the shape of the text decides otherwise.
import {asObject, asText, type JsonObject} from '../../basics/json.js';
import {carriesTask, isBuiltIn} from './slash-commands.js';
import type {Content} from './entry.js';
import {readMachineText} from './machine-text.js';
import {tagText, withoutInjectedTags} from './tags.js';

/**
`unmarked` means that the fields do not say, as in older releases.
`context` is what Claude Code adds to someone else's turn, such as the expansion of a command.
*/
export type Author = {is: 'person' | 'unmarked' | 'context' | 'compaction'} | {is: 'machine'; name: string};

const injectedOpenings = [
	'Caveat: The messages below',
	'<local-command-caveat>',
	'Base directory for this skill:',
	'Stop hook feedback:',
	'A session-scoped Stop hook',
	'<user-prompt-submit-hook>',
];

const backgroundTask = 'task-notification';

const farewell = /^(?:Bye|Goodbye|See ya|Catch you later)!$/;
const mistypedCommand = /^(?:Unknown (?:slash command|skill|command): \S+(?: Did you mean \S+)?|Commands are in the form `\/command \[args]`)$/;

/** Takes a `user` record, or the attachment that stands for one sent mid-turn. */
export function getAuthor({origin, promptSource, turnOrigin = 'scheduled', isMeta, isCompactSummary}: JsonObject): Author {
	const {kind, name, server} = asObject(origin);
	if (isCompactSummary === true) {
		return {is: 'compaction'};
	}

	if (typeof kind === 'string' && kind !== 'human') {
		return {is: 'machine', name: asText(name) ?? asText(server) ?? kind};
	}

	if (promptSource === 'system') {
		// Releases that record no `turnOrigin` write a schedule's prompt with just these two fields.
		const sender = turnOrigin === 'scheduled' ? 'schedule' : 'Claude Code';
		return {is: 'machine', name: isMeta === true ? sender : backgroundTask};
	}

	if (isMeta === true) {
		return {is: 'context'};
	}

	return {is: kind === 'human' || asText(promptSource) !== undefined ? 'person' : 'unmarked'};
}

/** What a block of user text says. One block may hold the messages of several senders, or only injected context. */
export function readUserText(raw: string, author: Author): Content[] {
	const text = withoutInjectedTags(raw).trim();
	if (text === '' || injectedOpenings.some(opening => text.startsWith(opening))) {
		return [];
	}

	return classifyText(text, author).filter(content => !('text' in content) || content.text !== '');
}

function classifyText(text: string, author: Author): Content[] {
	if (author.is === 'context') {
		return readMachineText(text).filter(content => content.kind === 'notice' && content.notice === 'message');
	}

	if (author.is === 'compaction') {
		return [{kind: 'notice', notice: 'summary', text}];
	}

	const known = readCommand(text, author) ?? readNotice(text) ?? (author.is === 'unmarked' ? readUntaggedCommand(text) : undefined);
	if (known) {
		return [known];
	}

	const name = author.is === 'machine' ? author.name : undefined;
	const machineMessages = author.is === 'person' ? [] : readMachineText(text, name);
	if (machineMessages.length > 0) {
		return machineMessages;
	}

	if (name === backgroundTask) {
		return [{kind: 'notice', notice: 'task', text}];
	}

	return [name === undefined ? {kind: 'prompt', text: unwrapPrompt(text)} : {kind: 'notice', notice: 'message', from: name, text}];
}

function readCommand(text: string, author: Author): Content | undefined {
	const bothStreams = (prefix: string) => [tagText(text, `${prefix}-stdout`), tagText(text, `${prefix}-stderr`)].filter(Boolean).join('\n').trimEnd();
	switch (/^<([a-z-]+)>/.exec(text)?.[1] ?? '') {
		case 'command-name':
		case 'command-message': {
			const name = tagText(text, 'command-name').trim().replace(/^(?!\/)/, '/');
			const command = `${name} ${tagText(text, 'command-args').trim()}`.trim();
			if (author.is === 'machine') {
				return {kind: 'notice', notice: 'message', from: author.name, text: command};
			}

			const isCustom = text.startsWith('<command-message>') || carriesTask(command) || (author.is === 'person' && !isBuiltIn(command));
			return {kind: 'command', text: command === '/' ? '' : command, isCustom};
		}

		case 'local-command-stdout':
		case 'local-command-stderr': {
			return {kind: 'output', text: bothStreams('local-command').replace(farewell, ''), of: 'command'};
		}

		case 'bash-input': {
			return {kind: 'shell', text: tagText(text, 'bash-input').trim()};
		}

		case 'bash-stdout':
		case 'bash-stderr': {
			return {kind: 'output', text: bothStreams('bash'), of: 'shell'};
		}

		default: {
			return undefined;
		}
	}
}

function readNotice(text: string): Content | undefined {
	if (text.startsWith('[Request interrupted by user')) {
		return {kind: 'notice', notice: 'interrupted', text: 'Interrupted by the user'};
	}

	if (text.startsWith('This session is being continued from a previous conversation')) {
		return {kind: 'notice', notice: 'summary', text};
	}

	return text.startsWith('Operation stopped by hook') ? {kind: 'notice', notice: 'info', text} : undefined;
}

/** The queue and older releases record a command such as `/model` without tags, and likewise the error for a mistyped one. */
function readUntaggedCommand(text: string): Content | undefined {
	if (mistypedCommand.test(text)) {
		return {kind: 'output', text, of: 'command'};
	}

	return /^\/[\w:-]+$/.test(text) || isBuiltIn(text) || carriesTask(text) ? {kind: 'command', text, isCustom: carriesTask(text)} : undefined;
}

function unwrapPrompt(text: string): string {
	return text.replaceAll(/<\/?pasted_content id="[^"\n]{0,64}">\n?/g, '').replace(/^(?:\[Image #\d+]\s*)+/, '').trim();
}
