// Adds to and removes from a JSON text, leaving every other byte alone. jsonc-parser's own `modify` would reformat the neighbouring values.
import {findNodeAtLocation, parseTree, type JSONPath} from 'jsonc-parser';

/** Appends to the array at a path, making the array and the objects above it where they are missing. */
export function appendAt(text: string, path: string[], value: unknown): string {
	const root = parseTree(text)!;
	let member: unknown = value;
	let key: string | undefined;
	let depth = path.length;
	while (!findNodeAtLocation(root, path.slice(0, depth))) {
		member = key === undefined ? [member] : {[key]: member};
		key = path[--depth];
	}

	return addMember(text, path.slice(0, depth), key, member);
}

/** Sets a key of the outermost object, in place if it is there and at the end if not. */
export function setTopLevel(text: string, key: string, value: unknown): string {
	const node = findNodeAtLocation(parseTree(text)!, [key]);
	return node ? splice(text, node.offset, node.offset + node.length, JSON.stringify(value)) : addMember(text, [], key, value);
}

/** Adds a last member to an object, or with no key to an array, in the text's own indentation. */
function addMember(text: string, path: string[], key: string | undefined, member: unknown): string {
	const container = findNodeAtLocation(parseTree(text)!, path)!;
	const depth = path.length;
	const indent = /^[\t ]+(?=")/m.exec(text)?.[0] ?? '  ';
	const newline = text.includes('\r\n') ? '\r\n' : '\n';
	const newlineAtDepth = (level: number) => newline + indent.repeat(level);
	const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
	const added = `\n${label}${JSON.stringify(member, undefined, indent)}`.replaceAll('\n', newlineAtDepth(depth + 1));
	const last = container.children!.at(-1);
	return last
		? splice(text, last.offset + last.length, last.offset + last.length, `,${added}`)
		: splice(text, container.offset + 1, container.offset + container.length - 1, added + newlineAtDepth(depth));
}

/** The white space inside the object or array at a path, if that is all it holds. */
export function insideOfEmpty(text: string, path: JSONPath): string | undefined {
	const node = findNodeAtLocation(parseTree(text)!, path);
	return node?.children?.length === 0 ? text.slice(node.offset + 1, node.offset + node.length - 1) : undefined;
}

/**
Removes the value at a path, and with it each container that would be left empty. It undoes `appendAt`.
`emptyBefore` names the containers that the user already had empty, by dotted path. They stay, with the white space that `insideOfEmpty` found in them.
*/
export function removeAt(text: string, path: JSONPath, emptyBefore: Record<string, string>): string {
	const value = findNodeAtLocation(parseTree(text)!, path)!;
	const member = value.parent!.type === 'property' ? value.parent! : value;
	const container = member.parent!;
	const index = container.children!.indexOf(member);
	const [previous, next] = [container.children![index - 1], container.children![index + 1]];
	if (previous) {
		return splice(text, previous.offset + previous.length, member.offset + member.length);
	}

	if (next) {
		return splice(text, member.offset, next.offset);
	}

	const parentPath = path.slice(0, -1);
	const originalWhitespace = emptyBefore[parentPath.join('.')];
	return parentPath.length > 0 && originalWhitespace === undefined
		? removeAt(text, parentPath, emptyBefore)
		: splice(text, container.offset + 1, container.offset + container.length - 1, originalWhitespace);
}

function splice(text: string, start: number, end: number, inserted = ''): string {
	return text.slice(0, start) + inserted + text.slice(end);
}
