// The child process of find-session.ts.
import {once} from 'node:events';
import process from 'node:process';
import {sessionsCalled} from '../catalog/lookup.js';
import {withCatalog} from './catalog.js';
import type {LookupRequest} from './find-session.js';
import {report} from './report.js';

const [request] = await once(process, 'message') as [LookupRequest];
process.once('disconnect', () => process.exit());
try {
	const sessions = await withCatalog(request, catalog => sessionsCalled(catalog.sessions(), request.reference));
	process.send!(sessions, () => process.exit());
} catch (error) {
	process.exit(report(error));
}
