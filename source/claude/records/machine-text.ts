// Parses what teammates, other sessions, channels and background tasks send, such as `<teammate-message>…</teammate-message>`.
import {asText, parseObject} from '../../basics/json.js';
import type {Content} from './entry.js';
import {tagText} from './tags.js';

type Element = {tag: string; attributes: string; body: string};

const relayOpening = /^Another Claude session sent a message[^\n<]*\n/;
const openingTag = /\s*<(channel|[a-z]+(?:-[a-z]+)+)(\s[^<>]{0,1000})?>/y;
const senderAttributes = ['from-name', 'teammate_id', 'from', 'source'];

/** Returns nothing unless the text is made of such elements. `name` is the sender that the record's fields give. */
export function readMachineText(text: string, name?: string): Content[] {
	const opening = relayOpening.exec(text)?.[0] ?? '';
	const {elements, end} = parseLeadingElements(text, opening.length);
	// Claude Code may add instructions for the model after the elements. But if nothing else points to a machine,
	// text after them means that a person is quoting markup, as in `<my-widget></my-widget> does not render`.
	const isMachine = end === text.length || opening !== '' || name !== undefined || isNotification(elements[0]?.tag ?? '');
	return isMachine ? elements.map(element => readElement(element, name)) : [];
}

function parseLeadingElements(text: string, from: number): {elements: Element[]; end: number} {
	const elements: Element[] = [];
	for (let end = from; ;) {
		openingTag.lastIndex = end;
		const [opening = '', tag, attributes = ''] = openingTag.exec(text) ?? [];
		const close = tag === undefined ? -1 : text.indexOf(`</${tag}>`, end);
		if (tag === undefined || close === -1) {
			return {elements, end};
		}

		elements.push({tag, attributes, body: text.slice(end + opening.length, close).trim()});
		end = close + tag.length + 3;
	}
}

function isNotification(tag: string): boolean {
	return tag.endsWith('-notification');
}

function readElement({tag, attributes, body}: Element, name: string | undefined): Content {
	if (isNotification(tag)) {
		return {
			kind: 'notice',
			notice: 'task',
			text: tagText(body, 'summary').trim() || 'A background task finished',
			report: tagText(body, 'result').trim() || undefined,
			callId: tagText(body, 'tool-use-id') || undefined,
			endedTask: tagText(body, 'status') === '' ? undefined : tagText(body, 'task-id') || tagText(body, 'shell-id'),
		};
	}

	const attribute = (key: string) => new RegExp(String.raw`\s${key}="([^"]+)"`).exec(attributes)?.[1];
	const sender = senderAttributes.map(key => attribute(key)).find(Boolean) ?? name ?? tag;
	const from = attribute('user') === undefined ? sender : `${attribute('user')} on ${sender}`;
	const event = tag === 'teammate-message' && body.startsWith('{') ? describeTeamEvent(body) : undefined;
	return event === undefined ? {kind: 'notice', notice: 'message', from, text: body} : {kind: 'notice', notice: 'info', from, text: `${from} ${event}`};
}

/** Teammates also send each other JSON about their own state. */
function describeTeamEvent(body: string): string | undefined {
	const {type, subject, result, reason} = parseObject(body) ?? {};
	if (typeof type !== 'string') {
		return undefined;
	}

	const wording = new Map([['idle_notification', 'is idle'], ['task_assignment', 'assigned a task']]);
	const detail = asText(subject) ?? asText(result) ?? asText(reason);
	return [wording.get(type) ?? `sent ${type.replaceAll('_', ' ')}`, detail].filter(Boolean).join(': ');
}
