import {day, hour, minute, second} from '../../basics/time.js';
import {background, bash, claude, edit, grep, read, recap, schedule, subagent, you, type Script} from '../script.js';
import {notes, save} from './notes.js';

const storefront: Script[] = [
	{
		key: 'dark-mode',
		directory: 'storefront',
		branch: 'feat/dark-mode',
		title: 'Add dark mode to the checkout',
		age: 3 * minute,
		state: 'busy',
		steps: [
			you('Add dark mode to the checkout. Follow the system setting, with no flash on load.'),
			grep('#fff', 'src/checkout/Summary.css:4\nsrc/checkout/Payment.css:19'),
			claude('Two stylesheets have fixed colours. I will move them to tokens and compare screenshots.'),
			edit('src/checkout/Summary.css', 4, ['-  background: #fff;', '+  background: var(--surface);'], '.summary {\n  padding: 1rem;\n  border-radius: 8px;\n  background: #fff;\n}\n'),
			bash('npx playwright test checkout'),
		],
	},
	{
		key: 'flaky-triage',
		directory: 'storefront',
		name: 'flaky-triage',
		kind: 'background',
		age: (4 * minute) + (20 * second),
		state: 'busy',
		steps: [
			you('Run the browser suite twenty times and find out which tests are flaky, and why.'),
			claude('So far only `cart badge updates` fails, 3 times in 12. It reads the badge before the request ends.'),
			bash('npx playwright test --repeat-each 8'),
		],
	},
	{
		key: 'japanese',
		directory: 'storefront',
		branch: 'feat/ja',
		title: '住所フォームを日本語に対応 ✨',
		age: 8 * day,
		steps: [
			you('住所フォームを日本向けにしてください。郵便番号から都道府県を自動入力したいです。'),
			claude('入力欄を郵便番号、都道府県、市区町村の順に並べ替えました。全角の数字も受け付けます ✅'),
		],
	},
	{
		key: 'images',
		directory: 'storefront',
		branch: 'perf/images',
		title: 'Shrink the product page images',
		age: 2 * hour,
		state: 'uncertain',
		steps: [
			you('The product page loads 4 MB of images on a phone. Get it under 500 KB.'),
			bash('npx lighthouse --only-categories=performance http://localhost:3000/p/1', 'Largest Contentful Paint  1.4 s\nTotal size  438 KB'),
			claude('It is **438 KB** now: AVIF in three widths, and the gallery loads as you scroll.'),
			recap('The product page is down to 438 KB. Next, do the same for the category pages.'),
		],
	},
	{
		key: 'cart-drawer',
		directory: 'storefront',
		title: 'Make the cart drawer work by keyboard',
		age: 30 * hour,
		pullRequest: 211,
		steps: [
			you('I cannot get out of the cart drawer with the keyboard.'),
			subagent({
				agent: 'a11y-checker',
				description: 'Check the cart drawer',
				task: 'Check CartDrawer for keyboard traps and lost focus.',
				steps: [grep('onKeyDown', 'src/cart/CartDrawer.tsx:27'), save(notes.focus)],
				report: 'Escape is swallowed, and focus is not returned on close.',
			}),
			claude('Escape closes the drawer, and focus goes back to the cart button.'),
		],
	},
];

const infra: Script[] = [
	{
		key: 'postgres-upgrade',
		directory: 'infra',
		branch: 'postgres-17',
		name: 'postgres-17-upgrade',
		age: 33 * minute,
		state: 'shutdown',
		steps: [
			you('Plan the move to Postgres 17 with under a minute of downtime.'),
			read('modules/database/main.tf', 'resource "aws_db_instance" "main" {\n  engine         = "postgres"\n  engine_version = "14.11"\n}'),
			claude('1. Replicate logically to a new instance.\n2. Pause the pooler and copy the sequences.\n3. Switch over, and keep the old one for a day.'),
			you('Rehearse it on staging.'),
			background('./scripts/tunnel.sh staging', 'Tunnel to the staging database'),
			schedule('*/30 * * * *', 'Check the replication lag on staging'),
			bash('terraform -chdir=staging plan'),
		],
	},
	{
		key: 'alerts',
		directory: 'infra',
		title: 'Quieten the overnight alerts',
		age: 58 * minute,
		state: 'killed',
		steps: [
			you('We were paged eleven times last week and none of it mattered. Which alerts are noise?'),
			claude('Nine pages came from `WebhookFailed`, which fires on the first failure although the retry nearly always succeeds.'),
			bash('promtool test rules alerts/*.test.yml'),
		],
	},
	{
		key: 'cost-report',
		directory: 'infra',
		name: 'weekly-cost-report',
		kind: 'headless',
		age: 6 * hour,
		steps: [
			you('Compare this week’s cloud bill with last week’s, and explain any rise over 10%'),
			bash('./scripts/costs.sh --weeks 2', 'compute   1840  1862\nstorage    410   415\negress     220   391'),
			{type: 'error', text: 'API Error: 529 Overloaded'},
		],
	},
	{
		key: 'state-lock',
		directory: 'infra',
		name: 'terraform-cleanup',
		age: (4 * day) + hour,
		steps: [
			you('Terraform says the state is locked, but nothing is running.'),
			claude('A cancelled pipeline left the lock behind. `terraform force-unlock` with the id in the message releases it.'),
		],
	},
	{
		key: 'bucket-audit',
		directory: 'infra',
		name: 'terraform-cleanup',
		age: 4 * day,
		steps: [
			{type: 'clear'},
			you('Now check whether any bucket is public.'),
			subagent({
				agent: 'security-auditor',
				description: 'Audit bucket policies',
				task: 'List every bucket that can be read without credentials.',
				steps: [grep('public-read', 'modules/cdn/main.tf:14\nmodules/exports/main.tf:9'), save(notes.buckets)],
				report: 'product-images is public on purpose. order-exports should not be.',
			}),
			claude('`order-exports` is readable by anyone. The plan that closes it is ready for you to apply.'),
		],
	},
	{
		key: 'outage',
		directory: 'infra',
		name: 'Checkout outage post-mortem',
		age: 19 * day,
		isPinned: true,
		steps: [
			you('Write up Tuesday’s checkout outage from the logs. No blame, just the timeline and the fixes.'),
			claude('## Timeline\n\n- **14:02** an index build locks `orders`\n- **14:03** the connection pool is full\n- **14:06** the build is cancelled, and checkout recovers\n\n'
				+ 'Migrations now run with a five-second lock timeout.'),
		],
	},
];

const docs: Script[] = [
	{
		key: 'redirects',
		directory: 'docs-site',
		branch: 'redirects',
		title: 'Redirect the old v1 pages',
		age: 6 * minute,
		state: 'waiting',
		steps: [
			you('The v1 pages are gone, and forums still link to them. Redirect each to its successor.'),
			bash('node scripts/map-old-pages.js', '64 pages mapped, none left over'),
			claude('All 64 have a successor. I will publish the redirects.'),
			bash('npm run deploy -- --production'),
		],
	},
	{
		key: 'merchant-guide',
		directory: 'docs-site',
		title: 'Write the merchant integration guide',
		agent: 'docs-writer',
		age: 6 * day,
		steps: [
			you('Write the guide for merchants who integrate with us. Samples must run as pasted.'),
			save(notes.samples),
			claude('The guide covers keys, signatures and the webhook retry schedule. All eight samples run against the sandbox.'),
		],
	},
	{
		key: 'release-notes',
		directory: 'docs-site',
		title: 'Release notes for 3.2 🎉',
		age: 11 * day,
		steps: [
			you('Draft the release notes for 3.2 from the merged pull requests.'),
			claude('Gift cards lead, followed by faster search. The one breaking change, cursor pagination, has its own section.'),
		],
	},
];

export const otherSessions = [...storefront, ...infra, ...docs];
