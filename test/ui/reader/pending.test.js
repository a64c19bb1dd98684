import {expect, test} from 'vitest';
import {plainText} from '../../../source/render/text/line.js';
import {Reader} from '../../../source/ui/reader/reader.js';
import {newTranscript, summaryOf} from '../../transcript/helpers.js';

test('only the edit that awaits permission shows its diff while folded, and says that it waits', () => {
	const transcript = newTranscript();
	const propose = (id, after) =>
		transcript.reply({type: 'tool_use', id, name: 'Edit', input: {file_path: `${transcript.cwd}/cart.js`, old_string: 'old', new_string: after}});
	propose('t1', 'abandoned').prompt('Try again');
	propose('t2', 'wanted');
	const reader = new Reader({path: transcript.path, summary: summaryOf(transcript), hasCursor: false});
	reader.setActivity('waiting');
	const screen = reader.view(60, 20).lines.map(row => plainText(row)).join('\n');
	expect(screen).toMatch(/Edit cart\.js {2}○ no result[^]*Edit cart\.js {2}▲ waiting for you\n {2}- old\n {2}\+ wanted$/);
	expect(screen).not.toContain('abandoned');
});
