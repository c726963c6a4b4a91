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

// The events that let a page play sound and fill the screen.
const GESTURES = ["keydown", "pointerup", "touchend"];

// A browser holds sound back until the first key, click or tap.
window.AudioContext = class extends window.AudioContext {
  constructor(...options) {
    super(...options);
    for (const event of GESTURES) window.addEventListener(event, () => this.resume(), true);
  }
};

// A finger reaches the game as a touch, and must not press the mouse's button as well.
for (const kind of ["pointerdown", "pointerup"]) {
  const takeTouch = (event) => {
    if (event.pointerType !== "touch" || event.target.id !== "game") return;
    event.stopPropagation();
    window.focus();
    event.target.focus({ preventScroll: true });
  };
  window.addEventListener(kind, takeTouch, true);
}
window.addEventListener("contextmenu", (event) => event.target.id === "game" && event.preventDefault());

// A request that comes with no gesture is refused, and is made again at the next one.
let awaitsFullscreen = false;
function enterFullscreen() {
  awaitsFullscreen = false;
  if (!document.fullscreenEnabled || document.fullscreenElement) return;
  document.documentElement.requestFullscreen({ navigationUI: "hide" }).catch(() => (awaitsFullscreen = true));
}
function leaveFullscreen() {
  awaitsFullscreen = false;
  if (document.fullscreenElement) document.exitFullscreen();
}
for (const event of GESTURES) window.addEventListener(event, () => awaitsFullscreen && enterFullscreen(), true);

try {
  const [program, pack, input] = await download(["player_bg.wasm", "game.pack", ...query.getAll("input")]);
  window.weft = {
    pack: new Uint8Array(pack),
    input: input && new Uint8Array(input),
    headless: query.has("headless"),
    isTouchDevice: matchMedia("(pointer: coarse)").matches,
    get isFullscreen() {
      return Boolean(document.fullscreenElement);
    },
    enterFullscreen,
    leaveFullscreen,
    report: (state) => (window.weft.state = JSON.parse(state)),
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
