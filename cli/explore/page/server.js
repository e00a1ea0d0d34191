// Asks the server. A request that is aborted stops its search there.

export class Stopped extends Error {
  message = "The server has stopped. Start it again with “mijnlieff explore”; this page keeps your place.";
}

const RETRY_MS = 1000;

async function post(name, fields, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields), signal };
  return fetch(`api/${name}`, request).catch((error) => Promise.reject(signal?.aborted ? error : new Stopped()));
}

export async function ask(name, fields = {}) {
  const response = await post(name, fields);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Calls `hear` with each batch of findings, and with {busy} while it waits for its turn.
export async function search(name, fields, signal, hear) {
  let response;
  while ((response = await post(name, fields, signal)).status === 429) {
    hear([{ busy: (await response.json()).error }]);
    await new Promise((wake) => setTimeout(wake, RETRY_MS));
  }
  if (!response.ok) throw new Error((await response.json()).error);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read().catch((error) => Promise.reject(signal.aborted ? error : new Stopped()));
    if (done || signal.aborted) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    const findings = lines.map((line) => JSON.parse(line));
    const failure = findings.find((finding) => finding.error);
    if (failure) throw new Error(failure.error);
    hear(findings);
  }
}

// At most one search of a kind runs. Asking for another, or for none, stops it.
export class Inquiry {
  constructor(name, onChange, onError) {
    Object.assign(this, { name, onChange, onError, key: null, findings: [] });
  }

  follow(fields) {
    const key = fields ? JSON.stringify(fields) : null;
    if (key === this.key) return;
    this.controller?.abort();
    Object.assign(this, { key, findings: [], busy: null, controller: new AbortController() });
    if (!fields) return;
    const { signal } = this.controller;
    const hear = (findings) => {
      this.busy = findings.at(-1)?.busy;
      this.findings.push(...findings.filter((finding) => !finding.busy));
      this.onChange();
    };
    search(this.name, fields, signal, hear).catch((error) => {
      if (signal.aborted) return;
      this.key = null; // so that it can be asked again
      this.onError(error);
    });
  }
}
