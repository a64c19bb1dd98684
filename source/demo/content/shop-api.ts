import {day, hour, minute} from '../../basics/time.js';
import {bash, claude, commit, edit, failing, grep, subagent, you, type Script} from '../script.js';
import {notes, save} from './notes.js';

const directory = 'shop-api';

const guard = `import {fromBearer} from './tokens.js';
import type {Request} from '../http.js';

export class SignInRequired extends Error {
  status = 401;
}

/**
 * The account that made this request.
 */
export async function requireUser(req: Request) {
  const user = req.session.user;
  if (!user) throw new SignInRequired();
  return user;
}
`;

const total = `export const totalOf = (items: Item[]) => items.reduce((sum, item) => (
  // Discounts come later.
  sum + item.price * item.quantity
), 0);
`;

const advisories: Record<number, string> = {
	0: 'One new advisory, moderate: `backoff-queue` 2.3 can spin on a negative delay. Only the webhook retry worker uses it, and 2.3.4 has the fix.',
	5: 'One new advisory, low: a slow regular expression in `slug-kit`, which only the build uses.',
};

const nightlyAudits = Array.from({length: 12}, (_, night): Script => ({
	key: `audit-${night}`,
	directory,
	kind: 'headless',
	age: (9 * hour) + (night * day),
	steps: [
		you('Audit our dependencies and report new advisories'),
		bash('npm audit --omit=dev', advisories[night] ? '1 vulnerability' : 'found 0 vulnerabilities'),
		claude(advisories[night] ?? 'No new advisories since the last run.'),
	],
}));

export const shopSessions: Script[] = [
	{
		key: 'auth-refactor',
		directory,
		branch: 'feat/refresh-tokens',
		name: 'auth-refactor',
		age: 27 * minute,
		state: 'shutdown',
		tasks: [
			{subject: 'Find what reads the session', status: 'completed'},
			{subject: 'Accept bearer tokens in the guard', status: 'in_progress'},
			{subject: 'Rotate the token on each use', status: 'pending'},
		],
		steps: [
			you('Move us from year-long session cookies to short access tokens with rotating refresh tokens.'),
			grep('req.session', 'src/auth/guard.ts:12\nsrc/cart/routes.ts:30\nsrc/accounts/routes.ts:18'),
			claude('Three places read the session. I will accept both kinds for a release, so that nobody is signed out.'),
			you('Good. Start with the guard.'),
			edit('src/auth/guard.ts', 12, ['-  const user = req.session.user;', '+  const user = await fromBearer(req) ?? req.session.user;'], guard),
			bash('npm test -- auth'),
		],
	},
	{
		key: 'queue-tests',
		directory,
		branch: 'test/queue',
		title: 'Cover the outgoing queue with tests',
		age: 26 * hour,
		pullRequest: 476,
		steps: [
			you('The webhook retry queue for merchants has no tests. Add some, and keep them fast.'),
			subagent({
				agent: 'test-writer',
				description: 'Test back-off and dead letters',
				task: 'Write tests for src/queue: back-off, jitter, and giving up.',
				steps: [bash('npm test -- queue', ' Tests  9 passed (9)\n Duration  0.41s'), save(notes.clock)],
				report: 'Nine tests on a fake clock, 0.4 seconds in all.',
			}),
			claude('There are nine new tests. One shows that jitter can push a delay past the one-hour cap, which I have fixed.'),
		],
	},
	{
		key: 'slow-search',
		directory,
		title: 'Find out why product search is slow',
		age: 2 * day,
		steps: [
			you('Product search takes four seconds in production and 40 ms here. Why?'),
			subagent({
				agent: 'debugger',
				description: 'Compare the query plans',
				task: 'Reproduce the slow product search on realistic data.',
				steps: [bash('psql -p 5433 -f explain.sql', 'Seq Scan on products (actual time=0.03..3870.12 rows=412)'), save(notes.replica)],
				report: 'A leading wildcard defeats the index, so it scans 2.1 million rows.',
			}),
			claude('`ILIKE \'%term%\'` cannot use the B-tree. With a trigram index the same query takes **18 ms**.'),
		],
	},
	{
		key: 'order-index',
		directory,
		title: 'Add an index for order history',
		age: 3 * day,
		steps: [
			you('Add an index for the order history page. And remember: no schema changes from Friday noon to Monday.'),
			subagent({
				agent: 'code-reviewer',
				description: 'Review the migration',
				task: 'Review migrations/0041_order_history.sql for locking.',
				steps: [save(notes.migrations)],
				report: 'Build it concurrently, or it blocks writes to orders.',
			}),
			claude('The index on `(account_id, created_at)` is built concurrently. I have noted the weekend freeze.'),
		],
	},
	{
		key: 'invoice-vat',
		directory: 'shop-api/packages/billing',
		branch: 'feat/mixed-vat',
		tag: 'billing',
		title: 'Support mixed VAT rates on an invoice',
		age: 5 * day,
		steps: [
			you('An invoice with books and electronics needs two VAT rates. Group the lines by rate.'),
			subagent({
				agent: 'code-reviewer',
				description: 'Check the VAT arithmetic',
				task: 'Check the rounding in src/invoice.ts.',
				steps: [save(notes.rounding)],
				report: 'Round once for each rate, not for each line.',
			}),
			claude('Invoices now show a subtotal for each rate, and match the provider on all 500 samples.'),
		],
	},
	{
		key: 'catalogue-cache',
		directory,
		name: 'catalogue-cache',
		age: (7 * day) + (2 * hour),
		steps: [
			you('Design a cache for the product catalogue.'),
			claude('Cache each product by id for five minutes, and drop the entry when its price or stock changes.'),
		],
	},
	{
		key: 'catalogue-cache-fork',
		directory,
		name: 'catalogue-cache',
		forkOf: 'catalogue-cache',
		age: 7 * day,
		steps: [
			you('What if we did it at the CDN instead?'),
			claude('Then tag each response with its product ids and purge by tag. It is faster abroad, but prices for signed-in customers cannot be cached.'),
		],
	},
	{
		key: 'rounding',
		directory,
		branch: 'fix/cents',
		tag: 'billing',
		name: 'Fix checkout rounding error',
		age: (28 * day) - (2 * hour),
		steps: [
			you('The checkout total is off by one cent for some carts.'),
			failing('npm test -- cart', ' ✗ three items at 19.99\n   expected 5997, received 5996'),
			edit('src/cart/total.ts', 3, ['-  sum + item.price * item.quantity', '+  sum + item.priceInCents * item.quantity'], total),
			commit('fix/cents', '41d07be', 'Add prices as integers'),
			claude('Prices were added as floats and then truncated. They are integer cents now. The provider will retry the webhook for the six mismatched payments.'),
		],
	},
	{
		key: 'rate-limits',
		directory,
		age: 47 * day,
		state: 'expired',
		steps: [you('Add rate limits to the public API, per key and per address'), you('Exempt the payment webhook, or every retry will be throttled')],
	},
	...nightlyAudits,
];
