/** What one block of a record says, in our own terms. */
export type Content
	/** Typed by a person, or sent by `-p` or the SDK. In a subagent run, the task it was given. */
	= | {kind: 'prompt'; text: string; isMidTurn?: boolean}
	/** Typed while Claude was busy. It usually comes again as a prompt; see `Summary.undelivered`. */
		| {kind: 'queued'; text: string}
	/** A slash command with its arguments. Only a custom one reaches the model. */
		| {kind: 'command'; text: string; isCustom: boolean}
	/** A `!` command, without the mark. */
		| {kind: 'shell'; text: string}
		| {kind: 'output'; text: string; of: 'command' | 'shell'}
		| {kind: 'reply'; text: string; isAborted: boolean}
		| {kind: 'thinking'; text: string}
		| {kind: 'image'; mediaType: string; bytes: number}
		| ToolCall
		| ToolResult
		| Notice;

export type ToolCall = {
	kind: 'call';
	callId: string;
	tool: string;
	/** The input, with anything nested written out as text. */
	input: Record<string, string>;
	/** For tools that change a file: which, and each piece before and after. */
	edit?: {path: string; changes: Array<{before: string; after: string}>};
};

export type Hunk = {oldStart: number; newStart: number; lines: string[]};

export type ToolResult = {
	kind: 'result';
	callId: string;
	text: string;
	isError: boolean;
	images: Array<{mediaType: string; bytes: number}>;
	/** The diff that Claude Code recorded, with the file's line numbers. */
	patch?: Hunk[];
	/** The name of the file in the session's `tool-results/` that holds the whole output. */
	savedAs?: string;
	/** The subagent run that the call started. */
	agentId?: string;
	/** The work goes on in the background, and a `task` notice will tell how it ended. */
	isBackground?: boolean;
};

export type Notice = {
	kind: 'notice';
	/** `summary` is the text that a compaction left in place of the conversation. */
	notice: 'interrupted' | 'error' | 'compacted' | 'summary' | 'task' | 'info' | 'oversized';
	text: string;
	/** What a background task reported, and the call that started it. */
	report?: string;
	callId?: string;
};

/** Content, with where and when it was written. The entries of one record share its offsets. */
export type Entry = Content & {
	start: number;
	end: number;
	timestamp: number | undefined;
	/** Part of a subagent's run. Old versions wrote those into the session's own file. */
	isSidechain: boolean;
};
