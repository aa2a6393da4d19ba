// Runs offerscope and the lab's scripts as their users do.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

export const ROOT = path.resolve(import.meta.dirname, "../../..");
export const LAB = path.join(ROOT, "tests/lab");

/** A recording's folder, or a file in it. */
export const recorded = (name: string) => path.join(ROOT, "tests/recordings", name);

// The caller's own settings must not change what is tested.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(OFFERSCOPE_|MESOS_MASTER)/.test(name)),
);

function binary() {
  const file = path.resolve(ROOT, process.env.OFFERSCOPE_BIN || "target/release/offerscope");
  if (!existsSync(file)) throw new Error(`There is no ${file}. Run ./dev build, or set OFFERSCOPE_BIN.`);
  return file;
}

const finish = promisify(execFile);

/** Runs a command to its end, and gives what it printed. */
export const offerscope = async (...args: string[]) => (await finish(binary(), args, { env })).stdout;

export const inflate = (folder: string, agents: number) =>
  finish("python3", [path.join(LAB, "inflate.py"), recorded("showcase"), folder, String(agents)]);

export interface Server {
  /** Without a final slash. */
  url: string;
  stop(): Promise<void>;
}

/** Starts `serve` or `demo`, on a free port unless the arguments name one. */
export async function startServer(args: string[]): Promise<Server> {
  const listen = args.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const child = spawn(binary(), [...args, ...listen], { env, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(child, "close");
  let said = "";
  const url = await new Promise<string>((resolve, reject) => {
    child.stderr.on("data", (text) => {
      said += text;
      const found = /offerscope is at (\S+?)\/?\s/.exec(said);
      if (found) resolve(found[1]);
    });
    ended.then(() => reject(new Error(`offerscope ${args.join(" ")} ended: ${said}`)), reject);
  });
  return {
    url,
    async stop() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}
