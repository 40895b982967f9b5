// The shapes that Python sends, and the little of Plotly that the page calls.

type Json = Record<string, any>;
type Packed = { dtype: "f4" | "f8" | "u1" | "u2"; bdata: string; shape?: string };
/** left, right, bottom, top */
type View = [number, number, number, number];
type Edit = [name: string, text: string];

/** Where the page runs. */
interface Host {
  /** It may have opened a link already, so that the answer is under way while the page loads. */
  channel: import("./messages/channel.js").Channel;
  /** By their folder. */
  views: Record<string, ViewClass>;
  /** Done once Plotly has loaded, if that may be after the page. */
  plotly?: Promise<unknown>;
  /** Called once the page exists. */
  attach?(page: import("./page.js").Page): unknown;
}

interface Facts {
  start: [number, number];
  /** The start cannot be dragged. */
  fixed: boolean;
  /** Its name, if the loss has only one. */
  variable: string;
  steps: number;
  view: View;
  mode: string;
  traits: { folder: string; layout: string; plays: boolean; sendsAhead: boolean; isOfOneStep: boolean };
  theme: string;
  selected: number;
  at: number | null;
  present: boolean;
  hide: string;
  lang: string;
  page: { lesson: string; number: number; asks: boolean; askedStep: number | null; phase: string } | null;
  numbers: string;
  /** Only in the reply to the edit that it takes back. */
  undo: Undo | null;
}

interface Undo {
  words: string;
  link: string;
  fields: Record<string, string[]>;
}

interface Look {
  name: string;
  /** What edits call this run. */
  slot: number;
  colour: string;
  nameColour: string;
  outline: string;
  halo: Json;
  line: Json;
  /** The line again, dashed, for its first `stripedRows` rows. */
  stripes: Json;
  stripedRows: number;
  curve: Json;
  /** The dashes of a second curve. */
  dotted: string;
  markScale: number;
  band: Json;
  cloud: Json;
  dots: Json;
  exits: Json;
}

interface RunData {
  x: Packed;
  y: Packed;
  loss: Packed;
  /** For a view that lifts the paths. */
  z: Packed;
  /** What the curve shows, if that is not the loss. */
  curves?: Packed[];
  /** For a problem with a model view. */
  model: { rows: number[]; shapes: Packed; fit: { words: string[]; w: Packed; b: Packed } | null };
  outcome: string;
  words: string;
  /** The step at which those come true. */
  knownAt: number;
  /** On a graph: its line, in which each of the first `steps` is an arch of so many `corners`. */
  hops?: { x: Packed; y: Packed; steps: number; corners: number };
  /** On a graph. Only a run that uses the curvature has that. */
  slope?: Packed;
  curvature?: Packed;
  /** Under other seeds: where it ends, and the band of its curve at some rows. */
  spread?: { x: Packed; y: Packed; rows: Packed; low: Packed; high: Packed };
}

type Numbers = Float32Array | Float64Array | Uint8Array | Uint16Array;

/** A run ready to draw. */
interface Path {
  x: Numbers;
  y: Numbers;
  loss: Numbers;
  look: Look;
  data: RunData;
}

/** What the stage shows in one mode. */
interface StageView {
  /** Steps a second, if this view wants a slower playback. */
  pace?: number;
  /** Whether more of the picture is still to come. */
  busy?: boolean;
  draw(): void;
  frame(time: number, finished: boolean): void;
  rest?(): void;
  /** A factor, or "home". */
  zoom?(how: string): void;
  close(): void;
}

interface ViewClass {
  new (layer: HTMLElement, page: import("./page.js").Page): StageView;
  /** Another view to stand in for this one, where the browser cannot show it. */
  chosenFor?(page: import("./page.js").Page): ViewClass;
}

/** A plot area in pixels, and the region that it shows. */
interface Panel {
  left: number;
  top: number;
  width: number;
  height: number;
  view: View;
}

interface PlotElement extends HTMLElement {
  layout: Json;
  data: Json[];
  on(event: string, listener: (event: Json) => void): void;
}

declare const Plotly: {
  react(element: HTMLElement, data: Json[], layout: Json, config: Json): Promise<PlotElement>;
  animate(element: HTMLElement, frame: Json, options: Json): Promise<void>;
  toImage(figure: Json, options: Json): Promise<string>;
  Fx: { unhover(element: HTMLElement): void };
  purge(element: HTMLElement): void;
};
