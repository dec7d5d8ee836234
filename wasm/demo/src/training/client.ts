import type { Calls, Reply } from "./messages";

/** The page's end of the training worker, which answers calls in the order they were made. */
export class TrainingWorker {
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private failure?: Reply;

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => this.waiting.shift()?.(data);
    this.worker.onerror = ({ message }) => {
      this.failure = { error: `The training worker failed: ${message ?? "it could not be loaded"}. Reload the page.` };
      for (const settle of this.waiting.splice(0)) settle(this.failure);
    };
  }

  async call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>> {
    this.worker.postMessage({ name, args });
    const reply = this.failure ?? (await new Promise<Reply>((resolve) => this.waiting.push(resolve)));
    if ("error" in reply) throw new Error(reply.error);
    return reply.result as ReturnType<Calls[Name]>;
  }
}
