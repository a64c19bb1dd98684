import fs from 'node:fs';
import {expect, onTestFinished, test} from 'vitest';
import {Database} from '../../source/catalog/database.js';
import {CallQueue} from '../../source/mcp/calls.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {connect} from './client.js';

const search = {name: 'search_sessions', arguments: {query: 'pelican'}};

/** While the test holds the index's lock, a call's refresh waits, and so stays under way. */
async function serverWithLockedIndex() {
	const home = createHome();
	const session = new Transcript(home).prompt('Hello').save();
	await home.run(['index']);
	const {cacheDir} = await home.profile();
	const holder = new Database(`${cacheDir}/${fs.readdirSync(cacheDir).find(name => name.endsWith('.db'))}`);
	onTestFinished(() => holder.close());
	holder.execute('BEGIN IMMEDIATE');
	session.reply('pelican').save();
	const client = await connect(home, {cwd: session.cwd});
	onTestFinished(() => client.close());
	const progress = () => client.received.filter(({method}) => method === 'notifications/progress').map(({params}) => params);
	return {client, session, progress, unlock: () => holder.execute('ROLLBACK')};
}

test('a call with a progress token hears of the indexing in rising numbers, and one without hears nothing', async () => {
	const {client, session, progress, unlock} = await serverWithLockedIndex();
	const replies = [client.request('tools/call', {...search, _meta: {progressToken: 'first'}}), client.request('tools/call', search)];
	await expect.poll(() => progress().length).toBeGreaterThan(1);
	unlock();
	expect(await Promise.all(replies)).toMatchObject(replies.map(() => ({result: {content: [{text: expect.stringContaining(session.id)}]}})));
	expect(progress()[0].message).toContain('Waiting for another ccmuster');
	expect(new Set(progress().map(({progressToken}) => progressToken))).toEqual(new Set(['first']));
	expect(progress().slice(1).every((later, index) => later.progress > progress()[index].progress)).toBe(true);
});

test('a cancelled call gets no reply, and does not hold up the next', async () => {
	const {client, progress} = await serverWithLockedIndex();
	client.send({id: 'cancelled', method: 'tools/call', params: {...search, _meta: {progressToken: 1}}});
	await expect.poll(progress).not.toEqual([]);
	client.send({method: 'notifications/cancelled', params: {requestId: 'cancelled'}});
	client.send({id: 'next', method: 'tools/call', params: {...search, _meta: {progressToken: 2}}});
	await expect.poll(() => progress().at(-1).progressToken).toBe(2);
	expect(client.received.map(({id}) => id)).not.toContain('cancelled');
});

test('the end of its input stops the server in the middle of a call', async () => {
	const {client, progress} = await serverWithLockedIndex();
	client.send({id: 'last', method: 'tools/call', params: {...search, _meta: {progressToken: 1}}});
	await expect.poll(progress).not.toEqual([]);
	expect(await client.close()).toMatchObject({exitCode: 0, stderr: ''});
});

test('a call that is cancelled while it waits for its turn never starts', async () => {
	const queue = new CallQueue();
	const cancelled = new AbortController();
	const started = [];
	const run = (name, signal, work) => queue.run({mcpReq: {signal}}, async () => started.push(name) && work?.());
	const {signal} = new AbortController();
	await Promise.allSettled([run('first', signal, () => cancelled.abort()), run('second', cancelled.signal), run('third', signal)]);
	expect(started).toEqual(['first', 'third']);
});
