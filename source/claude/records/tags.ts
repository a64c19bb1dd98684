// The XML-like tags that Claude Code wraps text in. A lazy regular expression would be quadratic on many unclosed ones.

const injectedTags = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];

/** The text between a pair of tags. */
export function tagText(text: string, tag: string): string {
	const start = text.indexOf(`<${tag}>`);
	const end = text.indexOf(`</${tag}>`, start);
	return start === -1 ? '' : text.slice(start + tag.length + 2, end === -1 ? undefined : end);
}

export function withoutInjectedTags(text: string): string {
	let rest = text;
	for (const tag of injectedTags) {
		rest = withoutTag(rest, tag);
	}

	return rest;
}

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
