// Topic notes. The sessions that wrote them and the folders that hold them both take them from here.
import {day, hour, minute} from '../../basics/time.js';
import {read, write, type Step} from '../script.js';

export type DemoNote = {folder: string; slug: string; title: string; hook: string; type: string; body: string; age: number};

export const folders = {
	reviewer: 'work/shop-api/.claude/agent-memory/code-reviewer',
	reviewerInBilling: 'work/shop-api/packages/billing/.claude/agent-memory/code-reviewer',
	tester: 'work/shop-api/.claude/agent-memory/test-writer',
	debugger: 'work/shop-api/.claude/agent-memory-local/debugger',
	auditor: 'work/infra/.claude/agent-memory/security-auditor',
	accessibility: 'work/storefront/.claude/agent-memory/a11y-checker',
	writer: '.claude/agent-memory/docs-writer',
};

export const notes = {
	ledger: {
		folder: folders.reviewer,
		slug: 'webhook-ledger',
		title: 'Webhook ledger',
		hook: 'a webhook retry carries the same event id, so claim it inside the transaction',
		type: 'project',
		body: 'Every handler claims its event in `webhook_events` before any side effect.\n\n**Why:** a claim outside the transaction survives a crash, and the order is never fulfilled.\n\n'
			+ '**How to apply:** flag any handler that takes `db` where it should take `tx`. See [[small-migrations]].',
		age: 9 * minute,
	},
	migrations: {
		folder: folders.reviewer,
		slug: 'small-migrations',
		title: 'Small migrations',
		hook: 'one table a migration, indexes built concurrently',
		type: 'feedback',
		body: 'A migration touches one table, and builds its indexes with `CONCURRENTLY`.\n\n**Why:** a plain index on `orders` blocked checkout for four minutes.\n\n'
			+ '**How to apply:** ask for a split before reviewing the rest.',
		age: 3 * day,
	},
	rounding: {
		folder: folders.reviewerInBilling,
		slug: 'round-once',
		title: 'Round once',
		hook: 'VAT is rounded on the invoice total, never on a line',
		type: 'project',
		body: 'Amounts stay in integer cents, and VAT is rounded half-even once for each rate.\n\n**Why:** rounding each line drifts from the payment provider’s total.',
		age: 5 * day,
	},
	clock: {
		folder: folders.tester,
		slug: 'fake-clock',
		title: 'Fake clock',
		hook: 'advance the clock, never sleep',
		type: 'feedback',
		body: 'Tests of back-off and expiry call `clock.tickAsync()`.\n\n**Why:** real sleeps made the queue suite take six minutes, and fail on a busy runner.',
		age: 26 * hour,
	},
	replica: {
		folder: folders.debugger,
		slug: 'local-replica',
		title: 'Local replica',
		hook: 'port 5433 has production-sized data for query plans',
		type: 'reference',
		body: 'The database on port 5432 is too small to show a bad plan. Use the anonymised copy on 5433 for `EXPLAIN ANALYZE`.',
		age: 2 * day,
	},
	buckets: {
		folder: folders.auditor,
		slug: 'public-buckets',
		title: 'Public buckets',
		hook: 'only product-images is meant to be public',
		type: 'project',
		body: '`product-images` is served through the CDN and is public on purpose. Any other public bucket is a finding.',
		age: 4 * day,
	},
	focus: {
		folder: folders.accessibility,
		slug: 'focus-return',
		title: 'Focus return',
		hook: 'a drawer gives focus back to the button that opened it',
		type: 'project',
		body: '`Drawer` takes a `returnFocusTo` ref. Without it, focus lands on the body and a screen reader starts again from the top.',
		age: 30 * hour,
	},
	samples: {
		folder: folders.writer,
		slug: 'runnable-samples',
		title: 'Runnable samples',
		hook: 'curl first, and every sample runs against the sandbox',
		type: 'feedback',
		body: 'Each endpoint opens with a curl sample that works when pasted.\n\n**Why:** most support tickets quoted a sample with a placeholder left in.',
		age: 6 * day,
	},
} satisfies Record<string, DemoNote>;

export function noteText({slug, hook, type, body}: Omit<DemoNote, 'folder'>): string {
	return `---\nname: ${slug}\ndescription: ${hook}\nmetadata:\n  type: ${type}\n---\n\n${body}\n`;
}

export function indexLine({title, slug, hook}: DemoNote): string {
	return `- [${title}](${slug}.md) — ${hook}`;
}

export function save(note: DemoNote): Step {
	return write(`~/${note.folder}/${note.slug}.md`, noteText(note));
}

export function recall(note: DemoNote): Step {
	return read(`~/${note.folder}/${note.slug}.md`, noteText(note));
}
