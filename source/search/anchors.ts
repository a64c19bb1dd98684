// Where to open a session that was found by `file:` or `commit:`: at the last edit of that file, or at that commit.
import path from 'node:path';
import {formatPath} from '../basics/wording.js';
import type {Card} from '../catalog/card.js';
import type {Catalog} from '../catalog/catalog.js';
import type {Excerpt} from '../catalog/read/passages.js';
import type {Postings} from '../catalog/read/postings.js';
import type {Session} from '../catalog/session.js';
import {findToolText} from './best-message.js';
import {editsMatching} from './filters/paths.js';
import type {Filter} from './filters/table.js';
import {createTerm, type Term} from './query.js';

type Anchor = {excerpt: Excerpt; term: Term};

type AnchorFinder = (card: Card, session: Session) => Anchor | undefined;

// Git prints at least this many characters of a commit's hash.
const printedLength = 7;

export async function createAnchorFinder(catalog: Catalog, postings: Postings, filters: Filter[]): Promise<AnchorFinder> {
	const filter = filters.find(({key, isNegated}) => (key === 'file' || key === 'commit') && !isNegated);
	if (filter?.key === 'commit') {
		const term = {...createTerm(filter.value.slice(0, printedLength)), isPrefix: true};
		return card => {
			const excerpt = findToolText(postings, term, card);
			return excerpt && {excerpt, term};
		};
	}

	if (filter?.key !== 'file') {
		return () => undefined;
	}

	const edits = await editsMatching(catalog, filter.value);
	const oldestFirst = edits.sort((a, b) => (a.timestamp ?? 0) - (b.timestamp ?? 0) || a.start - b.start || (a.transcript < b.transcript ? -1 : 1));
	const latest = new Map(oldestFirst.map(edit => [edit.sessionId, edit]));
	return (_, session) => {
		const edit = latest.get(session.id);
		const role = edit?.transcript === session.path ? 'session' : 'run';
		const isStaleCopy = role === 'run' && edit?.transcript.endsWith(`${path.sep}${session.id}.jsonl`);
		if (!edit || isStaleCopy) {
			return undefined;
		}

		const excerpt: Excerpt = {text: `Edited ${formatPath(edit.path)}`, path: edit.transcript, start: edit.start, role};
		return {excerpt, term: createTerm(filter.value)};
	};
}
