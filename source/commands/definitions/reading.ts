import type {Command} from '../command.js';

export const readingCommands: Command[] = [];
