// Starts, watches and stops the benchmark's child processes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const WORK = path.join(ROOT, "target/bench");

/** @param {string} text */
export const say = (text) => console.error(`bench: ${text}`);

/** @type {Set<import("node:child_process").ChildProcess>} */
const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

/**
 * Resident bytes, now or at the peak, as Linux tells them.
 * @param {number} pid
 * @param {"VmRSS" | "VmHWM"} field
 */
export function memoryOf(pid, field) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return 1024 * Number(status.match(new RegExp(`${field}:\\s+(\\d+)`))?.[1] ?? 0);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} [cwd]
 */
export function start(program, args, cwd) {
  // The caller's own settings must not change what is measured.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("OFFERSCOPE_")));
  const child = spawn(program, args, { cwd, env, stdio: "pipe" });
  let errors = "";
  child.stderr.on("data", (text) => (errors = (errors + text).slice(-2000)));
  running.add(child);
  const ended = once(child, "close").then(() => running.delete(child));
  const failure = () => new Error(`${program} ended with ${child.exitCode ?? child.signalCode}: ${errors.trim()}`);
  return {
    pid: child.pid ?? 0,
    input: child.stdin,
    output: child.stdout,
    failure,
    isRunning: () => running.has(child),
    /** @param {(number | null)[]} codes */
    async succeeded(codes = [0]) {
      await ended;
      if (!codes.includes(child.exitCode)) throw failure();
    },
    /** @param {NodeJS.Signals} signal */
    async stop(signal = "SIGKILL") {
      child.kill(signal);
      await ended;
    },
    /**
     * 0 once the process has ended.
     * @param {"VmRSS" | "VmHWM"} field
     */
    memory: (field) => (child.pid && child.exitCode === null && !child.signalCode ? memoryOf(child.pid, field) : 0),
  };
}

/**
 * Runs a program to its end.
 * @type {(program: string, args: string[], cwd?: string) => Promise<string>}
 */
export async function printed(program, args, cwd) {
  const child = start(program, args, cwd);
  const [output] = await Promise.all([text(child.output), child.succeeded()]);
  return output;
}

/** @param {net.Server} server */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return /** @type {net.AddressInfo} */ (server.address()).port;
}

/**
 * Starts a server on a free port, and waits until it listens without asking it anything.
 * @param {string} program
 * @param {(port: number) => string[]} argsFor
 */
export async function startServer(program, argsFor) {
  const placeholder = net.createServer();
  const port = await listen(placeholder);
  await once(placeholder.close(), "close");
  const server = start(program, argsFor(port));
  server.output.resume();
  while (server.isRunning()) {
    const socket = net.connect(port, "127.0.0.1");
    const isUp = await once(socket, "connect").then(Boolean, () => false);
    socket.destroy();
    if (isUp) return { ...server, url: `http://127.0.0.1:${port}` };
    await sleep(20);
  }
  throw server.failure();
}
