// The only module that knows libsql, which aborts the process if it is given a boolean or a lone Buffer.
import {createRequire} from 'node:module';
import process from 'node:process';
import type Libsql from 'libsql';
import {UserError, errorCode, describeError} from '../basics/errors.js';

type Value = string | number | Buffer | undefined;

/** Whatever went wrong in the index's file. */
export class DatabaseError extends Error {
	override name = 'DatabaseError';
}

export class Database {
	private readonly connection: Libsql.Database;
	private readonly statements = new Map<string, Libsql.Statement>();

	constructor(file: string) {
		const Connection = loadLibsql();
		this.connection = guarded(() => new Connection(file));
	}

	get isInTransaction(): boolean {
		return this.connection.inTransaction;
	}

	execute(sql: string): void {
		guarded(() => this.connection.exec(sql));
	}

	/** Gives the rowid of what was last inserted. */
	run(sql: string, ...values: Value[]): number {
		return guarded(() => Number(this.prepared(sql).run(bindable(values)).lastInsertRowid));
	}

	/** For numbers and blobs. Text must come through `json`. */
	rows<Row>(sql: string, ...values: Value[]): Row[] {
		return guarded(() => this.prepared(sql).all(bindable(values)) as Row[]);
	}

	/** For a query whose one value, named `json`, is built by SQLite. Many rows cross over far faster that way. */
	json<Result>(sql: string, ...values: Value[]): Result | undefined {
		// As bytes, because libsql also aborts on text that damage has left invalid as UTF-8.
		const [row] = this.rows<{bytes: ArrayBuffer | null}>(`SELECT CAST(json AS BLOB) AS bytes FROM (${sql})`, ...values);
		try {
			return row?.bytes ? JSON.parse(new TextDecoder(undefined, {fatal: true}).decode(row.bytes)) as Result : undefined;
		} catch (error) {
			throw new DatabaseError('The index holds an unreadable value.', {cause: error});
		}
	}

	/** The same for a query of many rows, each with a value named `json`. */
	list<Row>(sql: string, ...values: Value[]): Row[] {
		return this.json<Row[]>(`SELECT '[' || group_concat(json) || ']' AS json FROM (${sql})`, ...values) ?? [];
	}

	close(): void {
		this.statements.clear();
		this.connection.close();
	}

	private prepared(sql: string): Libsql.Statement {
		const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
		this.statements.set(sql, statement);
		return statement;
	}
}

export function isBusy(error: unknown): boolean {
	return error instanceof DatabaseError && /SQLITE_(?:BUSY|LOCKED|PROTOCOL)|database is locked/.test(error.message);
}

/** Any other error is our own mistake, which a new index would only repeat. */
export function isDamage(error: unknown): boolean {
	return error instanceof DatabaseError && /SQLITE_(?:CORRUPT|NOTADB)|malformed|not a database|file format|vtable constructor|unreadable value/.test(error.message);
}

/** Why the index cannot be written, if that is what the error means. */
export function describeWriteFailure(error: unknown): string | undefined {
	const obstacles: Array<[RegExp, string]> = [
		[/disk is full/, 'the disk is full'],
		[/disk I\/O error/, 'the disk is full or failing'],
		[/readonly database|unable to open/i, 'it is read-only'],
	];
	return error instanceof DatabaseError ? obstacles.find(([pattern]) => pattern.test(error.message))?.[1] : undefined;
}

// It is required here, not imported, so that a process which only hands over never loads it.
function loadLibsql(): typeof Libsql {
	// It asks Node for a report to learn which C library is in use, and a full report looks up the names of open sockets.
	Object.assign(process.report, {excludeNetwork: true});
	try {
		return createRequire(import.meta.url)('libsql') as typeof Libsql;
	} catch (error) {
		throw new UserError(
			`SQLite cannot be loaded on ${process.platform} ${process.arch}: ${describeError(error).split('\n')[0]}`,
			'It comes from the libsql package, which needs Linux or macOS 14 and later. Install ccmuster with its optional dependencies.',
		);
	}
}

// Some errors of libsql have a code and others only a message.
function guarded<Result>(call: () => Result): Result {
	try {
		return call();
	} catch (error) {
		throw new DatabaseError(`The index failed: ${describeError(error)} ${errorCode(error) ?? ''}`.trim(), {cause: error});
	}
}

function bindable(values: Value[]): unknown[] {
	return values.map(value => value ?? null);
}
