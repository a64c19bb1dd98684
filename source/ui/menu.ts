// The menu of actions on the selected row. It lists a view's ordinary bindings: each that has a `menu` field and applies just now.
import type {Binding, Screen} from './app.js';

export type MenuEntry = {letter: string; label: string; binding: Binding<any>};

export function menuEntries(screen: Screen): MenuEntry[] {
	return Object.values(screen.view.keys).flat().flatMap(binding => {
		const {letter = '', label} = binding.menu ?? {};
		const text = typeof label === 'function' ? label(screen) : label;
		return text && (binding.when?.(screen) ?? true) ? {letter, label: text, binding} : [];
	});
}
