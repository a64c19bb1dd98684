// The object that `show --brief --json` prints. Scripts depend on these names. Its texts are whole, where the page shortens them.
import type {KeyMessage} from '../../transcript/key-messages.js';
import type {Brief} from '../sessions/brief.js';
import {isoTime} from '../text/format.js';

export function briefJson({session, goal, otherPrompts, recap, lastPrompt, lastReply, files, commits}: Brief) {
	return {
		id: session.id,
		title: session.title,
		cwd: session.cwd,
		ending: session.ending,
		goal: messageJson(goal),
		otherPrompts: otherPrompts.map(({text, start}) => ({text, at: String(start)})),
		recap: messageJson(recap),
		lastPrompt: messageJson(lastPrompt),
		lastReply: messageJson(lastReply),
		openTasks: session.tasks.filter(({status}) => status !== 'completed').map(({subject, status}) => ({subject, status})),
		files: files.map(({name, added, removed}) => ({name, added, removed})),
		commits,
	};
}

function messageJson(message: KeyMessage | undefined) {
	return message && {text: message.text, at: String(message.start), time: isoTime(message.timestamp)};
}
