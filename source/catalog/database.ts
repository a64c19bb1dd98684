// The only module that knows libsql, which aborts the process if it is given a boolean or a lone Buffer.
import {createRequire} from 'node:module';
import type Libsql from 'libsql';
import {errorCode, reasonFor} from '../basics/errors.js';

type Value = string | number | Buffer | undefined;

/** Whatever went wrong in the index's file. */
export class DatabaseError extends Error {
	override name = 'DatabaseError';
}

export class Database {
	private readonly connection: Libsql.Database;
	private readonly statements = new Map<string, Libsql.Statement>();

	constructor(file: string) {
		// Required here, not imported, so that a process which only hands over never loads it.
		const Connection = createRequire(import.meta.url)('libsql') as typeof Libsql;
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
		return guarded(() => row?.bytes ? JSON.parse(new TextDecoder(undefined, {fatal: true}).decode(row.bytes)) as Result : undefined);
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

/** Damage shows in too many ways to list, so it is whatever has no other cause. */
export function isDamage(error: unknown): boolean {
	return error instanceof DatabaseError && !isBusy(error) && writeObstacle(error) === undefined;
}

/** Why the index cannot be written, if that is what the error means. */
export function writeObstacle(error: unknown): string | undefined {
	const obstacles: Array<[RegExp, string]> = [
		[/disk is full/, 'the disk is full'],
		[/disk I\/O error/, 'the disk is full or failing'],
		[/readonly database|unable to open/i, 'it is read-only'],
	];
	return error instanceof DatabaseError ? obstacles.find(([pattern]) => pattern.test(error.message))?.[1] : undefined;
}

// Some errors of libsql have a code and others only a message.
function guarded<Result>(call: () => Result): Result {
	try {
		return call();
	} catch (error) {
		throw new DatabaseError(`The index failed: ${reasonFor(error)} ${errorCode(error) ?? ''}`.trim(), {cause: error});
	}
}

function bindable(values: Value[]): unknown[] {
	return values.map(value => value ?? null);
}
