import type { Messages, Watch } from "./protocol";

interface Progress {
  job: number;
  activity: string;
}

async function* linesOf(body: ReadableStream<BufferSource>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = part.value.split("\n");
    lines[0] = pending + (lines[0] ?? "");
    pending = lines.pop() ?? "";
    yield* lines;
  }
}

/** Posts to the server that sent the page. Its reply is the last line, after any lines of progress. */
export async function post<T>(path: string, request: object, watch: Watch = {}): Promise<Messages & Partial<T>> {
  const failure = (message: string, hint?: string) =>
    ({ errors: [{ message, hint }], warnings: [] }) as unknown as Messages & Partial<T>;
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal: watch.signal,
    });
    if (!response.ok || !response.body) return failure((await response.text()) || response.statusText);
    let reply: (Messages & Partial<T>) | undefined;
    for await (const line of linesOf(response.body)) {
      const read = JSON.parse(line) as Progress | (Messages & Partial<T>);
      if ("errors" in read) reply = read;
      else watch.onProgress?.(read.activity, () => void post("cancel", { job: read.job }));
    }
    if (reply) return reply;
  } catch {
    // A request that was abandoned ends here too, and nobody reads its reply.
  }
  return failure("quia does not answer", "your work is kept: start `quia serve` again and open its new address");
}
