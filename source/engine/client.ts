// Starts the engines and the indexer, and speaks to them.
import {fork, type ChildProcess} from 'node:child_process';
import {once} from 'node:events';
import os from 'node:os';
import process from 'node:process';
import {UserError} from '../basics/errors.js';
import {programPath} from '../basics/programs.js';
import type {Engine} from './engine.js';
import type {EngineCall, SerializedError, WorkerEvent, EngineReply, EngineOptions} from './protocol.js';
import {findRole, invalidatesMemory, type EngineRole} from './routes.js';

/** Calls a method of the engine, which runs in another process. */
export type Ask = <Method extends keyof Engine>(
	method: Method,
	...parameters: Parameters<Engine[Method]>
) => Promise<Awaited<ReturnType<Engine[Method]>>>;

type Connection = {child: ChildProcess; waiting: Map<number, (reply: Omit<EngineReply, 'id'>) => void>; progressCount: number};

const timeoutSeconds = 60;
const indexerAttempts = 3;
const backgroundNiceness = 5;

// Left to itself, V8 lets a heap grow with the machine's memory.
const execArgv = ['--max-semi-space-size=8', '--max-old-space-size=1024'];

export class Workers {
	private readonly children = new Set<ChildProcess>();
	private readonly engines = new Map<EngineRole, Connection>();
	private lastId = 0;
	private isStopped = false;

	constructor(private readonly options: EngineOptions, private readonly onEvent: (event: WorkerEvent) => void) {
		// A child ends by itself when we disconnect, but not while it is busy.
		process.on('exit', this.kill);
	}

	/** An engine starts with its first call, and again with the next if it has died. */
	readonly ask: Ask = async (method, ...parameters) => {
		// The background engine is never told that the index is up to date, so that only one process writes the journal.
		if (method === 'noticeChange') {
			this.tell('background', method, false);
		}

		const result = await this.call(findRole(method, parameters), method, parameters);
		if (invalidatesMemory.has(method)) {
			this.tell('background', 'forgetMemory');
		}

		return result as never;
	};

	/** An indexer that dies, say for lack of memory, is started again. Only one that keeps dying before it has finished a refresh is given up. */
	startIndexer(attempt = 1): void {
		if (this.isStopped) {
			return;
		}

		let hasRefreshed = false;
		const receive = (event: WorkerEvent) => {
			hasRefreshed ||= event.kind === 'refreshed';
			this.onEvent(event);
		};

		this.start('indexer', receive, () => {
			if (hasRefreshed || attempt < indexerAttempts) {
				this.startIndexer(hasRefreshed ? 1 : attempt + 1);
			} else {
				this.onEvent({kind: 'failed', failure: {message: 'Indexing stopped unexpectedly.', hint: 'Run `ccmuster index` to see why.'}});
			}
		});
	}

	/** Kills them all. The indexer loses one batch at most, and its lock dies with it. */
	async stop(): Promise<void> {
		process.off('exit', this.kill);
		await Promise.all(this.kill().map(async child => once(child, 'exit')));
	}

	private readonly kill = () => {
		this.isStopped = true;
		return [...this.children].filter(child => child.kill('SIGKILL'));
	};

	/** Calls an engine that is already running, and ignores the answer. */
	private tell(role: EngineRole, method: keyof Engine, ...parameters: unknown[]): void {
		if (this.engines.has(role)) {
			void this.call(role, method, parameters).catch(() => undefined);
		}
	}

	private async call(role: EngineRole, method: string, parameters: unknown[]): Promise<unknown> {
		if (this.isStopped) {
			throw new UserError('ccmuster is closing.', '');
		}

		const engine = this.engines.get(role) ?? this.connect(role);
		const id = ++this.lastId;
		const timeout = {message: `The search gave no answer in ${timeoutSeconds} seconds, so it was stopped.`, hint: 'Try again.'};
		// The timeout counts ticks, not the clock, so that a minute under ctrl+z does not count. Progress starts it again.
		let [seconds, {progressCount}] = [0, engine];
		const clock = setInterval(() => {
			[seconds, progressCount] = [progressCount === engine.progressCount ? seconds + 1 : 0, engine.progressCount];
			if (seconds === timeoutSeconds) {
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

	private connect(role: EngineRole): Connection {
		const failure = {message: 'The search stopped unexpectedly.', hint: 'Run `ccmuster list` to see why.'};
		const receive = (message: EngineReply | WorkerEvent) => {
			if ('id' in message) {
				engine.waiting.get(message.id)?.(message);
				return;
			}

			// Only the background engine watches the memory folders, so the other must be told.
			if (message.kind === 'memory') {
				this.tell('search', 'forgetMemory');
			}

			engine.progressCount += Number(message.kind === 'progress' || message.kind === 'exporting');
			this.onEvent(message);
		};

		const engine: Connection = {child: this.start('engine', receive, () => this.drop(role, engine, failure)), waiting: new Map(), progressCount: 0};
		this.engines.set(role, engine);
		if (role === 'background' && engine.child.pid !== undefined) {
			os.setPriority(engine.child.pid, Math.max(backgroundNiceness, os.getPriority()));
		}

		return engine;
	}

	private drop(role: EngineRole, engine: Connection, failure: SerializedError): void {
		if (this.engines.get(role) === engine) {
			this.engines.delete(role);
			engine.child.kill('SIGKILL');
			for (const resolve of engine.waiting.values()) {
				resolve({failure});
			}
		}
	}

	private start<Message>(name: 'engine' | 'indexer', onMessage: (message: Message) => void, onEnd: () => void): ChildProcess {
		// A child is detached, so that ctrl+z cannot stop it while it holds the index's lock.
		const child = fork(programPath(name), {execArgv, serialization: 'advanced', stdio: ['ignore', 'ignore', 'ignore', 'ipc'], detached: true});
		// A child that could not be started may emit both `error` and `exit`.
		const ended = () => this.children.delete(child) && !this.isStopped && onEnd();
		child.on('exit', ended).on('error', ended).on('message', (message: Message) => this.isStopped || onMessage(message));
		child.send(this.options, () => undefined);
		this.children.add(child);
		return child;
	}
}
