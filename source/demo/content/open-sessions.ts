// Open sessions whose turn is over or blocked: an edit to approve, a question, a finished turn that nobody has seen, and an idle one.
import {hour, minute} from '../../basics/time.js';
import {bash, claude, edit, failing, grep, read, unanswered, you, type Script} from '../script.js';

const stock = `export async function reserve(sku: string, quantity: number) {
  const {available} = await db.stock.find(sku);
  if (available < quantity) throw new OutOfStock(sku);
  await db.stock.set(sku, available - quantity);
}
`;

export const openSessions: Script[] = [
	{
		key: 'overselling',
		directory: 'shop-api',
		branch: 'fix/overselling',
		title: 'Stop selling the last item twice',
		age: 4 * minute,
		state: 'waiting',
		steps: [
			you('Two customers both bought the last espresso machine. Find out how, and stop it.'),
			grep('stock.set', 'src/stock/reserve.ts:4'),
			read('src/stock/reserve.ts', stock.trimEnd()),
			failing('npm test -- reserve', ' ✗ two carts at once\n   expected 1 reservation, received 2'),
			claude('`reserve` reads the count and then writes it, so two requests can both see one left. A single conditional update closes the gap.'),
			unanswered(edit('src/stock/reserve.ts', 2, [
				'-  const {available} = await db.stock.find(sku);',
				'-  if (available < quantity) throw new OutOfStock(sku);',
				'-  await db.stock.set(sku, available - quantity);',
				'+  const taken = await db.stock.take(sku, quantity);',
				'+  if (!taken) throw new OutOfStock(sku);',
			])),
		],
	},
	{
		key: 'old-snapshots',
		directory: 'infra',
		title: 'Cut the storage bill',
		age: 14 * minute,
		state: 'idle',
		steps: [
			you('Storage costs twice what it did in spring. What can go?'),
			bash('./scripts/snapshots.sh --unused', '212 snapshots  3.1 TB  oldest 19 months'),
			claude('Two thirds of it is 212 snapshots of volumes that no longer exist. Nothing refers to them.\n\nShould I delete those older than a year?'),
		],
	},
	{
		key: 'size-guide',
		directory: 'storefront',
		branch: 'feat/size-guide',
		title: 'Add a size guide to clothing pages',
		age: 2 * minute,
		state: 'idle',
		steps: [
			you('Add a size guide to the clothing pages, in centimetres and inches.'),
			bash('npm test -- size-guide', ' Tests  14 passed (14)'),
			claude('It opens from the size picker and remembers the unit. All 14 tests pass, and it is ready for review.'),
		],
	},
	{
		key: 'broken-anchors',
		directory: 'docs-site',
		title: 'Give every heading a stable anchor',
		age: 3 * hour,
		state: 'idle',
		steps: [
			you('Links to headings break whenever we reword one. Give them anchors that last.'),
			claude('Each heading now has an explicit id, and the build fails if one is removed.'),
		],
	},
];
