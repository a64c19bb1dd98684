import type {Host} from '../app.js';
import {changes} from './changes.js';
import {checklist} from './checklist.js';
import {choice} from './choice.js';
import {draft} from './draft.js';
import {directory} from './directory.js';
import {find} from './find.js';
import {help} from './help.js';
import {list} from './list.js';
import {menu} from './menu.js';
import {outline} from './outline.js';
import {page} from './page.js';
import {prompt} from './prompt.js';
import {reader} from './reader.js';

/** Every view, by the name that `app.open` takes. */
export const views: Host['views'] = {
	list,
	reader,
	changes,
	outline,
	page,
	draft,
	checklist,
	help,
	menu,
	choice,
	prompt,
	directory,
	find,
};
