/** What one block of a record says, in our own terms. */
export type Content
	/**
	Typed by a person, or sent by `-p` or the SDK. In a subagent's run, it is the task that the subagent was given.
	`isAnswer` marks what the user typed in reply to a call: the answer to its questions, or a comment on refusing it.
	*/
	= | {kind: 'prompt'; text: string; isMidTurn?: boolean; isAnswer?: boolean}
	/** Typed while Claude was busy. It usually comes again as a prompt; see `Summary.undelivered`. */
		| {kind: 'queued'; text: string}
	/** A slash command with its arguments. `isCustom` marks one that reaches the model, as a few built-in ones do. */
		| {kind: 'command'; text: string; isCustom: boolean}
	/** A `!` command, without the mark. */
		| {kind: 'shell'; text: string}
		| {kind: 'output'; text: string; of: 'command' | 'shell'}
		| {kind: 'reply'; text: string; isAborted: boolean}
		| {kind: 'thinking'; text: string}
		| ({kind: 'image'} & Media)
		| ToolCall
		| ToolResult
		| Notice;

/** An image or a document. */
export type Media = {mediaType: string; bytes: number; name?: string};

export type FailureKind = 'api-error' | 'rate-limit' | 'max-turns' | 'budget';

export type ToolCall = {
	kind: 'call';
	callId: string;
	tool: string;
	/** The input, with anything nested written out as text. */
	input: Record<string, string>;
	/** Present for the tools that change a file. */
	edit?: ProposedEdit;
	/** For a TaskUpdate, the subject of its task. A `Conversation` looks it up, since the call has only a number. */
	task?: string;
};

export type Replacement = {before: string; after: string; isEverywhere: boolean};

/** What a call asks to have changed. A Write is one replacement, of nothing by the whole text. */
export type ProposedEdit = {path: string; replacements: Replacement[]};

/** A part of a diff. Each line starts with `+`, `-` or a space. */
export type Hunk = {oldStart: number; newStart: number; lines: string[]};

export type ToolResult = {
	kind: 'result';
	callId: string;
	text: string;
	isError: boolean;
	/** The user turned the call down. What they said of it follows as a prompt. */
	isDeclined?: boolean;
	images: Media[];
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
	/** `summary` is the text that a compaction left in place of the conversation. A `message` was sent to Claude by a machine. */
	notice: 'interrupted' | 'error' | 'compacted' | 'summary' | 'message' | 'task' | 'info' | 'oversized';
	text: string;
	/** The teammate, session, channel or schedule that sent it. */
	from?: string;
	/** The text is Claude Code's recap of where the work stands. */
	isRecap?: boolean;
	failure?: FailureKind;
	/** The API found the request itself invalid, so sending the same conversation again will not help. */
	isRejection?: boolean;
	/** For an error that Claude Code answered by trying again, how many times it has now done so. */
	retries?: number;
	/** The id of the background task whose end this reports. */
	endedTask?: string;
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
