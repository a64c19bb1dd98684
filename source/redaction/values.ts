// Judges a value by its shape alone: whether a program generated it, or whether it only stands in for a secret.

const placeholders = [
	// A reference: $TOKEN, ${TOKEN}, $(cat file), {{ token }}, {token}, %s, %(token)s, %TOKEN%.
	/^(?:\$[{(]|\$(?:env:)?[a-zA-Z_]+$|\$[A-Z_][A-Z\d_]*$|\$\d$|{{|#?{[\w.]*}|%(?:\(\w+\))?[a-z](?:\W|$)|%\w+%$)/,
	// A gap to fill in: <token>, [PAD], your-api-key, TOKEN_HERE.
	/^(?:<.*>$|\[[\w -]*]$|(?:[a-z]+[_-])?your[\w -]*$|[a-z_-]+[_-]here$)/i,
	// A value that was hidden already: ****, ..., xxxx, ghp_xxx, REDACTED.
	/^(?:\[?redacted|:?[*•]+$|\.{3}|…|(?:[a-z]+[_-])*(?:x{3,}|\.{3}|\*{3,})$)/i,
	// A rule of a form's validation: required|min:8.
	/^(?:required|nullable|sometimes)\|/,
	/^(?:true|false|null|nil|none|undefined|enabled|disabled|string)$/i,
];

export function isPlaceholder(value: string): boolean {
	return placeholders.some(placeholder => placeholder.test(value));
}

/** Whether a value holds a long run of characters that no person would choose as a name. */
export function isRandom(value: string): boolean {
	return (value.match(/[a-z\d]{16,200}/gi) ?? []).some(run => hasScatteredDigits(run) || hasScatteredCapitals(run));
}

/** Like `hunter2`, and unlike `include` or `4096`. */
export function mixesLettersAndDigits(value: string): boolean {
	return /[a-z]/i.test(value) && /\d/.test(value);
}

// A name such as `parseBase64Header` has one group of digits, where a key has several.
function hasScatteredDigits(run: string): boolean {
	return /\d[a-z]+\d/i.test(run);
}

// Between the capitals of `readAccessTokenFile` are whole words. In a key there are one or two letters, and often none.
function hasScatteredCapitals(run: string): boolean {
	const lowerCaseParts = run.match(/[a-z]+/g) ?? [];
	const averageLength = lowerCaseParts.join('').length / lowerCaseParts.length;
	return lowerCaseParts.length >= 4 && averageLength < 2.5 && /[A-Z][A-Z\d]/.test(run);
}
