// Asks the server. A request that is aborted stops its search there.

export class Stopped extends Error {
  message = `The server has stopped. Start it again with “mijnlieff explore --port ${location.port || 80}”; this page keeps your place.`;
}

const pause = () => new Promise((wake) => setTimeout(wake, 1000));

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

export async function untilItIsBack() {
  do await pause();
  while (await post("choices", {}).then(() => false, () => true));
}

// Calls `hear` with each batch of findings. While it waits for its turn there are none, but a reason.
async function search(name, fields, signal, hear) {
  let response;
  while ((response = await post(name, fields, signal)).status === 429) {
    hear([], (await response.json()).error);
    await pause();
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
  constructor(name, onFindings, onError) {
    Object.assign(this, { name, onFindings, onError, key: null });
  }

  // Returns whether the question is a new one. `subject` tells that, where the fields change as it is answered.
  follow(fields, subject = fields) {
    const key = fields ? JSON.stringify(subject) : null;
    if (key === this.key) return false;
    this.controller?.abort();
    Object.assign(this, { key, busy: null, controller: new AbortController() });
    const { signal } = this.controller;
    const hear = (findings, busy) => signal.aborted || ((this.busy = busy), this.onFindings(findings));
    const fail = (error) => {
      if (signal.aborted) return;
      if (error instanceof Stopped) this.forget();
      this.onError(error);
    };
    if (fields) search(this.name, fields, signal, hear).catch(fail);
    return true;
  }

  // So that it can be asked again.
  forget() {
    this.key = undefined;
  }
}
