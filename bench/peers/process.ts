import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Unavailable } from '../result.ts';

export interface PeerRun {
  ms: number;
  accuracy: number;
}

/** These pin OpenBLAS to older kernels than the processor has. */
const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };

function runJson<T>(program: string, args: string[]): T {
  const stdio = ['ignore', 'pipe', 'inherit'] as const;
  return JSON.parse(execFileSync(program, args, { env, encoding: 'utf8', stdio: [...stdio] }));
}

function pythonPeer(setting: string, script: string) {
  const python = process.env[setting];
  function run<T = PeerRun>(job: string, parameters: object = {}): T {
    if (!python) throw new Unavailable(`${setting} is not set`);
    return runJson(python, ['-B', join(import.meta.dirname, script), job, JSON.stringify(parameters)]);
  }
  return Object.assign(run, { python });
}

export const implicit = pythonPeer('COVAREC_IMPLICIT_PYTHON', 'implicit_als.py');
export const scientific = pythonPeer('COVAREC_PYTHON', 'scientific.py');
export const surprise = pythonPeer('COVAREC_SURPRISE_PYTHON', 'surprise_svd.py');

/** Of the peers whose interpreters are named. */
export const peerVersions = (): Record<string, string> =>
  Object.assign({}, ...[implicit, scientific, surprise].map((peer) => peer.python && peer('versions')));

/** Runs a TypeScript file in a process of its own, with JSON in and out. */
export const runScript = <T>(script: string, parameters: object): T =>
  runJson(process.execPath, [...process.execArgv, script, JSON.stringify(parameters)]);

export const libmf = (parameters: object): PeerRun =>
  runScript(join(import.meta.dirname, 'libmf.ts'), parameters);
