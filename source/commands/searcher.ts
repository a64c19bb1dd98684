import {Searcher} from '../engine/searcher.js';
import {withCatalog} from './catalog.js';
import type {Invocation} from './command.js';

/** The engine in this process, on a fresh index. Interruptions are recorded on the way, since their traces do not last. */
export async function withSearcher<Result>(
	invocation: Pick<Invocation, 'profiles' | 'flags'>,
	use: (searcher: Searcher) => Result | Promise<Result>,
	options?: {isThorough: boolean},
): Promise<Result> {
	return withCatalog(invocation, async (catalog, isCurrent) => {
		const searcher = new Searcher(catalog);
		if (isCurrent) {
			searcher.fleet().record();
		}

		return use(searcher);
	}, options);
}
