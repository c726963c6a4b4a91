// Fetches the game behind a loading bar, and hands it to the player through `window.weft`.
// `?input=FILE` plays a playtest that lies beside the page; with `&headless` it only works out the dump.

const [cover, bar, status] = ["cover", "bar", "status"].map((id) => document.getElementById(id));
const query = new URLSearchParams(location.search);

function fail(cause) {
  [cover.hidden, bar.hidden] = [false, true];
  status.textContent ||= `The game cannot run: ${cause}`;
}

async function download(names) {
  const responses = await Promise.all(names.map((name) => fetch(`./${encodeURIComponent(name)}`)));
  const missing = responses.findIndex((response) => !response.ok);
  if (missing >= 0) throw new Error(`${names[missing]} cannot be loaded (${responses[missing].status})`);
  const total = responses.reduce((sum, response) => sum + Number(response.headers.get("content-length")), 0);
  let loaded = 0;
  const count = (chunk, stream) => {
    loaded += chunk.length;
    // A server that compresses gives no size, or a smaller one; then the bar only shows that something is going on.
    if (loaded <= total) bar.value = loaded / total;
    else bar.removeAttribute("value");
    stream.enqueue(chunk);
  };
  const read = (response) => new Response(response.body.pipeThrough(new TransformStream({ transform: count }))).arrayBuffer();
  return Promise.all(responses.map(read));
}

// A browser holds sound back until the first key or click.
window.AudioContext = class extends window.AudioContext {
  constructor(...options) {
    super(...options);
    for (const event of ["keydown", "pointerup"]) window.addEventListener(event, () => this.resume(), true);
  }
};

try {
  const [program, pack, input] = await download(["player_bg.wasm", "game.pack", ...query.getAll("input")]);
  window.weft = {
    pack: new Uint8Array(pack),
    input: input && new Uint8Array(input),
    headless: query.has("headless"),
    started: () => (cover.hidden = true),
    ended: (dump) => {
      window.weft.dump = dump;
      [cover.hidden, bar.hidden, status.textContent] = [false, true, "The game has ended. Load the page again to play."];
    },
    fail,
  };
  // Imported only now, since it keeps the AudioContext that it finds.
  const player = await import("./player.js");
  await player.default({ module_or_path: program });
} catch (error) {
  fail(error.message);
}
