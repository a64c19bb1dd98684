// The only module that uses libsql. Values pass through here because libsql aborts the process if it is given a boolean or a lone Buffer.
import {sep} from 'node:path';
import process from 'node:process';
import type Libsql from 'libsql';
import {UserError, errorCode, describeError} from '../basics/errors.js';
import requireLibsql from './load-libsql.cjs';

type Value = string | number | Buffer | undefined;

/** Any failure of SQLite or of the index's file. */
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

	/** Runs a query for numbers and blobs. Use `json` for text. */
	rows<Row>(sql: string, ...values: Value[]): Row[] {
		return guarded(() => this.prepared(sql).all(bindable(values)) as Row[]);
	}

	/** Runs a query with a single value, named `json`, and parses it. libsql hands over one long value far faster than many rows. */
	json<Result>(sql: string, ...values: Value[]): Result | undefined {
		// The value is fetched as bytes, because libsql aborts the process on text that damage has made invalid UTF-8.
		const [row] = this.rows<{bytes: ArrayBuffer | null}>(`SELECT CAST(json AS BLOB) AS bytes FROM (${sql})`, ...values);
		try {
			return row?.bytes ? JSON.parse(new TextDecoder(undefined, {fatal: true}).decode(row.bytes)) as Result : undefined;
		} catch (error) {
			throw new DatabaseError('The index holds an unreadable value.', {cause: error});
		}
	}

	/** Like `json`, for a query of many rows that each have a value named `json`. */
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

/** Whether the index's file is damaged. Any other error is a bug of ours, which a new index would only repeat. */
export function isDamage(error: unknown): boolean {
	const damage = /SQLITE_(?:CORRUPT|NOTADB)|malformed|not a database|file format|vtable constructor|unreadable value/;
	return error instanceof DatabaseError && damage.test(error.message);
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

function loadLibsql(): typeof Libsql {
	try {
		return requireLibsql();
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

/** The SQL for a `path` that lies beneath the folder in `?1`. It is a range, from the separator up to the next character, so that it uses the index. */
export const isBeneathFolder = `(path > ?1 || '${sep}' AND path < ?1 || char(unicode('${sep}') + 1))`;
