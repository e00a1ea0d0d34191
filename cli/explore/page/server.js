// Sends requests to the server. Aborting a request stops its search there.

export class ServerDown extends Error {
  message =
    `The server has stopped. Start it again with “mijnlieff explore --port ${location.port || 80}”; ` +
    "this page keeps your place.";
}

const BUSY = 429;
const pause = () => new Promise((wake) => setTimeout(wake, 1000));

async function post(name, fields, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  return fetch(`api/${name}`, { ...request, signal }).catch(() => Promise.reject(new ServerDown()));
}

export async function ask(name, fields = {}) {
  const response = await post(name, fields);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Has the server read rules and moves, and returns them in standard notation, named as in the state.
export async function parse(fields) {
  const { rules, setup, line, lines, positions } = await ask("game", fields);
  const movesOf = (steps) => steps.map((step) => step.move);
  return { rules, start: setup, line, lines: lines.map(movesOf), toMove: positions.at(-1).toMove };
}

export async function untilServerIsBack() {
  do await pause();
  while (await post("choices", {}).then(() => false, () => true));
}

// Runs a search, and calls `onFindings` with each batch. While the server is busy, it passes no findings and a reason.
async function stream(name, fields, signal, onFindings) {
  let response;
  while ((response = await post(name, fields, signal)).status === BUSY) {
    onFindings([], (await response.json()).error);
    await pause();
  }
  if (!response.ok) throw new Error((await response.json()).error);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read().catch(() => Promise.reject(new ServerDown()));
    if (done || signal.aborted) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    const findings = lines.map((line) => JSON.parse(line));
    const failure = findings.find((finding) => finding.error);
    if (failure) throw new Error(failure.error);
    onFindings(findings);
  }
}

// One kind of search, of which at most one runs at a time.
export class Search {
  #key = null;

  constructor(name, onFindings, onError) {
    Object.assign(this, { name, onFindings, onError });
  }

  // Makes these fields the request that runs, or stops the search if there are none. Returns whether the request is
  // new. That is judged by `subject`, for a request whose fields change while it is being answered.
  request(fields, subject = fields) {
    const key = fields ? JSON.stringify(subject) : null;
    if (key === this.#key) return false;
    this.#key = key;
    this.busy = null; // This says why the server hasn't started it.
    this.controller?.abort();
    this.controller = new AbortController();
    const { signal } = this.controller;
    const onFindings = (findings, busy) => {
      if (signal.aborted) return;
      this.busy = busy;
      this.onFindings(findings);
    };
    const onError = (error) => {
      if (signal.aborted) return; // Aborting also makes the request fail.
      if (error instanceof ServerDown) this.forget();
      this.onError(error);
    };
    if (fields) stream(this.name, fields, signal, onFindings).catch(onError);
    return true;
  }

  // Lets the same request be made again.
  forget() {
    this.#key = undefined;
  }
}
