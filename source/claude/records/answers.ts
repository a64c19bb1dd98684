// The user also types into the results of tools: the answers to questions, and the comment on a refusal.
import {
	asArray, asObject, asText, type JsonObject,
} from '../../basics/json.js';
import type {Content, ToolResult} from './entry.js';

// Recent releases end a refusal with this advice to the model, straight after what the user typed.
const noteToModel = /\n\nNote: The user's next message may contain [^\n]*\s*$/;

/** Splits what the user typed out of a result, as a prompt that follows it. `details` is the record's `toolUseResult`. */
export function withAnswer(result: ToolResult, details: unknown): Content[] {
	const typed = result.isError ? readRefusalComment(result.text) : readAnswers(result.text, asObject(details));
	if (typed === undefined) {
		return [result];
	}

	const withoutText = {...result, text: '', isDeclined: result.isError};
	return typed === '' ? [withoutText] : [withoutText, {kind: 'prompt', text: typed, isMidTurn: true, isAnswer: true}];
}

/** For a call that the user turned down, what they said instead, which may be nothing. */
function readRefusalComment(text: string): string | undefined {
	if (!text.startsWith('The user doesn\'t want to')) {
		return undefined;
	}

	const typed = /the user said:(.*)/s.exec(text.replace(noteToModel, ''))?.[1]!.trim() ?? '';
	// When the user chooses to discuss the questions instead, Claude Code writes its own text around the answers given so far.
	return typed.startsWith('The user wants to clarify') ? [...typed.matchAll(/^ +Answer: (.+)/gm)].map(match => match[1]).join('\n') : typed;
}

/** The user's answers to AskUserQuestion, one line for each question. */
function readAnswers(text: string, {questions, answers, annotations}: JsonObject): string | undefined {
	const recorded = Array.isArray(questions) ? Object.entries(asObject(answers)) : [];
	if (recorded.length > 0) {
		const notesOn = (question: string) => asText(asObject(asObject(annotations)[question]).notes);
		return recorded.flatMap(([question, answer]) => [...asArray(answer), answer, notesOn(question)].filter(part => asText(part))).join('\n');
	}

	const quoted = text.startsWith('User has answered your questions:') ? [...text.matchAll(/"="(.*?)"(?=, "|\. You can now|\.?$)/gs)] : [];
	return quoted.length > 0 ? quoted.map(match => match[1]).join('\n') : undefined;
}
