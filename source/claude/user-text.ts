// Claude Code writes much that nobody typed as `user` text, and `isMeta` marks only some of it.
import type {Content} from './entry.js';

const injectedOpenings = [
	'Caveat: The messages below',
	'<local-command-caveat>',
	'Base directory for this skill:',
	'Stop hook feedback:',
	'A session-scoped Stop hook',
	'<user-prompt-submit-hook>',
];

const injectedTags = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];

/** What a block of user text is, or nothing when it is only injected context. */
export function readUserText(raw: string): Content | undefined {
	const text = withoutInjectedTags(raw).trim();
	if (text === '' || injectedOpenings.some(opening => text.startsWith(opening))) {
		return undefined;
	}

	const content = readTagged(text) ?? readNotice(text) ?? {kind: 'prompt', text: unwrapPrompt(text)};
	return 'text' in content && content.text === '' ? undefined : content;
}

export function withoutInjectedTags(text: string): string {
	let rest = text;
	for (const tag of injectedTags) {
		rest = withoutTag(rest, tag);
	}

	return rest;
}

/** The text between a pair of tags. */
function tagText(text: string, tag: string): string {
	const start = text.indexOf(`<${tag}>`);
	const end = text.indexOf(`</${tag}>`, start);
	return start === -1 ? '' : text.slice(start + tag.length + 2, end === -1 ? undefined : end);
}

// A lazy regular expression would be quadratic on many unclosed tags.
function withoutTag(text: string, tag: string): string {
	const open = `<${tag}>`;
	const close = `</${tag}>`;
	let kept = '';
	let from = 0;
	for (let start = text.indexOf(open); start !== -1; start = text.indexOf(open, from)) {
		const end = text.indexOf(close, start);
		if (end === -1) {
			break;
		}

		kept += text.slice(from, start);
		from = end + close.length;
	}

	return kept + text.slice(from);
}

function readTagged(text: string): Content | undefined {
	const both = (prefix: string) => [tagText(text, `${prefix}-stdout`), tagText(text, `${prefix}-stderr`)].filter(Boolean).join('\n').trimEnd();
	switch (/^<([a-z-]+)>/.exec(text)?.[1] ?? '') {
		case 'command-name':
		case 'command-message': {
			const name = tagText(text, 'command-name').trim().replace(/^(?!\/)/, '/');
			const command = `${name} ${tagText(text, 'command-args').trim()}`.trim();
			return {kind: 'command', text: command === '/' ? '' : command, isCustom: text.startsWith('<command-message>')};
		}

		case 'local-command-stdout':
		case 'local-command-stderr': {
			return {kind: 'output', text: both('local-command'), of: 'command'};
		}

		case 'bash-input': {
			return {kind: 'shell', text: tagText(text, 'bash-input').trim()};
		}

		case 'bash-stdout':
		case 'bash-stderr': {
			return {kind: 'output', text: both('bash'), of: 'shell'};
		}

		case 'task-notification': {
			return {
				kind: 'notice',
				notice: 'task',
				text: tagText(text, 'summary').trim() || 'A background task finished',
				report: tagText(text, 'result').trim() || undefined,
				callId: tagText(text, 'tool-use-id') || undefined,
			};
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

function unwrapPrompt(text: string): string {
	return text.replaceAll(/<\/?pasted_content id="[^"\n]{0,64}">\n?/g, '').replace(/^(?:\[Image #\d+]\s*)+/, '').trim();
}

/** A prompt as a title: a plan hand-off goes by the plan's heading. */
export function headline(prompt: string): string {
	const heading = prompt.startsWith('Implement the following plan:') ? /^#+ +(.+)$/m.exec(prompt)?.[1] : undefined;
	return heading ?? prompt;
}

/** Prompts that Claude Code sends itself, to warm a cache or to write a summary. */
export function isHousekeeping(prompt: string): boolean {
	return prompt === 'Warmup'
		|| prompt.startsWith('Your task is to create a detailed summary')
		|| prompt.startsWith('Context: This summary will be shown');
}
