import process from 'node:process';
import {linux} from './linux.js';
import {macos} from './macos.js';
import type {System} from './system.js';
import {windows} from './windows.js';

// The BSDs lay out their folders as Linux does, but have no /proc.
const otherUnix: System = {...linux, processes: macos.processes};

const systems: Partial<Record<NodeJS.Platform, System>> = {linux, darwin: macos, win32: windows};

/** The system that we run on. No other file asks `process.platform` what to do. */
export const system: System = systems[process.platform] ?? otherUnix;
