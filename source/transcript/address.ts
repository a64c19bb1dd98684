// The `at` of JSON results: a short string that names one message of a session.

/** `start` is the byte offset of the message's record, in the session's transcript or in that of the run that is named. */
type Address = {run?: string; start: number};

export function formatAddress({run, start}: Address): string {
	return run === undefined ? String(start) : `${run}:${start}`;
}

export function parseAddress(text: string): Address | undefined {
	const [, run, start] = /^(?:([\w@.-]+):)?(\d{1,15})$/.exec(text) ?? [];
	return start === undefined ? undefined : {run, start: Number(start)};
}
