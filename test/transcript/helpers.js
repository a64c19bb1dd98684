import path from 'node:path';
import {withFile} from '../../source/basics/files.js';
import {readTranscriptLines} from '../../source/claude/records/record.js';
import {Conversation} from '../../source/transcript/conversation.js';
import {summarize} from '../../source/transcript/summarize.js';
import {Summarizer} from '../../source/transcript/summarizer.js';
import {createHome, fixtures} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

export const newTranscript = options => new Transcript(createHome(), options);

/** A session of a case in fixtures/reported-cases, which stands in for a transcript below. */
export function reported(name, number = 1) {
	const id = `000${number}000${number}-0000-4000-8000-000000000000`;
	return {id, path: path.join(fixtures, 'reported-cases', name, '.claude/projects/-home-dev-work-orchard', `${id}.jsonl`)};
}

export const summaryOf = transcript => summarize((transcript.save?.() ?? transcript).path);

export const itemsOf = transcript => [...new Conversation(transcript.path, {summary: summaryOf(transcript)})];

/** Each item as `kind: text`, with a `~` before those that were rewound. */
export const outline = transcript => itemsOf(transcript).map(item => `${item.isRewound ? '~' : ''}${item.notice ?? item.kind}: ${item.text ?? item.tool ?? item.mediaType}`);

export const text = text => ({type: 'text', text});

export const image = bytes => ({type: 'image', source: {type: 'base64', media_type: 'image/png', data: Buffer.alloc(bytes).toString('base64')}});

/** Saves the summariser's state as the index does after every line, and carries on from what was saved. */
export function summarizeByLine(file, id) {
	let summarizer = new Summarizer(id);
	const chain = [];
	const reads = [];
	withFile(file, (descriptor, size) => {
		for (const line of readTranscriptLines(descriptor, 0, size)) {
			summarizer.add(line);
			const checkpoint = summarizer.checkpoint();
			const saved = JSON.stringify(checkpoint.state);
			chain.push(...checkpoint.chain);
			reads.push(...checkpoint.reads);
			summarizer = new Summarizer(id, {state: JSON.parse(saved), loadChain: () => Float64Array.from(chain)});
		}
	});
	return {summary: summarizer.summary(), reads, chain: Float64Array.from(chain)};
}
