// Starts the engines and the indexer, and speaks to them.
import {fork, type ChildProcess} from 'node:child_process';
import {once} from 'node:events';
import os from 'node:os';
import process from 'node:process';
import {UserError} from '../basics/errors.js';
import {programPath} from '../basics/programs.js';
import type {Engine} from './engine.js';
import type {EngineCall, SerializedError, WorkerEvent, EngineReply, EngineOptions} from './protocol.js';

/** The engine's methods, called from afar. */
export type Ask = <Method extends keyof Engine>(
	method: Method,
	...parameters: Parameters<Engine[Method]>
) => Promise<Awaited<ReturnType<Engine[Method]>>>;

/** One engine searches sessions. Whatever reads every agent or session goes to another, so that it is never in a query's way. */
type Role = 'search' | 'agents';

type Connection = {child: ChildProcess; waiting: Map<number, (reply: Omit<EngineReply, 'id'>) => void>; progressCount: number};

const patienceSeconds = 60;
const agentsNiceness = 5;

// Left to itself, V8 lets a heap grow with the machine's memory.
const execArgv = ['--max-semi-space-size=8', '--max-old-space-size=1024'];

export class Workers {
	private readonly children: ChildProcess[] = [];
	private readonly engines = new Map<Role, Connection>();
	private lastId = 0;
	private isStopped = false;

	constructor(private readonly setup: EngineOptions, private readonly onNews: (news: WorkerEvent) => void) {
		// One that is busy would not notice that we have gone.
		process.on('exit', this.kill);
	}

	/** An engine starts with its first call, and again with the next if it has died. */
	readonly ask: Ask = async (method, ...parameters) => {
		// Only the search is told that the index is whole, so that only one writes the journal.
		if (method === 'noticeChange') {
			this.tell('agents', method, false);
		} else if (method === 'forgetMemory' || method === 'pin' || method === 'unpin') {
			const result = await this.call('search', method, parameters);
			this.tell('agents', 'forgetMemory');
			return result as never;
		}

		return await this.call(roleFor(method, parameters[0]), method, parameters) as never;
	};

	startIndexer(): void {
		if (!this.isStopped) {
			const failure = {message: 'Indexing stopped unexpectedly.', hint: 'Run `ccmuster index` to see why.'};
			this.start('indexer', this.onNews, () => this.onNews({kind: 'failed', failure}));
		}
	}

	/** A kill costs the indexer one batch at most, and frees its lock. */
	async stop(): Promise<void> {
		process.off('exit', this.kill);
		await Promise.all(this.kill().map(async child => once(child, 'exit')));
	}

	private readonly kill = () => {
		this.isStopped = true;
		return this.children.filter(child => child.kill('SIGKILL'));
	};

	private tell(role: Role, method: keyof Engine, ...parameters: unknown[]): void {
		if (this.engines.has(role)) {
			void this.call(role, method, parameters).catch(() => undefined);
		}
	}

	private async call(role: Role, method: string, parameters: unknown[]): Promise<unknown> {
		if (this.isStopped) {
			throw new UserError('ccmuster is closing.', '');
		}

		const engine = this.engines.get(role) ?? this.connect(role);
		const id = ++this.lastId;
		const timeout = {message: `The search gave no answer in ${patienceSeconds} seconds, so it was stopped.`, hint: 'Try again.'};
		// Counting ticks leaves out the time that we spend suspended, in which no answer can be read.
		let [seconds, {progressCount}] = [0, engine];
		const clock = setInterval(() => {
			[seconds, progressCount] = [progressCount === engine.progressCount ? seconds + 1 : 0, engine.progressCount];
			if (seconds === patienceSeconds) {
				this.drop(role, engine, timeout);
			}
		}, 1000).unref();
		const {result, failure} = await new Promise<Omit<EngineReply, 'id'>>(resolve => {
			engine.waiting.set(id, resolve);
			engine.child.send({id, method, parameters} satisfies EngineCall, () => undefined);
		});
		clearInterval(clock);
		engine.waiting.delete(id);
		if (failure) {
			throw Object.assign(new UserError(failure.message, failure.hint), 'stack' in failure && {stack: failure.stack});
		}

		return result;
	}

	private connect(role: Role): Connection {
		const failure = {message: 'The search stopped unexpectedly.', hint: 'Run `ccmuster list` to see why.'};
		const receive = (message: EngineReply | WorkerEvent) => {
			if ('id' in message) {
				engine.waiting.get(message.id)?.(message);
				return;
			}

			// Only the engine that lists agents watches their memory.
			if (message.kind === 'memory') {
				this.tell('search', 'forgetMemory');
			}

			engine.progressCount += Number(message.kind === 'progress');
			this.onNews(message);
		};

		const engine: Connection = {child: this.start('engine', receive, () => this.drop(role, engine, failure)), waiting: new Map(), progressCount: 0};
		this.engines.set(role, engine);
		if (role === 'agents' && engine.child.pid !== undefined) {
			os.setPriority(engine.child.pid, Math.max(agentsNiceness, os.getPriority()));
		}

		return engine;
	}

	private drop(role: Role, engine: Connection, failure: SerializedError): void {
		if (this.engines.get(role) === engine) {
			this.engines.delete(role);
			engine.child.kill('SIGKILL');
			for (const resolve of engine.waiting.values()) {
				resolve({failure});
			}
		}
	}

	private start<Message>(name: 'engine' | 'indexer', onMessage: (message: Message) => void, onEnd: () => void): ChildProcess {
		// Detached, so that Ctrl-Z cannot stop one while it holds the lock.
		const child = fork(programPath(name), {execArgv, serialization: 'advanced', stdio: ['ignore', 'ignore', 'ignore', 'ipc'], detached: true});
		const ended = () => this.isStopped || onEnd();
		child.on('exit', ended).on('error', ended).on('message', (message: Message) => this.isStopped || onMessage(message));
		child.send(this.setup, () => undefined);
		this.children.push(child);
		return child;
	}
}

function roleFor(method: keyof Engine, request: unknown): Role {
	const {view, kind} = (request ?? {}) as {view?: string; kind?: string};
	const isSlow = ['counts', 'withResumeDetails', 'changes', 'outline', 'exportSession'].includes(method);
	return isSlow || (method === 'list' && view !== 'sessions') || (method === 'detail' && kind !== 'prompts') ? 'agents' : 'search';
}
