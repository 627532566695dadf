import { execSync } from 'node:child_process';
import { findChromium } from './chromium.ts';

if (!findChromium()) execSync('npx playwright install chromium', { stdio: 'inherit' });
