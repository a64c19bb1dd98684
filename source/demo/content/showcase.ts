// One session with everything that the reader can show.
import {minute} from '../../basics/time.js';
import {bash, claude, commit, edit, failing, grep, read, subagent, thinking, write, you, type Script} from '../script.js';
import {folders, indexLine, notes, recall, save} from './notes.js';

const handler = `import {db} from '../db.js';
import {fulfil} from '../orders/fulfil.js';
import {verify} from './signature.js';

export async function handleWebhook(request: Request) {
  const event = verify(request);
  await fulfil(db, event.orderId);
  return {received: true};
}`;

const diagnosis = `## Why orders ship twice

The provider delivers **at least once**. It resends an event when:

- we take over 10 seconds to answer
- we answer with anything but a 2xx
- a deploy drops the connection

| Option | Survives a restart | Cost |
|---|---|---|
| In-memory set | no | none |
| Redis key with a TTL | mostly | a new service |
| Ledger table | yes | one insert |

I would keep an idempotency ledger, keyed by event id:

\`\`\`sql
INSERT INTO webhook_events (id) VALUES ($1)
ON CONFLICT DO NOTHING RETURNING id;
\`\`\``;

const migration = `CREATE TABLE webhook_events (
  id text PRIMARY KEY,
  received_at timestamptz NOT NULL DEFAULT now()
);
`;

const failure = `relation "webhook_events" does not exist

1 failed, 11 passed`;

const conclusion = `Yes. A webhook retry is now harmless:

- the first delivery **claims** the event id
- a duplicate gets \`200\` and does nothing
- a crash rolls the claim back, so the next try ships the order

All 12 tests pass. The fix is in PR #482.`;

export const showcase: Script = {
	key: 'webhook-dedupe',
	directory: 'shop-api',
	branch: 'fix/webhook-dedupe',
	name: 'Payments: webhook dedupe',
	title: 'Stop duplicate payment webhooks',
	age: 2 * minute,
	state: 'idle',
	pullRequest: 482,
	steps: [
		you('Payment webhooks sometimes arrive twice and we ship the order twice. Why? Here is the log.', true),
		thinking('The two deliveries share an event id and are 10 seconds apart, which looks like a timeout on our side. I should see whether the handler remembers ids at all.'),
		grep('handleWebhook', 'src/routes.ts:41\nsrc/webhooks/handler.ts:5\ntest/webhooks.test.ts:8'),
		read('src/webhooks/handler.ts', handler),
		claude(diagnosis),
		{
			type: 'rewound',
			steps: [
				you('Use Redis, it sounds quicker.'),
				claude('That works until a key is evicted, and it cannot share a transaction with the order. Shall I add the client anyway?'),
			],
		},
		you('Go with the ledger. Claim the event in the same transaction as the order.'),
		edit('src/webhooks/handler.ts', 5, [
			' export async function handleWebhook(request: Request) {',
			'   const event = verify(request);',
			'-  await fulfil(db, event.orderId);',
			'+  await db.transaction(async tx => {',
			'+    if (await claim(tx, event.id)) {',
			'+      await fulfil(tx, event.orderId);',
			'+    }',
			'+  });',
			'   return {received: true};',
		]),
		failing('npm test -- webhooks', failure),
		claude('The new test fails because the table is not there yet.'),
		write('migrations/0042_webhook_events.sql', migration),
		bash('npm run migrate && npm test -- webhooks', 'Applied 0042_webhook_events.sql\n\n✓ fulfils once when an event arrives twice\n\n12 passed'),
		claude('Two deliveries of one event now ship one order.'),
		{type: 'compaction', text: 'Summary: duplicate deliveries shipped orders twice. The handler now claims each event id in webhook_events, inside the order’s transaction.'},
		you('Have it reviewed, then open a PR.'),
		subagent({
			agent: 'code-reviewer',
			description: 'Review the ledger change',
			task: 'Review the uncommitted change to the webhook handler, with an eye to races and crashes.',
			steps: [
				recall(notes.migrations),
				bash('git diff --stat', ' migrations/0042_webhook_events.sql | 4 ++++\n src/webhooks/handler.ts            | 6 +++++-'),
				save(notes.ledger),
				edit(`~/${folders.reviewer}/MEMORY.md`, 1, [`+${indexLine(notes.ledger)}`, ` ${indexLine(notes.migrations)}`]),
			],
			report: 'No blockers. Two concurrent deliveries queue on the primary key, so only one can claim. Prune rows after 30 days.',
		}),
		commit('fix/webhook-dedupe', '9f3c2ab', 'Claim each event before fulfilling it'),
		bash('gh pr create --fill', 'https://git.example.com/shop/shop-api/pull/482'),
		claude('The review found no blockers, and the pull request is open.'),
		you('So are we safe if it is sent again mid-deploy?'),
		claude(conclusion),
	],
};
