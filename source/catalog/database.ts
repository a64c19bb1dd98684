// The only module that knows libsql, which aborts the process if it is given a boolean or a lone Buffer.
import {createRequire} from 'node:module';
import type Libsql from 'libsql';
import {errorCode} from '../basics/errors.js';

type Value = string | number | Buffer | undefined;

export class Database {
	private readonly connection: Libsql.Database;
	private readonly statements = new Map<string, Libsql.Statement>();

	constructor(file: string) {
		// Required here, not imported, so that a process which only hands over never loads it.
		const Connection = createRequire(import.meta.url)('libsql') as typeof Libsql;
		this.connection = new Connection(file);
	}

	get isInTransaction(): boolean {
		return this.connection.inTransaction;
	}

	execute(sql: string): void {
		this.connection.exec(sql);
	}

	/** Gives the rowid of what was last inserted. */
	run(sql: string, ...values: Value[]): number {
		return Number(this.prepared(sql).run(bindable(values)).lastInsertRowid);
	}

	rows<Row>(sql: string, ...values: Value[]): Row[] {
		return this.prepared(sql).all(bindable(values)) as Row[];
	}

	/** For a query whose one value, named `json`, is built by SQLite. Many rows cross over far faster that way. */
	json<Result>(sql: string, ...values: Value[]): Result | undefined {
		const [row] = this.rows<{json: unknown}>(sql, ...values);
		return typeof row?.json === 'string' ? JSON.parse(row.json) as Result : undefined;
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

function bindable(values: Value[]): unknown[] {
	return values.map(value => value ?? null);
}

export function isBusy(error: unknown): boolean {
	return /^SQLITE_(?:BUSY|LOCKED|PROTOCOL)/.test(errorCode(error) ?? '') || /database is locked/.test(String(error));
}

/** libsql gives some errors a code and others only a message. A SyntaxError is stored JSON that no longer parses. */
export function isDamage(error: unknown): boolean {
	return error instanceof SyntaxError
		|| /^SQLITE_(?:CORRUPT|NOTADB)/.test(errorCode(error) ?? '')
		|| (!isOurs(error) && /malformed|not a database|no such (?:table|column)|vtable constructor failed|unsupported file format|invalid fts5 file format/.test(String(error)));
}

/** Why the index cannot be written, if that is what the error means. */
export function writeObstacle(error: unknown): string | undefined {
	const text = isOurs(error) ? '' : String(error);
	if (text.includes('disk is full')) {
		return 'the disk is full';
	}

	if (text.includes('disk I/O error')) {
		return 'the disk is full or failing';
	}

	return /readonly database|unable to open|Unable to open/.test(text) ? 'it is read-only' : undefined;
}

function isOurs(error: unknown): boolean {
	return error instanceof Error && error.name === 'UserError';
}
