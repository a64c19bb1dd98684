// The least that Ink can do with a full screen: plain text, all of it new at each key.
import process from 'node:process';
import {Box, Text, render, useInput} from 'ink';
import {createElement, useState} from 'react';

function App() {
	const [keys, setKeys] = useState(0);
	useInput(() => setKeys(count => count + 1));
	const {columns, rows} = process.stdout;
	// At the full height, Ink would clear the screen for every frame.
	const lines = Array.from({length: rows - 1}, (_, row) => `key ${keys} row ${row} `.padEnd(columns - 1, 'the quick brown fox '));
	return createElement(Box, {flexDirection: 'column'}, lines.map((line, row) => createElement(Text, {key: row}, line)));
}

render(createElement(App));
